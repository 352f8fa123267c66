"""Reads a workbook's largest visible sheet as CSV, so that workbooks follow the same rules as text."""

import csv
import io
import zipfile
from datetime import time, timedelta
from pathlib import Path
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from arena.errors import ArenaError
from arena.tables.layout import SAMPLE_ROWS, shown_decimal_mark
from arena.tables.notation import numbers_in
from arena.tables.wording import listed, quoted

MAX_WORKBOOK_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_SHEET_CELLS = 20_000_000

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheet_as_text(path: Path, notes: list[str], trained_mark: str = "") -> IO[str]:
    """`trained_mark` is the decimal mark of the model that is to read the rows, if one is."""
    try:
        _check_unpacked_size(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            tables = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = [sheet.name for sheet in tables if sheet.visible == SheetVisibleEnum.Visible]
            if not names:
                raise ValueError("it has no visible sheet of cells")
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
            sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
            if sheet.height * sheet.width > MAX_SHEET_CELLS:
                raise ValueError(f"its {sheet.height:,} rows span more than the limit of {MAX_SHEET_CELLS:,} cells")
            rows = sheet.to_python()
    except (CalamineError, ValueError, zipfile.BadZipFile, NotImplementedError) as error:
        fix = "Copy the table alone to a new .xlsx file with no password, or save it as CSV."
        raise ArenaError(f"cannot open the workbook ({error}). {fix}") from error
    if len(names) > 1:
        others = listed([quoted(name) for name in names if name != sheet.name])
        notes.append(f"Read the largest sheet, {quoted(sheet.name)}, and not {others}.")
    if hidden := [quoted(sheet.name) for sheet in tables if sheet.name not in names]:
        notes.append(f"Skipped what is hidden: sheet {listed(hidden)}.")
    text = io.StringIO("\n" * (sheet.start or (0, 0))[0], newline="")  # keep the sheet's own row numbers
    text.seek(0, io.SEEK_END)
    # True numbers take the decimal mark of those typed as text, so that one rule reads both.
    typed = [[cell for cell in row if isinstance(cell, str)] for row in rows[:SAMPLE_ROWS]]
    mark = shown_decimal_mark(typed) or trained_mark or "."
    csv.writer(text).writerows([_as_text(cell, mark, bool(trained_mark)) for cell in row] for row in rows)
    return text


def _as_text(cell: object, mark: str, for_model: bool) -> object:
    if isinstance(cell, float):
        text = str(cell).removesuffix(".0").replace(".", mark)
        # With a fourth decimal, no model can take the mark for one between thousands.
        return text + "0" if for_model and len(set(numbers_in(text).values())) > 1 else text
    if isinstance(cell, timedelta):
        minutes, rest = divmod(abs(cell), timedelta(minutes=1))
        clock = time(0, minutes % 60, rest.seconds, rest.microseconds).isoformat()
        return f"{'-' if cell < timedelta(0) else ''}{minutes // 60}{clock[2:]}"
    return cell


def _check_unpacked_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"unpacked, it is over the limit of {MAX_UNPACKED_BYTES // 10**6:,} MB")
