"""The air GA of Hasegawa and others (2014): SVMs on pairs of genotypes stand in for most real evaluations."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.bitstrings.cache import keys_of
from arena.bitstrings.plain_ga import Objective, PlainGA
from arena.bitstrings.settings import BitSettings
from arena.errors import ArenaError
from arena.evolution.loop import Use, nested, part, stream
from arena.store.runs import Arrays
from arena.surrogate.payoff import Payoff
from arena.surrogate.ranking import Ranker

MAX_BITS = 10_000


class AirGA(PlainGA):
    """The paper's two variants. An individual that has not been really evaluated has the fitness NaN."""

    def __init__(self, objective: Objective, settings: BitSettings) -> None:
        super().__init__(objective, settings)
        if settings.selection != "tournament":
            raise ArenaError("The surrogate compares pairs, so it needs tournament selection.")
        if self.genome.bits > MAX_BITS:
            raise ArenaError(f"The surrogate takes strings of up to {MAX_BITS:,} bits. Run this one without it.")
        self.ranker = self._new_ranker()
        self.real = settings.real_evaluations
        self.relearn_at = 1

    def _new_ranker(self) -> Ranker:
        settings = self.settings
        return Ranker(settings.alpha, settings.kernel, True, settings.min_accuracy, settings.predictor == "coin")

    def breed(self, index: int, population: np.ndarray, fitness: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        def beats(first: np.ndarray, second: np.ndarray) -> np.ndarray:
            wins, unknown = fitness[first] > fitness[second], np.isnan(fitness[first]) | np.isnan(fitness[second])
            if unknown.any():
                with self.ranker.timing():
                    wins[unknown] = self.ranker.leads(population[first[unknown]], population[second[unknown]], rng) > 0
            return wins

        genome = self.genome
        parents = genome.tournaments(beats, 2 * (genome.size - genome.elites), rng)
        return np.concatenate([genome.best_of(population, fitness), genome.children(population, parents, rng)])

    def evaluate(self, populations: Sequence[np.ndarray], generation: int) -> list[np.ndarray]:
        population, keys = populations[0], keys_of(populations[0])
        self.memory.make_room(len(keys))
        new = self.memory.unknown(keys)
        quota = self._quota(generation) if self.ranker.consult(generation) else len(keys)
        chosen = new[:quota]  # children come in random order
        self.ranker.saved += len(new) - len(chosen)
        if quota:
            with self.ranker.timing("real"):
                self._really_evaluate(population, keys, chosen)
        fitness = self.memory.recall(keys)
        with self.ranker.timing():
            rng = stream(self.settings.seed, generation, Use.TASK)
            self._audit(population, fitness, chosen, rng)
            self.ranker.remember(population[chosen], fitness[chosen])
            if len(chosen) and generation >= self.relearn_at and self._relearn(rng):
                self.relearn_at = generation + self.settings.relearn
        return [fitness]

    def _quota(self, generation: int) -> int:
        if self.settings.variant != "alternating":
            return self.real
        period = -(-self.genome.size // self.real)
        return self.genome.size if (generation - 1) % period == 0 else 0

    def _audit(self, population: np.ndarray, fitness: np.ndarray, new: np.ndarray, rng: np.random.Generator) -> None:
        self.ranker.audit_pairs(population, fitness, np.stack([new[:-1], new[1:]]), rng)

    def _relearn(self, rng: np.random.Generator) -> bool:
        if learnt := self.ranker.relearn(rng):
            self.ranker.forget()  # the next SVM learns from new individuals only
        return learnt

    def payoff(self) -> Payoff:
        return self.ranker.payoff(self.spent)

    def record(self, populations: Sequence[np.ndarray], fitness: Sequence[np.ndarray]) -> dict[str, Any]:
        return super().record(populations, fitness) | {"surrogate": self.ranker.record()}

    def pack(self) -> Arrays:
        return super().pack() | nested("ranker", self.ranker.pack()) | {"relearn_at": np.array(self.relearn_at)}

    def unpack(self, arrays: Arrays) -> None:
        super().unpack(arrays)
        self.ranker.unpack(part("ranker", arrays))
        self.relearn_at = int(arrays["relearn_at"])
