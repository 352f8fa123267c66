"""Judges runs of a built-in problem by their own measure."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

from arena.sweeps.knapsacks import optimum
from arena.sweeps.sweep_file import SweepFile
from arena.sweeps.trials import Judge, Trial, Verdict

_ROUNDING = 1e-6
_QUALITIES = {"knapsack": "Value packed", "numbers": "Count of ones", "spirals": "Accuracy"}
_LABELS = {
    "test_error": "Error between the fitness cases",
    "exact": "Share of runs that fit exactly",
    "share_of_optimum": "Share of the optimum",
}


def judge_for(file: SweepFile, jobs: Mapping[str, Any]) -> Judge:
    return partial(_judge, file.subject.strip().lower())


def _judge(name: str, trials: Sequence[Trial], threads: int) -> Verdict:
    optimum_of = cache(optimum)
    for trial in trials:
        trial.figures, trial.curves = dict(trial.result.figures), {"quality": trial.result.curve}
        if name not in _QUALITIES:
            trial.figures["exact"] = int(trial.figures["quality"] < _ROUNDING)
        if name == "knapsack" and (best := optimum_of(trial.job.problem)):
            trial.figures["share_of_optimum"] = trial.figures["quality"] / best
    quality = _QUALITIES.get(name, "Mean absolute error")
    method = f"Quality is the {quality.lower()} of a run's solution, whatever fitness it was evolved under."
    if name in _QUALITIES:
        return Verdict(quality, method, "evaluations", labels=_LABELS)
    return Verdict(quality, method, "evaluations", lower_is_better=True, labels=_LABELS, rounding=_ROUNDING)
