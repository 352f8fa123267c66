"""The one generation loop. Games, tables and bit strings differ only in their genomes and in who assigns fitness."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, NamedTuple, Protocol

import numpy as np
from numba.core import event

from arena.errors import ArenaError
from arena.evolution.settings import RunSettings
from arena.store.runs import Arrays, Run

CHECKPOINT_SECONDS = 5.0


class Use(IntEnum):
    """What a stream of random numbers is for. Streams of different uses never disturb each other."""

    BREEDING = 1
    STARTS = 2
    PAIRING = 3
    ARCHIVE = 4
    PLAYOFF = 5
    TASK = 6


def stream(seed: int, generation: int, use: Use, population: int = 0) -> np.random.Generator:
    """Chance is a function of these alone, so there is no random state to save or to disturb."""
    return np.random.default_rng([seed, generation, use, population])


def nested(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def part(prefix: str, arrays: Arrays) -> Arrays:
    """Undoes `nested`."""
    return {name.removeprefix(f"{prefix}."): x for name, x in arrays.items() if name.startswith(f"{prefix}.")}


class Genome(Protocol):
    """Makes and keeps one population. A population is never changed in place."""

    def first(self, rng: np.random.Generator) -> Any: ...
    def breed(self, population: Any, fitness: np.ndarray, rng: np.random.Generator) -> Any: ...
    def pack(self, population: Any) -> Arrays: ...
    def unpack(self, arrays: Arrays) -> Any: ...


class Task(ABC):
    """Assigns fitness, and remembers what it must between generations."""

    genomes: Sequence[Genome]
    spent = 0
    """Real matches or evaluations so far."""

    @abstractmethod
    def cost(self, generation: int) -> int:
        """The most that evaluating this generation, and then finishing, can add to `spent`."""

    @abstractmethod
    def evaluate(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        """Fitness for each population. Higher is better."""

    @abstractmethod
    def record(self, populations: Sequence[Any], fitness: Sequence[np.ndarray]) -> dict[str, Any]:
        """The log's line for the generation just evaluated."""

    @abstractmethod
    def pack(self) -> Arrays:
        """All that `unpack` needs to carry on exactly. The arrays must not change afterwards."""

    @abstractmethod
    def unpack(self, arrays: Arrays) -> None: ...

    def breed(self, index: int, population: Any, fitness: np.ndarray, rng: np.random.Generator) -> Any:
        return self.genomes[index].breed(population, fitness, rng)


def check_budget(task: Task, settings: RunSettings) -> None:
    if settings.budget is not None and task.cost(1) > settings.budget:
        raise ArenaError(f"One generation needs a budget of {task.cost(1):,}. Raise it, or use a smaller population.")


class Progress(NamedTuple):
    generation: int
    spent: int
    done: float
    """The share of the run that is over."""


class Evolution:
    """Evolves a task's populations. With a `run`, it logs and checkpoints there, and carries on from its checkpoint."""

    def __init__(self, task: Task, settings: RunSettings, run: Run | None = None) -> None:
        self.task, self.settings, self.run = task, settings, run
        self.generation, self.seconds = 0, 0.0
        self.populations: list[Any] = []
        self.fitness: list[np.ndarray] = []
        if run:
            with run.checkpoint() as arrays:
                if arrays is not None:
                    self._unpack(arrays)
            run.rewind(self.generation)

    def evolve(self, progress: Callable[[Progress], object] | None = None, time_limit: float | None = None) -> None:
        """Go on to a limit. Whatever stops it early, the last whole generation is saved first."""
        check_budget(self.task, self.settings)
        unsaved, saved_at = None, self.seconds
        try:
            while self._may_go_on() and (time_limit is None or self.seconds < time_limit):
                with self.timing():
                    self._step()
                    if self.run:
                        record = self.task.record(self.populations, self.fitness)
                        self.run.append({"generation": self.generation, **record})
                if self.run:
                    unsaved = self._pack()
                    if self.seconds - saved_at > CHECKPOINT_SECONDS:
                        with self.timing():
                            self.run.save_checkpoint(unsaved)
                        unsaved, saved_at = None, self.seconds
                if progress:
                    progress(Progress(self.generation, self.task.spent, self._done(time_limit)))
        finally:
            if self.run and unsaved is not None:
                with self.timing():
                    self.run.save_checkpoint(unsaved)

    @contextmanager
    def timing(self) -> Iterator[None]:
        """Add to `seconds`, leaving out any time spent compiling."""
        began = time.perf_counter()
        compiling: list[float] = []
        with event.install_timer("numba:compiler_lock", compiling.append):
            yield
        self.seconds += time.perf_counter() - began - sum(compiling)

    def _may_go_on(self) -> bool:
        limit, budget = self.settings.generations, self.settings.budget
        if limit is not None and self.generation >= limit:
            return False
        return budget is None or self.task.spent + self.task.cost(self.generation + 1) <= budget

    def _done(self, time_limit: float | None) -> float:
        limits = self.settings.generations, self.settings.budget, time_limit
        return max(
            used / limit for used, limit in zip((self.generation, self.task.spent, self.seconds), limits) if limit
        )

    def _step(self) -> None:
        generation, populations = self.generation + 1, []
        for index, genome in enumerate(self.task.genomes):
            rng = stream(self.settings.seed, generation, Use.BREEDING, index)
            if generation == 1:
                populations.append(genome.first(rng))
            else:
                populations.append(self.task.breed(index, self.populations[index], self.fitness[index], rng))
        self.fitness = self.task.evaluate(populations, generation)
        self.populations, self.generation = populations, generation

    def _pack(self) -> Arrays:
        arrays = {"generation": np.array(self.generation), "seconds": np.array(self.seconds)}
        for index, genome in enumerate(self.task.genomes):
            arrays |= nested(f"population{index}", genome.pack(self.populations[index]))
            arrays[f"fitness{index}"] = self.fitness[index]
        return arrays | {"spent": np.array(self.task.spent)} | nested("task", self.task.pack())

    def _unpack(self, arrays: Arrays) -> None:
        self.generation, self.seconds = int(arrays["generation"]), float(arrays["seconds"])
        for index, genome in enumerate(self.task.genomes):
            self.populations.append(genome.unpack(part(f"population{index}", arrays)))
            self.fitness.append(arrays[f"fitness{index}"].astype(np.float64).reshape(len(self.populations[index])))
            if len(self.fitness[index]) < 2:  # compiled selection draws from them unchecked
                raise ValueError("a population has no members")
        self.task.spent = int(arrays["spent"])
        self.task.unpack(part("task", arrays))
