"""What a DataFrame remembers of how its cells were written, so that a model can read new rows in the same way."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from arena.errors import ArenaError
from arena.tables.cells import floats, is_text, kind_of, order_shown, read_as, read_cells
from arena.tables.layout import SAMPLE_ROWS, shown_decimal_mark
from arena.tables.names import names_as_trained, plain_text, tidy, unique_names
from arena.tables.notation import Notation
from arena.tables.wording import quoted


@dataclass(frozen=True)
class Origin:
    notations: dict[str, Notation] = field(default_factory=dict)
    """Of the columns that were read from text."""
    headings: dict[str, str] = field(default_factory=dict)
    """What a row of units below the header said of each column."""
    twins: dict[str, str] = field(default_factory=dict)
    """The names given to labels that differ only in the spaces around them."""
    decimal: str = ""
    """The decimal mark that the file's cells show, if any."""
    codes: tuple[str, ...] = ()
    """Columns with zeros in front of their numbers."""

    @staticmethod
    def of(table: pd.DataFrame | pd.Series) -> "Origin":
        return _parsed(table.attrs.get("arena", "{}"))

    def attach(self, frame: pd.DataFrame) -> None:
        # As one string, since pandas copies `attrs` deeply at every step, and saves them as JSON.
        frame.attrs["arena"] = TypeAdapter(Origin).dump_json(self, exclude_defaults=True).decode()


@lru_cache(maxsize=8)
def _parsed(text: str) -> Origin:
    return TypeAdapter(Origin).validate_json(text)


def named(frame: pd.DataFrame) -> pd.DataFrame:
    """Training rows under tidy, unique names."""
    labels, names = [plain_text(label) for label in frame.columns], unique_names(frame.columns)
    alike, same = Counter(map(tidy, labels)), Counter(labels)
    frame = frame.set_axis(names, axis=1)
    if twins := {label: name for label, name in zip(labels, names) if alike[tidy(label)] > same[label] == 1}:
        replace(Origin.of(frame), twins=twins).attach(frame)
    return frame


def named_like(frame: pd.DataFrame, twins: Mapping[str, str]) -> pd.DataFrame:
    """New rows under the names that training gave their columns."""
    return frame.set_axis(names_as_trained(frame.columns, twins), axis=1)


def typed_frame(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Named training rows, with the columns of text that hold numbers, dates or durations read as such."""
    origin, frame = Origin.of(frame), frame.copy(deep=False)
    notations = dict(origin.notations)
    names = [name for name, cells in frame.items() if is_text(cells) and cells.dtype.name != "category"]
    sample = [tidy(cell) for cell in frame[names].head(SAMPLE_ROWS).to_numpy().flat if isinstance(cell, str)]
    decimal, order = shown_decimal_mark([sample]) or ".", order_shown(sample)
    for name in names:
        frame[name], notation = read_cells(frame[name], notes, decimal, order)
        notations |= {name: notation} if notation else {}
    replace(origin, notations=notations).attach(frame)
    return frame


def notation_of(cells: pd.Series) -> Notation | None:
    """How a training column was written; None if it holds only text."""
    origin, name = Origin.of(cells), str(cells.name)
    notation = read_cells(cells, [])[1] if is_text(cells) else _as_read(cells) or Notation(kind_of(cells))
    return notation and replace(notation, heading=origin.headings.get(name, ""))


def _as_read(cells: pd.Series) -> Notation | None:
    notation = Origin.of(cells).notations.get(str(cells.name))
    return notation if notation and not is_text(cells) and notation.kind == kind_of(cells) else None


def values_like(cells: pd.Series, trained: Notation) -> np.ndarray:
    """A column as numbers or days, read as its training cells were. Missing cells are NaN."""
    origin, column = Origin.of(cells), f"Column {quoted(cells.name)}"
    heading, unit = origin.headings.get(str(cells.name), ""), trained.heading or trained.unit
    if heading and unit and heading.strip("()[]") != unit.strip("()[]"):
        raise ArenaError(
            f"{column} was in {quoted(unit)} in training, but the row of units below its header has "
            f"{quoted(heading)}. Convert the column to {quoted(unit)}."
        )
    read = _as_read(cells)
    if read is None or read.kind != trained.kind:
        return read_as(cells, trained, origin.decimal)
    # `read_table` has turned the text into values, with no knowledge of the model.
    if (
        (read.unit and read.unit != (trained.unit or trained.heading))
        or (read.order and trained.order and read.order != trained.order)
        or (read.decimal != trained.decimal and (read.grouped or trained.grouped))
    ):
        raise ArenaError(
            f"{column} was read with another unit, decimal mark or date order than in training. "
            "Give the model the file's path, or read the file with as_text=True."
        )
    return floats(cells) if read.unit else read_as(cells, trained)
