"""The report of a run that seeks one solution: a fit to a table, a formula for a problem, or a bit string."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from arena.errors import ArenaError
from arena.evolution.records import SolutionRecord
from arena.pages.page import chart, legend, svg, write_csv, write_page
from arena.store.runs import Run

MOST_POINTS = 1000

Picture = tuple[str, Markup, str]
"""A heading, a picture and a caption."""
Page = dict[str, Any]
"""Values for problem.html."""


def records_to_report(run: Run) -> list[SolutionRecord]:
    if records := list(run.log(SolutionRecord)):
        return records
    raise ArenaError(f"{run.folder} has no generations yet. Report when it has one.")


def write_problem_page(folder: Path, run: Run, records: Sequence[SolutionRecord], own: Page) -> None:
    """Writes report.html in `folder`, and the log's numbers in report/. `own` is what this kind of run adds."""
    description, rows = run.description, list(map(_numbers, records))
    write_csv(folder / "report" / "generations.csv", list(rows[-1]), (list(map(row.get, rows[-1])) for row in rows))
    page: Page = {
        "facts": {},
        "answer": "",
        "legend": {},
        "scores": None,
        "fit_figures": [],
        "hard": None,
        "unfinished": "",
        "payoff": description.get("surrogate"),
        "notes": description.get("notes", []),
        "settings": [(name, str(value)) for name, value in description["settings"].items() if value is not None],
    } | own
    page["facts"] |= {"generations": len(records), "evaluations": records[-1].evaluations}
    page["facts"] |= {"seed": str(description["settings"]["seed"])}
    write_page(folder / "report.html", "problem.html", **page)


def _numbers(record: SolutionRecord) -> dict[str, Any]:
    """A log line's numbers, with those of each population beside the others."""
    own = record.model_dump(exclude_unset=True, exclude={"solution", "populations"})
    return own | {
        f"{name}_{number}": value for number, side in enumerate(record.populations, 1) for name, value in side
    }


def thinned(values: Any) -> np.ndarray:
    return np.asarray(values, float)[np.linspace(0, len(values) - 1, min(len(values), MOST_POINTS)).astype(int)]


def logged(records: Sequence[SolutionRecord], **labels: str) -> dict[str, list[Any]]:
    """Figures of the log, each under its label."""
    return {label: [getattr(record, name) for record in records] for name, label in labels.items()}


def curves(
    records: Sequence[SolutionRecord], lines: Mapping[str, Any], y_label: str, may_be_log: bool = False
) -> Markup:
    """Lines against the evaluations spent. The first stands out."""
    figure, axes = chart("evaluations", y_label)
    spent, drawn = thinned([record.evaluations for record in records]), list(map(thinned, lines.values()))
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
