"""A sweep's results in words, for the terminal and the page."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median_high

from arena.pages.page import number
from arena.sweeps.results import Swept
from arena.sweeps.statistics import Comparison, Estimate

_LABELS = {"mean_nodes": "Mean nodes", "surrogate_accuracy": "The surrogate's audited accuracy"}


@dataclass(frozen=True)
class Digits:
    """Writes a column of numbers with the same decimals, so that they line up."""

    decimals: int

    @classmethod
    def for_(cls, estimates: Iterable[Estimate]) -> "Digits":
        """Three figures for the middle mean, so that one wild run does not round the others away."""
        sizes = [abs(estimate.mean) for estimate in estimates if 0 < abs(estimate.mean) < math.inf]
        return cls(max(0, 2 - math.floor(math.log10(median_high(sizes or [0.1])))))

    def __call__(self, value: float) -> str:
        if self.decimals > 6 or not abs(value) < 1e12:
            return number(float(value))
        return f"{value:z,.{self.decimals}f}"

    def interval(self, estimate: Estimate | Comparison) -> str:
        return "–" if math.isnan(estimate.low) else f"{self(estimate.low)} to {self(estimate.high)}"


def label_of(swept: Swept, figure: str) -> str:
    return (_LABELS | swept.verdict.labels | {"quality": swept.verdict.quality}).get(figure, figure)


def better_and_worse(comparison: Comparison, lower_is_better: bool) -> tuple[str, str]:
    """By ranks, as the test goes."""
    names = comparison.first, comparison.second
    first_is_higher = comparison.effect > 0.5 if comparison.effect != 0.5 else comparison.difference > 0
    return names if first_is_higher != lower_is_better else (names[1], names[0])


def ranked(swept: Swept) -> list[str]:
    """The treatments, best mean first."""
    summary = swept.summary()
    return sorted(summary, key=lambda name: summary[name].mean, reverse=not swept.verdict.lower_is_better)


def findings(swept: Swept) -> list[str]:
    """Only what the corrected tests bear out."""
    beaten: dict[str, list[str]] = {name: [] for name in ranked(swept)}
    for comparison in swept.comparisons:
        if comparison.significant:
            better, worse = better_and_worse(comparison, swept.verdict.lower_is_better)
            beaten[better].append(worse)
    alike: dict[str, list[str]] = {}
    for name, others in beaten.items():
        if others:
            alike.setdefault(_listed(others), []).append(name)
    sentences = [f"{_listed(names)} did better than {others}." for others, names in alike.items()]
    if swept.comparisons and not sentences:
        return ["No difference in quality is significant after correction. More seeds might show one."]
    return sentences


def _listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
