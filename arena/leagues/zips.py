"""Unpacks the zip files among a league's entries, within limits, so that each can be read as a folder."""

import os
import time
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from arena.errors import ArenaError

MAX_BYTES, MAX_FILES = 200_000_000, 10_000
"""In one zip file, together with those inside it."""
MAX_LEAGUE_BYTES = 2_000_000_000
MAX_DEPTH = 32
MAX_NESTING = 2
"""A download of a class's work may hold each student's own zip file."""

_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


class Allowance:
    """What is left to a zip file and to those inside it."""

    def __init__(self) -> None:
        self.bytes, self.files = MAX_BYTES, MAX_FILES


class Zips:
    """Leaving the `with` block removes all that was unpacked."""

    def __init__(self) -> None:
        self._folder: TemporaryDirectory[str] | None = None
        self._unpacked: dict[Path, Path] = {}
        self._bytes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._folder:
            self._folder.cleanup()

    def unpack(self, path: Path, allowance: Allowance) -> Path:
        """The folder's path ends as the zip file's does, so that namesakes are told apart by it."""
        path = path.resolve()
        if path not in self._unpacked:
            self._folder = self._folder or TemporaryDirectory(prefix="arena-", ignore_cleanup_errors=True)
            folder = Path(self._folder.name, path.relative_to(path.anchor))
            try:
                self._extract(path, folder, allowance)
            except ArenaError:
                raise
            except _UNREADABLE:
                raise ArenaError("It is damaged, or is no zip file that can be read. Pack it again.") from None
            self._unpacked[path] = folder
        return self._unpacked[path]

    def _extract(self, path: Path, folder: Path, allowance: Allowance) -> None:
        """`zipfile` stops at each file's declared size, writes no links, and keeps every name inside the folder."""
        too_large = ArenaError(
            f"It holds more than the limit of {MAX_BYTES // 10**6} MB or {MAX_FILES:,} files. Leave some out."
        )
        if path.stat().st_size > MAX_BYTES:
            raise too_large
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            if size > allowance.bytes or len(members) > allowance.files:
                raise too_large
            if self._bytes + size > MAX_LEAGUE_BYTES:
                raise ArenaError(f"The league's zip files pass the limit of {MAX_LEAGUE_BYTES // 10**9} GB in all.")
            if any(member.flag_bits & 1 for member in members):
                raise ArenaError("It needs a password. Pack it again without one.")
            if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
                # `zipfile` inflates the others without any bound on memory.
                raise ArenaError("It is packed by an unusual method. Pack it again with the usual one, deflate.")
            if any(member.filename.count("/") > MAX_DEPTH for member in members):
                raise ArenaError(f"It is more than {MAX_DEPTH} folders deep. Move its files up.")
            allowance.bytes, allowance.files = allowance.bytes - size, allowance.files - len(members)
            self._bytes += size
            folder.mkdir(parents=True, exist_ok=True)
            for member in members:  # with their dates, which tell a season the latest of a student's files
                extracted = archive.extract(member, folder)
                with suppress(ValueError, OverflowError):
                    os.utime(extracted, (time.mktime((*member.date_time, 0, 0, -1)),) * 2)
