"""Makes the report on a game's run."""

from arena.coevolution.report.counters import counters_to
from arena.coevolution.report.diagnosis import diagnose
from arena.coevolution.report.notices import Notice, notices_of
from arena.coevolution.report.page import write_run_page
from arena.coevolution.report.tables import write_run_tables
from arena.errors import ArenaError
from arena.matches.strategies.game_runs import GameRun
from arena.seeds import given_or_drawn

MAX_SAMPLES = 1_000


def write_report(
    run: GameRun, samples: int | None, episodes: int | None, seed: int | None, threads: int, keep_game: bool
) -> list[Notice]:
    """With `keep_game`, the run gets a copy of the rules that were used."""
    if samples is not None and not 2 <= samples <= MAX_SAMPLES:
        raise ArenaError(f"samples must be from 2 to {MAX_SAMPLES:,}, not {samples}.")
    seed = given_or_drawn(run.description["settings"].get("seed") if seed is None else seed)
    diagnosis = diagnose(run, samples, episodes, seed, threads)
    notices, counters = notices_of(diagnosis), counters_to(diagnosis, threads)
    if keep_game:
        run.copy_in(diagnosis.engine.game)
    with run.replacing_report() as folder:
        write_run_tables(folder / "report", diagnosis, notices, counters)
        write_run_page(folder / "report.html", diagnosis, notices, counters)
    return notices
