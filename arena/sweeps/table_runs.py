"""Runs on a table in a sweep."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, suggest
from arena.regression.fitting import fit
from arena.regression.settings import FitSettings
from arena.sweeps.recipes import Outcome, Recipe, carried, check_keys
from arena.sweeps.rehearsal import rehearsed
from arena.sweeps.sweep_file import SweepFile, Treatment
from arena.sweeps.verdicts import Trial, Verdict
from arena.sweeps.working import folder_of

_BUNDLED, _BUNDLED_TABLES = "sklearn:", ("breast_cancer", "diabetes", "digits", "iris", "wine")
_MEASURES = {"r2": "R²", "rmse": "RMSE", "accuracy": "accuracy", "cost": "cost a row"}
_TRAINING = {
    "squared": "Training error (root mean square)",
    "absolute": "Training error (mean absolute)",
    "hits": "Training error (cost of mistakes a row)",
}


def prepare(file: SweepFile, treatment: Treatment) -> Recipe:
    given = dict(treatment.settings)
    check_keys(given, FitSettings, ("target", "task", "cost", "test"))
    names, files = {}, {}
    for part, source in (("table", file.subject), ("test", given.pop("test", None))):
        if source is not None:
            name, content = _table(file.locate(source))
            names[part], files[f"{part}/{name}"] = f"{part}/{name}", content
    costs = given.get("cost", [])
    if not all(isinstance(cost, str) for cost in (costs if isinstance(costs, list) else [costs])):
        raise ArenaError('Write costs as cost = ["TRUE:PREDICTED=COST", ...].')
    draft = Recipe("table", names["table"], {}, {"test": names.get("test")}, files, given=given)
    table, test = load(draft, folder_of(draft))
    described = rehearsed(fit, table, test=test, **given)
    if test is None and not described["settings"]["holdout"]:
        raise ArenaError('A sweep judges by test error. Give test = "FILE", or a holdout above 0.')
    return replace(draft, settings=described["settings"], arguments=draft.arguments | {"target": described["target"]})


@cache
def _bundled(name: str) -> bytes:
    from sklearn import datasets

    if name not in _BUNDLED_TABLES:
        raise ArenaError(f"scikit-learn has no table '{name}'. {suggest(name, _BUNDLED_TABLES)}")
    table = getattr(datasets, f"load_{name}")(as_frame=True)
    if "target_names" in table:
        table.frame["target"] = table.target_names[table.target]
    return table.frame.to_csv(index=False, lineterminator="\n").encode()


def _table(source: str) -> tuple[str, bytes]:
    if source.startswith(_BUNDLED):
        return f"{source.removeprefix(_BUNDLED)}.csv", _bundled(source.removeprefix(_BUNDLED))
    return Path(source).name, carried(Path(source))


def load(recipe: Recipe, folder: Path) -> tuple[Path, Path | None]:
    test = recipe.arguments["test"]
    return folder / recipe.subject, folder / test if test else None


def run(recipe: Recipe, tables: tuple[Path, Path | None], seed: int, threads: int) -> Outcome:
    fitted = fit(tables[0], test=tables[1], seed=seed, threads=threads, **recipe.given)
    if fitted.test is None:
        raise ArenaError("The table has too few rows to hold any out for testing.")
    parts = {"test": fitted.test.given(), "train": fitted.train.given(), "baseline": fitted.baseline.given()}
    figures = {f"{part}_{name}": scores[name] for part, scores in parts.items() for name in _MEASURES if name in scores}
    return Outcome(
        spent=fitted.evaluations,
        generations=fitted.generations,
        seconds=fitted.seconds,
        figures=figures | {"mean_nodes": fitted.mean_nodes},
        curve=[*fitted.curve, (fitted.evaluations, fitted.curve[-1][1])],
        solution=fitted.formula,
    )


def _measure(target: dict[str, Any]) -> str:
    return "cost" if target["costs"] else "accuracy" if target["classes"] else "r2"


def judge(trials: Sequence[Trial]) -> Verdict:
    targets = [trial.recipe.arguments["target"] for trial in trials]
    measure = _measure(targets[0])
    if measure == "cost" and any(target["costs"] != targets[0]["costs"] for target in targets):
        measure = "accuracy"  # costs under different matrices cannot be compared
    for trial in trials:
        figures = {
            name: value for name, value in trial.result.figures.items() if measure == "cost" or "cost" not in name
        }
        test, train = figures.pop(f"test_{measure}"), figures[f"train_{measure}"]
        trial.figures = {"quality": test, "gap": test - train if measure == "cost" else train - test, **figures}
        trial.curves = {_TRAINING[trial.recipe.settings["error"]]: trial.result.curve}
    parts = {"test": "Test", "train": "Training", "baseline": "The best single answer's"}
    labels = {f"{part}_{name}": f"{said} {word}" for part, said in parts.items() for name, word in _MEASURES.items()}
    labels["gap"] = "Gap between training and test"
    paired = all(trial.recipe.arguments["test"] is None for trial in trials)
    method = f"Quality is the {_MEASURES[measure]} of a run's formula on rows that it never saw."
    method += " A seed holds out the same rows in every treatment, so runs are compared in pairs." if paired else ""
    return Verdict(labels[f"test_{measure}"], method, "evaluations", measure == "cost", paired, labels)
