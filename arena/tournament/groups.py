"""The four topologies for games with one side, or with three or more. A match is a row with an index for each side."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from arena.tournament.topologies import Play, Topology, TournamentResults, mean_results


@dataclass(frozen=True)
class GroupTopology:
    name: str
    sizes: Sequence[int]
    """Of one population, which fills all the sides, or of one for each side. They are all the same."""
    opponents: int
    sides: int
    by_score: bool = False

    @property
    def rivals_meet(self) -> bool:
        """In a knock-out, as for `Topology`. If not, both play the same drawn opponents."""
        return len(self.sizes) == 1 and not self.by_score

    @property
    def matches(self) -> int:
        """How many matches `run` plays."""
        size, populations = self.sizes[0], len(self.sizes)
        if self.sides == 1:
            return size
        if self.name == "single-elimination":
            return size - 1 if self.rivals_meet else 2 * (size - 1) * populations
        if self.name == "round-robin":
            return comb(size, 2) if populations == 1 else comb(populations, 2) * size**2
        return self._deals * (-(-size // self.sides) if populations == 1 else size)

    @property
    def _deals(self) -> int:
        return min(self.opponents, self.sizes[0]) if self.name == "k-random" and self.sides > 1 else 1

    def run(self, play: Play, rng: np.random.Generator) -> TournamentResults:
        if self.name == "single-elimination" and self.sides > 1:
            return self._knock_out(play, rng)
        if self.name == "round-robin" and self.sides > 1:
            lineups = self._every_two(rng)
        else:
            lineups = np.concatenate([self._deal(rng) for _ in range(self._deals)])
        results = play(lineups)
        return TournamentResults(mean_results(self.sizes, lineups, results), lineups, results)

    def _deal(self, rng: np.random.Generator) -> np.ndarray:
        """Everyone plays once. A few play twice, if they must fill the last match."""
        size = self.sizes[0]
        if len(self.sizes) == 1:
            return np.resize(rng.permutation(size), (-(-size // self.sides), self.sides))
        return np.stack([rng.permutation(size) for _ in self.sizes], axis=1)

    def _filled(self, members: np.ndarray, sides: Sequence[int], rng: np.random.Generator) -> np.ndarray:
        """Line-ups with these members on these sides, and any members on the others."""
        lineups = rng.integers(self.sizes[0], size=(len(members), self.sides))
        lineups[:, sides] = members
        return lineups

    def _every_two(self, rng: np.random.Generator) -> np.ndarray:
        size = self.sizes[0]
        if len(self.sizes) == 1:
            return self._filled(rng.permutation(size)[np.stack(np.triu_indices(size, 1), axis=1)], [0, 1], rng)
        pairs = np.indices((size, size)).reshape(2, -1).T
        return np.concatenate([self._filled(pairs, list(two), rng) for two in combinations(range(self.sides), 2)])

    def _knock_out(self, play: Play, rng: np.random.Generator) -> TournamentResults:
        """Each population has its own."""
        all_lineups, all_results, levels, rounds = [], [], [], []
        for population, size in enumerate(self.sizes):

            def duels(rivals: np.ndarray, side: int = population) -> np.ndarray:
                if self.rivals_meet:
                    lineups, own = self._filled(rivals, [0, 1], rng), [0, 1]
                else:
                    lineups, own = self._filled(rivals[:, :1], [side], rng).repeat(2, axis=0), [side]
                    lineups[:, side] = rivals.ravel()
                all_lineups.append(lineups)
                all_results.append(play(lineups))
                return all_results[-1][:, own].reshape(-1, 2)

            outcome = Topology(self.name, [size]).run(duels, rng)
            levels += outcome.fitness
            rounds += [round_._replace(population=population) for round_ in outcome.rounds]
        return TournamentResults(levels, np.concatenate(all_lineups), np.concatenate(all_results), rounds)


AnyTopology = Topology | GroupTopology


def topology_for(name: str, sizes: Sequence[int], opponents: int, sides: int, by_score: bool = False) -> AnyTopology:
    if sides == 2:
        return Topology(name, sizes, opponents, by_score)
    return GroupTopology(name, sizes, opponents, sides, by_score)
