"""Runs of a built-in problem in a sweep."""

from collections.abc import Sequence
from pathlib import Path

from arena.bitstrings.knapsack import parse_knapsack, read_instance
from arena.bitstrings.settings import BitSettings
from arena.bitstrings.solving import BIT_PROBLEMS
from arena.errors import ArenaError, suggest
from arena.jobs.solving import SolvedFormula, solve
from arena.regression.problems import STANDARD
from arena.regression.settings import SolveSettings
from arena.sweeps.knapsacks import DrawnInstance, optimum
from arena.sweeps.recipes import Outcome, Recipe, check_keys
from arena.sweeps.rehearsal import rehearsed
from arena.sweeps.sweep_file import SweepFile, Treatment
from arena.sweeps.verdicts import Trial, Verdict
from arena.sweeps.working import folder_of
from arena.validation import validated

_INSTANCE = "instance.txt"
_ROUNDING = 1e-6
_QUALITIES = {"knapsack": "Value packed", "numbers": "Count of ones", "spirals": "Accuracy"}
_LABELS = {
    "test_error": "Error between the fitness cases",
    "exact": "Share of runs that fit exactly",
    "share_of_optimum": "Share of the optimum",
}


def prepare(file: SweepFile, treatment: Treatment) -> Recipe:
    name, given, files = file.subject.strip().lower(), dict(treatment.settings), {}
    if name not in (known := [*STANDARD, *BIT_PROBLEMS]):
        raise ArenaError(f"There is no problem '{file.subject}'. {suggest(name, known)}")
    check_keys(given, BitSettings if name in BIT_PROBLEMS else SolveSettings, ["instance", "fitness"])
    instance = given.pop("instance", None)
    if (name == "knapsack") != (instance is not None):
        raise ArenaError('knapsack, and no other problem, takes instance = "FILE" or instance = { items = 100 }.')
    if instance is not None:
        drawn = isinstance(instance, dict)
        place = "instance" if drawn else file.locate(instance)
        text = validated(DrawnInstance, instance, place).text() if drawn else read_instance(Path(place))
        parse_knapsack(text, place)
        files[_INSTANCE] = text.encode()
    draft = Recipe("problem", name, {}, files=files)
    settings = rehearsed(solve, name, instance=load(draft, folder_of(draft)), **given)["settings"]
    return Recipe("problem", name, settings, files=files, given=given)


def load(recipe: Recipe, folder: Path) -> Path | None:
    return folder / _INSTANCE if recipe.files else None


def run(recipe: Recipe, instance: Path | None, seed: int, threads: int) -> Outcome:
    solved = solve(recipe.subject, instance=instance, seed=seed, threads=threads, **recipe.given)
    figures: dict[str, float | None] = {"quality": solved.best}
    if isinstance(solved, SolvedFormula):
        figures["test_error"] = solved.test_error
    if solved.surrogate:
        figures["surrogate_accuracy"] = solved.surrogate.accuracy
    return Outcome(
        spent=solved.evaluations,
        generations=solved.generations,
        seconds=solved.seconds,
        figures={name: value for name, value in figures.items() if value is not None},
        curve=[*solved.curve, (solved.evaluations, solved.best)],
        solution=solved.solution,
    )


def judge(trials: Sequence[Trial]) -> Verdict:
    instances = {trial.recipe.files[_INSTANCE] for trial in trials if trial.recipe.files}
    optima = {text: optimum(parse_knapsack(text.decode(), _INSTANCE)) for text in instances}
    for trial in trials:
        trial.figures, trial.curves = dict(trial.result.figures), {"quality": trial.result.curve}
        if trial.recipe.subject not in _QUALITIES:
            trial.figures["exact"] = int(trial.figures["quality"] < _ROUNDING)
        if best := optima.get(trial.recipe.files.get(_INSTANCE, b"")):
            trial.figures["share_of_optimum"] = trial.figures["quality"] / best
    name = trials[0].recipe.subject
    quality = _QUALITIES.get(name, "Mean absolute error")
    method = f"Quality is the {quality.lower()} of a run's solution, whatever fitness it was evolved under."
    if name in _QUALITIES:
        return Verdict(quality, method, "evaluations", labels=_LABELS)
    return Verdict(quality, method, "evaluations", lower_is_better=True, labels=_LABELS, rounding=_ROUNDING)
