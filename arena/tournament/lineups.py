"""A line-up has a player for each side. These make line-ups from the point of view of one role."""

from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

T = TypeVar("T")


def lineup(role: int, *, mine: T, theirs: T) -> list[T]:
    """The two in the order of their sides, when `mine` plays `role`."""
    return [mine, theirs] if role == 0 else [theirs, mine]


def lineups(role: int, *, mine: ArrayLike, theirs: ArrayLike) -> np.ndarray:
    """A row of indices for each match, as `Runner.play` takes them. `mine` and `theirs` are broadcast together."""
    sides = np.broadcast_arrays(*lineup(role, mine=mine, theirs=theirs))
    return np.stack(sides, axis=-1).reshape(-1, 2)
