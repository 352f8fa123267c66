"""A population of bit strings, as the generation loop sees it: booleans of shape (members, bits)."""

from collections.abc import Callable

import numpy as np

from arena.bitstrings.settings import BitSettings
from arena.errors import ArenaError
from arena.store.runs import Arrays

MAX_BITS_A_GENERATION = 50_000_000

Beats = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""For two arrays of indices into a population, whether each of the first is better than its rival in the second."""


def as_text(string: np.ndarray) -> str:
    return (string.astype(np.uint8) + ord("0")).tobytes().decode()


class BitGenome:
    def __init__(self, settings: BitSettings) -> None:
        if settings.bits is None:
            raise ArenaError("Say how long a bit string is, as in bits=100.")
        self.settings, self.size, self.bits = settings, settings.population, settings.bits
        if self.size * self.bits > MAX_BITS_A_GENERATION:
            raise ArenaError(f"A population holds at most {MAX_BITS_A_GENERATION:,} bits. Use a smaller one.")
        self.elites = min(settings.elites, self.size // 2)
        self.flip_rate = 1 / self.bits if settings.mutation is None else settings.mutation

    def first(self, rng: np.random.Generator) -> np.ndarray:
        return rng.random((self.size, self.bits)) < self.settings.density

    def breed(self, population: np.ndarray, fitness: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The elites first, and then children."""
        fitness, count = np.fmax(fitness, -np.inf), self.size - self.elites
        if self.settings.selection == "proportionate":
            parents = _in_proportion(fitness, 2 * count, rng)
        else:
            parents = self.tournaments(lambda first, second: fitness[first] > fitness[second], 2 * count, rng)
        return np.concatenate([self.best_of(population, fitness), self.children(population, parents, rng)])

    def best_of(self, population: np.ndarray, fitness: np.ndarray) -> np.ndarray:
        """The elites. NaN sorts last."""
        return population[np.argsort(-fitness, kind="stable")[: self.elites]]

    def tournaments(self, beats: Beats, count: int, rng: np.random.Generator, among: int = 0) -> np.ndarray:
        """The winners of `count` tournaments in the population, or else in its first `among` members."""
        winners = rng.integers(among or self.size, size=count)
        for _ in range(self.settings.tournament - 1):
            rivals = rng.integers(among or self.size, size=count)
            winners = np.where(beats(rivals, winners), rivals, winners)
        return winners

    def children(self, population: np.ndarray, parents: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """One child for every two parents, by uniform crossover and then flips."""
        children, mates = population[parents.reshape(2, -1)]
        crossed = rng.random((len(children), 1)) < self.settings.crossover
        children ^= (children ^ mates) & crossed & rng.integers(2, size=children.shape, dtype=bool)
        flips = rng.choice(children.size, rng.binomial(children.size, self.flip_rate), replace=False, shuffle=False)
        children.ravel()[flips] ^= True
        return children

    def pack(self, population: np.ndarray) -> Arrays:
        return {"bits": np.packbits(population, axis=1)}

    def unpack(self, arrays: Arrays) -> np.ndarray:
        return np.unpackbits(arrays["bits"], axis=1, count=self.bits).astype(bool)


def _in_proportion(fitness: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Fitness below zero is first shifted up to zero. When nobody scores, all are equally likely."""
    finite = np.isfinite(fitness)
    shares = np.where(finite, fitness - fitness.min(where=finite, initial=0), 0)
    return rng.choice(len(shares), count, p=shares / shares.sum() if shares.any() else None)
