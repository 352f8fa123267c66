"""The opponents of one role, weighted towards those that it does worst against."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from arena.coevolution.hybrid.behaviour import Behaviour
from arena.coevolution.hybrid.effort import EVEN_SHARE
from arena.gp.language import Language
from arena.gp.programs import Program, Programs
from arena.matches.players import PlayerLike
from arena.matches.runner import Roster

CAPACITY = 20
_LEARNING_RATE = 0.1
_LEAST_WEIGHT = 0.02
"""As a share of the mean. An opponent that has become dangerous again is soon noticed."""
_URGENCY = 0.3
_WORST_ONE_IN = 6


@dataclass
class WeightedPool:
    """An opponent's weight grows for as long as it gives worse results than the others (multiplicative weights).

    So tuning raises the worst results. That makes a program hard to counter, and mixes its play where it must.
    """

    language: Language
    programs: Programs = field(default_factory=lambda: Programs.of([]))
    weights: np.ndarray = field(default_factory=lambda: np.ones(0))
    urgency: np.ndarray = field(default_factory=lambda: np.ones(1))
    """A factor for each weight, from the latest results alone. Weights lag, and without it the tuning would circle."""

    @property
    def players(self) -> Roster:
        return self.programs

    def __len__(self) -> int:
        return len(self.weights)

    def draw(self, count: int, rng: np.random.Generator, even: float = EVEN_SHARE) -> np.ndarray:
        """Indices, spread as evenly as their chances allow. The share `even` of the chances ignores the weights."""
        weights = self.weights * self.urgency
        chances = (1 - even) * weights / weights.sum() + even / len(self)
        return np.minimum(np.searchsorted(np.cumsum(chances), (np.arange(count) + rng.random()) / count), len(self) - 1)

    def sample(self, count: int, rng: np.random.Generator) -> list[PlayerLike]:
        return [self.players[index] for index in self.draw(count, rng)]

    def learn(self, results: np.ndarray) -> None:
        """From a result against each opponent."""
        shares = self.weights / self.weights.sum()
        shortfalls = (results * shares).sum() - results
        usual = np.sqrt((shortfalls * shortfalls * shares).sum()) or 1.0
        signals = np.clip(shortfalls / usual, -2, 2)
        self.weights = np.maximum(shares * (1 + _LEARNING_RATE * signals), _LEAST_WEIGHT / len(self))
        self.urgency = np.square(1 + _URGENCY * signals)

    def replace(self, programs: Programs) -> None:
        self.programs, self.weights = programs, np.ones(len(programs))

    def add(self, program: Program, behaviour: Behaviour) -> None:
        """A full pool then loses the member that it can best spare: an easy one that plays like another."""
        programs = Programs.joined([self.programs, Programs.of([program])])
        weights = np.append(self.weights, self.weights.mean())
        kept = np.arange(len(weights))
        if len(weights) > CAPACITY:
            distances = behaviour.distances_among(programs) + np.diag(np.full(len(weights), np.inf))
            spared = int((distances.min(axis=1) * np.sqrt(weights))[:-1].argmin())
            weights[distances[spared].argmin()] += weights[spared]
            kept = np.delete(kept, spared)
        self.programs, self.weights, self.urgency = programs.take(kept), weights[kept], np.ones(1)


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

    def add(self, program: Program, behaviour: Behaviour) -> None:
        pass


def soundness(results: np.ndarray, even: float, by_score: bool) -> np.ndarray:
    """For each row of results against a pool: between its mean and the mean of its worst few.

    By score it is the mean alone, and the pool's weights do not learn either. The safest strategy trusts nobody.
    """
    worst = np.sort(results, axis=1)[:, : max(results.shape[1] // _WORST_ONE_IN, 1)]
    even = 1 if by_score else even
    return even * results.mean(axis=1) + (1 - even) * worst.mean(axis=1)
