"""Judges runs on a table by their test rows."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.sweeps.sweep_file import SweepFile
from arena.sweeps.trials import Judge, Trial, Verdict

_MEASURES = {"r2": "R²", "rmse": "RMSE", "accuracy": "accuracy", "cost": "cost a row"}
_TRAINING = {
    "squared": "Training error (root mean square)",
    "absolute": "Training error (mean absolute)",
    "hits": "Training error (cost of mistakes a row)",
}


def judge_for(file: SweepFile, jobs: Mapping[str, Any]) -> Judge:
    return _judge


def _judge(trials: Sequence[Trial], threads: int) -> Verdict:
    targets = [trial.job.dataset.target for trial in trials]
    measure = "cost" if targets[0].costs else "accuracy" if targets[0].classes else "r2"
    if measure == "cost" and any(target.costs != targets[0].costs for target in targets):
        measure = "accuracy"  # costs under different matrices cannot be compared
    for trial in trials:
        figures = {
            name: value for name, value in trial.result.figures.items() if measure == "cost" or "cost" not in name
        }
        test, train = figures.pop(f"test_{measure}"), figures[f"train_{measure}"]
        trial.figures = {"quality": test, "gap": test - train if measure == "cost" else train - test, **figures}
        trial.curves = {_TRAINING[trial.job.settings.error]: trial.result.curve}
    parts = {"test": "Test", "train": "Training", "baseline": "The best single answer's"}
    labels = {f"{part}_{name}": f"{said} {word}" for part, said in parts.items() for name, word in _MEASURES.items()}
    labels["gap"] = "Gap between training and test"
    paired = all(trial.job.for_seed for trial in trials)
    method = f"Quality is the {_MEASURES[measure]} of a run's formula on rows that it never saw."
    method += " A seed holds out the same rows in every treatment, so runs are compared in pairs." if paired else ""
    return Verdict(labels[f"test_{measure}"], method, "evaluations", measure == "cost", paired, labels)
