"""One run of a game in a sweep."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from arena.api.common import engine_of
from arena.api.evolving import _carry_out, _task, game_settings
from arena.errors import ArenaError
from arena.evolution.loop import Progress
from arena.evolution.settings import GameSettings
from arena.experiments.recipes import Outcome, Recipe, carried, check_keys, digest, without_seed
from arena.experiments.sweep_file import SweepFile, Treatment
from arena.gp.printing import to_lines
from arena.matches.engine import Engine
from arena.matches.loader import built_in_games, is_built_in
from arena.matches.measuring import measure
from arena.store.finding import find_strategies
from arena.store.strategies import Strategy

_SNAPSHOTS = 8


def sweep_engine(file: SweepFile, options: dict[str, Any]) -> Engine:
    return engine_of(file.subject if file.subject in built_in_games() else file.locate(file.subject), options)


def prepare(file: SweepFile, treatment: Treatment) -> Recipe:
    given = dict(treatment.settings)
    check_keys(given, GameSettings, ("start", "files", "options"))
    engine = sweep_engine(file, treatment.options)
    sweep_engine(file, file.options)  # the game for judging must load too
    game, extra_files = engine.game, _listed(given.pop("files", []))
    founders = [s for name in _listed(given.pop("start", [])) for s in find_strategies(file.locate(name), engine)]
    settings = game_settings(engine, given)
    _task(engine, settings, founders, 1)  # refuses what cannot run
    assert game.path is not None
    arguments = {
        "options": to_jsonable_python(game.options),
        "start": [strategy.model_dump(mode="json") for strategy in founders],
        "source": digest(carried(game.path)),
    }
    if is_built_in(game):
        return Recipe("game", game.name, without_seed(settings), arguments)
    home = game.path.parent
    files = {path.relative_to(home).as_posix(): carried(path) for path in _modules(game.path, home, set())}
    for name in map(str, extra_files):
        if Path(name).anchor or ".." in Path(name).parts:
            raise ArenaError(f"files names what the game reads from its own folder, and '{name}' leads out of it.")
        files[Path(name).as_posix()] = carried(home / name)
    return Recipe("game", game.path.name, without_seed(settings), arguments, files, home)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _modules(path: Path, home: Path, seen: set[Path]) -> Iterator[Path]:
    """A Python file, and the files and packages in `home` that it imports, however indirectly."""
    if path in seen or not path.is_file():
        return
    seen.add(path)
    yield path
    for node in ast.walk(ast.parse(carried(path))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module or "arena"]
            for top in sorted({name.partition(".")[0] for name in names} - {"arena"}):
                for neighbour in (home / f"{top}.py", *sorted((home / top).glob("**/*.py"))):
                    yield from _modules(neighbour, home, seen)


def load(recipe: Recipe, folder: Path) -> Engine:
    engine = engine_of(folder / recipe.subject if recipe.files else recipe.subject, recipe.arguments["options"])
    if engine.game.path and digest(carried(engine.game.path)) != recipe.arguments["source"]:
        raise ArenaError(f"The worker's {recipe.subject} is not the one that this sweep began with.")
    return engine


def run(recipe: Recipe, engine: Engine, seed: int, threads: int) -> Outcome:
    founders = [Strategy(**fields) for fields in recipe.arguments["start"]]
    task = _task(engine, GameSettings(**recipe.settings, seed=seed), founders, threads)
    history = []
    due = 0

    def take_snapshot(progress: Progress) -> None:
        nonlocal due
        if progress.done * _SNAPSHOTS >= due and due < _SNAPSHOTS:
            due = int(progress.done * _SNAPSHOTS) + 1
            best = {seat.role.name: to_lines(seat.language, c[-1]) for seat, c in zip(engine.seats, task.champions)}
            history.append((progress.spent, best))

    evolved = _carry_out(task, None, take_snapshot)
    figures = {"mean_nodes": evolved.mean_nodes}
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
