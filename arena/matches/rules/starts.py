"""The starts of a match's episodes. They depend on the seed alone, so rivals meet the same ones."""

from collections.abc import Sequence

import numpy as np

from arena.errors import ArenaError
from arena.matches.rules.kernels import ALIVE, KEY, ROTATION, START_ROWS

MAX_EPISODES = 1_000_000
_MAX_STARTS = 10_000_000

Seed = int | Sequence[int]
"""A seed, or a seed followed by whatever sets its uses apart, such as a generation."""


def episode_starts(seed: Seed, episodes: int, *, rotations: int = 1) -> np.ndarray:
    """int32 (START_ROWS, episodes). Asking for more episodes leaves the earlier ones the same.

    Each start is repeated under so many `rotations` of the seats.
    """
    return sets_of_starts(seed, episodes, 1, rotations=rotations)[0]


def sets_of_starts(seed: Seed, episodes: int, sets: int, *, rotations: int = 1) -> np.ndarray:
    """int32 (sets, START_ROWS, episodes). Asking for more sets leaves the earlier ones the same."""
    if not 1 <= episodes <= MAX_EPISODES:
        raise ArenaError(f"A match has 1 to {MAX_EPISODES:,} episodes, not {episodes}.")
    if sets * episodes > _MAX_STARTS:
        raise ArenaError(f"{sets:,} sets of {episodes:,} episodes are over the limit of {_MAX_STARTS:,} starts.")
    keys = np.random.default_rng(seed).integers(-(2**31), 2**31, (sets, episodes, 2))
    numbers = np.arange(episodes)
    starts = np.empty((sets, START_ROWS, episodes), np.int32)
    starts[:, KEY : KEY + 2] = keys[:, numbers // rotations].swapaxes(1, 2)
    starts[:, ROTATION] = numbers % rotations
    starts[:, ALIVE] = 1
    return starts
