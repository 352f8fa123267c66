"""What goes wrong with a bot."""

import traceback
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.game.blame import authors_lines, is_authors

_MOST_FRAMES, _LONGEST_REASON = 8, 400


class Fault(Exception):
    """Raised where the bot's name is not known. `episode` is a place in the batch, and `lines` quote the bot's code."""

    def __init__(self, reason: str, episode: int | None = None, lines: str = "") -> None:
        super().__init__(reason)
        self.reason, self.episode, self.lines = reason[:_LONGEST_REASON], episode, lines

    @classmethod
    def of(cls, error: BaseException, file: str) -> "Fault":
        """For an exception that came out of the bot whose code is in `file`."""
        if isinstance(error, Fault):
            return error
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_authors(frame.filename)]
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == file), None)
        lines = authors_lines(frames[-_MOST_FRAMES:])
        what = f"raised {type(error).__name__}" + (f": {error}" if str(error) else "")
        if isinstance(error, SyntaxError) and error.filename == file:
            line, what = error.lineno, f"has a syntax error: {error.msg}"
            lines = "".join(traceback.format_exception_only(error)[:-1])
        elif isinstance(error, SystemExit):
            what = "called exit()"
        elif isinstance(error, MemoryError):
            what = "ran out of memory"
        return cls(f"Line {line} of {Path(file).name} {what}" if line else f"It {what}", lines=lines)


class BotError(ArenaError):
    """A bot is at fault. Steps count from 1, and 0 is before play. `episode` is its index in the match, if known."""

    def __init__(self, name: str, fault: Fault, seat: int, step: int = 0, episode: int | None = None) -> None:
        self.name, self.fault, self.seat, self.step, self.episode = name, fault, seat, step, episode
        self.lane = fault.episode or 0
        where = f"step {step}" + ("" if episode is None else f" of episode {episode + 1}")
        what = f"failed at {where}" if step else "cannot be used"
        super().__init__(f"The bot '{name}' {what}. {fault.reason}\n{fault.lines}".rstrip())

    def in_episode(self, episode: int) -> "BotError":
        return BotError(self.name, self.fault, self.seat, self.step, episode)

    def __reduce__(self) -> tuple[Any, ...]:
        return BotError, (self.name, self.fault, self.seat, self.step, self.episode)
