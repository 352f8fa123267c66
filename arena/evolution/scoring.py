"""Turns one generation's matches into fitness."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.tournament.sharing import shared_credit
from arena.tournament.topologies import mean_results


class Meetings(NamedTuple):
    """Arrays of (matches, 2). An index past the end of its population is a past champion."""

    pairs: np.ndarray
    results: np.ndarray
    """Mean scores with shaping."""
    scores: np.ndarray
    success: np.ndarray
    """Shares of episodes won, with a draw as half."""

    @classmethod
    def joined(cls, batches: Sequence["Meetings"]) -> "Meetings":
        return cls(*map(np.concatenate, zip(*batches)))

    def means(self, sizes: Sequence[int], values: np.ndarray) -> list[np.ndarray]:
        return [means[:size] for size, means in zip(sizes, mean_results(sizes, self.pairs, values))]

    def mean_scores(self, sizes: Sequence[int]) -> list[np.ndarray]:
        return self.means(sizes, self.scores)

    def have_played(self, sizes: Sequence[int]) -> list[np.ndarray]:
        return [ones == 1 for ones in self.means(sizes, np.ones(self.pairs.shape))]

    def beaten(self, champions: np.ndarray, column: int) -> np.ndarray:
        """The share of episodes that each past champion lost."""
        return np.array([1 - self.success[self.pairs[:, column] == index, column].mean() for index in champions])


def fitness_from(
    meetings: Meetings, sizes: Sequence[int], sharing: bool, levels: Sequence[np.ndarray] | None
) -> list[np.ndarray]:
    """The mean result, or the `levels` of a knock-out, where results against past champions settle ties."""
    results = np.where(np.isfinite(meetings.results), meetings.results, np.nan)  # an overflow never scores well
    means = meetings.means(sizes, results)
    if sharing:
        opponents = meetings.pairs[:, ::-1]
        if len(sizes) == 2:  # the two roles' indices must not be confused
            opponents = opponents * 2 + [0, 1]
        credit = shared_credit(opponents.ravel(), meetings.success.ravel()).reshape(-1, 2)
        # While nobody wins, the results still give a slope.
        means = [shared + 1e-3 * _quantiles(mean) for shared, mean in zip(meetings.means(sizes, credit), means)]
    if levels is None:
        return means
    against_past = (meetings.pairs >= [sizes[0], sizes[-1]]).any(axis=1)
    if not against_past.any():
        return list(levels)
    past = Meetings(*(array[against_past] for array in meetings))
    return [level + _quantiles(mean) for level, mean in zip(levels, past.means(sizes, results[against_past]))]


def _quantiles(values: np.ndarray) -> np.ndarray:
    """The share of `values` that lie below each; NaN for NaN."""
    return np.where(np.isnan(values), np.nan, np.searchsorted(np.sort(values), values) / len(values))
