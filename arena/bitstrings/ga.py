"""The genetic algorithm on bit strings. A population is booleans of shape (members, bits)."""

from dataclasses import dataclass

import numpy as np

from arena.bitstrings.settings import BitSettings
from arena.errors import ArenaError
from arena.evolution.ga import GeneticAlgorithm
from arena.evolution.operators import NO_OPERATORS, Operators
from arena.evolution.population import Population
from arena.evolution.selection import by_fitness, proportionate, tournaments

MAX_BITS_A_GENERATION = 50_000_000


@dataclass(frozen=True)
class BitVariation:
    """Uniform crossover, and then flips."""

    crossover: float
    flip_rate: float

    def __call__(
        self,
        population: Population,
        elites: np.ndarray,
        parents: np.ndarray,
        mates: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:
        strings = population.members
        return np.concatenate([strings[elites], self.children(strings[parents], strings[mates], rng)])

    def children(self, parents: np.ndarray, mates: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        crossed = rng.random((len(parents), 1)) < self.crossover
        children = parents ^ ((parents ^ mates) & crossed & rng.integers(2, size=parents.shape, dtype=bool))
        flips = rng.choice(children.size, rng.binomial(children.size, self.flip_rate), replace=False, shuffle=False)
        children.ravel()[flips] ^= True
        return children


def bit_ga(settings: BitSettings, operators: Operators = NO_OPERATORS) -> GeneticAlgorithm:
    size, bits = settings.population, settings.length
    if size * bits > MAX_BITS_A_GENERATION:
        raise ArenaError(f"A population holds at most {MAX_BITS_A_GENERATION:,} bits. Use a smaller one.")

    def tournament(population: Population, count: int, rng: np.random.Generator) -> np.ndarray:
        return tournaments(size, settings.tournament, by_fitness(population.fitness), count, rng)

    return GeneticAlgorithm(
        size,
        init=lambda rng: rng.random((size, bits)) < settings.density,
        keep=lambda population: population.best(settings.kept),
        select=operators.selection() or (tournament if settings.selection == "tournament" else proportionate),
        vary=operators.variation() or BitVariation(settings.crossover, settings.flip_rate),
        rescore=operators.rescoring(),
    )
