"""Fitness cases: the inputs that programs are run on, the answers wanted, and what a wrong answer costs."""

from dataclasses import dataclass

import numpy as np

WORST = np.float32(1e15)
"""The error of an answer that overflowed. Its square is still finite."""
CLASS_FLOOR = 0.1
"""Added to the squared error of class scores when size is weighed against it. Classes are told apart long before that
error is 0, and the last of it is removed only by contortions."""


@dataclass(frozen=True)
class Cases:
    inputs: np.ndarray
    """float32 (inputs, cases)."""
    targets: np.ndarray
    """float32: numbers, or the numbers of classes."""
    costs: np.ndarray | None = None
    """[true class, predicted class]; None if the targets are numbers."""
    unit: float = 1.0
    """What a difference of 1 between targets is in the user's units."""

    def __len__(self) -> int:
        return len(self.targets)

    @property
    def classes(self) -> int:
        return 0 if self.costs is None else len(self.costs)

    @property
    def stakes(self) -> np.ndarray:
        """The mean cost of getting each case wrong."""
        if self.costs is None:
            return np.ones(len(self), np.float32)
        return (self.costs.sum(axis=1) / (self.classes - 1)).astype(np.float32)[self.targets.astype(np.intp)]

    def errors(self, answers: np.ndarray, rows: slice = slice(None)) -> np.ndarray:
        """Absolute errors, or costs, for answers of shape (programs, rows). NaN is the worst of answers."""
        if self.costs is None:
            errors = answers - self.targets[rows]
            return np.fmin(np.abs(errors, out=errors), WORST, out=errors)
        costs = np.column_stack([self.costs, np.full(self.classes, self.costs.max())]).astype(np.float32)
        places = np.fmin(answers, self.classes) + self.targets[rows] * (self.classes + 1)
        return costs.ravel().take(places.astype(np.int32))


def even_costs(classes: int) -> np.ndarray:
    """Every mistake costs 1."""
    return 1 - np.eye(classes)


def losses(errors: np.ndarray, measure: str, tolerance: float) -> np.ndarray:
    """What each case adds to a program's error."""
    if measure == "hits":
        return (errors > tolerance).astype(np.float32)
    return errors * errors if measure == "squared" else errors
