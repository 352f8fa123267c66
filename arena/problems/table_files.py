"""Read a table as people save it, and say in notes what was decided on the way.

The layout is worked out from the first rows. The csv module then checks every row and copies the data rows to a plain
temporary file, from which pandas' C parser reads the numbers; pandas alone pads and cuts ragged rows in silence.
"""

import csv
import io
import re
import tempfile
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median_low, mode
from typing import IO, Any, NamedTuple

import chardet
import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from arena.errors import ArenaError
from arena.problems.columns import MISSING, counted, find_column, listed, quoted, read_cells, tidy, unique_names

__all__ = ["Table", "find_column", "read_table"]

MAX_BYTES = 2_000_000_000
MAX_WORKBOOK_BYTES = 200_000_000
MAX_COLUMNS = 10_000
SAMPLE_BYTES = 1 << 20
SAMPLE_ROWS = 200
CELLS_AT_ONCE = 2_000_000

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}  # the first wins a tie
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
CELL_END, ROW_END = "\x1f", "\x1e"  # ASCII's own separators: the temporary copy needs no quoting

VALUE = re.compile(r"[-+−($€£]*[.,]?\d[\d.,:/ \xa0\u202f-]*([eE][-+]?\d+)?\)?( ?%| [^\W\d]{1,4}| [€$£])?")
TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)

Row = list[str]


class Table(NamedTuple):
    """`frame` holds numbers, dates and text, indexed by each row's line in the file. `notes` are for the user."""

    frame: pd.DataFrame
    notes: list[str]


def read_table(path: str | Path, *, as_text: bool = False) -> Table:
    """Read a text table or a workbook. With `as_text`, every cell stays the text that it is in the file."""
    path, notes = Path(path), list[str]()
    try:
        text, separator = _open(path, notes)
        with text, tempfile.SpooledTemporaryFile(max_size=16 * SAMPLE_BYTES) as copy:
            separator = separator or _find_separator(text)
            sample = _sample(text, separator)
            names, first_line = _find_header(sample, separator, notes)
            body = [row for line, row in sample.items() if line >= first_line]
            decimal = _find_decimal_mark(body, separator)
            if separator != "," and len(names) > 1:
                marks = "commas" if decimal == "," else "points"
                notes.append(f"Read columns separated by {SEPARATORS[separator]}, with decimal {marks}.")
            elif decimal == ",":
                notes.append("Read commas inside numbers as decimal commas.")
            lines = _copy_rows(text, separator, first_line, len(names), copy, notes)
            columns = {} if as_text else _number_columns(copy, lines, len(names), decimal)
            for position, cells in _text_columns(copy, lines, [i for i in range(len(names)) if i not in columns]):
                label = names[position] or f"unnamed_{position + 1}"
                columns[position] = cells if as_text else read_cells(cells.rename(label), notes, decimal=decimal)
        frame = _name_columns(columns, names, notes)
        if not as_text:
            _note_lost_zeros(columns, names, body, notes)
            _note_missing_cells(frame, notes)
        return Table(frame, notes)
    except OSError as error:
        raise ArenaError(f"Cannot read {path}: {error.strerror}. Give the path of a CSV or Excel file.") from error
    except UnicodeError as error:
        raise ArenaError(f"{path}: this is not text in one encoding. Save the table as CSV UTF-8 or .xlsx.") from error
    except ArenaError as error:
        raise ArenaError(f"{path}: {error}") from error


def _open(path: Path, notes: list[str]) -> tuple[IO[str], str | None]:
    """The file as text, and its separator if that is known."""
    with path.open("rb") as file:
        if not file.seekable():
            raise ArenaError("this is a stream. Save the table to a file first.")
        start = file.read(SAMPLE_BYTES)
    is_workbook = start.startswith(WORKBOOK_SIGNATURES)
    limit = MAX_WORKBOOK_BYTES if is_workbook else MAX_BYTES
    if path.stat().st_size > limit:
        raise ArenaError(f"the file is over the limit of {limit // 10**6:,} MB. Use a sample of its rows.")
    if is_workbook:
        return _sheet_as_text(path, notes), ","
    encoding = chardet.detect(start, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=SAMPLE_BYTES)["encoding"]
    if encoding is None or encoding.lower() in ("ascii", "utf-8", "utf-8-sig"):
        return path.open(encoding="utf-8-sig", newline=""), None
    notes.append(f"Read the text as {encoding}. If letters look wrong, save the file as CSV UTF-8.")
    return path.open(encoding=encoding, newline=""), None


