"""Fitness from an objective, which is called once for each distinct string."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from arena.bitstrings.cache import FitnessCache, keys_of
from arena.bitstrings.champion import Champion
from arena.bitstrings.settings import BitSettings
from arena.evolution.figures import loggable
from arena.evolution.objectives import Objective
from arena.evolution.population import Population
from arena.evolution.search import Record

PATIENCE = 200
"""Repeats are free, so a run on a budget also ends after this many generations without a new string."""


@dataclass
class ObjectiveState:
    champion: Champion
    memory: FitnessCache = field(default_factory=FitnessCache)
    spent: int = 0
    idle: int = 0
    """Generations since the last real evaluation."""


class ObjectiveEvaluator:
    def __init__(self, objective: Objective, settings: BitSettings) -> None:
        self.objective, self.settings = objective, settings
        self.state = ObjectiveState(Champion(np.zeros(settings.length, bool)))
        self._keys: list[bytes] = []
        self._fitness = np.empty(0)

    @property
    def spent(self) -> int:
        return self.state.spent

    def cost(self, generation: int) -> int:
        if self._is_exhausted():
            return self.settings.budget or 0  # more than is left
        return self.settings.population

    def evaluate(self, populations: Sequence[np.ndarray], generation: int) -> list[np.ndarray]:
        self.really_evaluate(populations[0], self.new_strings(populations[0]))
        return [self.known_fitness()]

    def new_strings(self, strings: np.ndarray) -> np.ndarray:
        """Begin a generation. Returns where each string that has never been evaluated first appears."""
        self._keys = keys_of(strings)
        self.state.memory.make_room(len(strings))
        return self.state.memory.unknown(self._keys)

    def really_evaluate(self, strings: np.ndarray, places: np.ndarray) -> None:
        state = self.state
        for place, fitness in zip(places.tolist(), self.objective(strings[places]).tolist()):
            state.spent += 1
            state.memory.add(self._keys[place], -math.inf if math.isnan(fitness) else fitness)
            if fitness > state.champion.best:
                state.champion.replace(strings[place], fitness, state.spent)
        state.idle = 0 if len(places) else state.idle + 1
        if self._is_exhausted():
            logging.getLogger("arena").warning(
                f"No new bit string has turned up in {PATIENCE} generations, so the run ends below its budget."
            )

    def known_fitness(self) -> np.ndarray:
        """Of this generation's strings; NaN for one that has never been evaluated."""
        self._fitness = self.state.memory.recall(self._keys)
        return self._fitness

    def record(self, populations: Sequence[Population]) -> Record:
        real = self._fitness[np.isfinite(self._fitness)]
        return self.state.champion.record(self.spent) | {
            "generation_best": loggable(real.max()) if len(real) else None,
            "mean": loggable(real.sum() / len(real)) if len(real) else None,
            "diversity": round(len(set(self._keys)) / len(self._keys), 4),
        }

    def _is_exhausted(self) -> bool:
        return self.settings.generations is None and self.settings.budget is not None and self.state.idle >= PATIENCE
