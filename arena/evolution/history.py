"""A run's log as a table."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.errors import ArenaError
from arena.store.runs import Run

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class StoredRecords:
    """A run's log as it was when the run ended. It is read when wanted, so that a long run's memory does not grow."""

    folder: Path
    key: int
    generations: int

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        run = Run(self.folder)
        if run.key != self.key or run.generations < self.generations:
            raise ArenaError(f"{self.folder} has been overwritten since this run, so its history is gone.")
        return islice(run.records(), self.generations)


def history_frame(records: Iterable[Mapping[str, Any]]) -> "pd.DataFrame":
    """A row for each generation; where a generation has figures for each role or population, a row for each."""
    import pandas as pd  # it is slow to import, and a game needs it for nothing else

    return pd.DataFrame([row for record in records for row in _rows(record)])


def _rows(record: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    shared = {name: value for name, value in record.items() if not isinstance(value, dict | list)}
    surrogate = {f"surrogate_{name}": value for name, value in record.get("surrogate", {}).items()}
    parts = [{"role": role, **figures} for role, figures in record.get("roles", {}).items()]
    parts += [{"population": number, **figures} for number, figures in enumerate(record.get("populations", ()), 1)]
    for part in parts or [{}]:
        yield shared | part | surrogate
