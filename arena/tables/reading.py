"""Read a table as people save it, and say in notes what was decided on the way.

The layout is worked out from the first rows. The csv module then checks every row and copies the data rows to a plain
temporary file, from which pandas' C parser reads the numbers; pandas alone pads and cuts ragged rows in silence.
"""

import codecs
import csv
import errno
import re
import tempfile
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import mode
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd

from arena.errors import ArenaError
from arena.tables.cells import order_shown, read_cells
from arena.tables.encoding import encoding_of
from arena.tables.frames import Origin
from arena.tables.layout import (
    SEPARATORS,
    Row,
    customary_decimal_mark,
    find_header,
    find_separator,
    is_comment,
    numbered_rows,
    sample_rows,
    shown_decimal_mark,
)
from arena.tables.names import tidy, unique_names
from arena.tables.notation import MISSING, RATIOS, Notation
from arena.tables.wording import counted, listed, quoted
from arena.tables.workbooks import MAX_WORKBOOK_BYTES, SIGNATURES, sheet_as_text

MAX_BYTES = 2_000_000_000
MAX_CELLS = 500_000_000
SAMPLE_BYTES = 1 << 20
CELLS_AT_ONCE = 2_000_000

COMPRESSED_SIGNATURES = (b"\x1f\x8b", b"\xfd7zXZ", b"7z\xbc\xaf", b"(\xb5/\xfd")  # gzip, xz, 7-Zip and zstd
CELL_END, ROW_END = "\x1f", "\x1e"  # ASCII's own separators: the temporary copy needs no quoting
# Before version 3.1, pandas by default keeps 17 digits, zeros in front included, so that 0.00000000000000000016 is 0.
_EXACT_FLOATS = {"float_precision": "round_trip"} if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1) else {}

TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


class Table(NamedTuple):
    """`frame` holds numbers, dates and text, indexed by each row's line in the file. `notes` are for the user."""

    frame: pd.DataFrame
    notes: list[str]


def read_table(
    path: str | Path,
    *,
    as_text: bool = False,
    encoding: str | None = None,
    trained: Mapping[str, Notation] | None = None,
) -> Table:
    """Read a text table or a workbook. With `as_text`, every cell stays the text that it is in the file.

    `trained` holds a model's notations by column. With it, nothing is guessed: any column but those of plain numbers
    in the same notation stays text, for the model to read.
    """
    path, notes = Path(path), list[str]()
    try:
        text, separator = _open(path, encoding, trained, notes)
        with text, tempfile.SpooledTemporaryFile(max_size=16 * SAMPLE_BYTES) as copy:
            separator = separator or find_separator(text)
            sample = sample_rows(text, separator)
            names, first_line, units = find_header(sample, separator, notes)
            body = [row for line, row in sample.items() if line >= first_line]
            shown = shown_decimal_mark(body)
            decimal = shown or customary_decimal_mark(body, separator)
            order = order_shown(cell for row in body for cell in row if "/" in cell or "-" in cell[1:])
            if trained is None:
                _note_layout(separator, len(names), decimal, notes)
            lines = _copy_rows(text, separator, first_line, len(names), copy, notes)
            labels = unique_names(name or f"unnamed_{position + 1}" for position, name in enumerate(names))
            plain = [i for i, label in enumerate(labels) if not as_text and _may_be_plain(label, decimal, trained)]
            columns = _number_columns(copy, lines, plain, decimal)
            notations = {labels[position]: Notation(decimal=decimal) for position in columns if trained is None}
            for position, cells in _text_columns(copy, lines, [i for i in range(len(names)) if i not in columns]):
                if not as_text and trained is None:
                    cells, notation = read_cells(cells.rename(labels[position]), notes, decimal, order)
                    notations |= {labels[position]: notation} if notation else {}
                columns[position] = cells
        frame, codes = _name_columns(columns, names, labels, notes), list[str]()
        if not as_text and trained is None:
            codes = _note_lost_zeros(columns, labels, body, notes)
            _note_missing_cells(frame, notes)
        headings = {label: unit for label, unit in zip(labels, units) if unit}
        Origin(notations, headings, decimal=shown, codes=tuple(codes)).attach(frame)
        return Table(frame, notes)
    except OSError as error:
        is_full = error.errno == errno.ENOSPC
        fix = "Make room in the folder for temporary files" if is_full else "Give the path of a CSV or Excel file"
        raise ArenaError(f"Cannot read {path}: {error.strerror}. {fix}.") from error
    except UnicodeError as error:
        fix = "Name its encoding with --encoding, or save the table as CSV UTF-8 or .xlsx."
        raise ArenaError(f"{path}: this is not text in {encoding or 'a usual encoding'}. {fix}") from error
    except ArenaError as error:
        raise ArenaError(f"{path}: {error}") from error


