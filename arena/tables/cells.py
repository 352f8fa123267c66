"""Read a column of text as numbers or dates, however they are written."""

import re
import unicodedata
from collections import Counter
from typing import Literal

import numpy as np
import pandas as pd

from arena.tables.wording import counted, first_cell, quoted, tidy

MAX_STRAY_SHARE = 0.1

SPREADSHEET_ERRORS = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"]
MISSING = frozenset(["", "?", "NA", "N/A", "n/a", "NaN", "nan", "<NA>", "null", "NULL", *SPREADSHEET_ERRORS])
NO_NUMBER = frozenset(["-", "--", "–", "—", ".", "na", "inf", "-inf", "+inf", "infinity", "-infinity"])
NUMBER = {
    point: re.compile(rf"[-+]?((\d+|[1-9]\d?\d?([{group} '’]\d{{3}})+)([{point}]\d*)?|[{point}]\d+)([eE][-+]?\d+)?")
    for point, group in (".,", ",.")
}
UNIT = re.compile(r"[$€£¥%]|(?<=\d) ?(?![eE]\d)[^\W\d_][\w/]{0,7}$| ?°[CF]?$")
DATE = re.compile(r"\d+[-/. ](\d\d?|[A-Za-z]+)[-/., ]+\d\d?|[A-Za-z]+ \d\d?, \d{4}")
DAYS = ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%d/%m/%y", "%m/%d/%y", "%d.%m.%y"]
DAYS += ["%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y"]
DATE_FORMATS = ["ISO8601", *(day + time for day in DAYS for time in ("", " %H:%M", " %H:%M:%S", " %I:%M %p"))]

Kind = Literal["number", "date", "text"]


def read_cells(cells: pd.Series, notes: list[str], *, decimal: str = ".", kind: Kind | None = None) -> pd.Series:
    """A column of text as numbers or dates if nearly all of it is (with `kind`: if any is), or else as tidy text."""
    codes, texts = distinct_texts(cells)
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    is_filler = np.array([text.lower() in NO_NUMBER for text in texts], bool)
    column, text_cells = f"Column {quoted(cells.name)}", spread(pd.Series(texts, dtype=object), codes, cells)
    if not texts:
        return text_cells.astype(float)
    numbers = _read_numbers(texts, counts, decimal)
    readings = [numbers] if numbers[0].count() == len(texts) else [numbers, _read_dates(texts)]
    values, how = max(readings, key=lambda reading: counts[reading[0].notna()].sum())
    unread = values.isna().to_numpy()
    read, stray = int(counts[~unread].sum()), int(counts[unread & ~is_filler].sum())
    allowed = max(MAX_STRAY_SHARE * (read + stray), read > 2)
    if not read or (stray > allowed and kind is None):
        if read > stray:
            example = first_cell(text_cells[(codes >= 0) & (unread & ~is_filler)[codes]])
            notes.append(f"{column} is kept as text because of {counted(stray, 'cell')} of words: {example}.")
        return text_cells
    notes.append(f"{column}: read {counted(read, 'cell')} as {how}.")
    if len(lost := text_cells[(codes >= 0) & unread[codes]]):
        notes.append(f"{column}: took {counted(len(lost), 'other cell')} as missing; {first_cell(lost)}.")
    return spread(values, codes, cells)


def distinct_texts(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """The different texts, so that each is read once, and each cell's place among them (-1 if missing)."""
    codes, distinct = pd.factorize(cells.astype(str).where(cells.notna()))
    texts = np.array([None if (text := tidy(cell)) in MISSING else text for cell in distinct.tolist()], object)
    places, texts = pd.factorize(texts)
    return np.append(places, -1)[codes], list(texts)


def spread(values: pd.Series, codes: np.ndarray, like: pd.Series) -> pd.Series:
    return values.reindex(codes).set_axis(like.index).rename(like.name)


def _read_numbers(texts: list[str], counts: np.ndarray, decimal: str) -> tuple[pd.Series, str]:
    """The numbers (NaN for other texts), and words for how they were read."""
    plain = [unicodedata.normalize("NFKC", text).replace("−", "-") for text in texts]
    units, how = Counter[str](), "numbers"
    for text, count in zip(plain, counts):
        if found := UNIT.search(text):
            units[found[0].strip()] += count
    if len(units) == 1 and 2 * units.total() > counts.sum():
        plain, how = [UNIT.sub("", text, 1).strip() for text in plain], f"numbers without their {quoted(*units)}"
    plain = [f"-{text.strip('()-')}" if re.fullmatch(r"\([^-]+\)|[^-]+-", text) else text for text in plain]

    def read(point: str) -> pd.Series:
        digits = str.maketrans({mark: "." if mark == point else None for mark in ".,'’ "})
        values = pd.Series([float(t.translate(digits)) if NUMBER[point].fullmatch(t) else np.nan for t in plain])
        return values.where(np.isfinite(values))

    values, other = read(decimal), read("," if decimal == "." else ".")
    if other.count() > values.count():
        values, other = other, values
    if values.count():
        shown = max(values.dropna().index[:100], key=lambda i: (not _is_plain(texts[i]), len(texts[i])))
        how += f", such as {quoted(texts[shown])} as {values[shown]:.15g}"
        if other.count() == values.count() and abs(other[shown] - values[shown]) > 0:
            how += f" (if it means {other[shown]:.15g}, save the file with decimal points and no thousands marks)"
    return values, how


def _is_plain(text: str) -> bool:
    return re.fullmatch(r"-?[0-9]+", text) is not None


def _read_dates(texts: list[str]) -> tuple[pd.Series, str]:
    """The dates (NaT for other texts) in the format that fits most, and words for how they were read."""
    dated = pd.Series([text if DATE.match(text) else None for text in texts], dtype=object)
    if not dated.count():
        return dated, "dates"

    def read(cells: pd.Series, form: str) -> pd.Series:
        return pd.to_datetime(cells, format=form, errors="coerce", utc=True).dt.tz_localize(None)

    sample = dated.dropna()[:20]
    readings = {form: read(dated, form) for form in DATE_FORMATS if read(sample, form).count()}
    if not readings:
        return read(dated, DATE_FORMATS[0]), "dates"
    dates, *others = sorted(readings.values(), key=lambda reading: -reading.count())
    shown = dates.first_valid_index()
    how = f"dates, such as {quoted(texts[shown])} as {dates[shown].date()}"
    if others and others[0].count() == dates.count() and not others[0].equals(dates):
        how += " (if the month comes first, write the dates as 2024-01-31)"
    return dates, how


def is_text(cells: pd.Series) -> bool:
    return cells.dtype.kind not in "iufmM"


def category_labels(cells: pd.Series) -> pd.Series:
    """Categories spelt one way, since a file read again may give 1.0 for '01' and TRUE for True."""

    def label(text: str) -> str:
        if NUMBER["."].fullmatch(text) and len(text) < 16 and not re.search("[, '’eE]", text):
            return repr(float(text)).removesuffix(".0")
        return text.capitalize() if text.lower() in ("true", "false") else text

    codes, texts = distinct_texts(cells)
    return spread(pd.Series([label(text) for text in texts], dtype=object), codes, cells)
