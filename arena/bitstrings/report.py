"""The report on a run of bit strings."""

from collections.abc import Sequence

from markupsafe import Markup

from arena.evolution.records import SolutionRecord
from arena.pages.problem_page import Picture, curves, logged, records_to_report, write_problem_page
from arena.store.runs import Run


def write_report(run: Run) -> None:
    records, description = records_to_report(run), run.description
    instance, solution = description.get("instance"), records[-1].solution
    surrogate = ", with a surrogate" if description["settings"].get("surrogate") else ""
    page = {
        "title": f"{description.get('problem')}{f': {instance}' if instance else ''}",
        "kind": "Bit strings",
        "lede": f"Strings of {len(solution):,} bits{surrogate}.",
        "facts": {"best": records[-1].best},
        "answer": solution,
        "progress_figures": _contest_progress(records) if records[-1].populations else _progress(records),
    }
    with run.replacing_report() as folder:
        write_problem_page(folder, run, records, page)


def _progress(records: Sequence[SolutionRecord]) -> list[Picture]:
    values = logged(records, best="best so far", generation_best="generation's best", mean="mean")
    diversity = logged(records, diversity="different strings")
    return [
        ("Learning curve", curves(records, values, "value"), "Against real evaluations."),
        ("Diversity", curves(records, diversity, "share of the population"), ""),
    ]


def _contest_progress(records: Sequence[SolutionRecord]) -> list[Picture]:
    def each(name: str, label: str) -> Markup:
        sides = range(len(records[-1].populations))
        lines = {f"population {side + 1}": [getattr(r.populations[side], name) for r in records] for side in sides}
        return curves(records, lines, label)

    return [
        ("Objective progress", each("mean_ones", "mean count of ones"), "Selection never sees this measure."),
        ("Subjective fitness", each("mean_fitness", "mean fitness"), "It can stay level while skill rises or falls."),
        ("Ties", each("fitness_ties", "share with the commonest fitness"), "At 1, selection has no gradient."),
    ]