def _note_layout(separator: str, width: int, decimal: str, notes: list[str]) -> None:
    if separator != "," and width > 1:
        marks = "commas" if decimal == "," else "points"
        notes.append(f"Read columns separated by {SEPARATORS[separator]}, with decimal {marks}.")
    elif decimal == ",":
        notes.append("Read commas inside numbers as decimal commas.")


def _may_be_plain(name: str, decimal: str, trained: Mapping[str, Notation] | None) -> bool:
    """Whether pandas' quick parser, given the file's decimal mark, would read the column's numbers rightly."""
    if trained is None:
        return True
    notation = trained.get(name)
    return bool(notation and notation.kind == "number" and notation.decimal == decimal and notation.unit not in RATIOS)


def _open(
    path: Path, encoding: str | None, trained: Mapping[str, Notation] | None, notes: list[str]
) -> tuple[IO[str], str | None]:
    """The file as text, and its separator if that is known."""
    with path.open("rb") as file:
        if not file.seekable():
            raise ArenaError("this is a stream. Save the table to a file first.")
        start = file.read(SAMPLE_BYTES)
    is_workbook = start.startswith(SIGNATURES)
    limit = MAX_WORKBOOK_BYTES if is_workbook else MAX_BYTES
    if path.stat().st_size > limit:
        raise ArenaError(f"the file is over the limit of {limit // 10**6:,} MB. Use a sample of its rows.")
    if start.startswith(COMPRESSED_SIGNATURES):
        raise ArenaError("this is a compressed file. Unpack it first.")
    if is_workbook:
        marks = [notation.decimal for notation in (trained or {}).values() if notation.kind == "number"]
        return sheet_as_text(path, notes, "" if trained is None else mode(marks or ".")), ","
    if encoding is None:
        encoding = encoding_of(_telling_bytes(path) or start)
        if encoding not in ("ascii", "utf-8", "utf-8-sig"):
            notes.append(f"Read the text as {encoding}. If letters look wrong, name another with --encoding.")
    try:
        is_utf8 = codecs.lookup(encoding).name in ("ascii", "utf-8")
        return path.open(encoding="utf-8-sig" if is_utf8 else encoding, newline=""), None
    except (LookupError, ValueError):
        raise ArenaError(f"there is no encoding {quoted(encoding)}. Give a name such as cp1251 or shift_jis.") from None


