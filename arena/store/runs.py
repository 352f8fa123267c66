"""A run folder: what was asked for, a line for each generation, a checkpoint and the results."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, Any, Self, TypeVar

from pydantic import BaseModel, ValidationError

from arena.errors import ArenaError
from arena.store.arrays import Arrays, read_arrays, write_arrays
from arena.store.checksums import checksum_of, sealed, unsealed
from arena.store.files import (
    MAX_RECORD_BYTES,
    MAX_TEXT_BYTES,
    check_format,
    claim_folder,
    encoded,
    naming,
    read_document,
    read_text,
    replacing,
    write_text,
)
from arena.store.folders import check_free, inside, locked, names_in, remove_files, replacing_files
from arena.store.migrations import files_of_format_1, upgraded

FORMAT = 2
LIMITS = ("generations", "budget", "time")
"""The only settings that change once a run has begun."""

_DESCRIPTION, _LOG, _CHECKPOINT, _FILES = "run.json", "generations.jsonl", "checkpoint.npz", "run-files.txt"


class LogRecord(BaseModel):
    """A line of a run's log. Each kind of run adds its own figures."""

    generation: int


Logged = TypeVar("Logged", bound=LogRecord)


def is_run(folder: Path) -> bool:
    return (folder / _DESCRIPTION).is_file()


class Run:
    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self._own_paths: dict[str, Path] = {}

    def path(self, name: str) -> Path:
        """Where to read one of the run's files. A link out of the folder is refused."""
        return inside(self.folder, name)

    @cached_property
    def description(self) -> dict[str, Any]:
        """`kind`, `settings`, and whatever else that kind needs to begin again."""
        if not is_run(self.folder):
            raise ArenaError(f"{self.folder} is not a run folder: it has no {_DESCRIPTION}.")
        path = self.path(_DESCRIPTION)
        description = read_document(path, MAX_RECORD_BYTES)
        check_format(description, FORMAT, path)
        try:
            description = unsealed(description)
            if not isinstance(description.get("kind"), str) or not isinstance(description.get("settings"), dict):
                raise ValueError("it has no kind or no settings")
            return description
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
    def writing(self) -> Iterator[Self]:
        """Hold the run against other processes."""
        with locked(self.folder):
            yield self

    @contextmanager
    def creating(self, description: Mapping[str, Any], overwrite: bool, results: Iterable[str] = ()) -> Iterator[Self]:
        """Begin a new run here, and hold it. It is refused if a user's file has the name of one of `results`."""
        claim_folder(self.folder, _DESCRIPTION, overwrite)
        with self.writing():
            claim_folder(self.folder, _DESCRIPTION, overwrite)  # another process may have come and gone meanwhile
            earlier = Run(self.folder).files() if is_run(self.folder) else []
            check_free(self.folder, results, earlier)
            remove_files(self.folder, [_CHECKPOINT, _LOG, *earlier, _FILES])
            self.describe(description)
            yield self

    def files(self) -> list[str]:
        """The results and reports that this run wrote, and so may replace. The user's own may be beside them."""
        is_format_1 = self.description["format"] == 1  # first, so that a folder which is not Arena's is refused
        if self.path(_FILES).is_file():
            return read_text(self.path(_FILES), MAX_TEXT_BYTES).splitlines()
        implied = files_of_format_1(self.description) if is_format_1 else []
        return [name for name in implied if os.path.lexists(self.folder / name)]

    def claim(self, name: str) -> Path:
        """Where to write one of the run's results, which is added to its `files`."""
        check_free(self.folder, [name], self.files())
        if name not in self.files():
            self._list([name])
        return self.folder / name

    def _list(self, names: Iterable[str]) -> None:
        """It appends, because a report may be written while the run goes on."""
        listed = self.files()
        new = [name for name in names if name not in listed]
        lines = new if self.path(_FILES).exists() else listed + new
        with self._appending(_FILES) as file:
            file.write(encoded("".join(f"{name}\n" for name in lines)))

    @contextmanager
    def replacing_report(self) -> Iterator[Path]:
        """Yields an empty folder for report.html and report/, which then replace the earlier report as a whole."""
        earlier = [name for name in self.files() if name == "report.html" or name.startswith("report/")]
        with replacing_files(self.folder, earlier) as folder:
            yield folder
            check_free(self.folder, names_in(folder), earlier)
            self._list(names_in(folder))

    @contextmanager
    def _appending(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self._own_paths:  # looked at once, as that takes longer than a short generation
            self._own_paths[name] = self._unshared(name)
        with naming(path := self._own_paths[name]), path.open("ab") as file:
            yield file

    def _unshared(self, name: str) -> Path:
        path = self.path(name)
        if path.exists() and path.stat().st_nlink > 1:  # a hard link: the file's other names must keep their content
            with replacing(path) as copy, path.open("rb") as shared:
                shutil.copyfileobj(shared, copy)
        return path

    def upgrade(self) -> None:
        """Bring a run of an earlier format to today's. The caller holds the run."""
        if self.description["format"] < FORMAT:
            self._list([])
            self.describe(upgraded(self.description))

    def append(self, record: Mapping[str, Any]) -> None:
        self.upgrade()
        with self._appending(_LOG) as log:
            log.write(encoded(json.dumps(sealed(record, self.key), ensure_ascii=False) + "\n"))

    def _lines(self) -> Iterator[bytes]:
        """Whole lines only: the last may be half written."""
        if (path := self.path(_LOG)).is_file():
            with path.open("rb") as log:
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

    def log(self, model: type[Logged], skip: int = 0) -> Iterator[Logged]:
        """The `records`, each checked against the model of this kind of run."""
        for record in self.records(skip):
            try:
                yield model.model_validate(record)
            except ValidationError:
                raise self._damaged(f"Line {record['generation']} of {self.folder / _LOG} is damaged") from None

    @property
    def generations(self) -> int:
        return sum(1 for _ in self._lines())

    def rewind(self, generations: int) -> None:
        """Drop the records made after a checkpoint, which resuming makes again."""
        if sum(1 for _ in islice(self.records(), generations)) < generations:
            raise self._damaged(f"{self.folder / _LOG} is missing or cut short")
        size = sum(map(len, islice(self._lines(), generations)))
        with self._appending(_LOG) as log:
            log.truncate(size)

    def save_checkpoint(self, arrays: Arrays) -> None:
        with self._appending(_LOG) as log:
            os.fsync(log.fileno())  # the log must never be behind the checkpoint
        write_arrays(self.folder / _CHECKPOINT, arrays, self.key)

    @contextmanager
    def checkpoint(self) -> Iterator[Arrays | None]:
        """The last checkpoint, or None. Faults that show while it is put to use are reported as damage."""
        path = self.path(_CHECKPOINT)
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
