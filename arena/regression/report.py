"""The report of a run that is not a game's: a fit to a table, a formula for a problem, or a bit string."""

from pathlib import Path
from typing import Any

import numpy as np

from arena.errors import ArenaError
from arena.pages.page import write_csv, write_page
from arena.regression import figures as draw
from arena.regression.datasets import Dataset, load_dataset
from arena.regression.model import Model
from arena.regression.model_files import MODEL
from arena.regression.scores import MEASURES, all_scores, baseline_name, predictions_for
from arena.regression.solutions import Solution, load_problem
from arena.store.runs import Run

_HARD_ROWS = 12
_UNFINISHED = "The run has not finished. When it has, report again to see its formula."
_ERRORS = {"squared": "root mean squared error", "absolute": "mean absolute error", "hits": "share of cases missed"}
_WEIGHTS = {
    "csaw": ("SAW weight", "Weights began at 1 and grew whenever a generation's best failed the case."),
    "psaw": ("SAW weight", "Weights began at 1 and grew by the error of a generation's best."),
    "host-parasite": ("times held", "Parasites are rewarded for holding the cases that hosts fail."),
}

Page = dict[str, Any]


def write_report(run: Run) -> Path:
    """Writes report.html in the run's folder, and its numbers in report/."""
    description, records = run.description, list(run.records())
    parts = {"fit": _fit, "formula": _formula, "bits": _bits}.get(description["kind"])
    if parts is None:
        raise ArenaError(f"{run.folder} is a run of an unknown kind, '{description['kind']}'. Upgrade Arena.")
    if not records:
        raise ArenaError(f"{run.folder} has no generations yet. Report when it has one.")
    header = list(_numbers(records[-1]))
    write_csv(run.folder / "report" / "generations.csv", header, (list(map(_numbers(r).get, header)) for r in records))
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
    } | parts(run, records)
    page["facts"] |= {"generations": len(records), "evaluations": records[-1]["evaluations"]}
    page["facts"] |= {"seed": str(description["settings"]["seed"])}
    return write_page(run.folder / "report.html", "problem.html", **page)


def _numbers(record: dict[str, Any]) -> dict[str, Any]:
    """A log line's numbers, with those of each population beside the others."""
    sides = enumerate(record.get("populations", ()), 1)
    own = {name: value for name, value in record.items() if not isinstance(value, str | list | dict)}
    return own | {f"{name}_{number}": value for number, side in sides for name, value in side.items()}


def _fit(run: Run, records: list[dict[str, Any]]) -> Page:
    settings = run.description["settings"]
    dataset = load_dataset(run, settings["clip"])
    target, measure = dataset.target, _ERRORS[settings["error"]]
    if target.classes:
        measure = "RMSE of the class scores" if settings["error"] == "squared" else "cost a row"
    page: Page = {
        "title": f"{target.name} in {run.description.get('table')}",
        "kind": "Classification" if target.classes else "Regression",
        "lede": f"A formula evolved under {settings['fitness']} fitness on {len(dataset.learnt.targets):,} rows.",
        "progress_figures": draw.formula_progress(records, measure),
    }
    if not (run.folder / MODEL).exists():
        return page | {"unfinished": _UNFINISHED}
    model = Model.load(run.folder)
    train, test, baseline = all_scores(model, dataset)
    scores = {"training": train, "test": test, baseline_name(model): baseline}
    header, where = [MEASURES[name] for name in train.given()], "test" if test else "training"
    facts = {f"{where} {name}": text for name, text in list(zip(header, (test or train).texts()))[1:3]}
    parts = {name: rows for name, rows in (("training", dataset.train), ("test", dataset.test)) if len(rows.targets)}
    results = {name: (rows.targets, predictions_for(model, dataset, rows)) for name, rows in parts.items()}
    labels = [*map(str, target.classes), "(new)"]
    return page | {
        "facts": facts | {"terms": len(model.terms)},
        "answer": model.formula,
        "legend": model.legend,
        "scores": (["", *header], [[name, *part.texts()] for name, part in scores.items() if part]),
        "fit_figures": draw.confusions(results, labels) if target.classes else draw.agreement(results, target.name),
        "hard": _hard_rows(run, dataset, model),
    }


