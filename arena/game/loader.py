"""Finds and loads game files, built-in ones and users' alike."""

import hashlib
import linecache
import sys
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, cast
from weakref import WeakKeyDictionary

from arena.errors import ArenaError, GameError, suggest
from arena.game.blame import blame
from arena.game.interface import Game
from arena.game.neighbours import Files, code_of, importing_from
from arena.game.trust import remember
from arena.store.paths import shell_command

_PACKAGE = Path(__file__).resolve().parents[1]
BUNDLE = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent
"""The folder of games/, strategies/ and replays/: inside the package in a wheel, and beside it in a checkout."""

GAME_MODULE = "arena_game_"
"""How the name of the module of a game file begins."""

GameLike = Game | type[Game] | str | Path

_files: WeakKeyDictionary[type[Game], Files] = WeakKeyDictionary()


def name_of(path: Path) -> str:
    return path.stem.replace("_", "-")


def built_in_games() -> dict[str, Path]:
    return {name_of(path): path for path in sorted((BUNDLE / "games").glob("*.py"))}


def is_built_in(game: Game) -> bool:
    return game.path is not None and game.path.parent == BUNDLE / "games"


def files_of(game: Game) -> Files:
    """The code of a user's game, as it was when loaded. Empty for a built-in game, and for one that has no file."""
    return {} if is_built_in(game) else _files.get(type(game), {})


def load_game(game: GameLike, /, **options: object) -> Game:
    """A game from its built-in name or the path of its file, with any of its options set.

    To name a file is to trust its code, also in the runs that carry a copy of it.
    """
    if isinstance(game, Game):
        return type(game)(**game.options | options) if options else game
    if isinstance(game, type):
        return game(**options)
    built_in = built_in_games()
    path = built_in.get(str(game).lower().replace("_", "-"), Path(game))
    if path.suffix != ".py":
        names = [*built_in, *(file.name for file in Path().glob("*.py") if file.stem == str(game))]
        raise ArenaError(f"'{game}' is neither a built-in game nor a .py file. {suggest(str(game), names)}")
    if not path.is_file():
        raise ArenaError(f"There is no game file {path}. `{shell_command('arena', 'new-game', path.stem)}` writes one.")
    loaded = load_file(path := path.resolve(), options)
    if files := files_of(loaded):
        remember(files, path)
    return loaded


def load_file(path: Path, options: Mapping[str, object]) -> Game:
    """Runs the file, but does not count as the user naming it."""
    with blame(path):
        return from_source(path, path.read_bytes(), options)


def from_source(path: Path, source: bytes, options: Mapping[str, object]) -> Game:
    """The game whose file held `source`, whatever it holds now."""
    if path.parent == BUNDLE / "games":
        files: Files = {path.name: source}
    else:
        files = code_of(path, lambda file: source if file == path else file.read_bytes())
    return _game_class(path, tuple(files.items()))(**options)


def load_afresh(game: Game) -> Game:
    """The game as another process would have it, with its file run again."""
    with blame(game.path):
        files = _files.get(type(game))
        return (_run_file(game.path, files, "_afresh") if game.path and files else type(game))(**game.options)


def renamed(game: Game, name: str) -> Game:
    """The same game under another name, since strategies know their game by name."""
    return game if game.name == name else _renamed_class(cast(Any, type(game)), name)(**game.options)


@lru_cache(maxsize=64)
def _renamed_class(original: type[Game], name: str) -> type[Game]:
    subclass = type(original.__name__, (original,), {"name": name, "__module__": original.__module__})
    if original in _files:
        _files[subclass] = _files[original]
    return subclass


def forget_games() -> None:
    """Have each game's file run again when it is next loaded."""
    _game_class.cache_clear()


@lru_cache(maxsize=64)
def _game_class(path: Path, files: tuple[tuple[str, bytes], ...]) -> type[Game]:
    """Keyed by the code, and compiled from it without a .pyc, so an edited game never runs stale."""
    return _run_file(path, dict(files))


def _run_file(path: Path, files: Files, suffix: str = "") -> type[Game]:
    source = files[path.name]
    module = ModuleType(f"{GAME_MODULE}{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}{suffix}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up there
    linecache.cache.pop(str(path), None)
    with importing_from(path.parent, files):
        exec(compile(source, str(path), "exec"), vars(module))
    defined = {thing for thing in vars(module).values() if getattr(thing, "__module__", None) == module.__name__}
    games = [thing for thing in defined if isinstance(thing, type) and issubclass(thing, Game)]
    final = [game for game in games if not game.__subclasses__()]
    if len(final) != 1:
        raise GameError(f"{path} must define exactly one subclass of arena.Game, but it defines {len(final)}.")
    final[0].name, final[0].path, final[0].source = name_of(path), path, source
    _files[final[0]] = files
    return final[0]
