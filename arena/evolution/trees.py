"""The genetic algorithm on trees."""

from collections.abc import Sequence
from itertools import cycle, islice

import numpy as np

from arena.errors import ArenaError
from arena.evolution.ga import GeneticAlgorithm
from arena.evolution.operators import NO_OPERATORS, Operators
from arena.evolution.population import CaseResults, Population
from arena.evolution.selection import DoubleTournament, Islands
from arena.evolution.settings import TreeSettings
from arena.gp.growing import random_programs
from arena.gp.language import Language
from arena.gp.programs import Program, Programs
from arena.gp.variation import Rates, vary

_FOUNDERS_SHARE = 4
"""Copies of given programs fill a quarter of the first generation, so that one unlucky match cannot lose them."""
_SMALLEST_ISLAND = 16


def tree_ga(
    language: Language,
    settings: TreeSettings,
    size: int | None = None,
    founders: Sequence[Program] = (),
    islands: int = 1,
    operators: Operators = NO_OPERATORS,
    case_results: CaseResults | None = None,
) -> GeneticAlgorithm:
    """`size` replaces the settings' population, and `founders` are put in the first generation."""
    members = size or settings.population
    if settings.max_nodes < len(language.outputs):
        raise ArenaError(f"max_nodes must be at least {len(language.outputs)}: one node for each term or action.")
    if len(founders) > members:
        raise ArenaError(f"{len(founders)} starting strategies do not fit in a population of {members}.")
    rates = Rates(
        settings.crossover,
        settings.subtree_mutation,
        settings.point_mutation,
        settings.hoist_mutation,
        settings.constant_mutation,
        settings.graft_mutation,
        settings.blend_mutation,
    )

    def init(rng: np.random.Generator) -> Programs:
        given = Programs.of(islice(cycle(founders), max(len(founders), members // _FOUNDERS_SHARE)))
        depths = (min(1, settings.initial_depth), settings.initial_depth)
        grown = random_programs(language, members - len(given), depths, settings.max_nodes, rng)
        return Programs.joined([given, grown])

    def vary_trees(
        population: Population, elites: np.ndarray, parents: np.ndarray, mates: np.ndarray, rng: np.random.Generator
    ) -> Programs:
        parents, mates = np.concatenate([elites, parents]), np.concatenate([elites, mates])
        return vary(language, population.members, parents, mates, len(elites), rates, settings.max_nodes, rng)

    groups = Islands(
        count=max(min(islands, members // _SMALLEST_ISLAND), 1),
        elites=min(settings.elites, members // 2),
        select_within=operators.selection() or DoubleTournament(settings.tournament, settings.parsimony),
    )
    variation = operators.variation(settings.max_nodes) or vary_trees
    return GeneticAlgorithm(
        members, init, groups.keep, groups.select, variation, language, case_results, operators.rescoring()
    )
