"""The usual mistakes in a TOML file that someone has typed, each with its fix."""

import json
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

_QUOTES = "\"'“”„‘’"
_SETTING = re.compile(r"\s*+([\w-]++)\s*+([=:])(.*)")
_BLOCK = re.compile(r"\s*(if|elif|else)\b(?!\s*=)")


class Mistake(NamedTuple):
    advice: str
    """It quotes nothing of the file."""
    mended: str = ""
    """The line as it should be, if that is plain."""


def mistake_in(line: str, column: int, complaint: str) -> Mistake:
    """`complaint` is what tomllib said of this line, at `column`, which counts from 1."""
    setting, letter = _SETTING.fullmatch(line), line[column - 1 :][:1]
    if line.startswith("```"):
        return Mistake("Remove the ``` lines, which belong to the page that it was copied from.")
    if _BLOCK.match(line):
        return Mistake('There are no `if` blocks. Write the choice in one line: name = "a if test else b".')
    if re.match(r"\s*(import|from|def|return|for|while|print)\b(?!\s*=)", line):
        return Mistake('This is Python. Each line here has the form name = "expression", and needs no import.')
    if line.lstrip().startswith("//"):
        return Mistake("Begin a comment with #.")
    if complaint.startswith("Cannot overwrite"):
        return Mistake("That name has a line above. Give each value a name of its own.")
    mended = ""
    if setting and (value := setting[3].partition("#")[0].strip().rstrip(";,").strip(_QUOTES)):
        written = value if value.isdecimal() else json.dumps(re.sub(f"[{_QUOTES}]", "", value), ensure_ascii=False)
        mended = f"{setting[1]} = {written}" if value[0] not in "[{" else ""
    if not letter.isascii():
        return Mistake(f"Type that line again: it has a {unicodedata.name(letter, 'strange letter')}.", mended)
    if setting and setting[2] == ":":
        return Mistake("Put = after the name, not a colon.", mended)
    if setting and mended:
        missing = "A quote is missing. " if sum(map(setting[3].count, "\"'")) == 1 else ""
        return Mistake(f'{missing}Put a " at each end of the text after the =, with nothing beyond them.', mended)
    if re.fullmatch(r"\s*\[[\w.]+\s*", line):
        return Mistake("Close the heading with ].", f"{line.strip()}]")
    return Mistake("")


def lines_of_block(lines: list[str], first: int) -> Iterator[int]:
    """The index `first` and, if an `if` block begins there, the indices of its other lines."""
    yield first
    for index in range(first + 1, len(lines) if _BLOCK.match(lines[first]) else 0):
        is_body = lines[index - 1].rstrip().endswith(":") or lines[index][:1].isspace()
        if not (is_body or re.match(r"(elif|else)\b", lines[index])):
            return
        yield index