def _sheet_as_text(path: Path, notes: list[str]) -> IO[str]:
    """The largest sheet as CSV, so that workbooks follow the same rules as text."""
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
            sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
            rows = sheet.to_python()
    except (CalamineError, ValueError) as error:
        fix = "Copy the table alone to a new .xlsx file with no password."
        raise ArenaError(f"cannot open the workbook ({error}). {fix}") from error
    if len(names) > 1:
        others = listed([quoted(name) for name in names if name != sheet.name])
        notes.append(f"Read the largest sheet, {quoted(sheet.name)}, and not {others}.")
    text = io.StringIO("\n" * (sheet.start or (0, 0))[0], newline="")  # keep the sheet's own row numbers
    text.seek(0, io.SEEK_END)
    # True numbers take the decimal mark of those typed as text, so that one rule reads both.
    mark = _find_decimal_mark([[cell for cell in row if isinstance(cell, str)] for row in rows[:SAMPLE_ROWS]], ",")
    csv.writer(text).writerows(
        [str(cell).removesuffix(".0").replace(".", mark) if isinstance(cell, float) else cell for cell in row]
        for row in rows
    )
    return text


def _rows(text: IO[str], separator: str, strict: bool = False) -> Iterator[tuple[int, Row]]:
    """Every row, with the line on which it starts."""
    text.seek(0)
    lines = (line.replace("\t", " ").strip() + "\n" for line in text) if separator == " " else text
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


def _sample(text: IO[str], separator: str) -> dict[int, Row]:
    """The first rows that hold anything, by line."""
    rows = ((line, [cell.strip() for cell in row]) for line, row in _rows(text, separator))
    return dict(islice(((line, row) for line, row in rows if any(row)), SAMPLE_ROWS))


def _is_comment(row: Row) -> bool:
    return row[0].startswith(("#", "```")) and row[0] not in MISSING


