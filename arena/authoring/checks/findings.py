"""What the checks share: the findings, the strategies that they play, and a limit on their time."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from arena.game.source import Source
from arena.gp.programs import Program
from arena.lanes.probe import CodeLine

Cast = Sequence[Mapping[str, Program]]
"""For each side, its scripted strategies by name. `random` is among them."""


@dataclass
class Findings:
    source: Source = field(default_factory=lambda: Source(None))
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What is worth knowing, but may well be meant."""

    def add(self, what: str, line: int | CodeLine | None, fix: str, sure: bool = True) -> None:
        (self.problems if sure else self.notes).append(f"{what}\n{self.source.quote(line)}{fix}")


class Allowance:
    """Seconds of this thread's work, so that a busy machine is checked as fully. Waiting counts for a third."""

    def __init__(self, seconds: float) -> None:
        self._work_ends, self._clock_ends = time.thread_time() + seconds, time.monotonic() + 3 * seconds

    @property
    def spent(self) -> bool:
        return time.thread_time() > self._work_ends or time.monotonic() > self._clock_ends
