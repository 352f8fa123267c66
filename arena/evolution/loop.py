"""The one generation loop: it steps a search, keeps its log and checkpoint, and stops it at a limit."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from numba.core import event

from arena.errors import ArenaError
from arena.evolution.migration import upgraded
from arena.evolution.population import Population
from arena.evolution.search import Record, Search
from arena.evolution.settings import RunSettings
from arena.evolution.state import restore, to_arrays
from arena.store.arrays import Arrays
from arena.store.runs import Run

CHECKPOINT_SECONDS = 5.0


class Progress(NamedTuple):
    generation: int
    spent: int
    done: float
    """The share of the run that is over."""


@dataclass(frozen=True)
class Generation:
    """What a `callback` is given after each generation."""

    number: int
    spent: int
    """Real matches or evaluations so far."""
    seconds: float
    done: float
    """The share of the run that is over."""
    populations: list[Population]
    """One for each role. With host-parasite fitness, the hosts and then the parasites."""
    record: Record
    """This generation's line of the log."""


OnProgress = Callable[[Progress], object] | None
Callback = Callable[[Generation], bool | None] | None
"""Returns True to end the run."""


@dataclass
class Checkpoint:
    search: Search
    generation: int = 0
    seconds: float = 0.0
    """All but imports and compiling."""


def check_budget(search: Search, settings: RunSettings) -> None:
    """For a search that has not begun."""
    if settings.budget is not None and search.cost(1) > settings.budget:
        raise ArenaError(f"One generation needs a budget of {search.cost(1):,}. Raise it, or use a smaller population.")


class Loop:
    """With a `run`, it logs and checkpoints there, and carries on from its checkpoint. Without, it keeps `records`."""

    def __init__(self, search: Search, settings: RunSettings, run: Run | None = None) -> None:
        self.search, self.settings, self.run = search, settings, run
        self.state = Checkpoint(search)
        self.records: list[Record] = []
        self._time_limit = settings.time and settings.time * (1 - search.finishing_share)
        self._last_duration = 0.0
        if run:
            with run.checkpoint() as arrays:
                if arrays is not None:
                    restore(self.state, upgraded(arrays, to_arrays(self.state)))
            run.rewind(self.state.generation)

    def evolve(self, progress: OnProgress = None, callback: Callback = None) -> None:
        """Go on to a limit. Whatever stops it early, the last whole generation is saved first."""
        state, unsaved, saved_at = self.state, None, self.state.seconds
        try:
            while self._may_go_on():
                began = state.seconds
                with self.timing():
                    record = self._step()
                self._last_duration = state.seconds - began
                unsaved = to_arrays(state) if self.run else None
                if state.seconds - saved_at > CHECKPOINT_SECONDS:
                    self._save(unsaved)
                    unsaved, saved_at = None, state.seconds
                if progress:
                    progress(Progress(state.generation, self.search.spent, self._done()))
                if callback and callback(self._generation(record)):
                    break
        finally:
            self._save(unsaved)

    @contextmanager
    def timing(self) -> Iterator[None]:
        """Add to the run's seconds, leaving out any time spent compiling."""
        began = time.perf_counter()
        compiling: list[float] = []
        with event.install_timer("numba:compiler_lock", compiling.append):
            yield
        self.state.seconds += time.perf_counter() - began - sum(compiling)

    def _may_go_on(self) -> bool:
        limits, generation = self.settings, self.state.generation
        if limits.generations is not None and generation >= limits.generations:
            return False
        if self._time_limit and generation > 0 and self.state.seconds + self._last_duration > self._time_limit:
            return False
        return limits.budget is None or self.search.spent + self.search.cost(generation + 1) <= limits.budget

    def _done(self) -> float:
        used = self.state.generation, self.search.spent, self.state.seconds
        limits = self.settings.generations, self.settings.budget, self._time_limit
        return min(max(amount / limit for amount, limit in zip(used, limits) if limit), 1.0)

    def _step(self) -> Record:
        self.search.step(self.state.generation + 1, self._done())
        self.state.generation += 1
        record = {"generation": self.state.generation, **self.search.record()}
        if self.run:
            self.run.append(record)
        else:
            self.records.append(record)
        return record

    def _save(self, arrays: Arrays | None) -> None:
        if self.run and arrays is not None:
            with self.timing():
                self.run.save_checkpoint(arrays)

    def _generation(self, record: Record) -> Generation:
        # Results on cases can cost matches, and watching must not change a run.
        populations = [replace(population, case_results=None) for population in self.search.populations]
        return Generation(
            self.state.generation, self.search.spent, self.state.seconds, self._done(), populations, record
        )
