"""Reads a workbook's largest sheet as CSV, so that workbooks follow the same rules as text."""

import csv
import io
import zipfile
from pathlib import Path
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from arena.errors import ArenaError
from arena.tables.layout import SAMPLE_ROWS, find_decimal_mark
from arena.tables.wording import listed, quoted

MAX_WORKBOOK_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_SHEET_CELLS = 20_000_000

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheet_as_text(path: Path, notes: list[str]) -> IO[str]:
    try:
        _check_unpacked_size(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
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
    text = io.StringIO("\n" * (sheet.start or (0, 0))[0], newline="")  # keep the sheet's own row numbers
    text.seek(0, io.SEEK_END)
    # True numbers take the decimal mark of those typed as text, so that one rule reads both.
    mark = find_decimal_mark([[cell for cell in row if isinstance(cell, str)] for row in rows[:SAMPLE_ROWS]], ",")
    csv.writer(text).writerows(
        [str(cell).removesuffix(".0").replace(".", mark) if isinstance(cell, float) else cell for cell in row]
        for row in rows
    )
    return text


def _check_unpacked_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"unpacked, it is over the limit of {MAX_UNPACKED_BYTES // 10**6:,} MB")
