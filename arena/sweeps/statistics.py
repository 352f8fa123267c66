"""Intervals, effect sizes and tests. The run is the sample."""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy import stats

LEVEL = 0.05

Sample = Mapping[int, float]
"""A figure of each run, by seed."""


@dataclass(frozen=True)
class Estimate:
    runs: int
    mean: float
    low: float
    high: float
    """The ends of a 95% interval for the mean; NaN for a single run."""
    median: float


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    difference: float
    """The first mean less the second."""
    low: float
    high: float
    effect: float
    """The share of pairs of runs in which the first has the higher figure, with a tie as half.

    Over all pairs, that is Vargha and Delaney's A. A paired comparison counts only pairs with the same seed.
    """
    p: float
    corrected_p: float

    @property
    def significant(self) -> bool:
        return self.corrected_p < LEVEL

    def reversed(self) -> "Comparison":
        flipped = -self.difference, -self.high, -self.low, 1 - self.effect
        return Comparison(self.second, self.first, *flipped, self.p, self.corrected_p)


def _margin(values: np.ndarray) -> np.ndarray:
    """Half the width of Student's interval for the mean over the first axis."""
    if len(values) < 2:
        return np.full(values.shape[1:], np.nan)
    return stats.t.ppf(1 - LEVEL / 2, len(values) - 1) * values.std(axis=0, ddof=1) / math.sqrt(len(values))


def mean_interval(values: np.ndarray, share: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean over the first axis, and the ends of Student's interval for it.

    The true mean of a share is from 0 to 1, so an interval that is cut there covers it just as often.
    """
    with np.errstate(all="ignore"):
        mean, half = values.mean(axis=0), _margin(values)
        low, high = mean - half, mean + half
    return (mean, np.clip(low, 0, 1), np.clip(high, 0, 1)) if share else (mean, low, high)


def estimate(sample: Sample, share: bool = False) -> Estimate:
    values = np.array(list(sample.values()), float)
    mean, low, high = mean_interval(values, share)
    if all(type(value) is int and value in (0, 1) for value in sample.values()):  # a yes or no for each run
        low, high = stats.binomtest(int(values.sum()), len(values)).proportion_ci(1 - LEVEL, "wilson")
    with np.errstate(all="ignore"):
        return Estimate(len(values), float(mean), float(low), float(high), float(np.median(values)))


def compare(samples: Mapping[str, Sample], control: str | None, paired: bool, share: bool = False) -> list[Comparison]:
    """Every pair of treatments, or each against the control, with Holm's correction over them all."""
    pairs = [(name, control) for name in samples if name != control] if control in samples else combinations(samples, 2)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # scipy warns of samples that are tiny or constant, and gives NaN
        raw = [_compared(a, str(b), samples[a], samples[str(b)], paired) for a, b in pairs]
    if share:  # two shares differ by at most 1
        raw = [replace(c, low=float(np.maximum(c.low, -1)), high=float(np.minimum(c.high, 1))) for c in raw]
    return [replace(comparison, corrected_p=p) for comparison, p in zip(raw, holm([c.p for c in raw]))]


def _compared(first: str, second: str, a: Sample, b: Sample, paired: bool) -> Comparison:
    seeds = [seed for seed in a if seed in b]
    if paired and seeds:
        x, y = np.array([a[seed] for seed in seeds], float), np.array([b[seed] for seed in seeds], float)
        means, p = stats.ttest_rel(x, y), stats.wilcoxon(x, y).pvalue if (x != y).any() else 1.0
        effect = np.mean((x > y) + (x == y) / 2)
    else:
        x, y = np.array(list(a.values()), float), np.array(list(b.values()), float)
        means, p = stats.ttest_ind(x, y, equal_var=False), stats.mannwhitneyu(x, y).pvalue
        effect = (stats.rankdata([*x, *y])[: len(x)].mean() - (len(x) + 1) / 2) / len(y)
    difference = float(x.mean() - y.mean())
    low, high = means.confidence_interval(1 - LEVEL)
    if min(len(x), len(y)) > 1 and not np.ptp(x) and not np.ptp(y):
        low = high = difference
    p = float(np.nan_to_num(p, nan=1.0))
    return Comparison(first, second, difference, float(low), float(high), float(effect), p, p)


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1).tolist()
