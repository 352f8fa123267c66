"""Reads one cell in its column's notation. Exported models carry this source, so it uses only the standard library."""

import math
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from arena.tables.names import tidy

SPREADSHEET_ERRORS = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"]
MISSING = frozenset(["", "?", "NA", "N/A", "n/a", "NaN", "nan", "<NA>", "NaT", "null", "NULL", *SPREADSHEET_ERRORS])
NO_NUMBER = frozenset(["-", "--", "–", "—", ".", "na", "inf", "-inf", "+inf", "infinity", "-infinity"])

OTHER_MARK = {".": ",", ",": "."}
NUMBER = {
    point: re.compile(rf"[-+]?((\d+|[1-9]\d?\d?([{group} '’]\d{{3}})+)([{point}]\d*)?|[{point}]\d+)([eE][-+]?\d+)?")
    for point, group in OTHER_MARK.items()
}
PLAIN = {point: str.maketrans(point, ".", f"{group} '’") for point, group in OTHER_MARK.items()}
UNIT = re.compile(
    r"[A-Z]{0,2}\$|[£¥\u20a0-\u20c0%‰]|^(USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD) "  # money and shares
    r"|(?<=\d) ?(?![eE]\d)[^\W\d_][\w/]{0,7}$| ?°[CF]?$"
)
NEGATIVE = re.compile(r"\([^-]+\)|[^-]+-|- .+")  # as accountants write it
RATIOS = ("%", "‰")

DAYS = [
    r"(?P<year>\d{4})[-/. ](?P<month>\d\d?)[-/. ](?P<day>\d\d?)",
    r"(?P<first>\d\d?)/(?P<second>\d\d?)/(?P<year>\d{4}|\d\d)",
    r"(?P<first>\d\d?)-(?P<second>\d\d?)-(?P<year>\d{4})",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4}|\d\d)",
    r"(?P<day>\d\d?)[- ](?P<month>[a-z]{3,9})[- ](?P<year>\d{4}|\d\d)",
    r"(?P<month>[a-z]{3,9}) (?P<day>\d\d?), (?P<year>\d{4})",
]
TIME = (
    r"(,?[T ](?P<hours>[01]?\d|2[0-3])(:(?P<minutes>[0-5]\d)(:(?P<seconds>[0-5]\d(\.\d+)?))?)?\s?(?P<half>[AP]M)?"
    r" ?(Z|UTC|(?P<sign>[-+])(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d)?)?)?"
)
DATES = [re.compile(day + TIME, re.IGNORECASE) for day in DAYS]
MONTHS = ["january", "february", "march", "april", "may", "june", "july", "august", "september", "october"]
MONTHS += ["november", "december"]
DURATION = re.compile(r"(?:(-?\d{1,6}) days?,? )?([-+]?)(\d{1,7}):([0-5]\d):([0-5]\d(?:\.\d+)?)")
EPOCH, DAY = datetime(1970, 1, 1), timedelta(days=1)


@dataclass(frozen=True)
class Notation:
    """How a column's training cells were written."""

    kind: Literal["number", "date", "duration"] = "number"
    decimal: Literal[".", ","] = "."
    grouped: bool = False  # whether the other mark stood between thousands
    unit: str = ""  # as written in the cells
    heading: str = ""  # the unit in a row of units below the header
    order: Literal["day", "month", ""] = ""  # which came first, in dates such as 02/10/2024
    gaps: tuple[str, ...] = ()  # stray words that were taken as missing cells


class CellError(ValueError):
    """A cell does not fit its column's notation. The message says why, and what to do."""


def read_cell(cell: Any, notation: Notation, habit: str = "") -> float:
    """A number, or days (since 1970, for a date), or NaN for a missing cell.

    `habit` is the decimal mark or date order that the cells around this one show, or "mixed", if they show any.
    """
    if notation.kind == "number" and not isinstance(cell, str):
        with suppress(TypeError, OverflowError):
            return _checked_unit(float(cell), "", notation)
    text = tidy(cell)
    if cell is None or text in MISSING or text.lower() in NO_NUMBER or text in notation.gaps:
        return math.nan
    if notation.kind == "date":
        return _read_date(text, notation, habit)
    if notation.kind == "duration":
        if (days := duration_in(text)) is None:
            raise CellError("It held durations in training. Write hours:minutes:seconds, such as 36:00:00.")
        return days
    digits, unit = split_unit(text)
    return _checked_unit(_read_number(digits, notation, habit), unit, notation)


def split_unit(text: str) -> tuple[str, str]:
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    found = UNIT.search(text)
    digits = (text[: found.start()] + text[found.end() :]).strip() if found else text
    if NEGATIVE.fullmatch(digits):
        digits = "-" + digits.strip("()- ")
    return digits, found[0].strip() if found else ""


