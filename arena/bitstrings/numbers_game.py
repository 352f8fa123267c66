"""Watson and Pollack's numbers game (2001): a string's true quality is its count of ones, but it only meets rivals."""

import numpy as np

from arena.errors import ArenaError

SETTINGS = {
    "generations": 600,
    "populations": 2,
    "population": 25,
    "bits": 100,
    "opponents": 15,
    "density": 0.0,
    "selection": "proportionate",
    "elites": 0,
    "crossover": 0.0,
    "mutation": 0.005,
}


def ones(strings: np.ndarray) -> np.ndarray:
    return strings.sum(axis=1)


class NumbersGame:
    """A string is cut into equal parts, and each part's count of ones is a number. One of the numbers decides."""

    def __init__(self, bits: int, dimensions: int, gap: str) -> None:
        if bits % dimensions:
            raise ArenaError(f"{bits} bits do not split into {dimensions} equal dimensions. Change one of the two.")
        self.shape = (-1, dimensions, bits // dimensions)
        self.deciding = np.argmax if gap == "largest" else np.argmin

    def __call__(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The higher number scores 1. Level numbers score 0 for both."""
        leads = first.reshape(self.shape).sum(axis=2) - second.reshape(self.shape).sum(axis=2)
        lead = leads[np.arange(len(leads)), self.deciding(np.abs(leads), axis=1)]
        return np.stack([lead > 0, lead < 0], axis=1).astype(float)
