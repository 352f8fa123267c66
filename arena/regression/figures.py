"""The figures in reports on tables, formulas and bit strings. Each is (heading, picture, caption)."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.colors import LinearSegmentedColormap, ListedColormap

from arena.pages.page import COLOURS, INK, MUTED, chart, legend, short, svg
from arena.regression.cases import Cases
from arena.regression.solutions import Solution

Picture = tuple[str, Markup, str]
Records = Sequence[Mapping[str, Any]]
Results = Mapping[str, tuple[np.ndarray, np.ndarray]]
"""For "training" and perhaps "test", the true values and the predictions."""

_MOST_POINTS = 1000
_MOST_LABELS = 12


def _thinned(values: Any) -> np.ndarray:
    return np.asarray(values, float)[np.linspace(0, len(values) - 1, min(len(values), _MOST_POINTS)).astype(int)]


def _lines(records: Records, lines: Mapping[str, Any], y_label: str, may_be_log: bool = False) -> Markup:
    figure, axes = chart("evaluations", y_label)
    spent, drawn = _thinned([record["evaluations"] for record in records]), list(map(_thinned, lines.values()))
    for place, (label, values) in enumerate(zip(lines, drawn)):
        axes.plot(
            spent, values, label=label, lw=1.1 if place else 1.8, marker="o" * (len(spent) == 1), zorder=9 - place
        )
    axes.xaxis.set_major_formatter("{x:,.0f}")
    if may_be_log and np.min(drawn) > 0 and np.max(drawn) > 30 * np.min(drawn):
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
    legend(axes)
    return svg(figure)


def _logged(records: Records, names: Mapping[str, str]) -> dict[str, list[Any]]:
    return {label: [record[name] for record in records] for name, label in names.items()}


def formula_progress(records: Records, measure: str) -> list[Picture]:
    errors = _logged(records, {"best": "champion", "generation_best": "generation's best", "median": "median"})
    sizes = _logged(records, {"best_nodes": "champion", "mean_nodes": "population's mean"})
    about = "On the training cases, without SAW weights. Under a size penalty, a smaller program can become champion."
    return [
        ("Learning curve", _lines(records, errors, measure, True), about),
        ("Size", _lines(records, sizes, "nodes"), "Of programs as they evolve, before any simplifying."),
    ]


def bit_progress(records: Records) -> list[Picture]:
    if "populations" not in records[-1]:
        values = _logged(records, {"best": "best so far", "generation_best": "generation's best", "mean": "mean"})
        diversity = _logged(records, {"diversity": "different strings"})
        return [
            ("Learning curve", _lines(records, values, "value"), "Against real evaluations."),
            ("Diversity", _lines(records, diversity, "share of the population"), ""),
        ]

    def each(name: str, label: str) -> Markup:
        sides = range(len(records[-1]["populations"]))
        lines = {f"population {side + 1}": [record["populations"][side][name] for record in records] for side in sides}
        return _lines(records, lines, label)

    return [
        ("Objective progress", each("mean_ones", "mean count of ones"), "Selection never sees this measure."),
        ("Subjective fitness", each("mean_fitness", "mean fitness"), "It can stay level while skill rises or falls."),
        ("Ties", each("fitness_ties", "share with the commonest fitness"), "At 1, selection has no gradient."),
    ]


def agreement(results: Results, target: str) -> list[Picture]:
    name = short(target, 40)
    fit, fit_axes = chart(f"true {name}", "predicted")
    errors, error_axes = chart(f"predicted {name}", "predicted − true")
    for label, (truths, predictions) in results.items():
        truths, predictions = _thinned(truths), _thinned(predictions)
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
            f"A perfect fit lies on the line. At most {_MOST_POINTS:,} of each are drawn.",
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
    axes.fill_between(_thinned(np.arange(1, len(values) + 1)), _thinned(np.sort(values)[::-1]), step="mid", lw=0)
    return "All the cases", svg(figure), "Every figure elsewhere on this page leaves these weights out."


def solution(formula: Solution, cases: Cases) -> list[Picture]:
    names, inputs = list(formula.language.inputs), cases.inputs
    spans = [np.linspace(row.min(), row.max(), 240) for row in inputs]
    if len(names) == 1 and not cases.classes:
        figure, axes = chart(names[0])
        axes.plot(_thinned(inputs[0]), _thinned(cases.targets), "o", ms=4, mew=0, label="cases")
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
                *inputs[:, cases.targets == number][:, :_MOST_POINTS], "o", ms=4, mew=0, label=label, clip_on=False
            )
        legend(axes)
        return [("The formula and its cases", svg(figure), "The shading is the formula's answer.")]
    outputs = formula(**dict(zip(names, inputs)))
    if cases.classes:
        return confusions({"training": (cases.targets, (outputs > 0).astype(np.intp))}, ["false", "true", ""])
    return agreement({"training": (cases.targets, outputs)}, "value")
