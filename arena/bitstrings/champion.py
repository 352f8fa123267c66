"""The best bit string so far."""

import sys
from dataclasses import dataclass, field

import numpy as np

from arena.evolution.figures import loggable
from arena.evolution.search import Record


@dataclass
class Champion:
    solution: np.ndarray
    best: float = -np.inf
    curve: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))
    """Rows of (real evaluations, `best`), one for each time that it changed."""

    def replace(self, string: np.ndarray, quality: float, spent: int) -> None:
        self.best, self.solution = float(quality), string.copy()
        self.curve = np.vstack([self.curve, [spent, quality]])

    @property
    def text(self) -> str:
        # Interned, so that a log in memory holds a long string once, and not once a generation.
        return sys.intern((self.solution.astype(np.uint8) + ord("0")).tobytes().decode())

    def record(self, spent: int) -> Record:
        return {"evaluations": spent, "best": loggable(self.best), "solution": self.text}