def _hard_rows(run: Run, dataset: Dataset, model: Model) -> Page:
    rows, classes = dataset.learnt, np.array([str(label) for label in dataset.target.classes])
    predictions = predictions_for(model, dataset, rows)
    if len(classes):
        chances = model.probabilities(model.scores(dataset.columns.names, rows.values))
        errors = 1 - chances[rows.targets.astype(np.intp), np.arange(len(predictions))]
        columns = {"true": classes[rows.targets.astype(np.intp)], "predicted": classes[predictions]}
        columns["chance given to the true class"] = 1 - errors
    else:
        errors = np.abs(predictions - rows.targets)
        columns = {"true": rows.targets, "predicted": predictions, "error": errors}
    place = "position" if run.description.get("table") == "DataFrame" else "line"
    return _hardest(run, {place: rows.lines, **columns}, errors)


def _hardest(run: Run, columns: dict[str, np.ndarray], errors: np.ndarray) -> Page:
    """The training cases that gained most weight, or where fitness has no weights, those with the largest errors."""
    with run.checkpoint() as arrays:
        weights = (arrays or {}).get("task.weights")
    about, order, figure = "The training cases that the formula gets most wrong.", np.argsort(-errors), None
    if weights is not None:
        name, about = _WEIGHTS[run.description["settings"]["fitness"]]
        columns, order = columns | {name: weights}, np.lexsort((-errors, -weights))
        figure = draw.weights(weights, name)
    write_csv(run.folder / "report" / "cases.csv", list(columns), zip(*(c[order].tolist() for c in columns.values())))
    rows = list(zip(*(column[order[:_HARD_ROWS]].tolist() for column in columns.values())))
    return {"about": about, "header": list(columns), "rows": rows, "figure": figure}


def _formula(run: Run, records: list[dict[str, Any]]) -> Page:
    problem, solution, settings = load_problem(run), Solution.load(run), run.description["settings"]
    is_own = run.description.get("problem") == "function"
    page: Page = {
        "title": run.description.get("problem"),
        "kind": "Formula",
        "lede": f"Evolved under {'your own' if is_own else settings['fitness']} fitness.",
        "progress_figures": draw.formula_progress(records, "your measure" if is_own else _ERRORS[settings["error"]]),
    }
    if solution is None:
        return page | {"unfinished": _UNFINISHED}
    if problem.targets is None:
        return page | {"answer": solution.text}
    cases, outputs = problem.cases(), solution(**problem.inputs)
    answers = (outputs > 0).astype(np.float32) if cases.classes else outputs
    measure = "share wrong" if cases.classes else "mean error"
    parts = {"training": problem, "test": problem.test}
    columns = dict(zip(problem.inputs, cases.inputs)) | {"wanted": cases.targets, "answer": answers}
    return page | {
        "facts": {f"{name} {measure}": solution.error(part) for name, part in parts.items() if part},
        "answer": solution.text,
        "fit_figures": draw.solution(solution, cases),
        "hard": _hardest(run, columns, cases.errors(answers)),
    }


def _bits(run: Run, records: list[dict[str, Any]]) -> Page:
    instance, surrogate = run.description.get("instance"), run.description["settings"].get("surrogate")
    return {
        "title": f"{run.description.get('problem')}{f': {instance}' if instance else ''}",
        "kind": "Bit strings",
        "lede": f"Strings of {len(records[-1]['solution']):,} bits{', with a surrogate' if surrogate else ''}.",
        "facts": {"best": records[-1]["best"]},
        "answer": records[-1]["solution"],
        "progress_figures": draw.bit_progress(records),
    }
