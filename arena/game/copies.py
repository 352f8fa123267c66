"""The copy of a game's code that a folder of results carries."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from arena.errors import ArenaError
from arena.game.interface import Game
from arena.game.loader import load_file
from arena.game.neighbours import Files, code_of
from arena.game.trust import places
from arena.store.folders import inside

MAX_MODULE_BYTES = 50_000_000


@dataclass(frozen=True)
class GameCopy:
    path: Path
    files: Files

    @classmethod
    def read(cls, folder: Path, name: str) -> Self:
        """`name` is that of the game's file within `folder`. Nothing is run."""

        def read(path: Path) -> bytes:
            if inside(folder, path.relative_to(folder)).stat().st_size > MAX_MODULE_BYTES:
                raise ArenaError(f"{path} is larger than the limit of {MAX_MODULE_BYTES:,} bytes for a game's code.")
            return path.read_bytes()

        path = inside(folder, name)
        if Path(name).anchor or path.suffix != ".py" or not path.is_file():
            raise ArenaError(f"The copy of the game, {path}, is missing. Name the game's file with --game FILE.")
        return cls(path, code_of(path, read))

    def original(self) -> Path | None:
        """The user's own file that once held this code. Of several, it is the nearest to the copy."""
        here = self.path.resolve()
        others = [place for place in places(self.files) or () if place.name == here.name and place != here]
        existing = [place for place in others if os.access(place, os.R_OK)]
        return max(existing, key=lambda place: len(set(place.parents) & set(here.parents)), default=None)

    def load(self, options: Mapping[str, object], trust: bool, original: Path | None) -> Game:
        """`original` is a file of the user's, which may have changed since. The game's data files are beside it."""
        if places(self.files) is None and not trust:
            raise ArenaError(
                f"{self.path} is game code that you have not named before, so it was not run. Read it and the files "
                "beside it, and then add --trust (trust=True in Python). Or name your own copy with --game FILE."
            )
        return load_file(self.runnable(trust, original), options)

    def runnable(self, trust: bool, original: Path | None) -> Path:
        """A file with just this code, for a caller who has made sure that it may run."""
        if original and code_of(original) == self.files:
            return original
        may_use_its_folder = trust or self.path.resolve() in (places(self.files) or ())
        data = original.parent if original else self.path.parent.resolve() if may_use_its_folder else None
        return _unpacked(tuple(self.files.items()), data) / self.path.name


def load_copy(folder: Path, name: str, options: Mapping[str, object], trust: bool) -> Game:
    """The game at `name` within `folder`. It is refused unless the user has named that code, or passes `trust`."""
    copy = GameCopy.read(folder, name)
    return copy.load(options, trust, copy.original())


@cache
def _unpacked(files: tuple[tuple[str, bytes], ...], data: Path | None) -> Path:
    """A private folder with just this code. The copy's own may hold more that Python would run, such as .pyc files."""
    home = Path(tempfile.mkdtemp(prefix="arena-game-")).resolve()
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    for name, source in files:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(source)
    if data:
        for package in {home / parent for name, _ in files for parent in Path(name).parents}:
            _link_data(data / package.relative_to(home), package)
    return home


def _link_data(source: Path, target: Path) -> None:
    for entry in source.glob("*"):
        if entry.suffix != ".py" and entry.name != "__pycache__":
            with suppress(OSError):  # the name is taken by a package, or the system has no links
                (target / entry.name).symlink_to(entry, entry.is_dir())
