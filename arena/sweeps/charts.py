"""The charts of a sweep's page, each as SVG."""

from collections.abc import Mapping, Sequence

import numpy as np
from markupsafe import Markup
from matplotlib.ticker import EngFormatter, MaxNLocator

from arena.pages.page import COLOURS, INK, MUTED, RULE, chart, short, svg
from arena.sweeps.statistics import Estimate, Sample

WIDE, HALF = 11.3, 5.4
_DASHES = ("solid", "dashed", "dotted", "dashdot")
_MOST_BANDS = 8
_LONGEST_LABEL = 40


def style_of(place: int) -> tuple[str, str]:
    """A colour and a line style for each treatment, by its place in the file."""
    return COLOURS[place % len(COLOURS)], _DASHES[place // len(COLOURS) % len(_DASHES)]


def _wants_log(values: np.ndarray) -> bool:
    """Errors often span orders of magnitude, and a plain scale would show only the worst."""
    values = values[np.isfinite(values)]
    return bool(len(values) and values.min() > 0 and values.max() > 20 * values.min())


def runs_chart(
    samples: Mapping[str, Sample], summary: Mapping[str, Estimate], names: Sequence[str], errors: bool
) -> Markup:
    """A row for each treatment: a dot for each run, over the mean and its interval."""
    figure, axes = chart(size=(WIDE, 0.55 + 0.44 * len(samples)))
    axes.grid(False)
    axes.grid(axis="x", color=RULE)
    for row, (name, sample) in enumerate(samples.items()):
        colour, estimate = style_of(names.index(name))[0], summary[name]
        scatter = np.random.default_rng(row).permutation(np.linspace(-0.2, 0.2, len(sample) + 2)[1:-1])
        axes.plot(list(sample.values()), row + scatter, "o", color=colour, alpha=0.5, markersize=5.5, markeredgewidth=0)
        axes.plot([estimate.low, estimate.high], [row, row], color=INK, linewidth=1.8, solid_capstyle="butt")
        axes.plot(estimate.mean, row, "D", color=colour, markeredgecolor=INK, markersize=7)
    axes.set_yticks(range(len(samples)), [short(name, _LONGEST_LABEL) for name in samples])
    axes.tick_params(axis="y", labelcolor=INK, labelsize=10)
    axes.set_ylim(len(samples) - 0.45, -0.55)
    values = np.array([value for sample in samples.values() for value in sample.values()])
    if errors and _wants_log(values) and values.min() > 1e-5:
        axes.set_xscale("log")
        axes.set_xlim(values.min() / 1.3, values[np.isfinite(values)].max() * 1.3)
        axes.xaxis.set_major_formatter("{x:g}")
    return svg(figure)


def curves_chart(curves: Mapping[str, np.ndarray], names: Sequence[str], unit: str, width: float) -> Markup:
    """`curves` have rows of budget spent, mean, low and high."""
    figure, axes = chart(f"real {unit}", "", (width, 3.5))
    means = np.concatenate([curve[:, 1] for curve in curves.values()])
    for name, curve in curves.items():
        colour, dashes = style_of(names.index(name))
        spent, mean, low, high = curve.T
        axes.plot(spent, mean, color=colour, linestyle=dashes, linewidth=1.8, marker="o", markersize=4, markevery=[-1])
        if len(curves) <= _MOST_BANDS:
            axes.fill_between(spent, low, high, color=colour, alpha=min(0.13, 0.4 / len(curves)), linewidth=0)
    # The means set the scale: with few runs, the bands would squash them flat.
    if _wants_log(means) and means[-1] < means[0]:
        axes.set_yscale("log")
        axes.set_ylim(np.nanmin(means) / 1.6, means[np.isfinite(means)].max() * 1.3)
        axes.yaxis.set_major_formatter("{x:g}")
    elif np.isfinite(means).all() and (spread := np.ptp(means)):
        bottom, top = axes.get_ylim()
        axes.set_ylim(max(bottom, means.min() - spread / 4), min(top, means.max() + spread / 4))
    axes.tick_params(which="minor", length=0, labelcolor=MUTED, labelleft=False)
    axes.set_xlim(left=0)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    return svg(figure)
