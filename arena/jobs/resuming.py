"""`arena.resume`: carry on a run of any kind from its checkpoint."""

from pathlib import Path
from typing import Any

from arena.coevolution.evolving import OnProgress, resume_game
from arena.errors import ArenaError
from arena.evolution.settings import RunSettings
from arena.game.loader import GameLike
from arena.matches.game_runs import GameRun, open_run
from arena.store.runs import LIMITS, Run
from arena.validation import validated


def resume(
    run: Path | str,
    *,
    generations: int | None = None,
    budget: int | None = None,
    problem: Any = None,
    game: GameLike | None = None,
    trust: bool = False,
    threads: int | None = None,
    progress: OnProgress = None,
) -> Any:
    """The result is that of the call that began the run, and equals that of a run that was never stopped.

    `generations` and `budget` are new totals. Giving one replaces all of the run's own limits.
    A run folder stores no code, so a `problem` with the user's own functions is given again.
    A run keeps its rules, unless a `game` is given to go on with. `trust` allows the game code that it carries.
    """
    folder = open_run(run, game, trust)
    with folder.writing():
        description, done = folder.description, folder.generations
        try:
            if generations is not None or budget is not None:
                _set_limits(folder, generations, budget)
            return _resume(folder, problem, threads, progress)
        except ArenaError:
            # A refused request leaves the run its own limits and rules.
            if folder.description != description and folder.generations <= done:
                folder.describe(description)
            raise


def _set_limits(run: Run, generations: int | None, budget: int | None) -> None:
    limits, done = {"generations": generations, "budget": budget}, run.generations
    validated(RunSettings, limits, "Settings")
    if generations is not None and generations < done:
        raise ArenaError(f"{run.folder} already has {done} generations. Give the new total, not the extra.")
    if budget is not None and done and budget < (spent := _spent(run, done)):
        raise ArenaError(f"{run.folder} has already spent {spent:,}. Give the new total, not the extra.")
    settings = run.description["settings"]
    lifted = {name: None for name in LIMITS if name in settings}
    run.describe(run.description | {"settings": settings | lifted | limits})


def _spent(run: Run, generation: int) -> int:
    record = next(run.records(generation - 1))
    return record.get("matches", record.get("evaluations", 0))


def _resume(run: Run, problem: Any, threads: int | None, progress: OnProgress) -> Any:
    """Each kind imports only what it needs."""
    kind, settings = run.description["kind"], run.description["settings"]
    if isinstance(run, GameRun):
        return resume_game(run, settings, threads, progress)
    if kind == "fit":
        from arena.regression.fitting import resume_fit

        return resume_fit(run, settings, threads, progress)
    if kind == "formula":
        from arena.jobs.solving import resume_formula

        return resume_formula(run, settings, threads, progress, problem)
    if kind == "bits":
        from arena.bitstrings.solving import resume_bits

        return resume_bits(run, settings, threads, progress, problem)
    raise ArenaError(f"{run.folder} is a run of an unknown kind, '{kind}'. Upgrade Arena.")
