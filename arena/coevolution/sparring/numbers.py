"""The numbers written in a strategy's file: where each stands in the text, and where in the program."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from arena.errors import ArenaError
from arena.gp.programs import Program
from arena.matches.rules.engine import Engine
from arena.matches.strategies.members import Member
from arena.matches.strategies.strategy import Strategy

MAX_NUMBERS = 500

_NUMBER = re.compile(r"(?:(?<![\w.])|(?<=\\[nt]))(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?(?![\w.])")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d")
_FIRST_MARK = 2_000_000
"""Above every constant that compiling adds, and exact in single precision."""


class WrittenNumber(NamedTuple):
    begin: int
    end: int
    """Its place in the text, with any sign of its own."""
    value: float
    positions: np.ndarray
    """Its places in the program: several, if it is in a named part that is used more than once."""


def written_numbers(text: str, strategy: Strategy, engine: Engine) -> tuple[Program, list[WrittenNumber]]:
    """The program of a file with this text, and those of its numbers that the program uses.

    Everything that looks like a number is replaced by a mark of its own, and the text is read again. So the parsers
    themselves say which are in the program, however the file is quoted, commented or laid out.
    """
    found = [match for match in _NUMBER.finditer(text) if not _is_in_date(text, match)]
    marks = {match.span(): str(_FIRST_MARK + index) for index, match in enumerate(found)}
    marked = _with_programs(strategy, tomllib.loads(replaced(text, marks))).compile(engine)
    indices, numbers = np.abs(marked.constants) - _FIRST_MARK, []
    used = np.unique(indices[indices >= 0]).astype(int).tolist()
    if len(used) > MAX_NUMBERS:
        raise ArenaError(f"'{strategy.name}' has {len(used):,} numbers, and the limit for tuning is {MAX_NUMBERS}.")
    constants = marked.constants.copy()
    for index in used:
        (begin, end), positions = found[index].span(), np.flatnonzero(indices == index)
        is_negative = marked.constants[positions[0]] < 0
        value = -float(found[index][0]) if is_negative else float(found[index][0])
        has_sign = is_negative or text[:begin].endswith(("= +", "=+"))
        numbers.append(WrittenNumber(begin - has_sign, end, value, positions))
        constants[positions] = value
    return Program(marked.symbols, constants), numbers


def _is_in_date(text: str, match: re.Match[str]) -> bool:
    """TOML has dates and times, which a mark would break."""
    nearby = _DATE.finditer(text, max(match.start() - 8, 0), match.end() + 8)
    return any(date.start() <= match.start() <= date.end() + 1 for date in nearby)


def replaced(text: str, new: Mapping[tuple[int, int], str]) -> str:
    """With new text for some spans, which do not overlap."""
    pieces, at = [], 0
    for (begin, end), piece in sorted(new.items()):
        pieces += [text[at:begin], piece]
        at = end
    return "".join([*pieces, text[at:]])


def with_text(strategy: Strategy, text: str) -> Strategy:
    """The strategy whose file has become this text, which differs only in the numbers of its programs."""
    return _with_programs(strategy, tomllib.loads(text))


def _with_programs(strategy: Strategy, document: Mapping[str, Any]) -> Strategy:
    def lines(table: Mapping[str, Any]) -> dict[str, str]:
        return {name: str(line) for name, line in table.get("program", {}).items()}

    tables = zip(strategy.players.items(), document.get("players", {}).values())
    players = {number: Member(memory=old.memory, program=lines(table)) for (number, old), table in tables}
    return strategy.model_copy(update={"program": lines(document), "players": players})
