"""Host-parasite fitness, after Hillis: a parasite is a row of case numbers, and gains what a host loses on them.

On Pagie and Hogeweg's grid, each cell holds a host and a parasite, which meet and breed among their neighbours.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import isqrt
from typing import Any

import numpy as np

from arena.errors import ArenaError
from arena.evolution.ga import GeneticAlgorithm
from arena.evolution.population import Population
from arena.evolution.selection import DoubleTournament, by_fitness, winners
from arena.evolution.streams import Use, stream
from arena.regression.fitness.competitive import topology_of
from arena.regression.fitness.objective import MAX_RESULTS, CaseEvaluator
from arena.regression.settings import CaseSettings
from arena.tournament.topologies import mean_results

_PARASITE_MUTATION = 0.1
"""The chance that a case in a new parasite is swapped for a random one."""
_PARASITE_TOURNAMENT = 2
"""Under harder selection, all parasites soon hold the same few cases."""


def neighbourhoods(size: int) -> np.ndarray:
    """(size, 9): each cell and the eight around it. Rows wind round the torus as one helix, so any size fits."""
    steps = np.arange(-1, 2)
    return (np.arange(size)[:, None] + (steps[:, None] * isqrt(size) + steps).ravel()) % size


def local_winners(fitness: np.ndarray, tournament: int, rng: np.random.Generator) -> np.ndarray:
    """For each cell, the winner of a tournament among its neighbourhood."""
    cells = np.arange(len(fitness))
    contenders = neighbourhoods(len(fitness))[cells[:, None], rng.integers(9, size=(len(fitness), tournament))]
    return winners(contenders.T, by_fitness(fitness))


def _no_elites(population: Population) -> np.ndarray:
    return np.empty(0, np.int64)


def on_grid(hosts: GeneticAlgorithm, tournament: int) -> GeneticAlgorithm:
    def select(population: Population, count: int, rng: np.random.Generator) -> np.ndarray:
        return np.concatenate([local_winners(population.fitness, tournament, rng) for _ in ("parents", "mates")])

    return replace(hosts, keep=_no_elites, select=select)


def parasite_ga(settings: CaseSettings, cases: int) -> GeneticAlgorithm:
    shape = settings.population, settings.subset

    def init(rng: np.random.Generator) -> np.ndarray:
        return rng.integers(cases, size=shape)

    def select_on_grid(population: Population, count: int, rng: np.random.Generator) -> np.ndarray:
        return np.tile(local_winners(population.fitness, _PARASITE_TOURNAMENT, rng), 2)  # a parasite has no mate

    def mutate(
        population: Population, elites: np.ndarray, parents: np.ndarray, mates: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        return np.where(rng.random(shape) < _PARASITE_MUTATION, init(rng), population.members[parents])

    select = select_on_grid if settings.grid else DoubleTournament(_PARASITE_TOURNAMENT, parsimony=0.0)
    return GeneticAlgorithm(settings.population, init, _no_elites, select, mutate)


class HostParasiteEvaluator(CaseEvaluator):
    """Its `weights` are how often parasites have held each case."""

    def __post_init__(self) -> None:
        super().__post_init__()
        size = self.settings.population
        if size * min(size * self.settings.subset, len(self.cases)) > MAX_RESULTS:
            raise ArenaError(
                f"Hosts times the parasites' cases is over the limit of {MAX_RESULTS:,}. "
                "Use a smaller population or subset."
            )
        self.topology = topology_of(self.settings, 2)
        self.state.weights = np.zeros(len(self.cases))

    def assess(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        hosts, parasites = populations
        held, places = np.unique(parasites, return_inverse=True)
        losses = np.empty((len(hosts), len(held)), np.float32)
        for rows, errors in self.case_errors(hosts):
            among = slice(*np.searchsorted(held, [rows.start, rows.stop]))
            losses[:, among] = self.losses(errors[:, held[among] - rows.start])
        self.state.weights = self.state.weights + np.bincount(parasites.ravel(), minlength=len(self.cases))

        def play(pairs: np.ndarray) -> np.ndarray:
            loss = sum(losses[pairs[:, 0], cases[pairs[:, 1]]] for cases in places.T) / places.shape[1]
            # A parasite's gain is bounded, or it would owe everything to meeting one wild host.
            return np.stack([-loss, loss / (1 + loss)], axis=1).astype(np.float64)

        if not self.settings.grid:
            return self.topology.run(play, stream(self.settings.seed, generation, Use.PAIRING)).fitness
        pairs = np.stack([np.arange(len(hosts)).repeat(9), neighbourhoods(len(hosts)).ravel()], axis=1)
        return mean_results([len(hosts)] * 2, pairs, play(pairs))
