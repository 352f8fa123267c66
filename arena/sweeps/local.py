"""Carries out runs on this machine."""

import os
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from signal import SIG_IGN, SIGINT, signal
from typing import Any

from arena.lanes.threads import end_with_parent
from arena.sweeps.trials import RunRecord, Trial
from arena.sweeps.working import perform

Finishing = Generator[tuple[Trial, RunRecord | str], None, None]
"""Each trial as it ends, with its record or what went wrong. Closing it stops the rest."""

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_DIED = "Its process died. It may have run out of memory, or the game's code may have ended it."


def run_here(trials: Sequence[Trial], threads: int) -> Finishing:
    for trial in trials:
        yield trial, perform(trial.job, trial.seed, threads)


def run_on_processes(trials: Sequence[Trial], workers: int, threads: int) -> Finishing:
    """Each worker is a pool of its own, so that one which dies takes only its own run with it."""
    waiting = list(reversed(trials))
    running: dict[Future[RunRecord | str], tuple[Trial, Any]] = {}

    def begin_next(worker: Any) -> None:
        trial = waiting.pop()
        running[worker.submit(perform, trial.job, trial.seed, threads)] = trial, worker

    try:
        while waiting and len(running) < workers:
            begin_next(_new_worker())
        while running:
            future = wait(running, return_when=FIRST_COMPLETED).done.pop()
            trial, worker = running.pop(future)
            died = isinstance(future.exception(), BrokenExecutor)
            if died or not waiting:
                worker.shutdown(wait=False)
            if waiting:
                begin_next(_new_worker() if died else worker)
            yield trial, _DIED if died else future.result()
    finally:
        for _, worker in running.values():
            worker.shutdown(kill_workers=True)


def _new_worker() -> Any:
    from joblib.externals.loky import ProcessPoolExecutor  # unlike the standard one, it never reruns a user's script

    return ProcessPoolExecutor(1, initializer=_serve, initargs=(os.getpid(),), env=_ONE_THREAD)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the sweep, and do not outlive a sweep that is killed."""
    signal(SIGINT, SIG_IGN)
    end_with_parent(parent)
