"""An evolution strategy for tuning numbers, made for fitness that is mostly noise.

It tries small changes in mirrored pairs, and steps towards the better of each pair. Only the difference within a pair
counts, so each pair may meet its own opponent from its own starts. It uses plain arithmetic and no linear algebra
library, so every processor gives the same bits.
"""

from dataclasses import dataclass

import numpy as np

from arena.evolution.population import Population
from arena.lanes.jit import jit

_OUTLIER = 2.5
"""A pair counts for at most this many times the usual difference."""


@dataclass(frozen=True)
class Estimate:
    centre: np.ndarray
    average: np.ndarray
    """Of the centres so far, the later ones counting more. It is the answer, as the centre itself jitters."""
    steps: int
    members: np.ndarray
    fitness: np.ndarray


class EvolutionStrategy:
    """`spread` is (numbers, numbers): a trial is the centre plus its product with independent draws of size 1.

    `shrink` is how far each number is drawn towards 0 at every step, which holds down those that do not matter.
    """

    def __init__(self, start: np.ndarray, spread: np.ndarray, pairs: int, rate: float, shrink: np.ndarray) -> None:
        self.spread, self.pairs, self.rate, self.shrink = spread, pairs, rate, shrink
        self.state = Estimate(start, start, 0, np.empty((0, len(start))), np.empty(0))

    @property
    def population(self) -> Population:
        return Population(self.state.members, self.state.fitness)

    def ask(self, rng: np.random.Generator) -> np.ndarray:
        """A row for each trial. Rows 0 and 1 are a pair, and so on."""
        offsets = draw_offsets(self.spread, self.pairs, rng)
        return self.state.centre + np.stack([offsets, -offsets], axis=1).reshape(2 * self.pairs, -1)

    def tell(self, members: np.ndarray, fitness: np.ndarray) -> None:
        offsets = (members[::2] - members[1::2]) / 2
        gains = _gains(fitness[::2], fitness[1::2])
        centre = self.state.centre + self.rate * (offsets * gains[:, None]).mean(axis=0)
        centre -= np.clip(centre, -self.shrink, self.shrink)
        steps = self.state.steps + 1
        average = self.state.average + (centre - self.state.average) * (2 / (steps + 1))
        self.state = Estimate(centre, average, steps, members, fitness)


def _gains(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """How much better the first of each pair is, as a multiple of the usual difference. An overflow always loses."""
    first_counts, second_counts = np.isfinite(first), np.isfinite(second)
    both = first_counts & second_counts
    differences = np.subtract(first, second, out=np.zeros(len(both)), where=both, dtype=np.float64)
    usual = np.sqrt(np.mean(differences * differences)) or 1.0
    gains = np.clip(differences / usual, -_OUTLIER, _OUTLIER)
    gains[first_counts & ~both] = 1
    gains[second_counts & ~both] = -1
    return gains


def draw_offsets(spread: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    draws = (rng.random((len(spread), count)) - 0.5) * np.sqrt(12)
    offsets = np.zeros_like(draws)
    _add_product(spread, draws, offsets)
    return offsets.T


@jit
def _add_product(left: np.ndarray, right: np.ndarray, result: np.ndarray) -> None:
    """The matrix product, always summed in one order."""
    for row in range(len(left)):
        for inner in range(len(right)):
            for column in range(right.shape[1]):
                result[row, column] += left[row, inner] * right[inner, column]


def decorrelating(correlations: np.ndarray) -> np.ndarray:
    """A spread under which effects with these correlations become independent: the inverse of Cholesky's factor."""
    rest, spread = correlations.copy(), np.eye(len(correlations))
    for index in range(len(rest)):
        later = slice(index + 1, None)
        shares = rest[index, later] / rest[index, index]
        spread[:, later] -= spread[:, index, None] * shares
        rest[later, later] -= rest[later, index, None] * shares
    return spread / np.sqrt(rest.diagonal())
