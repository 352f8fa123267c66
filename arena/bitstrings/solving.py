"""Evolve bit strings: for a knapsack, the numbers game, or a user's own objective or match function."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arena.bitstrings import numbers_game
from arena.bitstrings.contest import BitContest
from arena.bitstrings.functions import Function, as_match, as_objective, is_match
from arena.bitstrings.knapsack import parse_knapsack, read_instance
from arena.bitstrings.plain_ga import Objective, PlainGA
from arena.bitstrings.population import as_text
from arena.bitstrings.settings import MATCH_SETTINGS, NUMBERS_SETTINGS, SURROGATE_SETTINGS, BitSettings
from arena.bitstrings.tasks import BitTask
from arena.coevolution.evolving import OnProgress
from arena.errors import ArenaError, suggest
from arena.evolution.loop import Evolution, check_budget
from arena.evolution.settings import plain_keys
from arena.evolution.solved import Solved
from arena.matches.common import stored_payoff, thread_count
from arena.store.runs import Run
from arena.validation import validated

BIT_PROBLEMS = ("knapsack", "numbers")


def solve_bits(
    problem: str | Function,
    *,
    instance: Path | str | None = None,
    out: Path | str | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: OnProgress = None,
    **settings: Any,
) -> Solved:
    """`settings` are the fields of BitSettings. Without `out`, nothing is written to disk.

    A function is given arrays of 0s and 1s, of length `bits`. An objective takes one and returns a number to maximise.
    A match takes two and returns the first one's lead, or both scores. Bit strings are evolved on one thread.
    """
    thread_count(threads)
    if (problem == "knapsack") != (instance is not None):
        raise ArenaError("knapsack, and no other problem, takes a file of items: --instance FILE.")
    text = read_instance(Path(instance)) if instance is not None else ""
    task = _task(problem, text, plain_keys(settings), instance)
    _point_out_idle_settings(task, plain_keys(settings), problem == "numbers")
    if out is None:
        return _carry_out(task, None, progress)
    description = {
        "kind": "bits",
        "problem": problem if isinstance(problem, str) else "function",
        "settings": task.settings.model_dump(mode="json"),
    }
    if instance is not None:
        description |= {"instance": Path(instance).name, "items": " ".join(text.split())}
    with Run(out).creating(description, overwrite) as run:
        return _carry_out(task, run, progress)


def resume_bits(
    run: Run, settings: Mapping[str, Any], threads: int | None, progress: OnProgress, function: Function | None = None
) -> Solved:
    """Carry on a run that the caller holds. A run folder stores no code, so a user's `function` is given again."""
    thread_count(threads)
    problem = str(run.description.get("problem"))
    if (problem == "function") != (function is not None):
        raise ArenaError(
            f"{run.folder} was a run of {problem}, and takes no function."
            if function
            else f"{run.folder} was a run of your own function, which it does not store. Resume it from Python, "
            "and give the function again."
        )
    return _carry_out(
        _task(function or problem, str(run.description.get("items")), settings, run.folder), run, progress
    )


def _task(problem: str | Function, items: str, given: Mapping[str, Any], place: object) -> BitTask:
    task: BitTask
    if problem == "knapsack":
        knapsack = parse_knapsack(items, place)
        settings = _settings({"bits": len(knapsack.values), "density": knapsack.density}, given)
        if settings.bits != len(knapsack.values):
            raise ArenaError(f"{place} has {len(knapsack.values)} items, which fixes the length. Leave out bits.")
        task = _optimiser(knapsack, settings)
    elif problem == "numbers":
        settings = _settings(numbers_game.SETTINGS, given)
        game = numbers_game.NumbersGame(settings.bits or 0, settings.dimensions, settings.gap)
        task = BitContest(game, settings, numbers_game.ones)
    elif not callable(problem):
        raise ArenaError(f"There is no bit-string problem '{problem}'. {suggest(str(problem), BIT_PROBLEMS)}")
    elif is_match(problem):
        task = BitContest(as_match(problem), _settings({}, given))
    else:
        task = _optimiser(as_objective(problem), _settings({}, given))
    check_budget(task, task.settings)
    return task


def _optimiser(objective: Objective, settings: BitSettings) -> PlainGA:
    if not settings.surrogate or settings.real_evaluations == settings.population:
        return PlainGA(objective, settings)
    from arena.bitstrings.air_ga import AirGA  # scikit-learn is slow to import
    from arena.bitstrings.screened_ga import ScreenedGA

    return (ScreenedGA if settings.variant == "screened" else AirGA)(objective, settings)


def _point_out_idle_settings(task: BitTask, given: Mapping[str, Any], is_numbers: bool) -> None:
    for names, apply, place in (
        (MATCH_SETTINGS, isinstance(task, BitContest), "where strings play matches"),
        (NUMBERS_SETTINGS, is_numbers, "in the numbers game"),
        (SURROGATE_SETTINGS, task.settings.surrogate, "with --surrogate"),
    ):
        for name in names:
            if not apply and name in given and given[name] != BitSettings.model_fields[name].default:
                logging.getLogger("arena").warning(f"The setting '{name}' is ignored: it counts only {place}.")


def _settings(own: Mapping[str, Any], given: Mapping[str, Any]) -> BitSettings:
    """What is given, over the problem's own settings, over the defaults."""
    lifted = {"generations": None} if given.get("budget") is not None else {}
    return validated(BitSettings, {**own, **lifted, **given}, "Settings")


def _carry_out(task: BitTask, run: Run | None, progress: OnProgress) -> Solved:
    evolution = Evolution(task, task.settings, run)
    evolution.evolve(progress)
    return Solved(
        task.best,
        task.spent,
        evolution.seconds,
        evolution.generation,
        task.settings.seed,
        as_text(task.solution),
        tuple((int(spent), best) for spent, best in task.curve.tolist()),
        stored_payoff(task.payoff(), run),
        run.folder if run else None,
    )
