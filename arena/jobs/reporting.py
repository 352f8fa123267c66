"""`arena.report`: a page that says whether a run made real progress."""

from dataclasses import dataclass
from pathlib import Path

from arena.coevolution.report.diagnosis import diagnose
from arena.coevolution.report.notices import Notice, notices_of
from arena.coevolution.report.page import write_run_page
from arena.coevolution.report.tables import write_run_tables
from arena.errors import ArenaError
from arena.game.loader import GameLike
from arena.matches.common import given_or_drawn, thread_count
from arena.matches.game_runs import GameRun, open_run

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
    game: GameLike | None = None,
    trust: bool = False,
    seed: int | None = None,
    threads: int | None = None,
) -> Report:
    """Writes report.html in the run's folder, and its numbers in report/. The run may still be going.

    `samples` generations of a game's run are tested, in matches of `episodes`. The seed is the run's unless given.
    They play under the run's own rules, unless a `game` is given. `trust` allows the game code that the run carries.
    """
    opened, threads = open_run(run, game, trust), thread_count(threads)
    page = opened.folder / "report.html"
    if not isinstance(opened, GameRun):
        from arena.regression.report import write_report

        for name in ("report.html", "report/generations.csv", "report/cases.csv"):
            opened.claim(name)
        return Report(write_report(opened), [])
    if samples is not None and not 2 <= samples <= MAX_SAMPLES:
        raise ArenaError(f"samples must be from 2 to {MAX_SAMPLES:,}, not {samples}.")
    seed = given_or_drawn(opened.description["settings"].get("seed") if seed is None else seed)
    diagnosis = diagnose(opened, samples, episodes, seed, threads)
    notices = notices_of(diagnosis)
    if game is not None:
        opened.copy_in(diagnosis.engine.game)
    with opened.replacing_report() as folder:
        write_run_tables(folder / "report", diagnosis, notices)
        write_run_page(folder / page.name, diagnosis, notices)
    return Report(page, notices)
