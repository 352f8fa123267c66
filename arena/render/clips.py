"""Pictures of an episode for environments. Importing this does not import pygame."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arena.matches.recordings import record
from arena.matches.stepping.episode import Episode
from arena.render import require_pygame_ce


def pixels_of(episode: Episode, names: Sequence[str], width: int = 640) -> np.ndarray:
    """The present step of an episode that someone else is stepping: uint8 (height, width, 3)."""
    require_pygame_ce()
    from arena.render.encoders import image_of
    from arena.render.film import pictures, scenes

    recording = record(episode, names)
    present = next(iter(recording.frames))  # asking for a second frame would play a step
    recordings = [replace(recording, frames=[present])]
    return np.array(image_of(next(pictures(recordings, scenes(recordings, 1), width))))
