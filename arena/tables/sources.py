"""Tables as the calls take them: a file or a DataFrame."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from arena.errors import ArenaError
from arena.tables.notation import Notation
from arena.tables.reading import read_table

TableLike: TypeAlias = Path | str | pd.DataFrame


def frame_of(
    table: TableLike, notes: list[str], encoding: str | None = None, trained: Mapping[str, Notation] | None = None
) -> pd.DataFrame:
    """`encoding` and `trained` are as for `read_table`."""
    if isinstance(table, pd.DataFrame):
        if not len(table.columns):
            raise ArenaError("The DataFrame has no columns.")
        return table
    if not isinstance(table, Path | str):
        raise ArenaError(f"A table is a file's path or a pandas DataFrame, not a {type(table).__name__}.")
    frame, read = read_table(table, encoding=encoding, trained=trained)
    notes += read
    return frame


def tell(notes: list[str]) -> None:
    for note in notes:
        logging.getLogger("arena").warning("%s", note)
