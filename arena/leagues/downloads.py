"""The names that course sites give to downloaded work: whose it is, and the numbers that must not be published."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

_MOODLE = re.compile(r"(?P<name>.+?)(?:_+(?P<number>\d+))?_+assignsubmission_(?:file|onlinetext)_?(?P<rest>.*)")
_CANVAS = re.compile(
    r"(?P<name>[^\W_A-Z]+(?:_[^\W_A-Z]+)*?)_(?:LATE_)?(?P<number>\d{3,})_(?P<file>\d{3,})_(?P<rest>.+)"
)
_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?(?P<name>anon)_(?P<number>[A-Za-z0-9]{5})_(?P<file>\d+)_(?P<rest>.+)")
_CANVAS_TEXT = re.compile(r"(?P<name>[^\W_A-Z]+)_(?:LATE_)?(?P<number>\d+)_(?P<rest>(?:text|link)\.html)")
_STUDENT_NUMBER = re.compile(r"(?<![^\W_])[A-Za-z]{0,2}\d{5,}[A-Za-z]?(?![^\W_])|\d{5,}")
_COPY = re.compile(r"(.+?) ?\((\d{1,4})\)")
_FULL_NAME_WORDS = range(2, 6)


class Sender(NamedTuple):
    name: str
    number: str = ""
    """It tells namesakes apart."""
    version: int = 0
    """Of two files from one sender, the later has the higher."""
    number_lasts: bool = False
    """Canvas numbers a student once, where Moodle does so for each assignment."""


def _site_match(part: str) -> re.Match[str] | None:
    patterns = (_MOODLE, _CANVAS_ANONYMOUS, _CANVAS, _CANVAS_TEXT)
    return next(filter(None, (pattern.fullmatch(part) for pattern in patterns)), None)


def sender_of(parts: Sequence[str]) -> Sender | None:
    """From the folders and the name of a file, if Moodle or Canvas named one of them."""
    for index, match in enumerate(map(_site_match, parts), 1):
        # Canvas names only files, and a folder such as run_2024_1005_a would look like one of them.
        if not match or not (match.re is _MOODLE or index == len(parts) or match.string.lower().endswith(".zip")):
            continue
        version = int(match.groupdict().get("file") or 0)
        return Sender(plain_name(match["name"]), match["number"] or "", version, match.re is not _MOODLE)
    return None


def google_sender(stem: str, titles: Collection[str], students: Collection[str] = ()) -> str:
    """The name in "Name - Title" or "Title - Name", or "" if it does not show which half that is.

    `titles` and `students` are those that are known, as `folded` gives them.
    """
    halves = [half.strip() for half in without_copy_number(stem)[0].split(" - ")]
    ends = [halves[0], halves[-1]] if len(halves) > 1 else []
    known = [end for end in ends if folded(end) in students]
    untitled = [end for end in ends if folded(end) not in titles]
    for candidates in (known, untitled, [end for end in untitled if _is_full_name(end)]):
        if len(candidates) == 1:
            return candidates[0]
    return ""


def _is_full_name(text: str) -> bool:
    words = text.split()
    is_letters = all(re.fullmatch(r"[^\d_]+", word) for word in words)
    return len(words) in _FULL_NAME_WORDS and is_letters and not (words[0][0].islower() or words[-1][0].islower())


def without_copy_number(stem: str) -> tuple[str, int]:
    """Drive and browsers call a second file of one name "name(1)"."""
    match = _COPY.fullmatch(stem)
    return (match[1], int(match[2])) if match else (stem, 0)


def student_number(text: str) -> str:
    return "".join(_STUDENT_NUMBER.findall(text))


def plain_name(text: str) -> str:
    """Without student numbers, and spelt alike whichever system stored it."""
    text = unicodedata.normalize("NFC", text)
    if student_number(text):
        text = re.sub(r"\(\s*\)", "", _STUDENT_NUMBER.sub("", text)).strip(" _-.,")
    return " ".join(text.split()) or "Student"


def folded(name: str) -> str:
    """Equal for the spellings of one name, such as "Ann Lee", "ann_lee" and "annlee"."""
    return re.sub(r"[\s_.,'’-]", "", unicodedata.normalize("NFKC", name).casefold()) or name


def without_numbers(text: str, parts: Sequence[str]) -> str:
    """A message about the file with these folders and name, with no site's number or student number in it."""
    for match in filter(None, map(_site_match, parts)):
        prefix = match.string[: match.start("rest")]
        text = text.replace(prefix, plain_name(match["name"]) + "/" * bool(match["rest"]))
    for number in sorted(_STUDENT_NUMBER.findall("/".join(parts)), key=len, reverse=True):
        text = text.replace(number, "…")
    return text
