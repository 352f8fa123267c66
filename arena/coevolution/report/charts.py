"""The charts of a run's report, each as SVG."""

from collections.abc import Mapping, Sequence

import numpy as np
from markupsafe import Markup
from matplotlib.ticker import MaxNLocator, PercentFormatter

from arena.coevolution.report.ancestors import Ancestors
from arena.pages.page import COLOURS, chart, legend, svg, win_colours, within_range

HALF, TALL, WIDE = (5.4, 3.0), (5.4, 4.4), (11.3, 3.0)
_MOST_POINTS = 250
_MOST_DOTS = 16
_MOST_TICKS = 8

Series = tuple[Sequence[int] | np.ndarray, Sequence[float] | np.ndarray]
"""Generations, and a value for each."""


def lines(
    series: Mapping[str, Series],
    y_label: str,
    shares: bool = False,
    from_zero: bool = False,
    size: tuple[float, float] = HALF,
    colours: Sequence[str] = COLOURS,
    tuning_from: int | None = None,
) -> Markup:
    """With `shares`, the scale runs from 0% to 100%. The generations before `tuning_from` are shaded."""
    figure, axes = chart("generation", y_label, size)
    axes.set_prop_cycle(color=colours)
    for label, (generations, values) in series.items():
        x, y = _thinned(generations), _thinned(values)
        axes.plot(x, y, label=label, linewidth=1.6, marker="o" if len(x) <= _MOST_DOTS else "", markersize=4)
    if tuning_from:
        axes.axvspan(1, tuning_from - 0.5, color="#8b95a5", alpha=0.13, linewidth=0, zorder=0)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    if shares:
        axes.set_ylim(-0.03, 1.03)
        axes.set_yticks(np.linspace(0, 1, 5))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    elif from_zero:
        axes.set_ylim(0, axes.get_ylim()[1] * 1.03)
    if any(series):
        legend(axes)
    return svg(figure)


def _thinned(values: Sequence[float] | np.ndarray) -> np.ndarray:
    """A long run's line shows means of neighbouring generations, or it would be a smear."""
    return np.array([part.mean() for part in np.array_split(np.asarray(values), min(len(values), _MOST_POINTS))])


def ancestor_map(ancestors: Ancestors, roles: Sequence[str]) -> Markup:
    across, up = ("its ancestor", "the best") if ancestors.symmetric else (roles[1], roles[0])
    across = "its opponent" if ancestors.symmetric and ancestors.scores is not None else across
    figure, axes = chart(f"{across}, by generation", f"{up}, by generation", TALL)
    shares = ancestors.success
    if ancestors.scores is not None:
        shares = within_range(ancestors.scores[0])
    elif ancestors.symmetric:  # the other half would only mirror this one
        shares = np.where(np.tri(len(shares), dtype=bool), shares, np.nan)
    axes.imshow(win_colours(shares), origin="lower", interpolation="none")
    axes.grid(False)
    axes.spines["bottom"].set_visible(False)
    ticks = np.linspace(0, len(shares) - 1, min(len(shares), _MOST_TICKS)).round().astype(int)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(ticks, [str(generation) for generation in ancestors.generations[ticks]])
    return svg(figure)
