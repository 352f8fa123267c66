"""How a player's ratings of the options of a choice become the option that it takes."""

from collections.abc import Sequence

import numpy as np

from arena.lanes.structures import where
from arena.lanes.value import Flag, Number, Value

_LOWEST_RATING = -3e38


def merit(rating: Number, legal: Flag) -> Number:
    """What options are compared by. Any legal option, even one rated NaN, beats an illegal one."""
    return where(legal, where(rating > _LOWEST_RATING, rating, _LOWEST_RATING), -float("inf"))


def best_legal(ratings: Sequence[Number], legal: Sequence[Flag]) -> Number:
    """The first of the best legal options, or option 0 if none is legal."""
    chosen, highest = 0, -float("inf")
    for option, candidate in enumerate(map(merit, ratings, legal)):
        better = candidate > highest
        chosen, highest = where(better, option, chosen), where(better, candidate, highest)
    return chosen


def merits(ratings: np.ndarray, legal: np.ndarray) -> np.ndarray:
    """`merit` for NumPy arrays. Its `argmax` over the options is what `best_legal` gives."""
    return merit(Value.of(ratings), Value.of(legal)).data
