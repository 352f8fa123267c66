"""The four ways to turn matches into fitness, for one population or two."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from arena.errors import ArenaError
from arena.tournament.lineups import lineups
from arena.tournament.schedules import between, within

MAX_MATCHES_A_GENERATION = 20_000_000

Play = Callable[[np.ndarray], np.ndarray]
"""Plays pairs of shape (matches, 2) and gives both sides' results in that shape. Higher is better.

With two populations the first index is into the first, and the second into the second.
"""


class Round(NamedTuple):
    """One round of a knock-out."""

    population: int
    rivals: np.ndarray
    winners: np.ndarray


@dataclass
class TournamentResults:
    fitness: list[np.ndarray]
    """For each population: the mean result, or in a knock-out the level reached."""
    pairs: np.ndarray
    results: np.ndarray
    rounds: list[Round] = field(default_factory=list)


@dataclass(frozen=True)
class Topology:
    name: str
    sizes: Sequence[int]
    """Of one population or two. A lone population needs at least two members."""
    opponents: int = 1
    """The K of k-random. One larger than there are opponents gives a round robin."""
    by_score: bool = False
    """Whether players want a high result, rather than a higher one than their opponent's."""

    @property
    def rivals_meet(self) -> bool:
        """In a knock-out. If not, both play the same drawn opponent, and the higher result goes on.

        Rivals of one role cannot meet in a game of two. By score they must not, or harming the other would pay.
        """
        return len(self.sizes) == 1 and not (self.by_score and self.sizes[0] > 2)

    @property
    def _each(self) -> int:
        available = self.sizes[0] - 1 if len(self.sizes) == 1 else min(self.sizes)
        return min({"random-pairing": 1, "round-robin": available, "k-random": self.opponents}[self.name], available)

    @property
    def matches(self) -> int:
        """How many matches `run` plays."""
        if self.name == "single-elimination":
            return sum(size - 1 for size in self.sizes) * (1 if self.rivals_meet else 2)
        return (self.sizes[0] * self._each + 1) // 2 if len(self.sizes) == 1 else max(self.sizes) * self._each

    def run(self, play: Play, rng: np.random.Generator) -> TournamentResults:
        if self.name == "single-elimination":
            return _knock_out(self.sizes, self.rivals_meet, play, rng)
        first, second = self.sizes[0], self.sizes[-1]
        pairs = within(first, self._each, rng) if len(self.sizes) == 1 else between(first, second, self._each, rng)
        results = play(pairs)
        return TournamentResults(mean_results(self.sizes, pairs, results), pairs, results)


def check_match_count(matches: int) -> None:
    if matches > MAX_MATCHES_A_GENERATION:
        raise ArenaError(
            f"That is {matches:,} matches a generation, and the limit is {MAX_MATCHES_A_GENERATION:,}. "
            "Use a smaller population or fewer opponents."
        )


def mean_results(sizes: Sequence[int], pairs: np.ndarray, results: np.ndarray) -> list[np.ndarray]:
    """For each population, every member's mean result; NaN for one that has not played."""
    columns = [slice(None)] if len(sizes) == 1 else [slice(side, side + 1) for side in range(len(sizes))]
    means = []
    for size, column in zip(sizes, columns):
        members = pairs[:, column].ravel()
        with np.errstate(invalid="ignore"):
            means.append(np.bincount(members, results[:, column].ravel(), size) / np.bincount(members, None, size))
    return means


def _knock_out(sizes: Sequence[int], rivals_meet: bool, play: Play, rng: np.random.Generator) -> TournamentResults:
    levels = [np.zeros(size) for size in sizes]
    all_pairs, all_results, rounds = [np.empty((0, 2), np.int64)], [np.empty((0, 2))], []
    for population, size in enumerate(sizes):
        alive, level = rng.permutation(size), 0
        while len(alive) > 1:
            # The first round plays only enough to leave a power of two. The others have a bye.
            duels = len(alive) - 2 ** ((len(alive) - 1).bit_length() - 1)
            rivals = alive[: 2 * duels].reshape(duels, 2)
            if rivals_meet:
                pairs = rivals
                results = marks = play(pairs)
            else:
                opponents = _common_opponents(sizes, population, rivals, rng).repeat(2)
                pairs = lineups(population, mine=rivals.ravel(), theirs=opponents)
                results = play(pairs)
                marks = results[:, population].reshape(duels, 2)
            first, second = np.where(np.isfinite(marks), marks, -np.inf).T  # an overflow loses
            second_wins = np.where(first == second, rng.random(duels) < 0.5, second > first)
            winners = np.where(second_wins, rivals[:, 1], rivals[:, 0])
            alive, level = np.concatenate([winners, alive[2 * duels :]]), level + 1
            levels[population][alive] = level
            all_pairs.append(pairs)
            all_results.append(results)
            rounds.append(Round(population, rivals, winners))
    return TournamentResults(levels, np.concatenate(all_pairs), np.concatenate(all_results), rounds)


def _common_opponents(
    sizes: Sequence[int], population: int, rivals: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """One for each pair of rivals: any member of the other population, or any third member of a lone one."""
    if len(sizes) == 2:
        return rng.integers(sizes[1 - population], size=len(rivals))
    opponents = rng.integers(sizes[0] - 2, size=len(rivals))
    for rival in np.sort(rivals, axis=1).T:
        opponents += opponents >= rival
    return opponents
