"""Plays the matches of a run, and counts them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from arena.coevolution.fitness import MatchResults
from arena.evolution.streams import Use
from arena.matches.judging import judged_by
from arena.matches.rules.engine import Engine
from arena.matches.runner import Roster, Runner


@dataclass
class Tally:
    spent: int = 0
    """All real matches."""
    checks: int = 0
    """Those of them that assigned no fitness: a play-off's, and a surrogate's audits and probes."""
    steps: int = 0
    """World steps in the others."""


class Referee:
    """A search has one, which all its evaluators share, so that every match counts against the budget."""

    def __init__(self, engine: Engine, seed: int, episodes: int, threads: int = 1) -> None:
        self.engine, self.seed, self.episodes, self.threads = engine, seed, engine.even_episodes(episodes), threads
        self.by_score = judged_by(engine) == "score"
        """Whether players want a high result, rather than a higher one than their opponent's."""
        self.state = Tally()

    def runner(self, rosters: Sequence[Roster]) -> Runner:
        """`rosters` has the players of each role."""
        return Runner(self.engine, rosters, self.threads)

    def play(
        self,
        runner: Runner,
        pairs: np.ndarray,
        generation: int,
        checks: np.ndarray | None = None,
        use: Use = Use.STARTS,
    ) -> MatchResults:
        """All matches of one generation and use have the same starts. `checks` marks those that assign no fitness."""
        results = runner.play(pairs, (self.seed, generation, use), self.episodes)
        steps = results.steps if checks is None else results.steps[~checks]
        self.count_checks(len(pairs) - len(steps))
        self.count(len(steps), int(steps.sum()))
        return MatchResults(pairs, results.fitness, results.scores, results.success)

    def count(self, matches: int, steps: int) -> None:
        self.state.spent += matches
        self.state.steps += steps

    @contextmanager
    def checking(self) -> Iterator[None]:
        """All matches within count as checks."""
        before = replace(self.state)
        yield
        self.state.checks = before.checks + self.state.spent - before.spent
        self.state.steps = before.steps

    def count_checks(self, matches: int) -> None:
        self.state.spent += matches
        self.state.checks += matches
