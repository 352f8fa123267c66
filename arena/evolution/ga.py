"""The genetic algorithm, for trees and bit strings alike."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arena.evolution.population import CaseResults, Members, Population
from arena.gp.language import Language
from arena.gp.programs import Programs

Init = Callable[[np.random.Generator], Any]
"""Makes the first members."""
Keep = Callable[[Population], np.ndarray]
"""The indices of the elites, who pass on unchanged."""
Select = Callable[[Population, int, np.random.Generator], np.ndarray]
"""The indices of so many parents. Those of the first half are each paired with one of the second."""
Vary = Callable[[Population, np.ndarray, np.ndarray, np.ndarray, np.random.Generator], Any]
"""From the indices of elites, parents and mates to new members: the elites, and then a child of each pair."""


@dataclass(frozen=True)
class Evaluated:
    members: Members
    fitness: np.ndarray

    def __post_init__(self) -> None:
        if self.fitness.shape != (len(self.members),):  # compiled code indexes the one by the other, unchecked
            raise ValueError("a population does not have one fitness for each member")


@dataclass
class GeneticAlgorithm:
    size: int
    init: Init
    keep: Keep
    select: Select
    vary: Vary
    language: Language | None = None
    """That of the members, if they are trees."""
    case_results: CaseResults | None = None
    rescore: Callable[[Population], np.ndarray] | None = None
    """Replaces the fitness that it is told."""
    state: Evaluated = field(init=False)

    def __post_init__(self) -> None:
        self.state = Evaluated(Programs.of([]) if self.language else np.empty((0, 0)), np.empty(0))

    @property
    def population(self) -> Population:
        return Population(self.state.members, self.state.fitness, self.language, self.case_results)

    def ask(self, rng: np.random.Generator) -> Any:
        return self.breed(self.size, rng) if len(self.state.fitness) else self.init(rng)

    def tell(self, members: Members, fitness: np.ndarray) -> None:
        self.state = Evaluated(members, fitness)
        if self.rescore:
            self.state = Evaluated(members, self.rescore(self.population))

    def breed(self, count: int, rng: np.random.Generator) -> Any:
        """So many members: the elites first, and then children."""
        population = self.population
        elites = self.keep(population)
        parents, mates = self.select(population, 2 * (count - len(elites)), rng).reshape(2, -1)
        return self.vary(population, elites, parents, mates, rng)
