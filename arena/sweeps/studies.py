"""The kinds of sweep. Each says how to prepare a treatment, carry out a run and judge the results."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from arena.sweeps.recipes import Outcome, Recipe
from arena.sweeps.sweep_file import SweepFile, Treatment
from arena.sweeps.verdicts import Judge


class Study(NamedTuple):
    prepare: Callable[[SweepFile, Treatment], Recipe]
    """Refuses a treatment that cannot run."""
    load: Callable[[Recipe, Path], Any]
    """Makes what `run` takes, given the folder of the recipe's files. One thread loads at a time."""
    run: Callable[[Recipe, Any, int, int], Outcome]
    """Also takes a seed and a count of threads."""
    appoint: Callable[[SweepFile], Judge]
    """Called before the runs, so that a file which is edited meanwhile does not change the judging."""


def study_of(kind: str) -> Study:
    """Each kind has slow imports of its own."""
    if kind == "game":
        from arena.sweeps import game_judging, game_runs

        return Study(game_runs.prepare, game_runs.load, game_runs.run, game_judging.appoint)
    runs = import_module(f"arena.sweeps.{kind}_runs")
    return Study(runs.prepare, runs.load, runs.run, lambda file: lambda trials, threads: runs.judge(trials))
