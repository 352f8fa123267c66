"""Read a column of text as numbers, dates or durations: in the notation that it shows, or in that of training."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from arena.errors import ArenaError
from arena.tables.names import tidy
from arena.tables.notation import (
    MISSING,
    NO_NUMBER,
    OTHER_MARK,
    RATIOS,
    CellError,
    Notation,
    category_label,
    dates_in,
    duration_in,
    numbers_in,
    read_cell,
    split_unit,
)
from arena.tables.wording import counted, first_cell, quoted

MAX_STRAY_SHARE = 0.1
MAX_GAPS = 1000
"""The most stray words that a model remembers for a column."""
_MICROSECONDS_A_DAY = 86_400e6

Mark = Literal[".", ","]
Reading = tuple[Notation, np.ndarray]
"""A notation, and the value of each text in it: NaN for those that do not fit."""


def read_cells(
    cells: pd.Series, notes: list[str], decimal: Mark = ".", order: str = ""
) -> tuple[pd.Series, Notation | None]:
    """A column of text as values with their notation, if nearly all of it has one, or else as tidy text.

    `decimal` and `order` are the table's own mark and date order, for a column whose cells fit either.
    """
    codes, texts = distinct_texts(cells)
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    column, text_cells = f"Column {quoted(cells.name)}", spread(pd.Series(texts, dtype=object), codes, cells)
    if not texts:
        return text_cells.astype(float), Notation(decimal=decimal)
    notation, values = _best_reading(texts, counts, decimal, order)
    unread = np.isnan(values)
    is_stray = unread & np.array([text.lower() not in NO_NUMBER for text in texts])
    read, stray = int(counts[~unread].sum()), int(counts[is_stray].sum())
    if not read or stray > max(MAX_STRAY_SHARE * (read + stray), read > 2):
        if read > stray:
            example = first_cell(text_cells[(codes >= 0) & is_stray[codes]])
            notes.append(f"{column} is kept as text because of {counted(stray, 'cell')} of words: {example}.")
        return text_cells, None
    notes.append(f"{column}: read {counted(read, 'cell')} as {_described(notation, texts, values)}.")
    if len(lost := text_cells[(codes >= 0) & unread[codes]]):
        notes.append(f"{column}: took {counted(len(lost), 'other cell')} as missing; {first_cell(lost)}.")
    notation = replace(notation, gaps=tuple(texts[place] for place in np.flatnonzero(is_stray)[:MAX_GAPS]))
    typed = spread(_with_dtype(values, notation), codes, cells)
    if notation.kind == "number" and cells.dtype == object:  # a true number among texts has no marks to interpret
        is_true = np.array([isinstance(cell, float) for cell in cells]) & typed.notna().to_numpy()
        typed[is_true] = cells[is_true].to_numpy(float)
    return typed, notation


def read_as(cells: pd.Series, notation: Notation, table_decimal: str = "") -> np.ndarray:
    """New cells as numbers or days, with NaN for missing ones. `table_decimal` is the mark that their file shows."""
    if not is_text(cells) and kind_of(cells) == notation.kind and notation.unit not in RATIOS:
        return floats(cells)
    codes, distinct = pd.factorize(cells.astype(object).map(_hashable))
    texts = [tidy(cell) for cell in distinct if isinstance(cell, str)]
    habit = order_shown(texts) if notation.kind == "date" else decimal_shown(texts) or table_decimal
    values = np.full(len(distinct) + 1, np.nan)  # the last is for the code -1 of a missing cell
    for place, cell in enumerate(distinct):
        try:
            values[place] = read_cell(cell, notation, habit)
        except CellError as error:
            raise ArenaError(f"Column {quoted(cells.name)}: {first_cell(cells[codes == place])}. {error}") from None
    return values[codes]


def _hashable(cell: Any) -> Any:
    return cell if pd.api.types.is_hashable(cell) else str(cell)


def _habit(readings: Iterable[dict[str, float]]) -> str:
    """The decimal mark or date order of the cells that fit only one: "mixed" if they disagree, "" if there are none."""
    shown = {way for ways in readings if len(ways) == 1 for way in ways if way}
    return "mixed" if len(shown) > 1 else "".join(shown)


def decimal_shown(texts: Iterable[str]) -> str:
    return _habit(numbers_in(split_unit(text)[0]) for text in texts)


def order_shown(texts: Iterable[str]) -> str:
    return _habit(map(dates_in, texts))


def _best_reading(texts: list[str], counts: np.ndarray, decimal: Mark, order: str) -> Reading:
    """As numbers, dates or durations: whichever fits most cells."""
    readers = [partial(_as_numbers, texts, counts, decimal), partial(_as_dates, texts, order)]
    if dates_in(texts[0]):  # the likelier goes first, since a reading that fits every cell ends the search
        readers.reverse()
    readings = []
    for reader in (*readers, partial(_as_durations, texts)):
        readings.append(reader())
        if not np.isnan(readings[-1][1]).any():
            break
    return max(readings, key=lambda reading: counts[~np.isnan(reading[1])].sum())


def _as_numbers(texts: list[str], counts: np.ndarray, decimal: Mark) -> Reading:
    digits, units = zip(*map(split_unit, texts))
    readings, uses = [numbers_in(text) for text in digits], Counter[str]()
    for ways, unit, count in zip(readings, units, counts):
        if ways and unit:
            uses[unit] += count
    unit = next((unit for unit, count in uses.items() if 2 * count > counts.sum()), "")
    marks: list[Mark] = [decimal, ".", ","]  # the first wins a tie
    decimal = max(marks, key=lambda mark: sum(mark in ways for ways in readings))
    values = np.array([ways.get(decimal, np.nan) for ways in readings])
    for place, own in enumerate(units):
        if own != unit and (own or (unit in RATIOS and values[place])):
            values[place] = np.nan
    values[np.isinf(values)] = np.nan
    grouped = any(OTHER_MARK[decimal] in text for text, value in zip(digits, values) if not np.isnan(value))
    return Notation(decimal=decimal, grouped=grouped, unit=unit), values


def _as_dates(texts: list[str], usual: str) -> Reading:
    readings = [dates_in(text) for text in texts]
    day, month = (sum(order in ways for ways in readings) for order in ("day", "month"))
    is_month_first = month > day or (month == day > 0 and usual == "month")
    notation = Notation("date", order="month" if is_month_first else "day" if day else "")
    return notation, np.array([ways.get("", ways.get(notation.order, np.nan)) for ways in readings])


def _as_durations(texts: list[str]) -> Reading:
    return Notation("duration"), np.array([duration_in(text) for text in texts], float)


def _with_dtype(values: np.ndarray, notation: Notation) -> pd.Series:
    if notation.kind == "number":
        return pd.Series(values)
    spans = np.round(values * _MICROSECONDS_A_DAY).astype("timedelta64[us]")
    return pd.Series(spans + np.datetime64(0, "us") if notation.kind == "date" else spans)


def _described(notation: Notation, texts: list[str], values: np.ndarray) -> str:
    """Words for how a column was read, with an example."""
    read = np.flatnonzero(~np.isnan(values))
    if notation.kind == "duration":
        return f"durations, such as {quoted(texts[read[0]])} as {values[read[0]]:.6g} days"
    if notation.kind == "date":
        how = f"dates, such as {quoted(texts[read[0]])} as {np.datetime64(int(np.floor(values[read[0]])), 'D')}"
        is_guess = notation.order == "day" and not order_shown(texts)
        return how + (" (if the month comes first, write the dates as 2024-01-31)" if is_guess else "")
    shown = max(read[:100], key=lambda place: (not texts[place].lstrip("-").isdigit(), len(texts[place])))
    how = f"numbers without their {quoted(notation.unit)}" if notation.unit else "numbers"
    how += f", such as {quoted(texts[shown])} as {values[shown]:.15g}"
    other = numbers_in(split_unit(texts[shown])[0]).get(OTHER_MARK[notation.decimal], values[shown])
    if other != values[shown] and not decimal_shown(texts):
        how += f" (if it means {other:.15g}, save the file with decimal points and no thousands marks)"
    return how


def distinct_texts(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """The different texts, so that each is read once, and each cell's place among them (-1 if missing)."""
    codes, distinct = pd.factorize(cells.astype(str).where(cells.notna()))
    texts = np.array([None if (text := tidy(cell)) in MISSING else text for cell in distinct.tolist()], object)
    places, texts = pd.factorize(texts)
    return np.append(places, -1)[codes], list(texts)


def spread(values: pd.Series, codes: np.ndarray, like: pd.Series) -> pd.Series:
    return values.reindex(codes).set_axis(like.index).rename(like.name)


def is_text(cells: pd.Series) -> bool:
    if cells.dtype.kind == "c":
        raise ArenaError(f"Column {quoted(cells.name)} holds complex numbers. Split it into two real columns.")
    return cells.dtype.kind not in "iufmM"


def kind_of(cells: pd.Series) -> Literal["number", "date", "duration"]:
    """Of a column that is not text."""
    return "date" if cells.dtype.kind == "M" else "duration" if cells.dtype.kind == "m" else "number"


def floats(cells: pd.Series) -> np.ndarray:
    if cells.dtype.kind == "M":
        cells = pd.to_datetime(cells, utc=True).dt.tz_localize(None) - np.datetime64(0, "s")
    if cells.dtype.kind == "m":
        cells = cells / np.timedelta64(1, "D")
    return cells.to_numpy(np.float64, na_value=np.nan)


def category_labels(cells: pd.Series) -> pd.Series:
    codes, texts = distinct_texts(cells)
    return spread(pd.Series([category_label(text) for text in texts], dtype=object), codes, cells)
