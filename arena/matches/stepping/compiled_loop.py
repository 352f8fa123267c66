"""Plays line-ups of strategies in a compiled game, with no Python between the first step and the last."""

import threading
from collections.abc import Sequence

import numpy as np

from arena.gp.bytecode import assemble
from arena.gp.memory import padded
from arena.gp.programs import Programs
from arena.lanes.jit import inlined, jit
from arena.lanes.native import call
from arena.lanes.operations import LANES
from arena.lanes.threads import share, take_next
from arena.matches.rules.batches import Batch
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import OVERFLOW, START_ROWS

# Columns of the table of addresses. From _NOISE on, the kernel that draws each kind of noise, or 0 if it is not read.
_MACHINE, _PREAMBLE, _BODY, _NOISE = range(4)


class CompiledLoop:
    """`programs` has those of each role. They are assembled once, for any number of calls of `play`."""

    def __init__(self, engine: Engine, programs: Sequence[Programs]) -> None:
        self._engine = engine = engine.with_memory_for(programs)
        programs = [padded(seat.language, group) for seat, group in zip(engine.seats, programs)]
        by_role = [assemble(seat.language, group, seat.copies) for seat, group in zip(engine.seats, programs)]
        self._bytecodes = engine.for_each_seat(by_role)
        self._sizes = [engine.states.end, *(bytecode.rows for bytecode in self._bytecodes)]
        self._batches = threading.local()

        kinds_of_noise = max(map(len, engine.noise_kernels))
        self._addresses = np.zeros((len(engine.seats), max(map(len, programs)), _NOISE + kinds_of_noise), np.intp)
        for index, (seat, group) in enumerate(zip(engine.seats, engine.for_each_seat(programs))):
            addresses = self._addresses[index, : len(group)]
            addresses[:, _MACHINE] = engine.machines[index].address
            addresses[:, _PREAMBLE:_NOISE] = self._bytecodes[index].addresses()
            for column, (name, kernel) in enumerate(engine.noise_kernels[index].items(), _NOISE):
                addresses[:, column] = kernel.address * group.contain(seat.language.input_symbol(name))

    def play(self, lineups: np.ndarray, starts: np.ndarray, sets: np.ndarray, batches: int, threads: int) -> np.ndarray:
        """The sums of the results: (matches, batches, result rows). Match m has `starts[sets[m]]`."""
        totals = np.zeros((len(lineups), batches, self._engine.result_rows.count))
        engine, prepared_for = self._engine, self._engine.prepared_for
        kernels = tuple(kernel.address for kernel in engine.kernels)
        overflowed: list[np.ndarray] = []

        def play_some(taken: np.ndarray, quota: int) -> None:
            batch = self._batch()
            calls = np.empty((self._addresses.shape[0] * self._addresses.shape[2], 3), np.intp)
            memory = batch.addresses, batch.world.rows, engine.results_in(batch.world.rows)
            _play(kernels, self._addresses, lineups, starts, sets, taken, quota, *memory, calls, totals)
            if engine.guarded:
                world = batch.world.rows
                engine.prepare(world)
                if world[OVERFLOW].any():
                    overflowed.append(world.copy())
                    world[OVERFLOW] = 0  # later calls use this batch again

        share(play_some, len(lineups), threads)
        if engine.prepared_for != prepared_for:  # these kernels could have missed an overflow
            return self.play(lineups, starts, sets, batches, threads)
        for world in overflowed:
            engine.check_overflow(world)
        return totals

    def _batch(self) -> Batch:
        """This thread's own."""
        if not hasattr(self._batches, "batch"):
            self._batches.batch = Batch(self._sizes)
        return self._batches.batch


@jit
def _play(
    kernels: tuple[int, int, int, int],
    addresses: np.ndarray,
    lineups: np.ndarray,
    starts: np.ndarray,
    sets: np.ndarray,
    taken: np.ndarray,
    quota: int,
    memories: np.ndarray,
    world: np.ndarray,
    results: np.ndarray,
    calls: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Play up to `quota` matches that no other thread has taken, and add to `totals[match, episode % batches]`.

    `memories`, `world` and `results` are those of one `Batch`, and `calls` is scratch.
    """
    start, sense, step, finish = kernels
    batch = memories.ctypes.data
    for _ in range(quota):
        match = take_next(taken)
        if match >= len(lineups):
            return
        count = _seat_players(addresses, lineups[match], memories, calls)
        own_starts = starts[sets[match]]
        for first in range(0, own_starts.shape[1], LANES):
            episodes = min(LANES, own_starts.shape[1] - first)
            for row in range(OVERFLOW):
                for lane in range(LANES):
                    world[row, lane] = own_starts[row, first + lane] if row < START_ROWS and lane < episodes else 0
            call(start, batch, 0, 0)
            while True:
                call(sense, batch, 0, 0)
                for i in range(count):
                    call(calls[i, 0], calls[i, 1], calls[i, 2], 0)
                if call(step, batch, 0, 0) and not call(finish, batch, 0, 0):
                    break
            for lane in range(episodes):
                own_batch = (first + lane) % totals.shape[1]
                for column in range(len(results)):
                    totals[match, own_batch, column] += results[column, lane]


@inlined
def _seat_players(addresses: np.ndarray, lineup: np.ndarray, memories: np.ndarray, calls: np.ndarray) -> int:
    """Run each program's preamble, list the calls that make the players act at a step, and return their count.

    A call is a function and its two arguments. All the noise comes first, and then the programs.
    """
    count = 0
    for seat in range(len(lineup)):
        for column in range(_NOISE, addresses.shape[2]):
            noise = addresses[seat, lineup[seat], column]
            if noise:
                calls[count, 0], calls[count, 1], calls[count, 2] = noise, memories.ctypes.data, 0
                count += 1
    for seat in range(len(lineup)):
        program, registers = addresses[seat, lineup[seat]], memories[1 + seat]
        call(program[_MACHINE], registers, program[_PREAMBLE], 0)
        calls[count, 0], calls[count, 1], calls[count, 2] = program[_MACHINE], registers, program[_BODY]
        count += 1
    return count
