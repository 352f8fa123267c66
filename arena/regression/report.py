"""The report on a fit to a table, or on a formula for a problem."""

from pathlib import Path

import numpy as np

from arena.evolution.migration import upgraded
from arena.evolution.records import SolutionRecord
from arena.pages.page import write_csv
from arena.pages.problem_page import Page, records_to_report, write_problem_page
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


def write_report(run: Run) -> None:
    records, own = records_to_report(run), _fit if run.description["kind"] == "fit" else _formula
    with run.replacing_report() as folder:
        write_problem_page(folder, run, records, own(run, records, folder))


def _fit(run: Run, records: list[SolutionRecord], folder: Path) -> Page:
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
    if not run.path(MODEL).exists():
        return page | {"unfinished": _UNFINISHED}
    model = Model.load(run.path(MODEL))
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
        "hard": _hard_rows(run, dataset, model, folder),
    }


def _hard_rows(run: Run, dataset: Dataset, model: Model, folder: Path) -> Page:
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
    return _hardest(run, {place: rows.lines, **columns}, errors, folder)


def _hardest(run: Run, columns: dict[str, np.ndarray], errors: np.ndarray, folder: Path) -> Page:
    """The training cases that gained most weight, or where fitness has no weights, those with the largest errors."""
    with run.checkpoint() as arrays:
        weights = upgraded(arrays or {}, {}).get("search.evaluator.weights", np.empty(0))
    about, order, figure = "The training cases that the formula gets most wrong.", np.argsort(-errors), None
    if len(weights):
        name, about = _WEIGHTS[run.description["settings"]["fitness"]]
        columns, order = columns | {name: weights}, np.lexsort((-errors, -weights))
        figure = draw.weights(weights, name)
    write_csv(folder / "report" / "cases.csv", list(columns), zip(*(c[order].tolist() for c in columns.values())))
    rows = list(zip(*(column[order[:_HARD_ROWS]].tolist() for column in columns.values())))
    return {"about": about, "header": list(columns), "rows": rows, "figure": figure}


def _formula(run: Run, records: list[SolutionRecord], folder: Path) -> Page:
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
        "hard": _hardest(run, columns, cases.errors(answers), folder),
    }
