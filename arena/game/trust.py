"""Remembers the game code that this user has named. Only that runs unasked when a folder carries a copy of it.

There is a small file for each version of a game, called after its digest, which lists where the user kept it.
"""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_dir

from arena.game.neighbours import Files
from arena.store.files import replacing

_MOST_PLACES = 20


def digest(files: Files) -> str:
    """It does not depend on the name of the game's own file."""
    main, *neighbours = files
    parts = [files[main], *(part for name in sorted(neighbours) for part in (os.fsencode(name), files[name]))]
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


def remember(files: Files, path: Path) -> None:
    """The user has named the game at `path`, whose code is `files`."""
    known = places(files) or []
    if known[:1] == [path]:
        return
    kept = [path, *(place for place in known if place != path and os.access(place, os.R_OK))][:_MOST_PLACES]
    for folder in _folders(make=True):
        with suppress(OSError):
            with replacing(folder / digest(files)) as file:
                file.write(b"\0".join(map(os.fsencode, kept)))
            return


def places(files: Files) -> list[Path] | None:
    """Where the user has named this very code, the latest first. None if they never have."""
    for folder in _folders(make=False):
        with suppress(OSError):
            return [Path(os.fsdecode(place)) for place in (folder / digest(files)).read_bytes().split(b"\0")]
    return None


def _folders(make: bool) -> Iterator[Path]:
    """The user's data folder, and then a private temporary one for those whose home is read-only."""
    data = Path(os.environ.get("ARENA_DATA_DIR") or user_data_dir("arena", appauthor=False))
    if data.is_absolute():  # otherwise the folder that the user works in could vouch for itself
        yield data / "named-games"
    user = os.getuid() if hasattr(os, "getuid") else None  # Windows gives each user a temporary folder
    with suppress(OSError):
        spare = Path(tempfile.gettempdir(), f"arena-{hashlib.sha256(f'{user} {data!a}'.encode()).hexdigest()[:16]}")
        if make:
            spare.mkdir(mode=0o700, exist_ok=True)
        status = spare.lstat()
        if user is None or (status.st_uid == user and not status.st_mode & 0o077):
            yield spare
