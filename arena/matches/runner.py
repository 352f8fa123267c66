"""Plays matches between line-ups of any players. Everything that needs a match's result comes here."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from arena.gp.programs import Program, Programs
from arena.lanes.threads import end_with_parent
from arena.matches.players import PlayerLike
from arena.matches.rules.engine import Engine
from arena.matches.rules.result_rows import ResultRows
from arena.matches.rules.starts import Seed, sets_of_starts
from arena.matches.stepping.compiled_loop import CompiledLoop
from arena.matches.stepwise import play_match, play_matches

Roster = Programs | Sequence[PlayerLike]
"""The players of one role, of whom a line-up picks one by index."""

_NO_PROGRAM = -1


@dataclass(frozen=True)
class Results:
    """A row for each match. Where there are columns, they are in the order of the line-up."""

    episodes: int
    scores: np.ndarray
    """Means over the episodes, without shaping."""
    fitness: np.ndarray
    """Means with shaping."""
    wins: np.ndarray
    steps: np.ndarray
    points: np.ndarray | None = None
    """With more than two sides: the rivals outscored over all the episodes, with half for each that was level."""
    batch_scores: np.ndarray = field(default_factory=lambda: np.empty(0), repr=False, compare=False)
    """(matches, batches, sides): sums of scores, with the episodes dealt out to the batches in turn."""

    @classmethod
    def of_totals(cls, totals: np.ndarray, episodes: int, rows: ResultRows) -> "Results":
        sums = totals[:, 0::2].sum(axis=1) + totals[:, 1::2].sum(axis=1)
        scores, fitness = sums[:, rows.scores] / episodes, sums[:, rows.fitness] / episodes
        wins, steps = sums[:, rows.wins].astype(int), sums[:, rows.steps].astype(int)
        points = sums[:, rows.points] if rows.sides > 2 else None
        return cls(episodes, scores, fitness, wins, steps, points, totals[:, :, rows.scores])

    @classmethod
    def of_episodes(cls, results: np.ndarray, rows: ResultRows, batches: int = 2) -> "Results":
        """One match, from its episodes' results: (result rows, episodes)."""
        return cls.of_totals(np.array([_summed(results, batches)]), results.shape[1], rows)

    @property
    def draws(self) -> np.ndarray:
        return self.episodes - self.wins.sum(axis=1)

    @property
    def success(self) -> np.ndarray:
        """Shares of episodes won, with a draw as half. With more sides it goes by placings, from 0 for last to 1."""
        if self.points is not None:
            return self.points / (self.episodes * (self.points.shape[1] - 1))
        return (self.wins + self.draws[:, None] / 2) / self.episodes


class Runner:
    """`rosters` has the players of each role. With one role, all the sides pick from one roster.

    The strategies among them are assembled once, so keep a runner for as long as its players stay the same.
    """

    def __init__(self, engine: Engine, rosters: Sequence[Roster], threads: int = 1) -> None:
        self.engine, self.threads = engine, threads
        self._rosters = engine.for_each_seat(rosters)
        self._sizes = np.array([len(roster) for roster in self._rosters])
        programs, places = zip(*map(_strategies_in, rosters))
        self._places = engine.for_each_seat(places)
        self._loop = CompiledLoop(engine, programs) if engine.game.compiled else None

    def play(
        self, lineups: ArrayLike, seed: Seed, episodes: int, starts: ArrayLike | None = None, batches: int = 2
    ) -> Results:
        """One match for each row, which has an index for each side.

        `starts` has, for each match, the number from 0 of its set of starts. By default all have set 0. A match's
        result depends on nothing else but the seed, so the order of the matches changes nothing.
        `batches` is an even number, for `Results.batch_scores`.
        """
        lineups = np.ascontiguousarray(lineups, np.int64).reshape(-1, self.engine.sides)
        if ((lineups < 0) | (lineups >= self._sizes)).any():
            raise IndexError("a line-up names a player that is not there")
        sets = np.zeros(len(lineups), np.int64) if starts is None else np.ascontiguousarray(starts, np.int64)
        if starts is not None and (sets.shape != (len(lineups),) or (sets < 0).any()):
            raise IndexError("each match needs the number of a set of starts, from 0 up")
        drawn = sets_of_starts(seed, episodes, 1 + int(sets.max(initial=0)), rotations=self.engine.rotations)
        return Results.of_totals(self._totals(lineups, drawn, sets, batches), episodes, self.engine.result_rows)

    def _totals(self, lineups: np.ndarray, starts: np.ndarray, sets: np.ndarray, batches: int) -> np.ndarray:
        """Even and odd episodes are summed apart, so that both ends of a mirrored match round alike."""
        programs = np.empty_like(lineups)
        for seat, places in enumerate(self._places):
            programs[:, seat] = places[lineups[:, seat]]
        if _NO_PROGRAM not in programs:
            if self._loop:
                return self._loop.play(programs, starts, sets, batches, self.threads)
            return self._play_on_workers(lineups, starts, sets, batches)
        all_strategies = (programs != _NO_PROGRAM).all(axis=1)
        totals = np.empty((len(lineups), batches, self.engine.result_rows.count))
        totals[all_strategies] = self._totals(lineups[all_strategies], starts, sets[all_strategies], batches)
        others = np.flatnonzero(~all_strategies)  # played on this thread, as such players may hold anything
        players, own_starts = [self._players(lineups[match]) for match in others], [starts[sets[m]] for m in others]
        totals[others] = [_summed(results, batches) for results in play_matches(self.engine, players, own_starts)]
        return totals

    def _players(self, lineup: np.ndarray) -> list[PlayerLike]:
        return [roster[index] for roster, index in zip(self._rosters, lineup.tolist())]

    def _play_on_workers(self, lineups: np.ndarray, starts: np.ndarray, sets: np.ndarray, batches: int) -> np.ndarray:
        """Uncompiled rules hold the GIL, so they need processes in place of threads."""
        from joblib import Parallel, delayed

        workers = self.threads if self.engine.game.path and len(lineups) > 1 else 1
        matches = zip(map(self._players, lineups), sets)
        jobs = (delayed(_play_stepwise)(self.engine, players, starts[number], batches) for players, number in matches)
        parallel = Parallel(workers, initializer=end_with_parent, initargs=(os.getpid(),))
        return np.reshape(parallel(jobs), (-1, batches, self.engine.result_rows.count))


def _strategies_in(roster: Roster) -> tuple[Programs, np.ndarray]:
    """The roster's programs, and each player's place among them."""
    if isinstance(roster, Programs):
        return roster, np.arange(len(roster))
    is_program = np.array([isinstance(player, Program) for player in roster], bool)
    programs = Programs.of(player for player in roster if isinstance(player, Program))
    return programs, np.where(is_program, is_program.cumsum() - 1, _NO_PROGRAM)


def _play_stepwise(engine: Engine, players: Sequence[PlayerLike], starts: np.ndarray, batches: int) -> list[np.ndarray]:
    return _summed(play_match(engine, players, starts), batches)


def _summed(results: np.ndarray, batches: int) -> list[np.ndarray]:
    """The sums of the results of each batch. With two, those are the even episodes and the odd ones."""
    return [results[:, batch::batches].astype(np.float64).sum(axis=1) for batch in range(batches)]