def _find_separator(text: IO[str]) -> str:
    """The separator that gives the most even rows and the most cells that look like numbers."""

    def score(separator: str) -> float:
        rows = list(_sample(text, separator).values())
        rows = [row for row in rows if not _is_comment(row)] or rows
        widths = [len(row) for row in rows if len(row) > 1]
        if not widths or 2 * len(widths) < len(rows) - 5:
            return 0
        even = widths.count(mode(widths)) / len(rows)
        values = [bool(VALUE.fullmatch(cell)) and cell[-1] != "," for row in rows[-20:] for cell in row if cell]
        if separator == " " and even < 1 and not any(values):
            return 0  # words of one text column
        return even + sum(values) / len(values)

    top = [",".join(row) for row in _sample(text, ",").values()]
    if top and not re.search("[,;|\t]", top[0]) and all(re.fullmatch(r"-?\d+([.,]\d+)?", row) for row in top[1:]):
        return ";" if len(top) > 1 else " "  # one column of numbers: neither its name nor its decimals are split
    scores = {separator: score(separator) for separator in SEPARATORS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _find_decimal_mark(body: list[Row], separator: str) -> str:
    """Go by cells that can be read in one way only, and failing those by the custom of semicolon files."""
    cells = [cell for row in body for cell in row if VALUE.fullmatch(cell)]
    clear = [cell for cell in cells if not re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", cell)]
    last_marks = {cell: found[1] for cell in clear if (found := re.search(r"([.,])\d+\D*$", cell))}
    marks = Counter(mark for cell, mark in last_marks.items() if cell.count(mark) == 1)
    if marks:
        return marks.most_common(1)[0][0]
    return "," if separator == ";" and any("," in cell for cell in cells) else "."


def _find_header(sample: dict[int, Row], separator: str, notes: list[str]) -> tuple[list[str], int]:
    """The column names and the first line of data. A header has words where the rows below have numbers."""
    if not sample:
        raise ArenaError("the file holds no table. Save it again, with a header row and rows of data.")
    rows = [row for row in sample.values() if not _is_comment(row)] or list(sample.values())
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
        if _is_comment(row) and row[0] != "#" * (separator != " "):  # numpy.savetxt writes its header as a comment
            row = [name for name in (row[0].lstrip("#` "), *row[1:]) if name]
            if len(row) == width > 1 and not all(values(row)):
                headers = headers or {line: row}
        elif not all(values(row)) or (is_full and not headers and (not numeric or _counts_up(row, numeric))):
            if 2 * sum(map(bool, row)) > filled or is_full:
                headers = {at: above for at, above in headers.items() if not _is_comment(sample[at])} | {line: row}
            if headers and (not numeric or any(values(row))) and is_full:
                break
        elif is_full:
            break

    if not headers:
        first = min((line for line, row in sample.items() if values(row) and not _is_comment(row)), default=min(sample))
        _note_titles(sample, first, notes)
        notes.append(
            f"Found no header, so the columns are column_1 to column_{width}. "
            f"If line {first} is a header, start its names with a letter."
        )
        return [f"column_{i + 1}" for i in range(width)], first

    def likeness(line: int) -> tuple[bool, int, bool]:
        words = {cell for cell in headers[line] if cell and not VALUE.fullmatch(cell)}
        return len(headers[line]) == width, len(words), line > 1 and line - 1 not in sample

    line = max(headers, key=likeness)
    names = headers[line]
    _note_titles(sample, line, notes)
    if any(values(names)) or _is_comment(sample[line]):
        notes.append(f"Took line {line} as the header: {quoted(' '.join(names))}.")
    if separator in " \t" and len(names) == width - 1 and all(row[-1] for row in body):
        notes.append("The header is one name short, so the first column is taken as row names, as R writes them.")
        names = ["", *names]
    below = min((at for at in sample if at > line), default=line)
    units = sample[below]
    if line < below < max(sample) and values(units) and not any(map(VALUE.fullmatch, units)) and not _is_comment(units):
        notes.append(f"Skipped line {below}, which looks like units: {quoted(' '.join(units))}.")
        line = below
    return names, line + 1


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


def _copy_rows(text: IO[str], separator: str, first: int, width: int, copy: IO[bytes], notes: list[str]) -> pd.Index:
    """Copy the data rows, each exactly `width` cells wide, and return their lines."""
    lines, odd_lines = array("q"), defaultdict[str, list[int]](list)
    totals: list[int] = []
    for line, row in _rows(text, separator, strict=True):
        if line < first:
            continue
        if len(row) != width or not row[0][:1].isdigit():  # most rows of a large table need no closer look
            if not "".join(row).strip():
                odd_lines["Skipped {} with nothing in"].append(line)
                continue
            if _is_comment(row) and (len(row) < width or separator == " " or not any(row[1:])):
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


def _number_columns(copy: IO[bytes], lines: pd.Index, width: int, decimal: str) -> dict[int, pd.Series]:
    """The columns that hold only plain numbers and missing cells, by position."""
    pieces: dict[int, list[np.ndarray]] = {position: [] for position in range(width)}
    options = {"decimal": decimal, "na_values": MISSING, "chunksize": CELLS_AT_ONCE // width, "low_memory": False}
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


def _name_columns(columns: dict[int, pd.Series], names: list[str], notes: list[str]) -> pd.DataFrame:
    kept = [position for position, name in enumerate(names) if name or columns[position].notna().any()]
    if not kept:
        raise ArenaError("every cell is missing. Save the table again, with its values.")
    if len(kept) < len(names):
        notes.append(f"Skipped {counted(len(names) - len(kept), 'column')} with no name and no values.")
    final = unique_names([names[position] or f"unnamed_{position + 1}" for position in kept])
    if renamed := [quoted(name) for name, position in zip(final, kept) if name != tidy(names[position])]:
        notes.append(f"Named {counted(len(renamed), 'column')} whose name was blank or repeated: {listed(renamed)}.")
    return pd.DataFrame({name: columns[position] for name, position in zip(final, kept)}, copy=False)


def _note_lost_zeros(columns: dict[int, pd.Series], names: list[str], body: list[Row], notes: list[str]) -> None:
    codes = {i: cell for row in body for i, cell in enumerate(row[: len(names)]) if re.fullmatch(r"0\d+", cell)}
    for position, code in codes.items():
        if columns[position].dtype.kind in "if":
            notes.append(f"Column {quoted(names[position])}: read codes such as {quoted(code)} as numbers.")


def _note_missing_cells(frame: pd.DataFrame, notes: list[str]) -> None:
    if missing := {name: count for name, cells in frame.items() if (count := int(cells.isna().sum()))}:
        where = listed([f"{count:,} in {quoted(name)}" for name, count in missing.items()], 20)
        notes.append(f"Found {counted(sum(missing.values()), 'missing cell')}: {where}.")
