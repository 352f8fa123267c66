"""Fitness from matches between bit strings, in one population or two."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from arena.bitstrings.settings import BitSettings
from arena.bitstrings.tasks import BitTask, loggable
from arena.coevolution.evaluator import MAX_MATCHES_A_GENERATION
from arena.errors import ArenaError
from arena.evolution.loop import Use, stream
from arena.tournament.topologies import Topology

_BITS_AT_ONCE = 4_000_000

Match = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Plays each row of bits against the same row of the second array. Gives both sides' results, shape (matches, 2)."""


class BitContest(BitTask):
    """`measure` gives each string's true quality, where there is such a thing. It is watched and steers nothing."""

    def __init__(self, match: Match, settings: BitSettings, measure: Callable[..., np.ndarray] | None = None) -> None:
        super().__init__(settings, settings.populations)
        if settings.surrogate:
            raise ArenaError("On bit strings the surrogate needs an objective, such as knapsack. Leave it out here.")
        self.match, self.measure = match, measure
        self.topology = Topology(settings.topology, [settings.population] * settings.populations, settings.opponents)
        self.shared = min(settings.opponents, settings.population) if settings.shared_opponents else 0
        if self.shared and settings.topology != "k-random":
            raise ArenaError(f"shared_opponents works with k-random only, not with {settings.topology}.")
        if self.cost(1) > MAX_MATCHES_A_GENERATION:
            raise ArenaError(
                f"A generation plays at most {MAX_MATCHES_A_GENERATION:,} matches, not {self.cost(1):,}. "
                "Use a smaller population or fewer opponents."
            )

    def cost(self, generation: int) -> int:
        return self.shared * sum(self.topology.sizes) or self.topology.matches

    def evaluate(self, populations: Sequence[np.ndarray], generation: int) -> list[np.ndarray]:
        def play(pairs: np.ndarray) -> np.ndarray:
            self.spent += len(pairs)
            batches = np.array_split(pairs, 1 + len(pairs) * self.genome.bits // _BITS_AT_ONCE)
            return np.concatenate([self.match(populations[0][b[:, 0]], populations[-1][b[:, 1]]) for b in batches])

        rng = stream(self.settings.seed, generation, Use.PAIRING)
        if self.shared:
            fitness = [self._against_shared(side, play, rng) for side in range(len(populations))]
        else:
            fitness = self.topology.run(play, rng).fitness
        strings = np.concatenate(populations)
        quality = self.measure(strings) if self.measure else np.fmax(np.concatenate(fitness), -np.inf)
        # Results against different generations cannot be compared, so without a measure the latest best stands.
        if not self.measure or quality.max() > self.best:
            self._crown(strings[quality.argmax()], quality.max())
        return fitness

    def _against_shared(self, side: int, play: Callable[..., np.ndarray], rng: np.random.Generator) -> np.ndarray:
        size = self.genome.size
        members, opponents = np.arange(size).repeat(self.shared), np.tile(rng.choice(size, self.shared, False), size)
        results = play(np.stack([members, opponents][:: 1 - 2 * side], axis=1))
        return results[:, side].reshape(size, self.shared).mean(axis=1)

    def record(self, populations: Sequence[np.ndarray], fitness: Sequence[np.ndarray]) -> dict[str, Any]:
        sides = [
            {
                "mean_ones": float(population.sum(axis=1).mean()),
                "mean_fitness": loggable(marks.mean()),
                "fitness_ties": float(np.unique(marks, return_counts=True)[1].max() / len(marks)),
            }
            for population, marks in zip(populations, fitness)
        ]
        return self._standing() | {"populations": sides}
