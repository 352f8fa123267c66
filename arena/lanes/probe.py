"""Lets a caller look on while rules run through Python, and tells which of the author's lines is running."""

import linecache
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple


class CodeLine(NamedTuple):
    file: str
    number: int

    def quote(self) -> str:
        """As a traceback shows it, so that editors link to it."""
        return f'  File "{self.file}", line {self.number}\n    {linecache.getline(self.file, self.number).strip()}\n'


def authors_line() -> CodeLine | None:
    """The line of a game that called into the vocabulary; None if the engine itself did."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        module = frame.f_globals.get("__name__", "")
        if not module.startswith(("arena.lanes.", "arena.game.")) and module not in sys.stdlib_module_names:
            return None if module.startswith("arena.") else CodeLine(frame.f_code.co_filename, frame.f_lineno)
        frame = frame.f_back
    return None


@dataclass
class Probe:
    rehearsal: bool = False
    """The rules run only to be compared, so they print nothing."""
    double: bool = False
    """Decimals on NumPy are computed just as plain Python numbers would be, so that rounding makes no difference."""
    constants: list[Any] | None = None
    """Given a list, it gets each plain number that meets a game value or is stored."""
    constant_lines: list[CodeLine | None] | None = None
    """Given a list, it gets the line of each of those."""
    not_finite: dict[str, CodeLine | None] | None = None
    """Given a dict, it gets the first line to make each of "nan", "inf" and "-inf"."""
    looks: list[CodeLine | None] = field(default_factory=list)
    """The lines that tried to look inside a game value."""
    global_draws: dict[str, CodeLine | None] = field(default_factory=dict)
    """The first line to draw from each global random generator."""


PROBE: ContextVar[Probe | None] = ContextVar("probe", default=None)
"""Each thread has its own, so what other threads do is never taken for the game's doing."""


@contextmanager
def probing(probe: Probe) -> Iterator[Probe]:
    token = PROBE.set(probe)
    try:
        yield probe
    finally:
        PROBE.reset(token)
