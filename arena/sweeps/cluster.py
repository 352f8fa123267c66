"""Carries out runs on a Dask cluster, whose workers need Arena but none of the user's files."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from arena.errors import ArenaError
from arena.sweeps.local import Finishing
from arena.sweeps.recipes import Recipe
from arena.sweeps.verdicts import Trial
from arena.sweeps.working import perform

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
    # A recipe is sent once, as a task: scattered data could not be made again if its worker died.
    recipes = {trial.recipe.key: trial.recipe for trial in trials}
    sent = {key: client.submit(_arrived, replace(recipe, home=None), pure=False) for key, recipe in recipes.items()}
    running = {
        client.submit(perform, sent[trial.recipe.key], trial.seed, threads, pure=False, priority=-place): trial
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


def _arrived(recipe: Recipe) -> Recipe:
    return recipe
