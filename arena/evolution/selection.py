"""Ways to choose parents. Higher fitness is better, and NaN is the worst."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from arena.evolution.ga import Select
from arena.evolution.population import Population
from arena.gp.rng import below, numba_rng, uniform
from arena.lanes.jit import jit

_FOREIGN_MATES = 0.05

Beats = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""For two arrays of indices into a population, whether each of the first is better than its rival in the second."""


def by_fitness(fitness: np.ndarray) -> Beats:
    fitness = np.fmax(fitness, -np.inf)
    return lambda first, second: fitness[first] > fitness[second]


def winners(rounds: Iterable[np.ndarray], beats: Beats) -> np.ndarray:
    """The winners of many tournaments. Each round brings a new contender to every one of them."""
    rounds = iter(rounds)
    leaders = next(rounds)
    for rivals in rounds:
        leaders = np.where(beats(rivals, leaders), rivals, leaders)
    return leaders


def tournaments(among: int, size: int, beats: Beats, count: int, rng: np.random.Generator) -> np.ndarray:
    """The winners of `count` tournaments of `size` contenders, who are drawn from the first `among` members."""
    return winners((rng.integers(among, size=count) for _ in range(size)), beats)


def proportionate(population: Population, count: int, rng: np.random.Generator) -> np.ndarray:
    """Fitness below zero is first shifted up to zero. When nobody scores, all are equally likely."""
    fitness, finite = population.fitness, np.isfinite(population.fitness)
    shares = np.where(finite, fitness - fitness.min(where=finite, initial=0), 0)
    return rng.choice(len(shares), count, p=shares / shares.sum() if shares.any() else None)


@dataclass(frozen=True)
class DoubleTournament:
    """With chance `parsimony` a second tournament is held, and the smaller of the two winners is taken.

    That presses against bloat whatever the scale of the fitness. It is compiled, as trees breed millions a second.
    """

    size: int
    parsimony: float

    def __call__(self, population: Population, count: int, rng: np.random.Generator) -> np.ndarray:
        chosen, fitness = np.empty(count, np.int64), np.fmax(population.fitness, -np.inf, dtype=np.float64)
        _double_tournaments(fitness, population.sizes, self.size, self.parsimony, numba_rng(rng), chosen)
        return chosen


@jit
def _double_tournaments(
    fitness: np.ndarray, sizes: np.ndarray, tournament: int, parsimony: float, rng: np.ndarray, chosen: np.ndarray
) -> None:
    for place in range(len(chosen)):
        for attempt in range(2 if uniform(rng) < parsimony else 1):
            winner = below(rng, len(fitness))
            highest = fitness[winner]
            for _ in range(tournament - 1):  # without a branch, which would be guessed wrong half the time
                rival = below(rng, len(fitness))
                winner += (rival - winner) * (fitness[rival] > highest)
                highest = max(highest, fitness[rival])
            if attempt == 0 or sizes[winner] < sizes[chosen[place]]:
                chosen[place] = winner


@dataclass(frozen=True)
class Islands:
    """Member `i` lives on island `i % count`. An island keeps its own elites, and breeds mostly from its own."""

    count: int
    elites: int
    select_within: Select

    def keep(self, population: Population) -> np.ndarray:
        elites = np.empty(min(self.elites, len(population)), np.int64)
        for island in range(self.count):
            places = elites[island :: self.count]
            places[:] = island + self.count * self._members(population, island).best(len(places))
        return elites

    def select(self, population: Population, count: int, rng: np.random.Generator) -> np.ndarray:
        # The elites' places get parents too, so that every column stands at its child's place in the population.
        couples = np.empty((2, self.elites + count // 2), np.int64)
        for island in range(self.count):
            places = couples[:, island :: self.count]
            chosen = self.select_within(self._members(population, island), places.size, rng)
            places[:] = island + self.count * chosen.reshape(2, -1)
        if self.count > 1:
            mates = couples[1]
            mates[:] = np.where(rng.random(len(mates)) < _FOREIGN_MATES, rng.permutation(mates), mates)
        return couples[:, self.elites :].ravel()

    def _members(self, population: Population, island: int) -> Population:
        return population if self.count == 1 else population.take(np.arange(island, len(population), self.count))
