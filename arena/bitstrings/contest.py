"""Fitness from matches between bit strings, in one population or two."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from arena.bitstrings.champion import Champion
from arena.bitstrings.settings import BitSettings
from arena.errors import ArenaError
from arena.evolution.figures import loggable, tied_share
from arena.evolution.objectives import MatchFunction, Objective
from arena.evolution.population import Population
from arena.evolution.search import Record
from arena.evolution.streams import Use, stream
from arena.tournament.lineups import lineups
from arena.tournament.topologies import Topology, check_match_count

_BITS_AT_ONCE = 4_000_000


@dataclass
class ContestState:
    champion: Champion
    spent: int = 0


class ContestEvaluator:
    """`measure` gives each string's true quality, where there is such a thing. It is watched and steers nothing."""

    def __init__(self, match: MatchFunction, settings: BitSettings, measure: Objective | None = None) -> None:
        self.match, self.settings, self.measure = match, settings, measure
        self.topology = Topology(settings.topology, [settings.population] * settings.populations, settings.opponents)
        self.shared = min(settings.opponents, settings.population) if settings.shared_opponents else 0
        if self.shared and settings.topology != "k-random":
            raise ArenaError(f"shared_opponents works with k-random only, not with {settings.topology}.")
        check_match_count(self.cost(1))
        self.state = ContestState(Champion(np.zeros(settings.length, bool)))

    @property
    def spent(self) -> int:
        return self.state.spent

    def cost(self, generation: int) -> int:
        return self.shared * sum(self.topology.sizes) or self.topology.matches

    def evaluate(self, populations: Sequence[np.ndarray], generation: int) -> list[np.ndarray]:
        def play(pairs: np.ndarray) -> np.ndarray:
            self.state.spent += len(pairs)
            batches = np.array_split(pairs, 1 + len(pairs) * self.settings.length // _BITS_AT_ONCE)
            return np.concatenate([self.match(populations[0][b[:, 0]], populations[-1][b[:, 1]]) for b in batches])

        rng = stream(self.settings.seed, generation, Use.PAIRING)
        if self.shared:
            fitness = [self._against_shared(side, play, rng) for side in range(len(populations))]
        else:
            fitness = self.topology.run(play, rng).fitness
        strings = np.concatenate(populations)
        quality = self.measure(strings) if self.measure else np.fmax(np.concatenate(fitness), -np.inf)
        # Results against different generations cannot be compared, so without a measure the latest best stands.
        if not self.measure or quality.max() > self.state.champion.best:
            self.state.champion.replace(strings[quality.argmax()], quality.max(), self.spent)
        return fitness

    def _against_shared(self, side: int, play: Callable[..., np.ndarray], rng: np.random.Generator) -> np.ndarray:
        size = self.settings.population
        results = play(lineups(side, mine=np.arange(size)[:, None], theirs=rng.choice(size, self.shared, False)))
        return results[:, side].reshape(size, self.shared).mean(axis=1)

    def record(self, populations: Sequence[Population]) -> Record:
        sides = [
            {
                "mean_ones": int(np.count_nonzero(population.members)) / len(population),
                "mean_fitness": loggable(population.fitness.sum() / len(population)),
                "fitness_ties": tied_share(population.fitness),
            }
            for population in populations
        ]
        return self.state.champion.record(self.spent) | {"populations": sides}
