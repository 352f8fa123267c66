"""The figures in reports on tables and formulas."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, ListedColormap

from arena.evolution.records import SolutionRecord
from arena.pages.page import COLOURS, INK, MUTED, chart, legend, short, svg
from arena.pages.problem_page import MOST_POINTS, Picture, curves, logged, thinned
from arena.regression.cases import Cases
from arena.regression.solutions import Solution

Results = Mapping[str, tuple[np.ndarray, np.ndarray]]
"""For "training" and perhaps "test", the true values and the predictions."""

_MOST_LABELS = 12


def formula_progress(records: Sequence[SolutionRecord], measure: str) -> list[Picture]:
    errors = logged(records, best="champion", generation_best="generation's best", median="median")
    sizes = logged(records, best_nodes="champion", mean_nodes="population's mean")
    about = "On the training cases, without SAW weights. Under a size penalty, a smaller program can become champion."
    return [
        ("Learning curve", curves(records, errors, measure, True), about),
        ("Size", curves(records, sizes, "nodes"), "Of programs as they evolve, before any simplifying."),
    ]


def agreement(results: Results, target: str) -> list[Picture]:
    name = short(target, 40)
    fit, fit_axes = chart(f"true {name}", "predicted")
    errors, error_axes = chart(f"predicted {name}", "predicted − true")
    for label, (truths, predictions) in results.items():
        truths, predictions = thinned(truths), thinned(predictions)
        fit_axes.plot(truths, predictions, "o", ms=3, mew=0, alpha=0.6, label=label)
        error_axes.plot(predictions, predictions - truths, "o", ms=3, mew=0, alpha=0.6, label=label)
    ends = results["training"][0].min(), results["training"][0].max()
    fit_axes.plot(ends, ends, color=MUTED, lw=0.8)
    error_axes.axhline(0, color=MUTED, lw=0.8)
    legend(fit_axes)
    legend(error_axes)
    return [
        (
            "Predicted against true",
            svg(fit),
            f"A perfect fit lies on the line. At most {MOST_POINTS:,} of each are drawn.",
        ),
        ("Errors", svg(errors), "A pattern here is something that the formula has missed."),
    ]


def confusions(results: Results, labels: Sequence[str]) -> list[Picture]:
    """The last label is for a true class that training did not have."""
    pictures = []
    for name, (truths, predictions) in results.items():
        counts = np.zeros((max(len(labels) - 1, int(truths.max()) + 1), len(labels) - 1), int)
        np.add.at(counts, (truths.astype(np.intp), predictions), 1)
        figure, axes = chart("predicted", "true")
        axes.grid(False)
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        shades = LinearSegmentedColormap.from_list("shares", ["#f6f7f9", COLOURS[0]])
        axes.imshow(shares, cmap=shades, vmin=0, vmax=1, aspect="auto", interpolation="none")
        if len(labels) <= _MOST_LABELS:
            for axis, count in zip((axes.yaxis, axes.xaxis), counts.shape):
                axis.set_ticks(range(count), [short(label, max(60 // count, 5)) for label in labels[:count]])
            for (row, column), count in np.ndenumerate(counts):
                colour = "white" if shares[row, column] > 0.6 else INK
                axes.text(column, row, f"{count:,}", ha="center", va="center", size=9, color=colour)
        pictures.append((f"{name.capitalize()} rows", svg(figure), "Right answers lie on the diagonal."))
    return pictures


def weights(values: np.ndarray, name: str) -> Picture:
    figure, axes = chart("cases, hardest first", name)
    axes.fill_between(thinned(np.arange(1, len(values) + 1)), thinned(np.sort(values)[::-1]), step="mid", lw=0)
    return "All the cases", svg(figure), "Every figure elsewhere on this page leaves these weights out."


def solution(formula: Solution, cases: Cases) -> list[Picture]:
    names, inputs = list(formula.language.inputs), cases.inputs
    spans = [np.linspace(row.min(), row.max(), 240) for row in inputs]
    if len(names) == 1 and not cases.classes:
        figure, axes = chart(names[0])
        axes.plot(thinned(inputs[0]), thinned(cases.targets), "o", ms=4, mew=0, label="cases")
        axes.plot(spans[0], formula(**{names[0]: spans[0]}), lw=1.4, label="formula")
        legend(axes)
        return [("The formula and its cases", svg(figure), "")]
    if len(names) == 2 and cases.classes:
        figure, axes = chart(names[0], names[1], size=(5.4, 4.8))
        axes.grid(False)
        regions = formula(**dict(zip(names, np.meshgrid(*spans)))) > 0
        extent = (spans[0][0], spans[0][-1], spans[1][0], spans[1][-1])
        shades = ListedColormap(["#d9e5f8", "#fae3cf"])
        axes.imshow(regions, cmap=shades, vmin=0, vmax=1, origin="lower", extent=extent, aspect="auto")
        for number, label in enumerate(("false", "true")):
            axes.plot(
                *inputs[:, cases.targets == number][:, :MOST_POINTS], "o", ms=4, mew=0, label=label, clip_on=False
            )
        legend(axes)
        return [("The formula and its cases", svg(figure), "The shading is the formula's answer.")]
    outputs = formula(**dict(zip(names, inputs)))
    if cases.classes:
        return confusions({"training": (cases.targets, (outputs > 0).astype(np.intp))}, ["false", "true", ""])
    return agreement({"training": (cases.targets, outputs)}, "value")
