"""What the loop drives, and the usual way to make one: optimizers that propose, and an evaluator that judges."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from arena.evolution.population import Members, Population
from arena.evolution.results import SurrogateStats
from arena.evolution.streams import Use, stream

Record = dict[str, Any]
"""A line of a run's log, as plain data."""


class Search(Protocol):
    """All that must outlive a stop is in its `state`, a dataclass that `evolution.state` can save."""

    state: Any
    finishing_share: float
    """The share of a limit on time to keep for what follows the last generation."""

    @property
    def spent(self) -> int:
        """Real matches or evaluations so far."""

    @property
    def populations(self) -> Sequence[Population]:
        """The latest ones, with their fitness."""

    def cost(self, generation: int) -> int:
        """The most that this generation, and then finishing, can add to `spent`."""

    def step(self, generation: int, done: float) -> None:
        """Make one generation. `done` is the share of the run's limit that is used up."""

    def record(self) -> Record:
        """The log's line for the generation just made."""

    def surrogate_stats(self) -> SurrogateStats | None: ...


class Optimizer(Protocol):
    state: Any

    @property
    def population(self) -> Population:
        """What it was last told."""

    def ask(self, rng: np.random.Generator) -> Members:
        """The next members to evaluate."""

    def tell(self, members: Members, fitness: np.ndarray) -> None:
        """Higher fitness is better, and NaN is the worst."""


class Evaluator(Protocol):
    """Turns populations into fitness, counts the cost, and keeps the best that it has seen."""

    state: Any

    @property
    def spent(self) -> int: ...

    def cost(self, generation: int) -> int:
        """The most that evaluating this generation can add to `spent`."""

    def evaluate(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        """Fitness for each population."""

    def record(self, populations: Sequence[Population]) -> Record: ...


class Screening(ABC):
    """How a surrogate joins a search: it stands between the search and its parts, and calls on them as it sees fit."""

    state: Any
    evaluator: Evaluator
    model: Any
    """An `arena.surrogate.guarded.Surrogate`."""
    unit = "evaluations"

    @abstractmethod
    def ask(self, index: int, generation: int, rng: np.random.Generator) -> Members:
        """In place of the `ask` of the optimizer with this index, from the second generation on."""

    def evaluate(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        return self.evaluator.evaluate(populations, generation)

    def cost(self, generation: int) -> int:
        return self.evaluator.cost(generation)

    def record(self) -> Record:
        """What to add to the log's line."""
        return {"surrogate": self.model.record()}


@dataclass
class Parts:
    optimizers: list[Optimizer]
    evaluator: Evaluator
    surrogate: Screening | None


class PopulationSearch:
    """Each generation it asks every optimizer for a population, has them evaluated together, and tells the fitness."""

    finishing_share = 0.0

    def __init__(
        self, optimizers: Sequence[Optimizer], evaluator: Evaluator, seed: int, surrogate: Screening | None = None
    ) -> None:
        self.optimizers, self.evaluator, self.seed, self.surrogate = optimizers, evaluator, seed, surrogate
        self.state = Parts(list(optimizers), evaluator, surrogate)

    @property
    def spent(self) -> int:
        return self.evaluator.spent

    @property
    def populations(self) -> list[Population]:
        return [optimizer.population for optimizer in self.optimizers]

    def cost(self, generation: int) -> int:
        return (self.surrogate or self.evaluator).cost(generation)

    def step(self, generation: int, done: float = 0.0) -> None:
        populations = [self.ask(index, generation) for index in range(len(self.optimizers))]
        fitness = (self.surrogate or self.evaluator).evaluate(populations, generation)
        for optimizer, members, marks in zip(self.optimizers, populations, fitness):
            optimizer.tell(members, marks)

    def ask(self, index: int, generation: int) -> Members:
        rng = stream(self.seed, generation, Use.BREEDING, index)
        if self.surrogate and generation > 1:
            return self.surrogate.ask(index, generation, rng)
        return self.optimizers[index].ask(rng)

    def record(self) -> Record:
        return self.evaluator.record(self.populations) | (self.surrogate.record() if self.surrogate else {})

    def surrogate_stats(self) -> SurrogateStats | None:
        return self.surrogate.model.payoff(self.spent, self.surrogate.unit) if self.surrogate else None
