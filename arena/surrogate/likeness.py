"""How alike two strategies behave, and which of many children are worth a real trial."""

import numpy as np

GRAIN = 32
"""Descriptions are whole numbers up to this size. Their products then add up exactly, in whatever order."""
_REACH = 0.5
"""The distance over which likeness falls by a factor of e."""
_NEW = 0.04
"""A child nearer than this to a known strategy differs from it by less than a match can show."""
_BANDS, _WILDEST_SHARE = 5, 0.1


def distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The root mean square difference in actions, for each row of `first` and each of `second`."""
    squares = first @ (-2 * second.T)
    squares += np.einsum("ij,ij->i", first, first)[:, None]
    squares += np.einsum("ij,ij->i", second, second)
    squares *= np.float32(1 / (GRAIN**2 * first.shape[1]))
    return np.sqrt(np.maximum(squares, 0, out=squares), out=squares)


def likeness(distance: np.ndarray) -> np.ndarray:
    """The SVMs' kernel. Unlike a Gaussian it has a sharp peak, so it still tells close relatives apart."""
    return np.exp(distance * np.float32(-1 / _REACH))


def first_of_each(descriptions: np.ndarray) -> np.ndarray:
    """The indices of the rows that repeat no earlier one."""
    seen: dict[bytes, int] = {}
    for index, row in enumerate(descriptions.astype(np.int8)):
        seen.setdefault(row.tobytes(), index)
    return np.array(list(seen.values()))


def worth_trying(promise: np.ndarray, novelty: np.ndarray) -> np.ndarray:
    """Children in order of merit, given each one's predicted strength and distance from the nearest known strategy.

    By promise alone, near copies of the best would take every place and evolution would stall: large gains are as
    common among bold changes as among timid ones. So a child competes only with those that are about as new.
    """
    by_novelty = np.argsort(novelty, kind="stable")
    new = by_novelty[novelty[by_novelty] >= _NEW]
    place = 2 - np.minimum(novelty, 1)  # the rest can only fill places that are left over
    for band in np.array_split(new[: len(new) - int(len(new) * _WILDEST_SHARE)], _BANDS):
        place[band[np.argsort(-promise[band], kind="stable")]] = np.arange(len(band)) / max(len(band), 1)
    return np.argsort(place, kind="stable")
