"""The files that a game is made of, which travel with its runs."""

import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from arena.errors import ArenaError
from arena.game.loader import forget_games
from arena.game.neighbours import modules_of
from arena.sweeps.recipes import carried, digest

_loaded: dict[Path, str] = {}
"""The digest that each companion of a game had when a sweep in this process last loaded it."""


def game_files(path: Path, listed: Iterable[object]) -> dict[str, bytes]:
    """By their paths in the game's folder: the game, the neighbours that it imports, and those that are listed."""
    home = path.parent
    files = {module.relative_to(home).as_posix(): carried(module) for module in modules_of(path)}
    for name in (Path(str(name)) for name in listed):
        if name.anchor or ".." in name.parts:
            raise ArenaError(f"files names what the game reads from its own folder, and '{name}' leads out of it.")
        files[name.as_posix()] = carried(home / name)
    return files


def forget_edited(path: Path, files: Mapping[str, bytes]) -> bool:
    """Whether the game must be loaded again.

    The loader notices edits to a game's own file. Python keeps its neighbours, which in a notebook would file the
    results of old code under the key of the new.
    """
    companions = {path.parent / name: digest(content) for name, content in files.items() if name != path.name}
    if companions.items() <= _loaded.items():
        return False
    _loaded.update(companions)
    forget_modules(files.keys() - {path.name}, lambda origin: origin.is_relative_to(path.parent))
    forget_games()
    return True


def forget_modules(files: Iterable[str], is_stale: Callable[[Path], bool]) -> None:
    """Make Python import afresh the modules and packages among `files`, if the ones it has came from a stale place."""
    tops = {Path(name).parts[0].removesuffix(".py") for name in files if name.endswith(".py")}
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in tops:
            origin = getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), "")
            if is_stale(Path(origin)):
                del sys.modules[name]
