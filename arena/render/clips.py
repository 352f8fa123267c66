"""Clips for pages. Importing this does not import pygame."""

from io import BytesIO

from arena.matches.episode import Episode
from arena.matches.recordings import take_of

_RATE = 20
_LONGEST_SECONDS = 30


def clip_bytes(episode: Episode, names: tuple[str, str], width: int = 560) -> bytes:
    """A looping GIF of a fresh episode, or of its first half minute. `names` are A's and B's."""
    from arena.render.encoders import write_gif
    from arena.render.film import pictures, scenes

    takes, file = [take_of(episode, names)], BytesIO()
    write_gif(pictures(takes, scenes(takes, _RATE, seconds=_LONGEST_SECONDS), width), file, _RATE)
    return file.getvalue()
