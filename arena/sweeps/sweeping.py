"""`arena.sweep`: compare treatments over many seeds."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.lanes.threads import available_cores
from arena.matches.common import MAX_THREADS, thread_count
from arena.sweeps.cluster import connect, run_on_cluster
from arena.sweeps.folder import Identity, SweepFolder
from arena.sweeps.local import Finishing, run_here, run_on_processes
from arena.sweeps.page import write_sweep_page
from arena.sweeps.recipes import Outcome, Recipe
from arena.sweeps.results import Swept, write_tables
from arena.sweeps.studies import study_of
from arena.sweeps.sweep_file import SweepFile, find_sweep, read_sweep
from arena.sweeps.verdicts import Trial
from arena.sweeps.working import collected_notes

log = logging.getLogger("arena")


class SweepProgress(NamedTuple):
    ended: int
    total: int
    """The runs to make now, without those that were already in the folder."""


OnProgress = Callable[[SweepProgress], object] | None


def sweep(
    file: Path | str,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    out: Path | str | None = None,
    overwrite: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    progress: OnProgress = None,
) -> Swept:
    """Make the runs of a sweep file that its folder lacks, judge them all, and write the tables and the page.

    `file` may name a ready-made sweep. `seed` is the first seed. `threads` is the cores to use on this machine, and by
    default there is a worker for each. A single worker is this process itself.
    """
    began = time.perf_counter()
    cores = _cores(workers, scheduler, threads)
    workers = workers or cores
    plan = read_sweep(find_sweep(Path(file)), seed)
    recipes = _recipes(plan)
    judge = study_of(plan.kind).appoint(plan)
    identity = Identity.of(plan, recipes)
    folder = SweepFolder.default(identity) if out is None else SweepFolder(Path(out))
    trials = [Trial(name, seed, recipe) for name, recipe in recipes.items() for seed in plan.seeds]
    with ExitStack() as stack:
        client = stack.enter_context(connect(scheduler)) if scheduler is not None else None
        stack.enter_context(folder.holding(identity, overwrite))
        for trial in trials:
            trial.outcome = folder.recall(trial)
        reused = sum(trial.outcome is not None for trial in trials)
        # Seed by seed, so that a sweep which is stopped early has as much of each treatment.
        missing = sorted((trial for trial in trials if not trial.outcome), key=lambda trial: trial.seed)
        distinct = list({(trial.recipe.key, trial.seed): trial for trial in missing}.values())
        if client:
            finishing = run_on_cluster(client, distinct, 1)
        elif workers == 1:
            finishing = run_here(distinct, cores)
        else:
            finishing = run_on_processes(distinct, workers, max(1, cores // workers))
        _collect(finishing, missing, folder, progress)
        if not any(trial.outcome for trial in trials):
            raise ArenaError(f"Every run failed. The first, of '{trials[0].treatment}': {trials[0].error}")
        verdict = judge([trial for trial in trials if trial.outcome], cores)
        swept = Swept(plan, folder.path, trials, verdict, reused, time.perf_counter() - began)
        folder.remove_reports()
        folder.write_champions(trials)
        write_tables(swept)
        write_sweep_page(swept)
    return swept


def _cores(workers: int | None, scheduler: str | None, threads: int | None) -> int:
    if workers is not None and scheduler is not None:
        raise ArenaError("--workers starts processes here, and --scheduler uses a cluster's. Give one of them.")
    if workers is not None and not 1 <= workers <= MAX_THREADS:
        raise ArenaError(f"workers must be from 1 to {MAX_THREADS}, not {workers}.")
    if workers and workers > available_cores():
        log.warning("%d workers on %d cores will be no faster than %d.", workers, *[available_cores()] * 2)
    return min(workers, available_cores()) if workers and threads is None else thread_count(threads)


def _recipes(plan: SweepFile) -> dict[str, Recipe]:
    """Every treatment is checked before any run begins."""
    recipes = {}
    for treatment in plan.treatments:
        try:
            with collected_notes():  # the runs will give them again
                recipes[treatment.name] = study_of(plan.kind).prepare(plan, treatment)
        except ArenaError as error:
            reason = str(error).removeprefix("Settings: ")
            raise type(error)(f"{plan.path}, treatment '{treatment.name}': {reason}") from None
    return recipes


def _collect(finishing: Finishing, missing: Sequence[Trial], folder: SweepFolder, progress: OnProgress) -> None:
    """Treatments that come to the same settings share their runs."""
    twins: dict[tuple[str, int], list[Trial]] = {}
    for trial in missing:
        twins.setdefault((trial.recipe.key, trial.seed), []).append(trial)
    said: set[str] = set()
    if progress:
        progress(SweepProgress(0, len(twins)))
    with closing(finishing):
        for ended, (trial, result) in enumerate(finishing, 1):
            if isinstance(result, Outcome):
                folder.keep(trial, result)
                for note in sorted(set(result.notes) - said):
                    log.warning("%s", note)
                said.update(result.notes)
            else:
                reason = "As before." if result in said else result
                log.warning("The run of '%s' with seed %d failed. %s", trial.treatment, trial.seed, reason)
                said.add(result)
            for twin in twins[trial.recipe.key, trial.seed]:
                twin.outcome, twin.error = (result, "") if isinstance(result, Outcome) else (None, result)
            if progress:
                progress(SweepProgress(ended, len(twins)))
