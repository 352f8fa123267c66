"""Turns an exception in a game's code into a message that shows the author's own lines."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.errors import ArenaError, GameError

_PACKAGE = str(Path(__file__).resolve().parents[1])
_GAMES = str(Path(_PACKAGE, "_bundled"))


@contextmanager
def blame(game_file: Path | None) -> Iterator[None]:
    """Wrap anything that runs a game's code. Arena's own frames are left out of the traceback."""
    try:
        yield
    except ArenaError:
        raise
    except Exception as error:
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename.startswith(_GAMES) or not frame.filename.startswith(_PACKAGE)
        ]
        lines = [*traceback.format_list(frames[1:]), *traceback.format_exception_only(error)]  # [0] is contextlib's
        raise GameError(f"The game {game_file or ''} has a fault:\n{''.join(lines).rstrip()}") from error
