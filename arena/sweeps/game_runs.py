"""One run of a game in a sweep."""

from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from arena.coevolution.evolving import carry_out, game_settings, game_task
from arena.evolution.loop import Progress
from arena.evolution.settings import GameSettings
from arena.game.loader import built_in_games
from arena.gp.printing import to_lines
from arena.matches.common import engine_of
from arena.matches.engine import Engine
from arena.matches.finding import find_strategies
from arena.matches.measuring import measure
from arena.matches.strategies import Strategy
from arena.sweeps.game_files import forget_edited, game_files
from arena.sweeps.recipes import Outcome, Recipe, check_keys, without_seed
from arena.sweeps.sweep_file import SweepFile, Treatment

_SNAPSHOTS = 8


def sweep_engine(file: SweepFile, options: dict[str, Any]) -> Engine:
    return engine_of(file.subject if file.subject in built_in_games() else file.locate(file.subject), options)


def prepare(file: SweepFile, treatment: Treatment) -> Recipe:
    given = dict(treatment.settings)
    check_keys(given, GameSettings, ("start", "files", "options"))
    engine = sweep_engine(file, treatment.options)
    path = engine.game.path
    assert path is not None
    files = game_files(path, _listed(given.pop("files", [])))
    if forget_edited(path, files):
        engine = sweep_engine(file, treatment.options)
    founders = [s for name in _listed(given.pop("start", [])) for s in find_strategies(file.locate(name), engine)]
    settings = game_settings(engine, given)
    game_task(engine, settings, founders, 1)  # refuses what cannot run
    arguments = {
        "options": to_jsonable_python(engine.game.options),
        "start": [strategy.model_dump(mode="json") for strategy in founders],
    }
    return Recipe("game", path.name, without_seed(settings), arguments, files, path.parent)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def load(recipe: Recipe, folder: Path) -> Engine:
    engine = engine_of(folder / recipe.subject, recipe.arguments["options"])
    engine.freezes_chance = False  # `prepare` saw to that, and here Dask's own use of `random` would be blamed
    return engine


def run(recipe: Recipe, engine: Engine, seed: int, threads: int) -> Outcome:
    founders = [Strategy(**fields) for fields in recipe.arguments["start"]]
    task = game_task(engine, GameSettings(**recipe.settings, seed=seed), founders, threads)
    history = []
    due = 0

    def take_snapshot(progress: Progress) -> None:
        nonlocal due
        if progress.done * _SNAPSHOTS >= due and due < _SNAPSHOTS:
            due = int(progress.done * _SNAPSHOTS) + 1
            best = {seat.role.name: to_lines(seat.language, c[-1]) for seat, c in zip(engine.seats, task.champions)}
            history.append((progress.spent, best))

    evolved = carry_out(task, None, take_snapshot)
    figures = {"mean_nodes": evolved.mean_nodes}
    if evolved.surrogate and evolved.surrogate.accuracy is not None:
        figures["surrogate_accuracy"] = evolved.surrogate.accuracy
    for role, champion in evolved.champions.items():
        measures = measure(engine, role, champion.compile(engine))
        figures |= {name if engine.symmetric else f"{role} {name}": value for name, value in measures.items()}
    return Outcome(
        spent=evolved.all_matches,
        generations=evolved.generations,
        seconds=evolved.seconds,
        figures=figures,
        champions=evolved.champions,
        history=[point for point in history if point[0] < evolved.all_matches],
    )
