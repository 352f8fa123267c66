"""Tables as the calls take them: a file or a DataFrame."""

import logging
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from arena.errors import ArenaError
from arena.tables.reading import read_table
from arena.tables.wording import unique_names

TableLike: TypeAlias = Path | str | pd.DataFrame


def frame_of(table: TableLike, notes: list[str], prefix: str = "") -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        if not len(table.columns):
            raise ArenaError("The DataFrame has no columns.")
        return table.set_axis(unique_names(table.columns), axis=1)
    if not isinstance(table, Path | str):
        raise ArenaError(f"A table is a file's path or a pandas DataFrame, not a {type(table).__name__}.")
    frame, read = read_table(table)
    notes += [prefix + note for note in read]
    return frame


def tell(notes: list[str]) -> None:
    for note in notes:
        logging.getLogger("arena").warning("%s", note)
