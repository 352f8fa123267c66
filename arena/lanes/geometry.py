"""Questions that games ask about bodies in the plane."""

from collections.abc import Iterable
from typing import NamedTuple

from arena.lanes.maths import maximum
from arena.lanes.structures import best
from arena.lanes.value import Number
from arena.lanes.vec import Vec


class Contact(NamedTuple):
    normal: Vec
    """The direction from the second body to the first; zero when they are on one spot."""
    depth: Number
    """How far they overlap; 0 when they are apart."""


def contact(a: Vec, b: Vec, reach: Number) -> Contact:
    """The `normal` (from `b` to `a`) and `depth` of overlap of two discs whose radii add up to `reach`."""
    gap = a - b
    return Contact(gap.unit(), maximum(reach - gap.length(), 0.0))


def nearest(offsets: Iterable[Vec]) -> Vec:
    """The shortest of some vectors, such as those from a player to each opponent; zero if there are none."""
    return best(list(offsets) or [Vec(0.0, 0.0)], lambda offset: -offset.dot(offset))
