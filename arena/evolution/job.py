"""A job is all that decides a run: its resolved settings and its subject. Each application has a kind of its own."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from arena.errors import ArenaError
from arena.evolution.history import StoredRecords
from arena.evolution.loop import Callback, Loop, OnProgress, check_budget
from arena.evolution.operators import NO_OPERATORS, Operators
from arena.evolution.results import Measurements
from arena.evolution.search import Search
from arena.lanes.threads import thread_count
from arena.store.runs import Run


@dataclass(frozen=True, kw_only=True)
class Job(ABC):
    """It holds no state of a run, so it can be run many times, and can be sent to another process."""

    kind: ClassVar[str]
    """Its name in a run folder."""
    run_type: ClassVar[type[Run]] = Run
    result_files: ClassVar[Sequence[str]] = ()
    """What it writes there besides the log and the checkpoint."""

    settings: Any
    operators: Operators = NO_OPERATORS
    seconds: float = 0.0
    """What making the job took, if that counts as part of the run."""

    @abstractmethod
    def build(self, threads: int) -> Search:
        """A search that has not begun. Whatever cannot run is refused here, before anything is written."""

    @abstractmethod
    def finish(self, search: Any, run: Any, **common: Any) -> Any:
        """The result of a search that has ended, which is also saved in `run`. `common` are RunResult's fields."""

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """The subject, as plain data for a run folder's description."""

    def store(self, run: Any) -> None:  # noqa: B027
        """Put in a new run folder whatever else `from_run` needs."""

    @classmethod
    @abstractmethod
    def from_run(cls, run: Any, problem: Any) -> Self:
        """The job that began a run. A folder stores no code, so a `problem` of the user's functions is given again."""

    @classmethod
    @abstractmethod
    def report(cls, run: Any, **options: Any) -> list[Any]:
        """Write report.html and report/ in the run's folder, and return the notices on the run."""

    @abstractmethod
    def measure(self, result: Any) -> Measurements:
        """What a sweep keeps of a result."""

    def with_seed(self, seed: int) -> Self:
        return replace(self, settings=self.settings.model_copy(update={"seed": seed}))

    def check(self, threads: int = 1) -> Search:
        search = self.build(threads)
        check_budget(search, self.settings)
        return search

    def run(
        self,
        out: Path | str | None = None,
        overwrite: bool = False,
        threads: int | None = None,
        progress: OnProgress = None,
        callback: Callback = None,
    ) -> Any:
        """Without `out`, nothing is written to disk."""
        search = self.check(thread_count(threads))
        if out is None:
            return self._evolve(search, None, progress, callback)
        description = {"kind": self.kind, **self.describe(), "settings": self.settings.model_dump(mode="json")}
        description |= {"operators": self.operators.names} if self.operators.names else {}
        with self.run_type(out).creating(description, overwrite, self.result_files) as run:
            self.store(run)
            return self._evolve(search, run, progress, callback)

    @classmethod
    def resume(
        cls, run: Run, problem: Any, operators: Operators, threads: int | None, progress: OnProgress, callback: Callback
    ) -> Any:
        """Carry on a run that the caller holds."""
        _check_operators(run, operators)
        job = replace(cls.from_run(run, problem), operators=operators)
        return job._evolve(job.check(thread_count(threads)), run, progress, callback)

    def _evolve(self, search: Search, run: Run | None, progress: OnProgress, callback: Callback) -> Any:
        loop = Loop(search, self.settings, run)
        loop.state.seconds += self.seconds
        loop.evolve(progress, callback)
        generations, stats = loop.state.generation, search.surrogate_stats()
        if run and stats:
            run.describe(run.description | {"surrogate": asdict(stats)})
        with loop.timing():
            result = self.finish(
                search,
                run,
                generations=generations,
                seconds=0.0,
                seed=self.settings.seed,
                folder=run.folder if run else None,
                surrogate=stats,
                _records=StoredRecords(run.folder.absolute(), run.key, generations) if run else loop.records,
            )
        return replace(result, seconds=loop.state.seconds)


def _check_operators(run: Run, operators: Operators) -> None:
    """A run that went on with other operators would seem to be one experiment, and be two."""
    used = [str(name) for name in run.description.get("operators", ())]
    if missing := [name for name in used if name not in operators.names]:
        raise ArenaError(
            f"{run.folder} was run with your own {' and '.join(missing)}, and a run folder stores no code. "
            f"Resume it from Python: arena.resume(folder, {', '.join(f'{name}=...' for name in used)})."
        )
    if new := [name for name in operators.names if name not in used]:
        raise ArenaError(f"{run.folder} was run without your own {' or '.join(new)}. Leave it out, or begin a new run.")
