"""A surrogate that says which of two individuals is the fitter, from a row of features for each."""

from dataclasses import dataclass

import numpy as np

from arena.surrogate.ensemble import Ensemble
from arena.surrogate.guarded import MIN_ROWS, Doubt, Surrogate
from arena.surrogate.machines import Kernel

MAX_EXAMPLES = 1_000
_RIVALS = 3
"""Each example is learnt from in this many pairs, with others drawn at random."""


@dataclass(init=False, eq=False, kw_only=True)
class Ranker(Surrogate):
    """Remembers the latest `window` really evaluated individuals, and learns from pairs of them."""

    examples: np.ndarray
    fitness: np.ndarray

    def __init__(
        self, alpha: float, kernel: Kernel, votes: bool, min_accuracy: float, coin: bool, window: int = MAX_EXAMPLES
    ) -> None:
        super().__init__(Ensemble(alpha, kernel, votes, bias=False), min_accuracy, coin)
        self.window = window
        self.examples, self.fitness = np.empty((0, 0)), np.empty(0)

    def remember(self, individuals: np.ndarray, fitness: np.ndarray) -> None:
        self.examples = np.concatenate([self.examples, individuals] if len(self.fitness) else [individuals])
        self.examples = self.examples[-self.window :]
        self.fitness = np.concatenate([self.fitness, fitness])[-self.window :]

    def forget(self) -> None:
        self.examples, self.fitness = self.examples[:0], self.fitness[:0]

    def relearn(self, rng: np.random.Generator) -> bool:
        everyone = np.arange(len(self.fitness))
        return self._learn_pairs(*self._drawn_pairs(everyone, everyone, rng))

    def _drawn_pairs(
        self, members: np.ndarray, rivals: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Features and labels for these examples, each paired with some of those rivals."""
        first, second = np.tile(members, _RIVALS), rng.choice(rivals, len(members) * _RIVALS)
        if self.ensemble.kernel == "linear":  # swapping every other pair gives both labels, and changes no fit
            first[::2], second[::2] = second[::2].copy(), first[::2].copy()
        else:  # it has to be shown that swapping a pair turns the answer round
            first, second = np.concatenate([first, second]), np.concatenate([second, first])
        return self._labelled(self.examples, self.fitness, first, second)

    def _learn_pairs(self, features: np.ndarray, labels: np.ndarray) -> bool:
        if len(labels) < MIN_ROWS <= len(self.fitness):
            self.learning_doubt = Doubt.ONE_CLASS  # plenty of examples, but nearly all are level
            return False
        return self.learn(features, labels)

    def leads(self, first: np.ndarray, second: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Above zero where a row of `first` is predicted to be fitter than that of `second`, which may be one row."""
        return self.margins(self._joined(first, second), rng)

    def audit_pairs(
        self, individuals: np.ndarray, fitness: np.ndarray, pairs: np.ndarray, rng: np.random.Generator
    ) -> None:
        """`pairs` has shape (2, count), and indexes individuals that have not yet been learnt from."""
        self.audit(*self._labelled(individuals, fitness, pairs[0], pairs[1]), rng)

    def _labelled(
        self, individuals: np.ndarray, fitness: np.ndarray, first: np.ndarray, second: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        unequal = fitness[first] != fitness[second]
        first, second = first[unequal], second[unequal]
        return self._joined(individuals[first], individuals[second]), fitness[first] > fitness[second]

    def _joined(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        # A linear SVM on joined pairs, taught both orders, gives the two halves opposite weights. So it sees only
        # their difference, which is half the size.
        if self.ensemble.kernel == "linear":
            return np.subtract(first, second, dtype=float)
        return np.hstack(np.broadcast_arrays(first, second), dtype=float)


@dataclass
class Relearning:
    """A ranker that fits a new SVM every `interval` generations."""

    model: Ranker
    interval: int
    relearn_at: int = 1

    def learn(self, individuals: np.ndarray, fitness: np.ndarray, generation: int, rng: np.random.Generator) -> bool:
        """Remember a generation's real evaluations. Returns whether an SVM was fitted."""
        self.model.remember(individuals, fitness)
        is_fitted = len(fitness) > 0 and generation >= self.relearn_at and self.model.relearn(rng)
        if is_fitted:
            self.relearn_at = generation + self.interval
        return is_fitted
