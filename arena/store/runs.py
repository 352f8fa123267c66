"""A run folder: what was asked for, a line for each generation, a checkpoint and the results."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from arena.errors import ArenaError
from arena.store.checksums import Arrays as Arrays
from arena.store.checksums import checksum_of, read_arrays, sealed, unsealed, write_arrays
from arena.store.files import MAX_RECORD_BYTES, check_format, claim_folder, encoded, naming, read_document, write_text

FORMAT = 1
MODEL, ROWS, SOLUTION = "model.json", "rows.npz", "champions/solution.json"
LIMITS = ("generations", "budget", "time")
"""The only settings that change once a run has begun."""

_DESCRIPTION, _LOG, _CHECKPOINT = "run.json", "generations.jsonl", "checkpoint.npz"
_TABLES = ("generations", "baselines", "measures", "ancestors", "notices", "cases")
_REPORT = ("report.html", *(f"report/{name}.csv" for name in _TABLES))
_RESULTS = {"fit": (ROWS, MODEL), "formula": (ROWS, SOLUTION)}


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
        path = self.folder / _DESCRIPTION
        description = read_document(path, MAX_RECORD_BYTES)
        check_format(description, FORMAT, path)
        try:
            return unsealed(description)
        except ValueError:
            raise ArenaError(
                f"{path} is damaged, edited or not Arena's. Undo the change, or begin a run in another folder. "
                "`arena resume` takes a new total of generations or a new budget."
            ) from None

    def describe(self, description: Mapping[str, Any]) -> None:
        self.description = {"format": FORMAT, **description}
        text = json.dumps(sealed(self.description), indent=2, ensure_ascii=False)
        write_text(self.folder / _DESCRIPTION, text + "\n")

    @cached_property
    def key(self) -> int:
        """Part of every other file's checksum, so that one from a run with other settings is refused."""
        return checksum_of({name: value for name, value in self.description["settings"].items() if name not in LIMITS})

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
            if is_run(self.folder):
                Run(self.folder)._clear()
            self.describe(description)
            yield self

    def _clear(self) -> None:
        """Remove what this run and its report made, by name: the user may keep files in the same folders."""
        names = (_CHECKPOINT, _LOG, *_REPORT, *_RESULTS.get(self.description["kind"], ()))
        roles = self.description.get("senses", ())
        champions = [path for path in self.folder.glob("champions/*.toml") if path.stem in roles]
        for path in (*(self.folder / name for name in names), *champions):
            path.unlink(missing_ok=True)
        for name in ("champions", "report"):
            with suppress(OSError):  # only an empty one goes
                (self.folder / name).rmdir()

    def append(self, record: Mapping[str, Any]) -> None:
        line = encoded(json.dumps(sealed(record, self.key), ensure_ascii=False) + "\n")
        with naming(self.folder / _LOG), (self.folder / _LOG).open("ab") as log:
            log.write(line)

    def _lines(self) -> Iterator[bytes]:
        """Whole lines only: the last may be half written."""
        if (self.folder / _LOG).is_file():
            with (self.folder / _LOG).open("rb") as log:
                while (line := log.readline(MAX_RECORD_BYTES)).endswith(b"\n"):
                    yield line

    def records(self, skip: int = 0) -> Iterator[dict[str, Any]]:
        """One for each generation so far, after the first `skip`. It is safe while the run goes on."""
        key = self.key
        for number, line in enumerate(islice(self._lines(), skip, None), skip + 1):
            try:
                record = unsealed(json.loads(line), key)
            except (ValueError, RecursionError):
                record = {}
            if record.get("generation") != number:
                raise self._damaged(f"Line {number} of {self.folder / _LOG} is damaged")
            yield record

    @property
    def generations(self) -> int:
        return sum(1 for _ in self._lines())

    def rewind(self, generations: int) -> None:
        """Drop the records made after a checkpoint, which resuming makes again."""
        if sum(1 for _ in islice(self.records(), generations)) < generations:
            raise self._damaged(f"{self.folder / _LOG} is missing or cut short")
        size = sum(map(len, islice(self._lines(), generations)))
        with (self.folder / _LOG).open("ab") as log:
            log.truncate(size)

    def save_checkpoint(self, arrays: Arrays) -> None:
        with naming(self.folder / _LOG), (self.folder / _LOG).open("ab") as log:
            os.fsync(log.fileno())  # the log must never be behind the checkpoint
        write_arrays(self.folder / _CHECKPOINT, arrays, self.key)

    @contextmanager
    def checkpoint(self) -> Iterator[Arrays | None]:
        """The last checkpoint, or None. Faults that show while it is put to use are reported as damage."""
        path = self.folder / _CHECKPOINT
        try:
            yield read_arrays(path, self.key) if path.is_file() else None
        except ArenaError:
            raise
        except (ValueError, TypeError, LookupError, OverflowError) as error:
            raise self._damaged(f"{path} is damaged, or is another run's ({error})") from None

    def _damaged(self, problem: str) -> ArenaError:
        return ArenaError(
            f"{problem}. Copy the run again, or delete its {_CHECKPOINT} and resume it to play it from the start."
        )
