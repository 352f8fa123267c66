"""`arena.sweep`: compare treatments over many seeds."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.evolution.job import Job
from arena.lanes.threads import MAX_THREADS, available_cores, thread_count
from arena.store.paths import without_full_paths
from arena.sweeps.cluster import connect, run_on_cluster
from arena.sweeps.folder import Identity, SweepFolder
from arena.sweeps.judging import games, problems, tables
from arena.sweeps.local import Finishing, run_here, run_on_processes
from arena.sweeps.page import write_sweep_page
from arena.sweeps.results import Swept, write_tables
from arena.sweeps.sweep_file import SweepFile, find_sweep, read_sweep
from arena.sweeps.treatments import job_for
from arena.sweeps.trials import RunRecord, Trial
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
    jobs, keys, notes = _jobs(plan)
    judge = {"game": games, "problem": problems, "table": tables}[plan.kind].judge_for(plan, jobs)
    identity = Identity.of(plan, keys)
    folder = SweepFolder.default(identity) if out is None else SweepFolder(Path(out))
    trials = [Trial(name, seed, job, keys[name]) for name, job in jobs.items() for seed in plan.seeds]
    with ExitStack() as stack:
        client = stack.enter_context(connect(scheduler)) if scheduler is not None else None
        stack.enter_context(folder.holding(identity, overwrite))
        for trial in trials:
            trial.record = folder.recall(trial)
        reused = sum(trial.record is not None for trial in trials)
        # Seed by seed, so that a sweep which is stopped early has as much of each treatment.
        missing = sorted((trial for trial in trials if not trial.record), key=lambda trial: trial.seed)
        distinct = list({(trial.key, trial.seed): trial for trial in missing}.values())
        if client:
            finishing = run_on_cluster(client, distinct, 1)
        elif workers == 1:
            finishing = run_here(distinct, cores)
        else:
            finishing = run_on_processes(distinct, workers, max(1, cores // workers))
        with closing(finishing):
            _collect(_without_paths(finishing, plan), missing, folder, progress, notes)
        if not any(trial.record for trial in trials):
            raise ArenaError(f"Every run failed. The first, of '{trials[0].treatment}': {trials[0].error}")
        verdict = judge([trial for trial in trials if trial.record], cores)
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


def _jobs(plan: SweepFile) -> tuple[dict[str, Job], dict[str, str], set[str]]:
    """Each treatment's job and key, and the notes that the user has been given. All are checked before any run."""
    jobs, keys = {}, {}
    with collected_notes() as notes:
        for treatment in plan.treatments:
            try:
                jobs[treatment.name], keys[treatment.name] = job_for(plan, treatment)
            except ArenaError as error:
                reason = str(error).removeprefix("Settings: ")
                raise type(error)(f"{plan.path}, treatment '{treatment.name}': {reason}") from None
    for note in dict.fromkeys(notes):
        log.warning("%s", note)
    return jobs, keys, set(notes)


def _without_paths(finishing: Finishing, plan: SweepFile) -> Finishing:
    """Failures and notes are stored and published, and may name the user's files in full."""
    places = plan.path, plan.locate(plan.subject)
    for trial, result in finishing:
        if isinstance(result, str):
            yield trial, without_full_paths(result, *places)
        else:
            notes = [without_full_paths(note, *places) for note in result.notes]
            yield trial, result.model_copy(update={"notes": notes})


def _collect(
    finishing: Finishing, missing: Sequence[Trial], folder: SweepFolder, progress: OnProgress, said: set[str]
) -> None:
    """Treatments that come to the same settings share their runs. Nothing in `said` is said again."""
    twins: dict[tuple[str, int], list[Trial]] = {}
    for trial in missing:
        twins.setdefault((trial.key, trial.seed), []).append(trial)
    if progress:
        progress(SweepProgress(0, len(twins)))
    for ended, (trial, result) in enumerate(finishing, 1):
        if isinstance(result, RunRecord):
            folder.keep(trial, result)
            for note in sorted(set(result.notes) - said):
                log.warning("%s", note)
            said.update(result.notes)
        else:
            reason = "As before." if result in said else result
            log.warning("The run of '%s' with seed %d failed. %s", trial.treatment, trial.seed, reason)
            said.add(result)
        for twin in twins[trial.key, trial.seed]:
            twin.record, twin.error = (result, "") if isinstance(result, RunRecord) else (None, result)
        if progress:
            progress(SweepProgress(ended, len(twins)))
