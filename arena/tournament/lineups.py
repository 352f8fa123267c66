"""A line-up has a player for each side. These make line-ups from the point of view of one role."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

T = TypeVar("T")


def lineup(role: int, *, mine: T, theirs: T, sides: int = 2) -> list[T]:
    """In the order of the sides, when `mine` plays `role` and `theirs` every other side."""
    return facing(role, mine, [theirs] * (sides - 1))


def facing(side: int, mine: T, others: Sequence[T]) -> list[T]:
    """`others` has a player for each of the other sides, in their order."""
    return [*others[:side], mine, *others[side:]]


def lineups(role: int, *, mine: ArrayLike, theirs: ArrayLike, sides: int = 2) -> np.ndarray:
    """A row of indices for each match, as `Runner.play` takes them. `mine` and `theirs` are broadcast together."""
    own, other = np.broadcast_arrays(mine, theirs)
    return np.stack(lineup(role, mine=own, theirs=other, sides=sides), axis=-1).reshape(-1, sides)