def numbers_in(digits: str) -> dict[str, float]:
    """The value under each decimal mark that fits."""
    return {mark: float(digits.translate(PLAIN[mark])) for mark in NUMBER if NUMBER[mark].fullmatch(digits)}


def _read_number(digits: str, notation: Notation, habit: str) -> float:
    values, own, other = numbers_in(digits), notation.decimal, OTHER_MARK[notation.decimal]
    if not values:
        raise CellError("It held numbers in training. Write a number, or leave the cell empty.")
    trained = f"Its numbers had decimal {'points' if own == '.' else 'commas'} in training"
    if own not in values:
        if notation.grouped:
            raise CellError(f"{trained}, and {other!r} between thousands. Write it as in 1234{own}5.")
        return values[other]
    if values.get(other, values[own]) == values[own]:
        return values[own]
    # Such a cell as 1,234 can be read in both ways.
    is_mark_new = other in digits and not notation.grouped
    if habit == own or (not habit and not is_mark_new):
        return values[own]
    if habit == other and is_mark_new:
        return values[other]
    small, large = sorted(values.values(), key=abs)
    fraction = f"{small:.4f}".replace(".", own)
    raise CellError(f"{trained}, and here this could be read in two ways. Write {large:.0f} or {fraction}.")


def _checked_unit(value: float, unit: str, notation: Notation) -> float:
    if not math.isfinite(value):
        return math.nan
    if unit and unit != (trained := notation.unit or notation.heading):
        if trained:
            raise CellError(f"Its numbers were in {trained!r} in training. Convert this one to {trained!r}.")
        raise CellError(f"Its numbers had no unit in training. Write it on their scale, without {unit!r}.")
    if value and not unit and notation.unit in RATIOS:  # 0.5 could be a half, or half of one per cent
        raise CellError(f"Its numbers were in {notation.unit!r} in training. Write the sign, as in 50{notation.unit}.")
    return value


def dates_in(text: str) -> dict[str, float]:
    """Days since 1970, under each order that fits: "day" first, "month" first, or "" if the order is plain."""
    found = next(filter(None, (form.fullmatch(text) for form in DATES)), None)
    if not found:
        return {}
    parts = found.groupdict("0")
    if "first" in parts:
        orders = {"day": (parts["second"], parts["first"]), "month": (parts["first"], parts["second"])}
    else:
        orders = {"day" if found.re is DATES[3] else "": (parts["month"], parts["day"])}
    year, hours = int(parts["year"]), int(parts["hours"])
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000
    if found["half"]:
        hours = hours % 12 + (12 if found["half"].upper() == "PM" else 0)
    zone = (60 * int(parts["zone_hours"]) + int(parts["zone_minutes"])) * (-1 if parts["sign"] == "-" else 1)
    time = timedelta(hours=hours, minutes=int(parts["minutes"]) - zone, seconds=float(parts["seconds"]))
    dates = {}
    for order, (month, day) in orders.items():
        with suppress(ValueError):  # there is no such day
            dates[order] = (datetime(year, _month_number(month), int(day)) - EPOCH + time) / DAY
    return dates


def _month_number(month: str) -> int:
    return int(month) if month.isdigit() else [name.startswith(month.lower()) for name in MONTHS].index(True) + 1


def _read_date(text: str, notation: Notation, habit: str) -> float:
    dates, fix = dates_in(text), "Write it as year-month-day, such as 2024-01-31."
    if not dates:
        raise CellError(f"It held dates in training. {fix}")
    if "" in dates:
        return dates[""]
    if notation.order and notation.order not in dates:
        raise CellError(f"Its dates had the {notation.order} first in training. {fix}")
    if (order := notation.order or habit) in dates:
        return dates[order]
    if len(set(dates.values())) > 1:
        raise CellError(f"The model does not know whether the day or the month comes first. {fix}")
    return dates.popitem()[1]


def duration_in(text: str) -> float | None:
    """In days."""
    if not (found := DURATION.fullmatch(text)):
        return None
    days, sign, hours, minutes, seconds = found.groups("0")
    time = timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds))
    return (int(days) * DAY + (-time if sign == "-" else time)) / DAY


def category_label(cell: object) -> str:
    """A category spelt one way, since a file read again may give 1.0 for '01' and TRUE for True."""
    text = tidy(cell)
    if NUMBER["."].fullmatch(text) and len(text) < 16 and not re.search("[, '’eE]", text):
        return repr(float(text)).removesuffix(".0")
    return text.capitalize() if text.lower() in ("true", "false") else text
