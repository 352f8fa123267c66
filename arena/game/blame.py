"""Turns an exception in a game's code into a message that shows the author's own lines."""

import contextlib
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path

from arena.errors import ArenaError, GameError
from arena.game.hints import hint, raised_in_shapes
from arena.game.source import Source

_PACKAGE = Path(__file__).resolve().parents[1]


def is_authors(filename: str) -> bool:
    """Whether a file that a game's code led to is anything but Arena's own machinery."""
    file = Path(filename)
    is_arenas = file.is_relative_to(_PACKAGE) and not file.is_relative_to(_PACKAGE / "_bundled")
    return not is_arenas and filename not in (contextlib.__file__, "<string>")  # the second is a dataclass's own code


def authors_lines(frames: Iterable[traceback.FrameSummary]) -> str:
    return "".join(traceback.format_list([frame for frame in frames if is_authors(frame.filename)]))


@contextlib.contextmanager
def blame(game_file: Path | None) -> Iterator[None]:
    """Wrap anything that runs a game's code. Arena's own frames are left out of the traceback."""
    try:
        yield
    except ArenaError:
        raise
    except (Exception, SystemExit) as error:  # a rule that calls exit() must not pass for a finished command
        lines = authors_lines(traceback.extract_tb(error.__traceback__))
        if not lines and not isinstance(error, SyntaxError):
            subject = "draw" if raised_in_shapes(error) else getattr(error, "subject", "")
            source = Source(game_file)
            lines = source.quote(source.line_of_key(subject) or source.line_of(subject)) if subject else ""
        what = "".join([*traceback.format_exception_only(error), hint(error)]).rstrip()
        raise GameError(f"The game {game_file or ''} has a fault:\n{lines}{what}") from error
