"""What all tasks on bit strings share: the genome, and the best string so far."""

import numpy as np

from arena.bitstrings.population import BitGenome, as_text
from arena.bitstrings.settings import BitSettings
from arena.evolution.loop import Task
from arena.store.runs import Arrays
from arena.surrogate.payoff import Payoff


class BitTask(Task):
    def __init__(self, settings: BitSettings, populations: int = 1) -> None:
        self.settings, self.genome = settings, BitGenome(settings)
        self.genomes = [self.genome] * populations
        self.best, self.solution = -np.inf, np.zeros(self.genome.bits, bool)
        self.curve = np.empty((0, 2))
        """Rows of (real evaluations, the best so far), one for each time that it rose."""

    def payoff(self) -> Payoff | None:
        return None

    def _crown(self, string: np.ndarray, quality: float) -> None:
        self.best, self.solution = float(quality), string.copy()
        self.curve = np.vstack([self.curve, [self.spent, quality]])

    def _standing(self) -> dict[str, object]:
        return {"evaluations": self.spent, "best": loggable(self.best), "solution": as_text(self.solution)}

    def pack(self) -> Arrays:
        return {"best": np.array(self.best), "solution": self.solution, "curve": self.curve}

    def unpack(self, arrays: Arrays) -> None:
        self.best, self.solution, self.curve = float(arrays["best"]), arrays["solution"], arrays["curve"]


def loggable(number: float) -> float | None:
    """JSON has no NaN."""
    return float(number) if np.isfinite(number) else None
