"""`arena.report`: a page that says whether a run made real progress."""

from dataclasses import dataclass
from pathlib import Path

from arena.coevolution.report.diagnosis import diagnose
from arena.coevolution.report.notices import Notice, notices_of
from arena.coevolution.report.page import write_run_page
from arena.coevolution.report.tables import write_run_tables
from arena.errors import ArenaError
from arena.matches.common import given_or_drawn, thread_count
from arena.matches.game_runs import GameRun
from arena.store.runs import Run

MAX_SAMPLES = 1_000


@dataclass(frozen=True)
class Report:
    page: Path
    notices: list[Notice]
    """Signs of cycling, forgetting and lost gradient in the run of a game."""


def report(
    run: Path | str,
    *,
    samples: int | None = None,
    episodes: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Report:
    """Writes report.html in the run's folder, and its numbers in report/. The run may still be going.

    `samples` generations of a game's run are tested, in matches of `episodes`. The seed is the run's unless given.
    """
    description, threads = Run(run).description, thread_count(threads)
    if description["kind"] != "game":
        from arena.regression.report import write_report

        return Report(write_report(Run(run)), [])
    if samples is not None and not 2 <= samples <= MAX_SAMPLES:
        raise ArenaError(f"samples must be from 2 to {MAX_SAMPLES:,}, not {samples}.")
    seed = given_or_drawn(description["settings"].get("seed") if seed is None else seed)
    diagnosis = diagnose(GameRun(run), samples, episodes, seed, threads)
    notices = notices_of(diagnosis)
    write_run_tables(Path(run, "report"), diagnosis, notices)
    return Report(write_run_page(Path(run, "report.html"), diagnosis, notices), notices)
