"""Turns one generation's matches into fitness."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.tournament.sharing import shared_credit
from arena.tournament.topologies import mean_results


class MatchResults(NamedTuple):
    """Arrays of (matches, sides). An index past the end of its population is a guest from a pool."""

    pairs: np.ndarray
    results: np.ndarray
    """Mean scores with shaping."""
    scores: np.ndarray
    success: np.ndarray
    """Shares of episodes won, with a draw as half."""

    @classmethod
    def joined(cls, batches: Sequence["MatchResults"]) -> "MatchResults":
        return cls(*map(np.concatenate, zip(*batches)))

    def means(self, sizes: Sequence[int], values: np.ndarray) -> list[np.ndarray]:
        return [means[:size] for size, means in zip(sizes, mean_results(sizes, self.pairs, values))]

    def with_guests(self, sizes: Sequence[int]) -> np.ndarray:
        """Whether each match had a guest in it."""
        return np.count_nonzero(self.pairs >= np.array(sizes), axis=1) > 0

    def have_played(self, sizes: Sequence[int]) -> list[np.ndarray]:
        return [ones == 1 for ones in self.means(sizes, np.ones(self.pairs.shape))]

    def by_score(self, roles: int) -> "MatchResults":
        """Success becomes the result itself, from 0 for its role's lowest, or an overflow, to 1 for the highest."""
        finite, axis = np.isfinite(self.results), None if roles == 1 else 0
        lowest = self.results.min(axis, where=finite, initial=np.inf)
        above = np.subtract(self.results, lowest, out=np.zeros(finite.shape), where=finite)
        return self._replace(success=above / np.where(above.any(axis), above.max(axis), 1))

    def beaten(self, guests: np.ndarray, column: int) -> np.ndarray:
        """The share of episodes that each of these guests lost."""
        return np.array([1 - self.success[self.pairs[:, column] == index, column].mean() for index in guests])


def fitness_from(
    matches: MatchResults, sizes: Sequence[int], sharing: bool, levels: Sequence[np.ndarray] | None
) -> list[np.ndarray]:
    """The mean result, or the `levels` of a knock-out, where results against guests settle ties."""
    results = np.where(np.isfinite(matches.results), matches.results, np.nan)  # an overflow never scores well
    means = matches.means(sizes, results)
    if sharing:
        opponents = matches.pairs[:, ::-1]
        if len(sizes) == 2:  # the two roles' indices must not be confused
            opponents = opponents * 2 + [0, 1]
        credit = shared_credit(opponents.ravel(), matches.success.ravel()).reshape(-1, 2)
        # While nobody wins, the results still give a slope.
        means = [shared + 1e-3 * _quantiles(mean) for shared, mean in zip(matches.means(sizes, credit), means)]
    if levels is None:
        return means
    with_guests = matches.with_guests(sizes)
    if not with_guests.any():
        return list(levels)
    guests = MatchResults(*(array[with_guests] for array in matches))
    return [level + _quantiles(mean) for level, mean in zip(levels, guests.means(sizes, results[with_guests]))]


def _quantiles(values: np.ndarray) -> np.ndarray:
    """The share of `values` that lie below each; NaN for NaN."""
    return np.where(np.isnan(values), np.nan, np.searchsorted(np.sort(values), values) / len(values))
