"""One picture of an episode that someone else is stepping."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pygame import surfarray

from arena.matches.episode import Episode
from arena.matches.recordings import take_of
from arena.render.film import pictures, scenes


def pixels_of(episode: Episode, names: Sequence[str], width: int = 640) -> np.ndarray:
    """uint8 (height, width, 3). `names` are A's and B's."""
    take = take_of(episode, names)
    takes = [replace(take, frames=[next(iter(take.frames))])]  # asking for a second frame would play a step
    return np.ascontiguousarray(surfarray.array3d(next(pictures(takes, scenes(takes, 1), width))).swapaxes(0, 1))
