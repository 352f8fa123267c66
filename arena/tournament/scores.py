"""Mean scores with 95% intervals, which rank a league whose game is judged by score."""

import math
from typing import NamedTuple

import numpy as np

_STUDENT = (math.inf, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.160,
            2.145, 2.131)  # fmt: skip
"""Student's t for 95%, by degrees of freedom. The last stands for all beyond it. SciPy is slow to import."""


class MeanScore(NamedTuple):
    mean: float
    low: float
    high: float


def margin_of(means: np.ndarray, sizes: np.ndarray) -> float:
    """Half the interval for the mean of independent batches with these means and sizes. One alone gives infinity."""
    if len(means) < 2 or not np.isfinite(means).all():
        return math.inf
    deviations = means - np.average(means, weights=sizes)
    variance = (sizes * deviations**2).sum() / (len(means) - 1)
    return _STUDENT[min(len(means), len(_STUDENT)) - 1] * math.sqrt(variance / sizes.sum())


def mean_score(scores: np.ndarray, luck: float, possible: int, spread: float) -> MeanScore:
    """From an entrant's score against each opponent that it met, out of so many `possible` ones.

    `luck` is the margin for the starts that were drawn. The interval adds one for the opponents that were drawn. A
    single match cannot show that, so then it goes by `spread`, the standard deviation of its rivals' matches.
    """
    mean = math.fsum(scores) / len(scores)  # exact, so that like entrants are level whatever their order
    draw = 0.0
    if len(scores) < possible:
        draw = margin_of(scores, np.ones(len(scores))) if len(scores) > 1 else _STUDENT[-1] * spread
        draw *= math.sqrt(1 - len(scores) / possible)
    margin = math.hypot(luck, draw)
    return MeanScore(mean, mean - margin, mean + margin)
