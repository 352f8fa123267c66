"""A run's log as a table."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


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
