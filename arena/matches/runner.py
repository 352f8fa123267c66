"""Plays many matches: compiled games on threads, and the others on worker processes."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from arena.game.interface import Game
from arena.game.loader import from_source
from arena.gp.bytecode import Bytecode, assemble
from arena.gp.programs import Program, Programs
from arena.lanes.jit import jit
from arena.lanes.memory import allocate
from arena.lanes.native import call
from arena.lanes.operations import LANES
from arena.lanes.threads import end_with_parent, spread
from arena.matches.engine import Engine, engine_for
from arena.matches.rules import FITNESS, OVERFLOW, RESULT_COUNT, RESULTS, SCORES, START_ROWS, STEPS, WINS
from arena.matches.starts import Seed, episode_starts
from arena.matches.steppers import PlainStepper


@dataclass(frozen=True)
class Results:
    """A row for each match. Where there are two columns, they are A's and B's."""

    episodes: int
    scores: np.ndarray
    """Means over the episodes, without shaping."""
    fitness: np.ndarray
    """Means with shaping."""
    wins: np.ndarray
    steps: np.ndarray

    @property
    def draws(self) -> np.ndarray:
        return self.episodes - self.wins.sum(axis=1)

    @property
    def success(self) -> np.ndarray:
        """Shares of episodes won, with a draw as half."""
        return (self.wins + self.draws[:, None] / 2) / self.episodes


class Runner:
    """Plays programs against each other. `programs` has those of each role; with one role, A and B share them."""

    def __init__(self, engine: Engine, programs: Sequence[Programs], threads: int = 1) -> None:
        self.engine, self.threads = engine, threads
        codes = [assemble(seat.language, group, seat.copies) for seat, group in zip(engine.seats, programs)]
        self.programs, self._codes = (programs[0], programs[-1]), (codes[0], codes[-1])

    def play(self, pairs: Any, seed: Seed, episodes: int) -> Results:
        """One match for each (A's index, B's index). All have the same starts, so their order changes nothing."""
        pairs = np.ascontiguousarray(pairs, np.int64).reshape(-1, 2)
        if (pairs < 0).any() or (pairs >= [len(programs) for programs in self.programs]).any():
            raise IndexError("a pair names a program that is not there")
        starts = episode_starts(seed, episodes, self.engine.symmetric)
        play = self._play_compiled if self.engine.game.compiled else self._play_plain
        # Even and odd episodes are summed apart, so that both ends of a mirrored match round alike.
        totals = play(pairs, starts).sum(axis=1)
        scores, fitness, wins = (totals[:, column : column + 2] for column in (SCORES, FITNESS, WINS))
        return Results(episodes, scores / episodes, fitness / episodes, wins.astype(int), totals[:, STEPS].astype(int))

    def _play_compiled(self, pairs: np.ndarray, starts: np.ndarray) -> np.ndarray:
        totals = np.zeros((len(pairs), 2, RESULT_COUNT))
        prepared_for, worlds = self.engine.prepared_for, []
        kernels = tuple(native.address for native in (*self.engine.kernels, *self.engine.machines))
        sides = tuple(zip(self._codes, self._noises))
        ends = np.cumsum([self.engine.states.end, *(code.rows for code in self._codes)]).tolist()

        def play_chunk(begin: int, end: int) -> None:
            rows = allocate(ends[2])
            world, a, b = rows[: ends[0]], rows[ends[0] : ends[1]], rows[ends[1] :]
            results = world[RESULTS : RESULTS + RESULT_COUNT].view(np.float32)
            _play(kernels, *sides, pairs[begin:end], starts, world, a, b, results, totals[begin:end])
            if self.engine.guarded:
                self.engine.prepare(world)
                worlds.extend([world] if world[OVERFLOW].any() else [])

        spread(play_chunk, len(pairs), self.threads)
        if self.engine.prepared_for != prepared_for:  # these kernels could have missed an overflow
            return self._play_compiled(pairs, starts)
        for world in worlds:
            self.engine.check_overflow(world)
        return totals

    @cached_property
    def _noises(self) -> list[np.ndarray]:
        """For A and B, (programs, kinds of noise): the address of the kernel that draws it, or 0 if it is not read."""
        tables = []
        for seat, kernels, programs in zip(self.engine.seats, self.engine.noise_kernels, self.programs):
            symbols = [seat.language.first_input + seat.language.input_names.index(name) for name in kernels]
            reads = np.stack([programs.contain(symbol) for symbol in symbols], axis=1)
            tables.append(reads * np.array([kernel.address for kernel in kernels.values()], np.intp))
        return tables

    def _play_plain(self, pairs: np.ndarray, starts: np.ndarray) -> np.ndarray:
        from joblib import Parallel, delayed

        game = self.engine.game
        workers = self.threads if game.path and len(pairs) > 1 else 1
        source = (game.path, game.source, game.options) if workers > 1 else game
        jobs = (delayed(_play_plain)(source, [self.programs[0][a], self.programs[1][b]], starts) for a, b in pairs)
        parallel = Parallel(workers, initializer=end_with_parent, initargs=(os.getpid(),))
        return np.reshape(parallel(jobs), (-1, 2, RESULT_COUNT))


def _play_plain(source: Any, programs: Sequence[Program], starts: np.ndarray) -> Any:
    game = source if isinstance(source, Game) else from_source(*source)
    results = PlainStepper(engine_for(game), programs).play(starts).astype(np.float64)
    return [results[:, parity::2].sum(axis=1) for parity in range(2)]


@jit
def _play(
    kernels: tuple[int, ...],
    side_a: tuple[Bytecode, np.ndarray],
    side_b: tuple[Bytecode, np.ndarray],
    pairs: np.ndarray,
    starts: np.ndarray,
    world: np.ndarray,
    seat_a: np.ndarray,
    seat_b: np.ndarray,
    results: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Add to `totals[match, episode % 2]`. `results` is a view of the world's result rows."""
    start, sense, step, finish, machine_a, machine_b = kernels
    (code_a, noises_a), (code_b, noises_b) = side_a, side_b
    here, a, b = world.ctypes.data, seat_a.ctypes.data, seat_b.ctypes.data
    for match in range(len(pairs)):
        entries_a, entries_b = code_a.entries[pairs[match, 0]], code_b.entries[pairs[match, 1]]
        call(machine_a, a, code_a.code[entries_a[0]].ctypes.data, 0)
        call(machine_b, b, code_b.code[entries_b[0]].ctypes.data, 0)
        body_a, body_b = code_a.code[entries_a[1]].ctypes.data, code_b.code[entries_b[1]].ctypes.data
        for first in range(0, starts.shape[1], LANES):
            episodes = min(LANES, starts.shape[1] - first)
            for row in range(RESULTS):
                for lane in range(LANES):
                    world[row, lane] = starts[row, first + lane] if row < START_ROWS and lane < episodes else 0
            call(start, here, a, b)
            while True:
                call(sense, here, a, b)
                for noises in (noises_a[pairs[match, 0]], noises_b[pairs[match, 1]]):
                    for kind in range(len(noises)):
                        if noises[kind]:
                            call(noises[kind], here, a, b)
                call(machine_a, a, body_a, 0)
                call(machine_b, b, body_b, 0)
                if call(step, here, a, b) and not call(finish, here, a, b):
                    break
            for lane in range(episodes):
                for column in range(RESULT_COUNT):
                    totals[match, lane % 2, column] += results[column, lane]