def _telling_bytes(path: Path) -> bytes:
    """The first run of lines that is not plain ASCII, since a large file's first accent may be far down."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES), b"")
        return next((block for block in blocks if not block.isascii()), b"")


def _copy_rows(text: IO[str], separator: str, first: int, width: int, copy: IO[bytes], notes: list[str]) -> pd.Index:
    """Copy the data rows, each exactly `width` cells wide, and return their lines."""
    lines, odd_lines = array("q"), defaultdict[str, list[int]](list)
    totals: list[int] = []
    for line, row in numbered_rows(text, separator, strict=True):
        if line < first:
            continue
        if len(row) != width or not row[0][:1].isdigit():  # most rows of a large table need no closer look
            if not "".join(row).strip():
                odd_lines["Skipped {} with nothing in"].append(line)
                continue
            if is_comment(row) and (len(row) < width or separator == " " or not any(row[1:])):
                odd_lines["Skipped {} of comment"].append(line)
                continue
            if "".join(row[width:]).strip() or (separator == " " and len(row) < width):
                raise ArenaError(
                    f"line {line} has {counted(len(row), 'cell')} but the table has {counted(width, 'column')}: "
                    f"{quoted(separator.join(row))}. Name every column, write NA for a missing cell, "
                    f"and put quotes around cells that hold {SEPARATORS[separator]}."
                )
            if len(row) < width:
                odd_lines["Filled {} that ended early with missing cells"].append(line)
            row = (row + [""] * width)[:width]
            if TOTAL.fullmatch(next(filter(None, row), "").strip()):
                totals.append(line)
        joined = CELL_END.join(row)
        if "\0" in joined or ROW_END in joined or joined.count(CELL_END) >= width:
            odd_lines["Removed control characters from {}"].append(line)
            joined = CELL_END.join(re.sub(f"[\0{CELL_END}{ROW_END}]", "", cell) for cell in row)
        copy.write(f"{joined}{CELL_END}{ROW_END}".encode())
        lines.append(line)
        if len(lines) * width > MAX_CELLS:
            raise ArenaError(f"the table is over the limit of {MAX_CELLS:,} cells. Use a sample of its rows.")
    if not lines:
        raise ArenaError("the table has a header but no rows. Add rows of data below it.")
    if len(lines) > 1 and width > 1 and totals == [lines[-1]]:
        odd_lines["Skipped {} of totals"].append(lines.pop())
    elif totals:
        odd_lines["Kept {} that may be totals and would then mislead a fit"] = totals
    for what, found in odd_lines.items():
        notes.append(f"{what.format(counted(len(found), 'row'))} (line {listed(found)}).")
    return pd.Index(np.array(lines), name="line")


def _parse(copy: IO[bytes], rows: int, positions: list[int], **options: Any) -> Any:
    copy.seek(0)
    plain = {"sep": CELL_END, "lineterminator": ROW_END, "quoting": csv.QUOTE_NONE, "skip_blank_lines": False}
    return pd.read_csv(copy, header=None, nrows=rows, usecols=positions, keep_default_na=False, **plain, **options)


def _number_columns(copy: IO[bytes], lines: pd.Index, positions: list[int], decimal: str) -> dict[int, pd.Series]:
    """Those of the columns that hold only plain numbers and missing cells, by position."""
    if not positions:
        return {}
    pieces: dict[int, list[np.ndarray]] = {position: [] for position in positions}
    options = {"decimal": decimal, "na_values": MISSING, "chunksize": CELLS_AT_ONCE // len(positions)}
    options |= {"low_memory": False, **_EXACT_FLOATS}
    try:
        with _parse(copy, len(lines), list(pieces), **options) as chunks:
            for chunk in chunks:
                for position in list(pieces):
                    if chunk[position].dtype.kind in "if" and not np.isinf(chunk[position]).any():
                        pieces[position].append(chunk[position].to_numpy(copy=True))
                    else:
                        del pieces[position]
    except OverflowError:  # a whole number of hundreds of digits: leave it to the careful reader
        return {}
    return {position: pd.Series(np.concatenate(pieces.pop(position)), lines, copy=False) for position in list(pieces)}


def _text_columns(copy: IO[bytes], lines: pd.Index, positions: list[int]) -> Iterator[tuple[int, pd.Series]]:
    """Columns as text, a few at a time, because text takes eight times the memory of numbers."""
    step = max(CELLS_AT_ONCE // len(lines), 1)
    for start in range(0, len(positions), step):
        cells = _parse(copy, len(lines), positions[start : start + step], dtype=object, na_filter=False)
        yield from cells.set_axis(lines).items()


def _name_columns(columns: dict[int, pd.Series], names: list[str], labels: list[str], notes: list[str]) -> pd.DataFrame:
    kept = [position for position, name in enumerate(names) if name or _has_values(columns[position])]
    if not kept:
        raise ArenaError("every cell is missing. Save the table again, with its values.")
    if len(kept) < len(names):
        notes.append(f"Skipped {counted(len(names) - len(kept), 'column')} with no name and no values.")
    final = [labels[position] for position in kept]
    if renamed := [quoted(name) for name, position in zip(final, kept) if name != tidy(names[position])]:
        notes.append(f"Named {counted(len(renamed), 'column')} whose name was blank or repeated: {listed(renamed)}.")
    return pd.DataFrame({name: columns[position] for name, position in zip(final, kept)}, copy=False)


def _has_values(cells: pd.Series) -> bool:
    return bool((cells.notna() & ~cells.isin(MISSING)).any())


def _note_lost_zeros(columns: dict[int, pd.Series], names: list[str], body: list[Row], notes: list[str]) -> list[str]:
    """Returns the names of the columns that have codes with zeros in front."""
    codes = {i: cell for row in body for i, cell in enumerate(row[: len(names)]) if re.fullmatch(r"0\d+", cell)}
    for position, code in codes.items():
        if columns[position].dtype.kind in "if":
            notes.append(f"Column {quoted(names[position])}: read codes such as {quoted(code)} as numbers.")
    return [names[position] for position in codes]


def _note_missing_cells(frame: pd.DataFrame, notes: list[str]) -> None:
    if missing := {name: count for name, cells in frame.items() if (count := int(cells.isna().sum()))}:
        where = listed([f"{count:,} in {quoted(name)}" for name, count in missing.items()], 20)
        notes.append(f"Found {counted(sum(missing.values()), 'missing cell')}: {where}.")
