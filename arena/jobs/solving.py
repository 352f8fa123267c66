"""`arena.solve`: evolve a formula or a bit string for a built-in problem, or for the user's own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from arena.bitstrings.settings import BitSettings
from arena.bitstrings.solving import BIT_PROBLEMS, solve_bits
from arena.coevolution.evolving import OnProgress
from arena.errors import ArenaError, suggest
from arena.evolution.loop import Evolution, check_budget
from arena.evolution.settings import plain_keys
from arena.evolution.solved import Solved
from arena.gp.programs import Programs
from arena.matches.common import thread_count
from arena.regression.case_runs import TASKS, add_surrogate, completed, curve_of, point_out_unused, settle_payoff
from arena.regression.functions import language_of
from arena.regression.problems import STANDARD, Problem
from arena.regression.settings import SolveSettings
from arena.regression.solutions import Solution, load_problem, save_problem
from arena.regression.tasks import CaseTask
from arena.regression.user_fitness import FunctionTask
from arena.store.runs import Run
from arena.validation import validated

_TOLERANCE = 0.01
_ONLY_FITNESS = {"knapsack": "objective", "numbers": "competitive"}


@dataclass(frozen=True, kw_only=True)
class SolvedFormula(Solved):
    train_error: float | None
    """The mean absolute error, or the share of cases in the wrong class; None without targets."""
    test_error: float | None
    """The same on the problem's test cases."""
    formula: Solution = field(repr=False)
    """Call it with the inputs by name."""


def solve(
    problem: str | Problem | Callable[..., Any],
    *,
    instance: Path | str | None = None,
    out: Path | str | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: OnProgress = None,
    **settings: Any,
) -> Solved:
    """Without `out`, nothing is written to disk.

    A Problem, quintic, sextic, pagie and spirals take the fields of SolveSettings, and give a SolvedFormula.
    Knapsack, numbers and a bare function of one bit string or two take those of BitSettings.
    """
    name = problem.strip().lower() if isinstance(problem, str) else None
    if name is not None and name not in (*STANDARD, *BIT_PROBLEMS):
        raise ArenaError(f"There is no problem '{problem}'. {suggest(name, [*STANDARD, *BIT_PROBLEMS])}")
    is_bits = not isinstance(problem, Problem) and name not in STANDARD
    settings = _own_settings(name or "this problem", is_bits, plain_keys(settings))
    if is_bits and not isinstance(problem, Problem):
        common: dict[str, Any] = {"out": out, "overwrite": overwrite, "threads": threads, "progress": progress}
        return solve_bits(name or problem, instance=instance, **common, **settings)
    if instance is not None:
        raise ArenaError("Only knapsack takes --instance. To fit a table, use arena fit.")
    chosen, own = (problem, {}) if isinstance(problem, Problem) else STANDARD[str(name)]
    task = _task(chosen, validated(SolveSettings, own | settings, "Settings"), threads)
    if not chosen.match:
        point_out_unused(task.settings)
    if out is None:
        return _carry_out(task, chosen, None, progress)
    description = {
        "kind": "formula",
        "problem": name or ("function" if isinstance(task, FunctionTask) else "cases"),
        "inputs": list(chosen.inputs),
        "settings": task.settings.model_dump(mode="json"),
    }
    with Run(out).creating(description, overwrite) as run:
        save_problem(run, chosen)
        return _carry_out(task, chosen, run, progress)


def _own_settings(name: str, is_bits: bool, given: dict[str, Any]) -> dict[str, Any]:
    """The two kinds of problem share one command, so a setting of the other kind is not a misspelling."""
    if name in _ONLY_FITNESS and str(given.pop("fitness", _ONLY_FITNESS[name])).lower() != _ONLY_FITNESS[name]:
        raise ArenaError(f"The fitness of {name} is always {_ONLY_FITNESS[name]}. Leave out --fitness.")
    own, other = (BitSettings, SolveSettings) if is_bits else (SolveSettings, BitSettings)
    for key in given:
        if key in other.model_fields and key not in own.model_fields:
            kind = "formulas" if is_bits else "bit strings"
            raise ArenaError(f"The setting '{key}' is for {kind}, and not for {name}. Leave it out.")
    return given


def resume_formula(
    run: Run, settings: Mapping[str, Any], threads: int | None, progress: OnProgress, problem: Problem | None = None
) -> SolvedFormula:
    """Carry on a run that the caller holds. A run folder stores no code, so a `problem` with some is given again."""
    if (run.description.get("problem") == "function") != isinstance(problem, Problem):
        raise ArenaError(
            f"{run.folder} holds its own problem. Resume it without one."
            if isinstance(problem, Problem)
            else f"{run.folder} does not store your functions. Resume it from Python, and give the Problem again."
        )
    stored = load_problem(run)
    chosen = replace(stored, objective=problem.objective, match=problem.match) if problem else stored
    return _carry_out(_task(chosen, validated(SolveSettings, settings, run.folder), threads), chosen, run, progress)


def _task(problem: Problem, settings: SolveSettings, threads: int | None) -> CaseTask:
    cases = problem.cases()
    if problem.test and (
        problem.test.inputs.keys() != problem.inputs.keys()
        or problem.test.cases().classes != cases.classes
        or problem.test.targets is None
    ):
        raise ArenaError("A Problem's test cases need the same inputs and the same kind of targets.")
    if settings.scaling and cases.classes:
        raise ArenaError("Scaling is for targets that are numbers. Leave it out.")
    settings = completed(settings, cases, settings.scaling, "absolute", _TOLERANCE)
    language = language_of(list(problem.inputs), 1, settings.functions)
    arguments = language, cases, settings, thread_count(threads), settings.scaling, True
    task: CaseTask
    if problem.objective or problem.match:
        if settings.fitness not in ("objective", "competitive") or settings.scaling or settings.size_penalty:
            raise ArenaError("Your own functions assign fitness. Leave out fitness, scaling and size_penalty.")
        if settings.surrogate:
            raise ArenaError("The surrogate screens formulas by their errors, not by your own functions. Leave it out.")
        task = FunctionTask(problem, *arguments)
    else:
        task = TASKS[settings.fitness](*arguments)
    if problem.targets is not None and not problem.objective:  # whatever is evolved for, one measure is reported

        def gauge(champion: Programs) -> float:
            error = Solution.of(task.examiner, champion).error(problem)
            return 1 - error if cases.classes else error

        task.gauge = gauge
    add_surrogate(task)
    check_budget(task, settings)
    return task


def _carry_out(task: CaseTask, problem: Problem, run: Run | None, progress: OnProgress) -> SolvedFormula:
    evolution = Evolution(task, task.settings, run)
    evolution.evolve(progress, task.settings.time)
    solution = Solution.of(task.examiner, task.champion)
    if run:
        solution.save(run)
    return SolvedFormula(
        curve_of(task)[-1][1],
        task.spent,
        evolution.seconds,
        evolution.generation,
        task.settings.seed,
        solution.text,
        curve_of(task),
        settle_payoff(task, run),
        folder=run.folder if run else None,
        train_error=None if problem.targets is None else solution.error(problem),
        test_error=solution.error(problem.test) if problem.test else None,
        formula=solution,
    )
