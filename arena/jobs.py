"""The calls that serve more than one application, and so must choose a kind of job."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from arena.bitstrings.job import BIT_PROBLEMS, BitJob
from arena.bitstrings.knapsack import Knapsack, read_knapsack
from arena.bitstrings.settings import BitSettings
from arena.errors import ArenaError, suggest
from arena.evolution.history import history_frame
from arena.evolution.job import Job
from arena.evolution.loop import Callback, OnProgress
from arena.evolution.operators import Operators
from arena.evolution.results import Solved
from arena.evolution.settings import RunSettings, plain_keys, resolved, sets_length
from arena.game.loader import GameLike
from arena.lanes.threads import thread_count
from arena.matches.strategies.game_runs import open_run
from arena.regression.problems import STANDARD, Problem
from arena.regression.settings import SolveSettings
from arena.store.runs import Run

if TYPE_CHECKING:
    import pandas as pd

    from arena.coevolution.report.notices import Notice

JOBS = {
    "game": "arena.coevolution.job:GameJob",
    "fit": "arena.regression.fit_job:FitJob",
    "formula": "arena.regression.formula_job:FormulaJob",
    "bits": "arena.bitstrings.job:BitJob",
}
"""By a run's kind. They are named and not imported, as each has slow imports of its own."""
_ONLY_FITNESS = {"knapsack": "objective", "numbers": "competitive"}


def job_type(run: Run) -> type[Job]:
    kind = run.description["kind"]
    if kind not in JOBS:
        raise ArenaError(f"{run.folder} is a run of an unknown kind, '{kind}'. Upgrade Arena.")
    return resolve_name(JOBS[kind])


def resume(
    run: Path | str,
    *,
    generations: int | None = None,
    budget: int | None = None,
    time: float | None = None,
    problem: Any = None,
    against: Any = None,
    game: GameLike | None = None,
    trust: bool = False,
    threads: int | None = None,
    progress: OnProgress = None,
    callback: Callback = None,
    select: Callable[..., Any] | None = None,
    vary: Callable[..., Any] | None = None,
    fitness: Callable[..., Any] | None = None,
) -> Any:
    """Carry on a run. The result is that of the call that began it, and equals that of a run that never stopped.

    `generations`, `budget` and `time` are new totals. Giving one replaces all of the run's own limits.
    A run folder stores none of your functions, so `select`, `vary`, `fitness` and such a `problem` are given again,
    and so is `against` if one of the opponents was a function.
    A run keeps its rules, unless a `game` is given to go on with. `trust` allows the game code that it carries.
    """
    opened, limits = open_run(run, game, trust), {"generations": generations, "budget": budget, "time": time}
    with opened.writing():
        description, done = opened.description, opened.generations
        try:
            if sets_length(limits):
                _set_limits(opened, limits)
            functions = against if description["kind"] == "game" else problem
            return job_type(opened).resume(
                opened, functions, Operators(select, vary, fitness), threads, progress, callback
            )
        except ArenaError:
            # A refused request leaves the run its own limits and rules.
            if opened.description != description and opened.generations <= done:
                opened.describe(description)
            raise


def _set_limits(run: Run, limits: dict[str, Any]) -> None:
    new, done = resolved(RunSettings, limits), run.generations
    if new.generations is not None and new.generations < done:
        raise ArenaError(f"{run.folder} already has {done} generations. Give the new total, not the extra.")
    last = next(run.records(done - 1)) if done else {}
    if new.budget is not None and new.budget < (spent := last.get("matches", last.get("evaluations", 0))):
        raise ArenaError(f"{run.folder} has already spent {spent:,}. Give the new total, not the extra.")
    run.describe(run.description | {"settings": run.description["settings"] | new.model_dump(include=set(limits))})


@dataclass(frozen=True)
class Report:
    """What `report` returns."""

    page: Path
    notices: "list[Notice]"
    """Signs of cycling, forgetting and lost gradient in the run of a game."""


def report(
    run: Path | str,
    *,
    samples: int | None = None,
    episodes: int | None = None,
    game: GameLike | None = None,
    trust: bool = False,
    seed: int | None = None,
    threads: int | None = None,
) -> Report:
    """Write report.html in the run's folder, and its numbers in report/. The run may still be going.

    `samples` generations of a game's run are tested, in matches of `episodes`. The seed is the run's unless given.
    They play under the run's own rules, unless a `game` is given. `trust` allows the game code that the run carries.
    """
    opened = open_run(run, game, trust)
    notices = job_type(opened).report(
        opened, samples=samples, episodes=episodes, seed=seed, threads=thread_count(threads), keep_game=game is not None
    )
    return Report(opened.folder / "report.html", notices)


def history(run: Path | str) -> "pd.DataFrame":
    """The log of a run folder, with a row for each generation and role. It runs no code, and the run may be going."""
    return history_frame(Run(run).records())


def solve(
    problem: str | Problem | Callable[..., Any],
    *,
    instance: Path | str | None = None,
    out: Path | str | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: OnProgress = None,
    callback: Callback = None,
    **settings: Any,
) -> Solved:
    """Evolve a formula or a bit string for a problem. Without `out`, nothing is written to disk.

    A Problem, quintic, sextic, pagie and spirals evolve a formula. Knapsack, numbers, and a function of one bit string
    (an objective) or two (a match) evolve bit strings. `settings` are the flags of `arena solve`; `select`, `vary` and
    `fitness` may be your own functions.
    """
    return problem_job(problem, instance, settings).run(out, overwrite, threads, progress, callback)


def problem_job(
    problem: str | Problem | Callable[..., Any], instance: Knapsack | Path | str | None, given: dict[str, Any]
) -> Job:
    operators, given = Operators.among(plain_keys(given))
    name = None if isinstance(problem, Problem) or callable(problem) else str(problem).strip().lower()
    if name is not None and name not in (*STANDARD, *BIT_PROBLEMS):
        raise ArenaError(f"There is no problem '{problem}'. {suggest(name, [*STANDARD, *BIT_PROBLEMS])}")
    if (name == "knapsack") != (instance is not None):
        raise ArenaError("Only knapsack takes --instance FILE, and it needs one. To fit a table, use arena fit.")
    if name in _ONLY_FITNESS and str(given.pop("fitness", _ONLY_FITNESS[name])).lower() != _ONLY_FITNESS[name]:
        raise ArenaError(f"The fitness of {name} is always {_ONLY_FITNESS[name]}. Leave out --fitness.")
    if isinstance(problem, Problem) or name in STANDARD:
        _refuse_others(given, SolveSettings, BitSettings, f"bit strings, and not for {name or 'this problem'}")
        from arena.regression.formula_job import FormulaJob  # resuming a game should not wait for this

        return FormulaJob.of(name or problem, given, operators)
    _refuse_others(given, BitSettings, SolveSettings, f"formulas, and not for {name or 'this problem'}")
    knapsack = read_knapsack(Path(instance)) if isinstance(instance, Path | str) else instance
    return BitJob.of(knapsack or name or problem, given, operators)


def _refuse_others(given: dict[str, Any], own: type[RunSettings], other: type[RunSettings], purpose: str) -> None:
    """The two kinds of problem share one command, so a setting of the other kind is not a misspelling."""
    for key in given:
        if key in other.model_fields and key not in own.model_fields:
            raise ArenaError(f"The setting '{key}' is for {purpose}. Leave it out.")
