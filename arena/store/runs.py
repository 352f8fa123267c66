"""A run folder: what was asked for, a line for each generation, a checkpoint and the results."""

import json
import os
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from arena.errors import ArenaError
from arena.store.files import check_format, claim_folder, read_document, replacing, write_text

FORMAT = 1
_DESCRIPTION, _LOG, _CHECKPOINT = "run.json", "generations.jsonl", "checkpoint.npz"
_RESULTS = ("champions", "model.json", "report.html", "report")
"""What finishing a run or reporting on it leaves. Overwriting a run removes these, and nothing of the user's."""
_MAX_DESCRIPTION_BYTES = 50_000_000

Arrays = dict[str, np.ndarray]


def is_run(folder: Path) -> bool:
    return (folder / _DESCRIPTION).is_file()


class Run:
    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)

    @cached_property
    def description(self) -> dict[str, Any]:
        """`kind`, `settings`, and whatever else that kind needs to begin again."""
        if not is_run(self.folder):
            raise ArenaError(f"{self.folder} is not a run folder: it has no {_DESCRIPTION}.")
        description = read_document(self.folder / _DESCRIPTION, _MAX_DESCRIPTION_BYTES)
        check_format(description, FORMAT, self.folder / _DESCRIPTION)
        if not isinstance(description.get("kind"), str) or not isinstance(description.get("settings"), dict):
            raise ArenaError(f"{self.folder / _DESCRIPTION} is damaged: it lacks its kind or settings.")
        return description

    def describe(self, description: Mapping[str, Any]) -> None:
        self.description = {"format": FORMAT, **description}
        write_text(self.folder / _DESCRIPTION, json.dumps(self.description, indent=2, ensure_ascii=False) + "\n")

    @contextmanager
    def writing(self) -> Iterator["Run"]:
        """Hold the run against other processes. The system lets go if this one dies."""
        try:
            lock = FileLock(self.folder / ".lock").acquire(timeout=0)
        except Timeout:
            raise ArenaError(f"Another process is writing {self.folder}. Wait for it, or stop it.") from None
        with lock:
            yield self

    @contextmanager
    def creating(self, description: Mapping[str, Any], overwrite: bool) -> Iterator["Run"]:
        """Begin a new run here, and hold it."""
        claim_folder(self.folder, _DESCRIPTION, overwrite)
        with self.writing():
            claim_folder(self.folder, _DESCRIPTION, overwrite)  # another process may have come and gone meanwhile
            for path in (self.folder / name for name in (_CHECKPOINT, _LOG, *_RESULTS)):
                shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
            self.describe(description)
            yield self

    def append(self, record: Mapping[str, Any]) -> None:
        with (self.folder / _LOG).open("a", encoding="utf-8") as log:
            log.write(json.dumps(record, ensure_ascii=False) + "\n")

    def _lines(self) -> Iterator[bytes]:
        """Whole lines only: the last may be half written."""
        if (self.folder / _LOG).exists():
            with (self.folder / _LOG).open("rb") as log:
                yield from (line for line in log if line.endswith(b"\n"))

    def records(self, skip: int = 0) -> Iterator[dict[str, Any]]:
        """One for each generation so far, after the first `skip`. It is safe while the run goes on."""
        for number, line in enumerate(islice(self._lines(), skip, None), skip + 1):
            try:
                yield json.loads(line)
            except ValueError:
                raise ArenaError(f"Line {number} of {self.folder / _LOG} is damaged.") from None

    @property
    def generations(self) -> int:
        return sum(1 for _ in self._lines())

    def rewind(self, generations: int) -> None:
        """Drop the records made after a checkpoint, which resuming makes again."""
        with (self.folder / _LOG).open("ab") as log:
            log.truncate(sum(map(len, islice(self._lines(), generations))))

    def save_checkpoint(self, arrays: Arrays) -> None:
        with (self.folder / _LOG).open("ab") as log:  # the log must never be behind the checkpoint
            os.fsync(log.fileno())
        with replacing(self.folder / _CHECKPOINT) as file:
            np.savez(file, allow_pickle=False, **arrays)

    @contextmanager
    def checkpoint(self) -> Iterator[Arrays | None]:
        """The last checkpoint, or None. Faults that show while it is put to use are reported as damage."""
        path = self.folder / _CHECKPOINT
        if not path.exists():
            yield None
            return
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                yield dict(arrays)
        except ArenaError:
            raise
        except (OSError, EOFError, ValueError, TypeError, LookupError, RuntimeError, zipfile.BadZipFile) as error:
            raise ArenaError(f"{path} is damaged ({error}). Delete it to play the run again from the start.") from None
