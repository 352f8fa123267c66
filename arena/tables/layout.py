"""Work out from its first rows how a text table is laid out: its separator, decimal mark and header."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from statistics import median_low, mode
from typing import IO, Literal, NamedTuple

from arena.errors import ArenaError
from arena.tables.notation import DURATION, MISSING, dates_in, numbers_in, split_unit
from arena.tables.wording import counted, listed, quoted

MAX_COLUMNS = 10_000
MAX_LINE = 5_000_000
SAMPLE_ROWS = 200
_ENOUGH_CELLS = 10_000

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}  # the first wins a tie
VALUE = re.compile(r"[-+−($€£]*[.,]?\d[\d.,:/ \xa0\u202f-]*([eE][-+]?\d+)?\)?( ?%| [^\W\d]{1,4}| [€$£])?")

Row = list[str]


class Header(NamedTuple):
    names: Row
    first_line: int
    """Of the data."""
    units: Row
    """Empty, unless a row of units stands below the names."""


def _lines(text: IO[str]) -> Iterator[str]:
    text.seek(0)
    while line := text.readline(MAX_LINE + 1):
        if len(line) > MAX_LINE:
            raise ArenaError(f"a line is over the limit of {MAX_LINE:,} characters. Put each row on a line of its own.")
        yield line


def numbered_rows(text: IO[str], separator: str, strict: bool = False) -> Iterator[tuple[int, Row]]:
    """Every row, with the line on which it starts."""
    lines = (line.replace("\t", " ").strip() + "\n" for line in _lines(text)) if separator == " " else _lines(text)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ArenaError(
                f"line {line} has a stray or unclosed quote, or a huge cell ({error}). "
                'Put quotes around the whole cell, and write a quote inside it as "".'
            ) from error


def sample_rows(text: IO[str], separator: str) -> dict[int, Row]:
    """The first rows that hold anything, by line."""
    rows = ((line, [cell.strip() for cell in row[: MAX_COLUMNS + 1]]) for line, row in numbered_rows(text, separator))
    return dict(islice(((line, row) for line, row in rows if any(row)), SAMPLE_ROWS))


def is_comment(row: Row) -> bool:
    return row[0].startswith(("#", "```")) and row[0] not in MISSING


def find_separator(text: IO[str]) -> str:
    """The separator that gives the most even rows and the most cells that look like numbers."""

    def score(separator: str) -> float:
        rows = list(sample_rows(text, separator).values())
        rows = [row for row in rows if not is_comment(row)] or rows
        widths = [len(row) for row in rows if len(row) > 1]
        if not widths or 2 * len(widths) < len(rows) - 5:
            return 0
        even = widths.count(mode(widths)) / len(rows)
        values = [bool(VALUE.fullmatch(cell)) and cell[-1] != "," for row in rows[-20:] for cell in row if cell]
        if separator == " " and even < 1 and not any(values):
            return 0  # words of one text column
        return even + sum(values) / len(values)

    top = [line for line in map(str.strip, islice(_lines(text), SAMPLE_ROWS)) if line]
    if top and not re.search("[,;|\t]", top[0]) and all(_is_one_value(row, top[0]) for row in top[1:]):
        return ";" if len(top) > 1 else " "  # one column: neither its name nor its values are split
    scores = {separator: score(separator) for separator in SEPARATORS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _is_one_value(line: str, header: str) -> bool:
    if " " in line and " " in header:  # these may be columns with spaces between them
        return False
    return line in MISSING or bool(dates_in(line) or DURATION.fullmatch(line) or numbers_in(split_unit(line)[0]))


def shown_decimal_mark(body: list[Row]) -> Literal[".", ",", ""]:
    """The decimal mark of most cells that can be read in one way only."""
    numbers = (split_unit(cell)[0] for row in body for cell in row if "." in cell or "," in cell)
    shown = (mark for cell in numbers if len(ways := numbers_in(cell)) == 1 for mark in ways if mark in cell)
    marks = Counter(islice(shown, _ENOUGH_CELLS))
    return "" if not marks else "." if marks.most_common(1)[0][0] == "." else ","


def customary_decimal_mark(body: list[Row], separator: str) -> Literal[".", ","]:
    """Semicolons between cells usually mean that commas in numbers are decimal."""
    has_commas = any("," in cell and numbers_in(split_unit(cell)[0]) for row in body for cell in row)
    return "," if separator == ";" and has_commas and len(body[0]) > 1 else "."


def find_header(sample: dict[int, Row], separator: str, notes: list[str]) -> Header:
    """A header has words where the rows below have numbers."""
    if not sample:
        raise ArenaError("the file holds no table. Save it again, with a header row and rows of data.")
    rows = [row for row in sample.values() if not is_comment(row)] or list(sample.values())
    body = rows[min(len(rows) // 2, 30) :] if len(rows) > 4 else rows[-max(len(rows) - 1, 1) :]
    width, filled = mode(map(len, body)), median_low(sum(map(bool, row)) for row in body)
    if max(map(len, rows)) > MAX_COLUMNS:
        raise ArenaError(f"the table is over the limit of {MAX_COLUMNS:,} columns. Keep those that matter.")
    numeric = [i for i in range(width) if _mostly_values([row[i] for row in body if i < len(row)])]

    def values(row: Row) -> list[bool]:
        return [bool(VALUE.fullmatch(row[i])) for i in numeric if i < len(row) and row[i] not in MISSING]

    headers: dict[int, Row] = {}
    for line, row in sample.items():
        is_full = sum(map(bool, row)) + (not row[0]) >= filled and not row[0].endswith(":")
        if is_comment(row) and row[0] != "#" * (separator != " "):  # numpy.savetxt writes its header as a comment
            row = [name for name in (row[0].lstrip("#` "), *row[1:]) if name]
            if len(row) == width > 1 and not all(values(row)):
                headers = headers or {line: row}
        elif not all(values(row)) or (is_full and not headers and (not numeric or _counts_up(row, numeric))):
            if 2 * sum(map(bool, row)) > filled or is_full:
                headers = {at: above for at, above in headers.items() if not is_comment(sample[at])} | {line: row}
            if headers and (not numeric or any(values(row))) and is_full:
                break
        elif is_full:
            break

    if not headers:
        first = min((line for line, row in sample.items() if values(row) and not is_comment(row)), default=min(sample))
        _note_titles(sample, first, notes)
        notes.append(
            f"Found no header, so the columns are column_1 to column_{width}. "
            f"If line {first} is a header, start its names with a letter."
        )
        return Header([f"column_{i + 1}" for i in range(width)], first, [])

    def likeness(line: int) -> tuple[bool, int, bool]:
        words = {cell for cell in headers[line] if cell and not VALUE.fullmatch(cell)}
        return len(headers[line]) == width, len(words), line > 1 and line - 1 not in sample

    line = max(headers, key=likeness)
    names = headers[line]
    _note_titles(sample, line, notes)
    if any(values(names)) or is_comment(sample[line]):
        notes.append(f"Took line {line} as the header: {quoted(' '.join(names))}.")
    if separator in " \t" and len(names) == width - 1 and all(row[-1] for row in body):
        notes.append("The header is one name short, so the first column is taken as row names, as R writes them.")
        names = ["", *names]
    below = min((at for at in sample if at > line), default=line)
    units = sample[below]
    if line < below < max(sample) and values(units) and not any(map(_is_data, units)) and not is_comment(units):
        notes.append(f"Skipped line {below}, which looks like units: {quoted(' '.join(units))}.")
        return Header(names, below + 1, units)
    return Header(names, line + 1, [])


def _is_data(cell: str) -> bool:
    return bool(VALUE.fullmatch(cell) or dates_in(cell) or numbers_in(split_unit(cell)[0]))


def _mostly_values(cells: list[str]) -> bool:
    values = [bool(VALUE.fullmatch(cell)) for cell in cells if cell not in MISSING]
    return any(values) and 2 * sum(values) >= len(values)


def _counts_up(row: Row, numeric: list[int]) -> bool:
    """Whether the cells are 0, 1, 2... or a run of years, both of which name columns."""
    cells = [row[i] for i in numeric if i < len(row) and row[i]]
    if len(cells) < 3 or not re.fullmatch(r"0|(19|20)\d\d", cells[0]):
        return False
    return cells == [str(int(cells[0]) + step) for step in range(len(cells))]


def _note_titles(sample: dict[int, Row], table_line: int, notes: list[str]) -> None:
    if titles := [quoted(" ".join(filter(None, row))) for line, row in sample.items() if line < table_line]:
        notes.append(f"Skipped {counted(len(titles), 'line')} above the table: {listed(titles, 3)}.")
