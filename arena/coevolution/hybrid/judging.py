"""Compares programs by playing them against a pool, and says how much of a difference could be luck."""

from typing import NamedTuple

import numpy as np

from arena.coevolution.hybrid.pool import WeightedPool, soundness
from arena.coevolution.hybrid.side import Side
from arena.gp.programs import Programs

_LEAST_MATCHES = 16
_WORST_FEW = 2
"""Soundness leans on a few results, so it varies about this many times as much as their mean."""


class Verdict(NamedTuple):
    marks: np.ndarray
    """Each program's soundness."""
    luck: float
    """About the standard error of the difference between two marks."""


def matches_to_judge(opponents: int) -> int:
    """For each program and repeat. It meets every opponent at least twice, which shows how much results vary."""
    return opponents * max(-(-_LEAST_MATCHES // opponents), 2)


def judge(
    side: Side, programs: Programs, pool: WeightedPool, repeats: int, even: float, rng: np.random.Generator
) -> Verdict:
    matches = matches_to_judge(len(pool))
    opponents = [pool.players[index % len(pool)] for index in range(matches)]
    results = side.table(programs, opponents, repeats, rng).reshape(len(programs), -1, len(pool))
    leads = results - results.mean(axis=0)  # all had the same starts, whose luck is so taken out
    variance = leads.var(axis=1, ddof=1).mean() * len(programs) / max(len(programs) - 1, 1)
    marks = soundness(results.mean(axis=1), even, side.referee.by_score)
    return Verdict(marks, float(np.sqrt(2 * _WORST_FEW * variance / matches)))
