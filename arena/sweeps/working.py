"""What a worker does with one run, on this machine or another."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version

from threadpoolctl import ThreadpoolController

from arena.errors import ArenaError
from arena.evolution.job import Job
from arena.evolution.loop import Generation
from arena.sweeps.trials import RunRecord, Snapshot

_SNAPSHOTS = 8


def arena_version() -> str:
    return version("coevolution-arena")


def perform(job: Job, seed: int, threads: int, sender_version: str | None = None) -> RunRecord | str:
    """The record of the run, or else what went wrong."""
    try:
        if sender_version not in (None, arena_version()):
            raise ArenaError(f"The worker has Arena {arena_version()}. Install {sender_version} on it.")
        # One thread for linear algebra keeps the cores to the workers, and sums in one order everywhere.
        with collected_notes() as notes, _native_libraries(job.kind).limit(limits=1):
            return _run(job.with_seed(seed), threads).model_copy(update={"notes": notes})
    except ArenaError as error:
        return str(error)
    except (Exception, SystemExit) as error:
        return f"{type(error).__name__}: {error}"


def _run(job: Job, threads: int) -> RunRecord:
    snapshots: list[Snapshot] = []
    due = 0

    def take_snapshot(generation: Generation) -> None:
        nonlocal due
        if "roles" in generation.record and due <= generation.done * _SNAPSHOTS and due < _SNAPSHOTS:
            due = int(generation.done * _SNAPSHOTS) + 1
            snapshots.append((generation.spent, {role: r["program"] for role, r in generation.record["roles"].items()}))

    result = job.run(threads=threads, callback=take_snapshot)
    measured = job.measure(result)
    accuracy = result.surrogate and result.surrogate.accuracy
    return RunRecord(
        spent=measured.spent,
        generations=result.generations,
        seconds=result.seconds,
        figures=measured.figures | ({} if accuracy is None else {"surrogate_accuracy": accuracy}),
        curve=[*measured.curve, (measured.spent, measured.curve[-1][1])] if measured.curve else [],
        solution=measured.solution,
        champions=measured.champions,
        history=[snapshot for snapshot in snapshots if snapshot[0] < measured.spent],
    )


@cache
def _native_libraries(kind: str) -> ThreadpoolController:
    """Finding them is slow, and each kind of job loads its own."""
    return ThreadpoolController()


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """Holds back this thread's notes to the user, who should read each once and not once a run."""
    notes: list[str] = []
    thread, log = threading.get_ident(), logging.getLogger("arena")

    def passes(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            notes.append(record.getMessage())
        return record.thread != thread

    log.addFilter(passes)
    try:
        yield notes
    finally:
        log.removeFilter(passes)
