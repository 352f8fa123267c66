"""Pictures of an episode for pages and environments. Importing this does not import pygame."""

from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO

import numpy as np

from arena.matches.episode import Episode
from arena.matches.recordings import record
from arena.render import require_pygame_ce

_RATE = 20
_LONGEST_SECONDS = 30


def clip_bytes(episode: Episode, names: Sequence[str], width: int = 560) -> bytes:
    """A looping GIF of a fresh episode, or of its first half minute. `names` are in the order of the line-up."""
    require_pygame_ce()
    from arena.render.encoders import write_gif
    from arena.render.film import pictures, scenes

    recordings, file = [record(episode, names)], BytesIO()
    write_gif(pictures(recordings, scenes(recordings, _RATE, seconds=_LONGEST_SECONDS), width), file, _RATE)
    return file.getvalue()


def pixels_of(episode: Episode, names: Sequence[str], width: int = 640) -> np.ndarray:
    """The present step of an episode that someone else is stepping: uint8 (height, width, 3)."""
    require_pygame_ce()
    from arena.render.encoders import image_of
    from arena.render.film import pictures, scenes

    recording = record(episode, names)
    present = next(iter(recording.frames))  # asking for a second frame would play a step
    recordings = [replace(recording, frames=[present])]
    return np.array(image_of(next(pictures(recordings, scenes(recordings, 1), width))))
