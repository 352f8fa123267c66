"""The opponents of one role, weighted towards those that it does worst against."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from arena.gp.language import Language
from arena.gp.programs import Program, Programs
from arena.matches.players import PlayerLike
from arena.matches.runner import Roster

CAPACITY = 20
_EVEN_SHARE = 0.5
"""This share of the matches is spread evenly, so that beating the weak is not forgotten."""
_LEARNING_RATE = 0.1
_LEAST_WEIGHT = 0.02
"""As a share of the mean. An opponent that has become dangerous again is soon noticed."""
_NEWEST = 3


@dataclass
class WeightedPool:
    """An opponent's weight grows for as long as it gives worse results than the others (multiplicative weights).

    So tuning raises the worst results. That makes a program hard to counter, and mixes its play where it must.
    """

    language: Language
    programs: Programs = field(default_factory=lambda: Programs.of([]))
    weights: np.ndarray = field(default_factory=lambda: np.ones(0))

    @property
    def players(self) -> Roster:
        return self.programs

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def chances(self) -> np.ndarray:
        return (1 - _EVEN_SHARE) * self.weights / self.weights.sum() + _EVEN_SHARE / len(self)

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Indices, spread as evenly as their chances allow."""
        drawn = np.searchsorted(np.cumsum(self.chances), (np.arange(count) + rng.random()) / count)
        return np.minimum(drawn, len(self) - 1)

    def learn(self, results: np.ndarray) -> None:
        """From a result against each opponent."""
        shares = self.weights / self.weights.sum()
        shortfalls = (results * shares).sum() - results
        usual = np.sqrt((shortfalls * shortfalls * shares).sum()) or 1.0
        weights = shares * (1 + _LEARNING_RATE * np.clip(shortfalls / usual, -2, 2))
        self.weights = np.maximum(weights, _LEAST_WEIGHT / len(self))

    def replace(self, programs: Programs) -> None:
        self.programs, self.weights = programs, np.ones(len(programs))

    def add(self, program: Program, rng: np.random.Generator) -> None:
        """A full pool first loses one of its easier members, but none of the newest."""
        kept = np.arange(len(self))
        if len(self) >= CAPACITY:
            easier = np.argsort(self.weights[:-_NEWEST], kind="stable")[: len(self) // 2]
            kept = np.delete(kept, rng.choice(easier))
        self.programs = Programs.joined([self.programs.take(kept), Programs.of([program])])
        self.weights = np.append(self.weights[kept], self.weights.mean())


class FixedPool(WeightedPool):
    """Opponents that are given, and may be of any kind. Only their weights change."""

    def __init__(self, language: Language, players: Sequence[PlayerLike]) -> None:
        super().__init__(language, weights=np.ones(len(players)))
        self._players = list(players)

    @property
    def players(self) -> Roster:
        return self._players

    def replace(self, programs: Programs) -> None:
        pass

    def add(self, program: Program, rng: np.random.Generator) -> None:
        pass


def soundness(results: np.ndarray) -> np.ndarray:
    """For each row of results against a pool: between its mean and the mean of its worst quarter."""
    worst = np.sort(results, axis=1)[:, : max(results.shape[1] // 4, 1)]
    return _EVEN_SHARE * results.mean(axis=1) + (1 - _EVEN_SHARE) * worst.mean(axis=1)
