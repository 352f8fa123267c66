"""An ensemble that looks after itself: it knows when it should not be believed, and what it has cost."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from arena.evolution.results import SurrogateStats
from arena.surrogate.ensemble import Ensemble

MIN_ROWS = 20
RECENT_AUDITS = 300
"""Accuracy is judged on this many of the latest audits, and not before there are so many."""


class Doubt(IntEnum):
    NONE = 0
    TOO_LITTLE_DATA = 1
    ONE_CLASS = 2
    INACCURATE = 3


_REASONS = {
    Doubt.TOO_LITTLE_DATA: "it has too little data to learn from",
    Doubt.ONE_CLASS: "the results that it should learn from are all alike",
    Doubt.INACCURATE: "too few of its audited predictions were right",
}


@dataclass(eq=False)
class Surrogate:
    """Each generation: ask `consult`, predict with `margins` only if it agrees, `audit` real results, then `learn`.

    The caller adds to `saved` and `screened`, and wraps its work in `timing`. With `coin`, predictions are random
    and are believed whatever the audits say, which makes a control for experiments.
    """

    ensemble: Ensemble
    min_accuracy: float
    coin: bool = False
    saved: int = 0
    screened: int = 0
    audited: int = 0
    right: int = 0
    fallbacks: int = 0
    told: int = 0
    """A bit for each doubt that the user has been told of."""
    learning_doubt: int = Doubt.TOO_LITTLE_DATA
    recent: np.ndarray = field(default_factory=lambda: np.empty(0, bool))
    """Whether each of the latest audited predictions was right."""
    own_seconds: float = 0.0
    real_seconds: float = 0.0

    @property
    def can_predict(self) -> bool:
        return self.coin or bool(self.ensemble.members)

    @property
    def doubt(self) -> Doubt:
        if self.learning_doubt:
            return Doubt(self.learning_doubt)
        is_poor = len(self.recent) == RECENT_AUDITS and self.recent.mean() < self.min_accuracy
        return Doubt.INACCURATE if is_poor and not self.coin else Doubt.NONE

    def consult(self, generation: int) -> bool:
        """Whether to use predictions in this generation. Each reason not to is told once."""
        doubt = self.doubt
        if doubt and generation > 1:  # the first generation is always real
            self.fallbacks += 1
            if not self.told >> doubt & 1:
                self.told |= 1 << doubt
                logging.getLogger("arena").warning(
                    f"Generation {generation}: the surrogate is set aside, as {_REASONS[doubt]}. "
                    "Only real results are used while that lasts."
                )
        return not doubt

    def learn(self, features: np.ndarray, labels: np.ndarray) -> bool:
        """Whether the rows could be learnt from. If not, it stays in doubt until some can."""
        if len(labels) < MIN_ROWS:
            self.learning_doubt = Doubt.TOO_LITTLE_DATA
        elif labels.all() or not labels.any():
            self.learning_doubt = Doubt.ONE_CLASS
        else:
            self.learning_doubt = Doubt.NONE
            if not self.coin:
                self.ensemble.learn(features, labels)
        return not self.learning_doubt

    def margins(self, features: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return rng.uniform(-1, 1, len(features)) if self.coin else self.ensemble.margins(features)

    def audit(self, features: np.ndarray, labels: np.ndarray, rng: np.random.Generator) -> None:
        """Check predictions on rows not yet learnt from. Go on auditing while in doubt, so that trust can return."""
        if len(labels) and self.can_predict:
            self.tally((self.margins(features, rng) > 0) == labels)

    def tally(self, right: np.ndarray) -> None:
        """Count audited predictions, given whether each was right."""
        self.audited, self.right = self.audited + len(right), self.right + int(right.sum())
        self.recent = np.concatenate([self.recent, right])[-RECENT_AUDITS:]

    @contextmanager
    def timing(self, real: bool = False) -> Iterator[None]:
        """Count time as the surrogate's own, or as that of `real` evaluations or matches."""
        began = time.perf_counter()
        yield
        if real:
            self.real_seconds += time.perf_counter() - began
        else:
            self.own_seconds += time.perf_counter() - began

    def payoff(self, real: int, unit: str = "evaluations") -> SurrogateStats:
        """`real` is how many evaluations or matches were really made."""
        accuracy = self.right / self.audited if self.audited else None
        spent, spared = self.own_seconds, self.saved * self.real_seconds / max(real, 1)
        return SurrogateStats(self.saved, self.screened, self.audited, accuracy, self.fallbacks, spent, spared, unit)

    def record(self) -> dict[str, object]:
        """For a run's log. It holds no times, so that the same seed gives the same log."""
        counts = {name: getattr(self, name) for name in ("saved", "screened", "audited", "fallbacks")}
        recent = round(float(self.recent.mean()), 4) if len(self.recent) else None
        return counts | {"recent_accuracy": recent, "doubt": _REASONS.get(self.doubt)}
