"""The errors that Arena raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_CHOICES = 100


class ArenaError(ValueError):
    """Bad input. The message names the cause and the fix; the command line prints it and exits 2."""


class GameError(ArenaError):
    """A game's own code is at fault. The message shows the author's lines."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence to end an "unknown name" message with: the nearest known name, or else all of them."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    for nearest in get_close_matches(name.lower()[:100], by_lower_case, n=1):
        return f"Did you mean '{by_lower_case[nearest]}'?"
    names = list(by_lower_case.values())
    rest = f" and {len(names) - _MOST_CHOICES:,} more" if len(names) > _MOST_CHOICES else ""
    return f"Choose from: {', '.join(names[:_MOST_CHOICES])}{rest}." if names else "There are none to choose from."


def about(name: str, error: Exception) -> Exception:
    """Marks an error with the method, field or key of a game that it is about, so that its line can be shown."""
    vars(error)["subject"] = name
    return error
