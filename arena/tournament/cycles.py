"""Cycles in a league's results, such as rock, paper and scissors: what no single ranking can show."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from arena.tournament.ratings import episode_counts

# The chance of reporting any cycle at all in a league of equals is held below this.
FALSE_ALARM = 0.05


@dataclass(frozen=True)
class Cycle:
    """Each entrant clearly beats the next, and the last beats the first. The lowest index comes first."""

    entrants: tuple[int, ...]
    margin: float  # of its closest pair: wins less losses, as a share of that pair's episodes


@dataclass(frozen=True)
class Cycles:
    count: int
    strongest: tuple[Cycle, ...]  # widest margin first


def find_cycles(wins: ArrayLike, draws: ArrayLike, limit: int = 5, length: int | None = None) -> Cycles:
    """Count the cycles among clear results, and list up to `limit` of them. The tables are those of `rate`.

    A cycle has three entrants. Where no three all met, as in a two-role game, it has four, or failing that six, as
    rock, paper and scissors do when each role has its own. `length` asks for just one of these.

    A result is clear when a sign test on its wins and losses rejects a fair coin at 5%, two-sided: 6-0 and 13-3 pass,
    5-0 and 12-4 do not. A large league has so many possible cycles that luck would complete some, so there the test is
    stricter: 14-2 for a round robin of 100.
    """
    wins, draws = episode_counts(wins, draws)
    episodes = wins + wins.T + draws
    met = episodes > 0
    for size in [length] if length else [3] if _count(met, 3) else [4, 6]:
        margins = np.where(_clear(wins, _count(met, size), size), (wins - wins.T) / np.where(met, episodes, 1), 0)
        if count := _count(margins > 0, size):
            return Cycles(count, _strongest(margins, size, min(limit, count)))
    return Cycles(0, ())


def _clear(wins: np.ndarray, possible_cycles: int, length: int) -> np.ndarray:
    """Where i's lead over j passes the sign test, in its normal form with the continuity correction."""
    chance = min(0.025, (FALSE_ALARM / max(possible_cycles, 1)) ** (1 / length))
    return wins - wins.T - 1 > NormalDist().inv_cdf(1 - chance) * np.sqrt(wins + wins.T)


def _returns(links: np.ndarray, length: int) -> np.ndarray:
    """For each entrant, the ways to come back to it in three, four or six links."""
    one = links.astype(np.float32)  # exact for these counts, and far faster to multiply than integers
    there = np.linalg.matrix_power(one, (length + 1) // 2)
    return np.einsum("ij,ji->i", there, one if length == 3 else there, dtype=np.float64)


def _count(links: np.ndarray, length: int) -> int:
    """The number of cycles. Where links run both ways, as in who met whom, it is an upper bound, but for threes."""
    return int(_returns(links, length).sum()) // length


def _strongest(margins: np.ndarray, length: int, wanted: int) -> tuple[Cycle, ...]:
    """There may be billions of cycles, so find the margin that the last one wanted has, and list only down to it."""
    if wanted <= 0:
        return ()
    levels = np.unique(margins[margins > 0])[::-1]
    cut = levels[bisect_left(levels, wanted, key=lambda level: _count(margins >= level, length))]
    found: dict[tuple[int, ...], float] = {}
    for links in (margins > cut, margins >= cut):
        for entrants in _walk(links, length):
            if len(found) == wanted:
                break
            found[entrants] = float(margins[entrants, np.roll(entrants, -1)].min())
    return tuple(sorted((Cycle(*item) for item in found.items()), key=lambda cycle: -cycle.margin))


def _walk(links: np.ndarray, length: int) -> Iterator[tuple[int, ...]]:
    """Every cycle once, lazily, without entering a path that cannot close."""

    def extend(path: tuple[int, ...], closes: list[np.ndarray]) -> Iterator[tuple[int, ...]]:
        if not closes:
            yield path
            return
        for following in np.flatnonzero(links[path[-1]] & closes[-1]):
            yield from extend((*path, int(following)), closes[:-1])

    for first in np.flatnonzero(_returns(links, length)):
        later = np.arange(len(links)) > first
        closes = [links[:, first] & later]  # closes[k]: who can reach `first` in k + 1 links
        for _ in range(length - 2):
            closes.append(links[:, closes[-1]].any(axis=1) & later)
        yield from extend((int(first),), closes)
