"""Fitness from contests on cases: between programs, or between programs and parasites that pick the cases."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

import numpy as np

from arena.coevolution.evaluator import MAX_MATCHES_A_GENERATION
from arena.errors import ArenaError
from arena.evolution.loop import Use, stream
from arena.gp.selection import select
from arena.gp.variation import vary
from arena.regression.competition import SolvedCases
from arena.regression.settings import CaseSettings
from arena.regression.tasks import CaseTask
from arena.store.runs import Arrays
from arena.tournament.topologies import Topology, mean_results

MAX_LOSSES = 200_000_000
_PARASITE_MUTATION = 0.1
"""The chance that a case in a new parasite is swapped for a random one."""


def topology_of(settings: CaseSettings, populations: int) -> Topology:
    topology = Topology(settings.topology, [settings.population] * populations, settings.opponents)
    if topology.matches > MAX_MATCHES_A_GENERATION:
        raise ArenaError(
            f"That is {topology.matches:,} contests a generation, and the limit is {MAX_MATCHES_A_GENERATION:,}. "
            "Use a smaller population or fewer opponents."
        )
    return topology


class CompetitiveTask(CaseTask):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.topology, self.stakes = topology_of(self.settings, 1), self.steering.stakes

    def assess(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        solved = SolvedCases()
        for rows, errors in self.case_errors(populations[0]):
            solved.add(errors <= self.tolerance, self.stakes[rows])
        return self.topology.run(solved.play, stream(self.settings.seed, generation, Use.PAIRING)).fitness


def neighbourhoods(size: int) -> np.ndarray:
    """(size, 9): each cell and the eight around it. Rows wind round the torus as one helix, so any size fits."""
    steps = np.arange(-1, 2)
    return (np.arange(size)[:, None] + (steps[:, None] * isqrt(size) + steps).ravel()) % size


def local_winners(fitness: np.ndarray, tournament: int, rng: np.random.Generator) -> np.ndarray:
    """For each cell, the winner of a tournament among its neighbourhood."""
    cells = np.arange(len(fitness))
    contenders = neighbourhoods(len(fitness))[cells[:, None], rng.integers(9, size=(len(fitness), tournament))]
    return contenders[cells, np.fmax(fitness, -np.inf)[contenders].argmax(axis=1)]


class Parasites:
    """A parasite is a row of case numbers."""

    def __init__(self, settings: CaseSettings, cases: int) -> None:
        self.settings, self.cases, self.shape = settings, cases, (settings.population, settings.subset)

    def first(self, rng: np.random.Generator) -> np.ndarray:
        return rng.integers(self.cases, size=self.shape)

    def breed(self, population: np.ndarray, fitness: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        # Tournaments of two: under harder selection all parasites soon hold the same few cases.
        size = len(population)
        parents = (
            local_winners(fitness, 2, rng)
            if self.settings.grid
            else select(fitness, np.ones(size, np.int64), size, 2, 0.0, rng)
        )
        return np.where(rng.random(self.shape) < _PARASITE_MUTATION, self.first(rng), population[parents])

    def pack(self, population: np.ndarray) -> Arrays:
        return {"cases": population}

    def unpack(self, arrays: Arrays) -> np.ndarray:
        return np.arange(self.cases)[arrays["cases"]].reshape(self.shape)


class HostParasiteTask(CaseTask):
    """After Hillis: a parasite gains what a host loses on its cases. The grid is Pagie and Hogeweg's."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        size = self.settings.population
        if size * min(size * self.settings.subset, len(self.cases)) > MAX_LOSSES:
            raise ArenaError(
                f"Hosts times the parasites' cases is over the limit of {MAX_LOSSES:,}. "
                "Use a smaller population or subset."
            )
        self.topology = topology_of(self.settings, 2)
        self.genomes.append(Parasites(self.settings, len(self.cases)))
        self.weights = np.zeros(len(self.cases))
        """How often parasites have held each case."""

    def assess(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        hosts, parasites = populations
        held, places = np.unique(parasites, return_inverse=True)
        losses = np.empty((len(hosts), len(held)), np.float32)
        for rows, errors in self.case_errors(hosts):
            among = slice(*np.searchsorted(held, [rows.start, rows.stop]))
            losses[:, among] = self.losses(errors[:, held[among] - rows.start])
        self.weights = self.weights + np.bincount(parasites.ravel(), minlength=len(self.cases))

        def play(pairs: np.ndarray) -> np.ndarray:
            loss = sum(losses[pairs[:, 0], cases[pairs[:, 1]]] for cases in places.T) / places.shape[1]
            # A parasite's gain is bounded, or it would owe everything to meeting one wild host.
            return np.stack([-loss, loss / (1 + loss)], axis=1).astype(np.float64)

        if not self.settings.grid:
            return self.topology.run(play, stream(self.settings.seed, generation, Use.PAIRING)).fitness
        pairs = np.stack([np.arange(len(hosts)).repeat(9), neighbourhoods(len(hosts)).ravel()], axis=1)
        return mean_results([len(hosts)] * 2, pairs, play(pairs))

    def breed(self, index: int, population: Any, fitness: np.ndarray, rng: np.random.Generator) -> Any:
        if index or not self.settings.grid:
            return super().breed(index, population, fitness, rng)
        parents, mates = (local_winners(fitness, self.settings.tournament, rng) for _ in range(2))
        return vary(self.language, population, parents, mates, 0, self.genome.rates, self.settings.max_nodes, rng)

    def pack(self) -> Arrays:
        return super().pack() | {"weights": self.weights}

    def unpack(self, arrays: Arrays) -> None:
        super().unpack(arrays)
        self.weights = arrays["weights"].reshape(len(self.cases))
