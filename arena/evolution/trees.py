"""A population of programs, as the generation loop sees it."""

from collections.abc import Sequence
from itertools import cycle, islice

import numpy as np

from arena.errors import ArenaError
from arena.evolution.settings import TreeSettings
from arena.gp.growing import random_programs
from arena.gp.language import Language
from arena.gp.packing import pack_programs, unpack_programs
from arena.gp.programs import Program, Programs
from arena.gp.selection import ranking, select
from arena.gp.variation import Rates, vary
from arena.store.runs import Arrays

_FOUNDERS_SHARE = 4
"""Copies of given programs fill a quarter of the first generation, so that one unlucky match cannot lose them."""
_SMALLEST_ISLAND = 16
_FOREIGN_MATES = 0.05


class TreeGenome:
    """Member `i` lives on island `i % islands`. Parents come from a child's own island, and so do most mates."""

    def __init__(
        self, language: Language, settings: TreeSettings, size: int, founders: Sequence[Program] = (), islands: int = 1
    ) -> None:
        if settings.max_nodes < len(language.outputs):
            raise ArenaError(f"max_nodes must be at least {len(language.outputs)}: one node for each action.")
        if len(founders) > size:
            raise ArenaError(f"{len(founders)} starting strategies do not fit in a population of {size}.")
        self.language, self.settings, self.size, self.founders = language, settings, size, founders
        self.elites = min(settings.elites, size // 2)
        self.islands = max(min(islands, size // _SMALLEST_ISLAND), 1)
        self.rates = Rates(
            settings.crossover,
            settings.subtree_mutation,
            settings.point_mutation,
            settings.hoist_mutation,
            settings.constant_mutation,
            settings.graft_mutation,
            settings.blend_mutation,
        )

    def first(self, rng: np.random.Generator) -> Programs:
        given = Programs.of(islice(cycle(self.founders), max(len(self.founders), self.size // _FOUNDERS_SHARE)))
        depths = (min(1, self.settings.initial_depth), self.settings.initial_depth)
        grown = random_programs(self.language, self.size - len(given), depths, self.settings.max_nodes, rng)
        return Programs.joined([given, grown])

    def breed(self, population: Programs, fitness: np.ndarray, rng: np.random.Generator, count: int = 0) -> Programs:
        """The next generation, or `count` programs: the elites first, and then children."""
        settings, elites = self.settings, self.elites
        parents, mates = couples = np.empty((2, count or self.size), np.int64)
        for island in range(self.islands):
            members = slice(island, None, self.islands)
            own, sizes, places = fitness[members], population.sizes[members], couples[:, members]
            chosen = select(own, sizes, places.size, settings.tournament, settings.parsimony, rng).reshape(2, -1)
            kept = len(range(elites)[members])
            chosen[0, :kept] = ranking(own, sizes, kept)
            places[:] = island + chosen * self.islands
        if self.islands > 1:
            mates = np.where(rng.random(len(mates)) < _FOREIGN_MATES, rng.permutation(mates), mates)
        return vary(self.language, population, parents, mates, elites, self.rates, settings.max_nodes, rng)

    def pack(self, population: Programs) -> Arrays:
        return pack_programs(self.language, population)

    def unpack(self, arrays: Arrays) -> Programs:
        return unpack_programs(self.language, arrays)
