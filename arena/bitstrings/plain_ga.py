"""Fitness from an objective: the plain genetic algorithm."""

import logging
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from arena.bitstrings.cache import Memory, keys_of
from arena.bitstrings.settings import BitSettings
from arena.bitstrings.tasks import BitTask, loggable
from arena.evolution.loop import nested, part
from arena.store.runs import Arrays

PATIENCE = 200
"""Repeats are free, so a run with only a budget also ends after this many generations without a new string."""

Objective = Callable[[np.ndarray], np.ndarray]
"""The fitness of each row of bits. Higher is better."""


class PlainGA(BitTask):
    def __init__(self, objective: Objective, settings: BitSettings) -> None:
        super().__init__(settings)
        self.objective, self.memory = objective, Memory()
        self.idle = 0
        """Generations since the last real evaluation."""

    def cost(self, generation: int) -> int:
        if generation > 1 and self._is_exhausted():
            return self.settings.budget or 0  # more than is left
        return self.genome.size

    def _is_exhausted(self) -> bool:
        return self.settings.generations is None and self.idle >= PATIENCE

    def evaluate(self, populations: Sequence[np.ndarray], generation: int) -> list[np.ndarray]:
        keys = keys_of(populations[0])
        self.memory.make_room(len(keys))
        self._really_evaluate(populations[0], keys, self.memory.unknown(keys))
        return [self.memory.recall(keys)]

    def _really_evaluate(self, population: np.ndarray, keys: list[bytes], places: np.ndarray) -> None:
        for place, fitness in zip(places.tolist(), self.objective(population[places]).tolist()):
            self.spent += 1
            self.memory.add(keys[place], -math.inf if math.isnan(fitness) else fitness)
            if fitness > self.best:
                self._crown(population[place], fitness)
        self.idle = 0 if len(places) else self.idle + 1
        if self._is_exhausted():
            logging.getLogger("arena").warning(
                f"No new bit string has turned up in {PATIENCE} generations, so the run ends below its budget."
            )

    def record(self, populations: Sequence[np.ndarray], fitness: Sequence[np.ndarray]) -> dict[str, Any]:
        real = fitness[0][np.isfinite(fitness[0])]
        return self._standing() | {
            "generation_best": loggable(real.max(initial=-np.inf)),
            "mean": loggable(real.mean()) if len(real) else None,
            "diversity": round(len(set(keys_of(populations[0]))) / self.genome.size, 4),
        }

    def pack(self) -> Arrays:
        return super().pack() | nested("memory", self.memory.pack()) | {"idle": np.array(self.idle)}

    def unpack(self, arrays: Arrays) -> None:
        super().unpack(arrays)
        self.memory.unpack(part("memory", arrays))
        self.idle = int(arrays["idle"])
