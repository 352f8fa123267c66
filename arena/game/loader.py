"""Finds and loads game files, built-in ones and users' alike."""

import hashlib
import linecache
import sys
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from arena.errors import ArenaError, GameError, suggest
from arena.game.blame import blame
from arena.game.interface import Game

_PACKAGE = Path(__file__).resolve().parents[1]
BUNDLE = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent
"""The folder of games/, strategies/ and replays/: inside the package in a wheel, and beside it in a checkout."""

GAME_MODULE = "arena_game_"
"""How the name of the module of a game file begins."""

GameLike = Game | str | Path


def name_of(path: Path) -> str:
    return path.stem.replace("_", "-")


def built_in_games() -> dict[str, Path]:
    return {name_of(path): path for path in sorted((BUNDLE / "games").glob("*.py"))}


def is_built_in(game: Game) -> bool:
    return game.path is not None and game.path.parent == BUNDLE / "games"


def locator(game: Game) -> str:
    """What to give `load_game` to load this game again."""
    return game.name if is_built_in(game) else str(game.path)


def load_game(game: GameLike, /, **options: object) -> Game:
    """A game from its built-in name or the path of its file, with any of its options set."""
    if isinstance(game, Game):
        return type(game)(**game.options | options) if options else game
    built_in = built_in_games()
    path = built_in.get(str(game).lower().replace("_", "-"), Path(game))
    if path.suffix != ".py":
        names = [*built_in, *(file.name for file in Path().glob("*.py") if file.stem == str(game))]
        raise ArenaError(f"'{game}' is neither a built-in game nor a .py file. {suggest(str(game), names)}")
    if not path.is_file():
        raise ArenaError(f"There is no game file {path}. `arena new-game {path.stem}` writes one.")
    path = path.resolve()
    with blame(path):
        return from_source(path, path.read_bytes(), options)


def from_source(path: Path, source: bytes, options: Mapping[str, object]) -> Game:
    """The game whose file held `source`, whatever it holds now."""
    return _game_class(path, source)(**options)


def load_afresh(game: Game) -> Game:
    """The game as another process would have it, with its file run again."""
    with blame(game.path):
        return (_run_file(game.path, game.source) if game.path else type(game))(**game.options)


def forget_games() -> None:
    """Have each game's file run again when it is next loaded."""
    _game_class.cache_clear()


@lru_cache(maxsize=64)
def _game_class(path: Path, source: bytes) -> type[Game]:
    """Keyed by the source, and compiled from it without a .pyc, so an edited game never runs stale."""
    return _run_file(path, source)


def _run_file(path: Path, source: bytes) -> type[Game]:
    module = ModuleType(f"{GAME_MODULE}{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up there
    linecache.cache.pop(str(path), None)
    sys.path.append(str(path.parent))  # like a script, a game may import its neighbours
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    finally:
        sys.path.remove(str(path.parent))
    defined = {thing for thing in vars(module).values() if getattr(thing, "__module__", None) == module.__name__}
    games = [thing for thing in defined if isinstance(thing, type) and issubclass(thing, Game)]
    final = [game for game in games if not game.__subclasses__()]
    if len(final) != 1:
        raise GameError(f"{path} must define exactly one subclass of arena.Game, but it defines {len(final)}.")
    final[0].name, final[0].path, final[0].source = name_of(path), path, source
    return final[0]
