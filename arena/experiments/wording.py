"""A sweep's results in words, for the terminal and the page."""

import math

from arena.experiments.results import Swept
from arena.experiments.statistics import Comparison, Estimate
from arena.reports.page import number


def interval(estimate: Estimate | Comparison, digits: int = 3) -> str:
    return "–" if math.isnan(estimate.low) else f"{number(estimate.low, digits)} to {number(estimate.high, digits)}"


def label_of(swept: Swept, figure: str) -> str:
    labels = {"quality": swept.verdict.quality, "mean_nodes": "Mean nodes", **swept.verdict.labels}
    return labels.get(figure, figure)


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
    sentences = [f"{name} is better than {_listed(others)}." for name, others in beaten.items() if others]
    if swept.comparisons and not sentences:
        return ["No difference in quality is significant after correction. More seeds might show one."]
    return sentences


def _listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
