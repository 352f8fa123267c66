"""`arena.resume`: carry on a run of any kind from its checkpoint."""

from pathlib import Path
from typing import Any

from arena.coevolution.evolving import OnProgress, resume_game
from arena.errors import ArenaError
from arena.evolution.settings import RunSettings
from arena.matches.game_runs import GameRun
from arena.store.runs import LIMITS, Run
from arena.validation import validated


def resume(
    run: Path | str,
    *,
    generations: int | None = None,
    budget: int | None = None,
    problem: Any = None,
    threads: int | None = None,
    progress: OnProgress = None,
) -> Any:
    """The result is that of the call that began the run, and equals that of a run that was never stopped.

    `generations` and `budget` are new totals. Giving one replaces all of the run's own limits.
    A run folder stores no code, so a `problem` with the user's own functions is given again.
    """
    folder = Run(run)
    description = folder.description
    with folder.writing():
        if generations is None and budget is None:
            return _resume(folder, problem, threads, progress)
        limits = {"generations": generations, "budget": budget}
        validated(RunSettings, limits, "Settings")
        done = folder.generations
        if generations is not None and generations < done:
            raise ArenaError(f"{run} already has {done} generations. Give the new total, not the extra.")
        if budget is not None and done and budget < (spent := _spent(folder, done)):
            raise ArenaError(f"{run} has already spent {spent:,}. Give the new total, not the extra.")
        lifted = {name: None for name in LIMITS if name in description["settings"]}
        folder.describe(description | {"settings": description["settings"] | lifted | limits})
        try:
            return _resume(folder, problem, threads, progress)
        except ArenaError:
            if folder.generations <= done:  # a refused request leaves the run its own limits
                folder.describe(description)
            raise


def _spent(run: Run, generation: int) -> int:
    record = next(run.records(generation - 1))
    return record.get("matches", record.get("evaluations", 0))


def _resume(run: Run, problem: Any, threads: int | None, progress: OnProgress) -> Any:
    """Each kind imports only what it needs."""
    kind, settings = run.description["kind"], run.description["settings"]
    if kind == "game":
        return resume_game(GameRun(run.folder), settings, threads, progress)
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
