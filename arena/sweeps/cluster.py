"""Carries out runs on a Dask cluster, whose workers need Arena but none of the user's files."""

import logging
from collections.abc import Sequence
from typing import Any

from arena.errors import ArenaError
from arena.evolution.job import Job
from arena.sweeps.local import Finishing
from arena.sweeps.trials import Trial
from arena.sweeps.working import arena_version, perform

log = logging.getLogger("arena")

CONNECT_SECONDS = 10


def connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ArenaError("--scheduler needs Dask. Install it with: pip install 'coevolution-arena[cluster]'") from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ArenaError(
            f"No Dask scheduler answers at '{address}' ({str(error).rstrip('.')}). "
            "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
        ) from None


def run_on_cluster(client: Any, trials: Sequence[Trial], threads: int) -> Finishing:
    """Dask gives the runs of a worker that dies to the others."""
    from distributed import KilledWorker, as_completed

    if trials and not client.nthreads():
        log.warning("The scheduler has no workers yet. Waiting for some.")
    # A job is sent once, as a task: scattered data could not be made again if its worker died.
    jobs = {trial.key: trial.job for trial in trials}
    sent = {key: client.submit(_arrived, job, pure=False) for key, job in jobs.items()}
    version = arena_version()
    running = {
        client.submit(perform, sent[trial.key], trial.seed, threads, version, pure=False, priority=-place): trial
        for place, trial in enumerate(trials)
    }
    for future in as_completed(running, loop=client.loop):
        try:
            result = future.result()
        except KilledWorker:
            result = "Every worker that tried it died."
        except Exception as error:
            if future.cancelled():
                raise ArenaError("The scheduler was lost. Finished runs are kept: run the sweep again.") from None
            result = f"{type(error).__name__}: {error}"
        yield running.pop(future), result


def _arrived(job: Job) -> Job:
    return job
