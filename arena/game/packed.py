"""A game as plain data, so that it can be sent to another process or machine."""

import hashlib
import tempfile
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.game.interface import Game
from arena.game.loader import files_of, forget_games, load_file

MAX_DATA_BYTES = 500_000_000

_LOADING = threading.Lock()
"""A Dask worker may have many threads, and loading a game changes the import path."""
_loaded_with: dict[Path, str] = {}
"""The digest of all its files when each game was last loaded here."""


@dataclass(frozen=True)
class PackedGame:
    path: Path
    """Where its own file was. It is loaded from there while all its files there are unchanged."""
    options: Mapping[str, Any]
    files: Mapping[str, bytes] = field(repr=False)
    """Its code and its data, by their paths in its folder."""

    @classmethod
    def of(cls, game: Game, data: Iterable[str] = ()) -> "PackedGame":
        """`data` names the files that the game reads from its own folder."""
        assert game.path is not None
        files = {game.path.name: game.source, **files_of(game)}
        for name in map(Path, data):
            if name.anchor or ".." in name.parts:
                raise ArenaError(f"files names what the game reads from its own folder, and '{name}' leads out of it.")
            files[name.as_posix()] = _read_data(game.path.parent / name)
        return cls(game.path, game.options, files)

    @cached_property
    def digest(self) -> str:
        parts = [part for name in sorted(self.files) for part in (name.encode(errors="replace"), self.files[name])]
        return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()

    def load(self) -> Game:
        with _LOADING:
            folder = self.path.parent if self._is_in(self.path.parent) else self._unpacked()
            path = folder / self.path.name
            if _loaded_with.get(path) != self.digest:  # the loader notices edits to code, but not to data
                _loaded_with[path] = self.digest
                if any(not name.endswith(".py") for name in self.files):
                    forget_games()
            return load_file(path, self.options)

    def _is_in(self, folder: Path) -> bool:
        paths = {folder / name: content for name, content in self.files.items()}
        return all(path.is_file() and path.read_bytes() == content for path, content in paths.items())

    def _unpacked(self) -> Path:
        folder = Path(_scratch().name).resolve() / self.digest[:20]
        if not self._is_in(folder):
            for name, content in self.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
        return folder


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="arena-game-", ignore_cleanup_errors=True)


def _read_data(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_DATA_BYTES:
            raise ArenaError(f"{path} is larger than the limit of {MAX_DATA_BYTES:,} bytes for a game's data.")
        return path.read_bytes()
    except OSError as error:
        raise ArenaError(f"Cannot read {path}: {error.strerror}.") from None
