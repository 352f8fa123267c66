"""`arena league` and `arena report`."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import arena
from arena.cli.options import (
    GameName,
    Json,
    NewRules,
    Out,
    Overwrite,
    Seed,
    Set,
    Threads,
    Trust,
    game_options,
)
from arena.cli.output import bar, print_json, print_table, results_folder, say
from arena.cli.playing import PLAYER_HELP
from arena.errors import ArenaError

if TYPE_CHECKING:
    from arena.leagues.season import SeasonRound
    from arena.leagues.standings import League

_ENTRANT_HELP = f"{PLAYER_HELP} Also a folder or zip file of these, or RUN@10..200:10 for every tenth generation."
_CODE_HELP = "Run the Python bots that are found in folders and zip files. They have all your rights."
_RECORD_HELP = "How many matches to record for the page. Default: all of up to 500, or else the top 120."
_TOPOLOGIES = "round-robin|single-elimination|random-pairing|k-random"


def league(
    game: GameName,
    entrants: Annotated[list[str] | None, Argument(metavar="ENTRANT...", help=_ENTRANT_HELP)] = None,
    season: Annotated[Path | None, Option(metavar="DIR", help="Add a round to this season, or begin it.")] = None,
    title: Annotated[str | None, Option(help="The season's title.")] = None,
    date: Annotated[str | None, Option(metavar="YYYY-MM-DD", help="The round's date. Default: today.")] = None,
    topology: Annotated[str | None, Option(metavar=_TOPOLOGIES, help="Who meets whom. Default: round-robin.")] = None,
    opponents: Annotated[int | None, Option(metavar="K", help="The K of k-random; alone, it picks k-random.")] = None,
    episodes: Annotated[int, Option(help="Episodes in a match.")] = 16,
    allow_code: Annotated[bool, Option("--allow-code", help=_CODE_HELP)] = False,
    bot_seconds: Annotated[float, Option(help="The time that a bot has for a move.")] = 2.0,
    bot_megabytes: Annotated[int, Option(help="The memory that a bot's process may take.")] = 2048,
    record: Annotated[int | None, Option(metavar="N", help=_RECORD_HELP)] = None,
    assignments: Set = None,
    seed: Seed = None,
    threads: Threads = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Play many strategies against each other, and rate them."""
    from arena.leagues.files import summary
    from arena.leagues.layout import PAGE

    if season is None and (title, date) != (None, None):
        raise ArenaError("--title and --date are for a season. Add --season DIR.")
    if season is None and not entrants:
        raise ArenaError("A league needs entrants: strategies, or folders or zip files of them.")
    with ExitStack() as stack:
        folder = season or stack.enter_context(results_folder(out, f"{Path(game).stem}-league"))
        show = stack.enter_context(bar("league", "compiling"))
        settings: dict[str, Any] = {
            "topology": topology,
            "opponents": opponents,
            "episodes": episodes,
            "options": game_options(assignments),
            "seed": seed,
            "threads": threads,
            "overwrite": overwrite,
            "allow_code": allow_code,
            "bot_seconds": bot_seconds,
            "bot_megabytes": bot_megabytes,
            "record": record,
            "progress": lambda played, total: show(played / total, _progress_words(played, total)),
        }
        round_ = (
            arena.season(game, entrants or [], season, title=title, date=date, out=out, **settings) if season else None
        )
        result = round_.league if round_ else arena.league(game, entrants or [], out=folder, **settings)
    if as_json:
        print_json(summary(result) | (round_.summary() if round_ else {}) | {"folder": folder, "page": folder / PAGE})
        return
    _print_league(result)
    if round_:
        _print_round(round_)
    say(f"Page: {folder / PAGE}")


def _print_round(round_: "SeasonRound") -> None:
    say(f"\nRound {round_.number} of the season.")
    lists = {"New": round_.new, "Handed in again": round_.resubmitted, "Kept an earlier entry": round_.kept}
    for label, names in (lists | {"Passed over for a later file": round_.passed_over}).items():
        if names:
            say(f"{label}: {', '.join(names)}")
    for names in round_.identical:
        say(f"Identical entries, which no page mentions: {', '.join(names)}")


def _progress_words(played: int, total: int) -> str:
    return f"{played:,} of {total:,} matches" if played < total else "recording matches for the page"


def _print_standings(league: "League", role: str) -> None:
    name = role if len(league.roles) > 1 else "entrant"
    rows = []
    for standing in (league.standings[place] for place in league.places(role)):
        row: dict[str, object] = {"group": standing.group} if league.groups > 1 else {}
        row |= {
            "#": standing.rank,
            "name": standing.name,
            "rating" if league.judged_by == "wins" else "mean score": league.format_rating(standing.rating),
            "95% interval": f"{league.format_rating(standing.low)} to {league.format_rating(standing.high)}",
        }
        if league.judged_by == "wins":
            row |= {"won": standing.wins, "drawn": standing.draws, "lost": standing.losses}
            if league.repeats_episodes:
                row["distinct"] = standing.distinct_episodes
            row["mean score"] = " ± ".join(
                map(league.format_score, (standing.score, standing.score_high - standing.score))
            )
        rows.append(row)
    header = [name if column == "name" else column for column in rows[0]]
    print_table(header, [list(row.values()) for row in rows], right=[column for column in rows[0] if column != "name"])


def _print_forfeits(league: "League") -> None:
    """Only the first of each bot, as a broken one forfeits every match alike."""
    counts = Counter((forfeit.name, forfeit.role) for forfeit in league.forfeits)
    for first in league.forfeits:
        if count := counts.pop((first.name, first.role), 0):
            who = f"{first.name}, as {first.role}," if len(league.roles) > 1 else first.name
            say(
                f"{who} forfeited {count:,} match{'es' * (count != 1)}. "
                f"Against {first.opponent}, at step {first.step} of episode {first.episode}: {first.reason}"
            )


def _print_league(league: "League") -> None:
    for role in league.roles:
        _print_standings(league, role)
        say(f"Knock-out winner: {league.winners[role]}\n" if role in league.winners else "")
    if league.groups > 1:
        say(f"The {league.groups:,} groups never met, so ranks hold only within a group. A round robin ranks everyone.")
    if league.judged_by == "score":
        say("This game is judged by score, so the ranks go by what each earned, and not by who was ahead.")
    elif league.repeats_episodes:
        say("Some episodes repeat others, so the intervals count only the distinct ones.")
    for cycle in league.cycles:
        say(f"Cycle: {' beats '.join([*cycle, cycle[0]])}")
    if league.cycle_count > len(league.cycles):
        say(f"There are {league.cycle_count:,} cycles in all.")
    for entry in league.rejected:
        say(f"Rejected {entry.name}: {entry.reason}")
    _print_forfeits(league)
    count = len(league.matches)
    say(f"{count:,} match{'es' * (count != 1)} of {league.episodes:,} episodes, {league.topology}, seed {league.seed}.")


def report(
    run: Annotated[Path, Argument(metavar="RUN", help="A run folder. The run need not have finished.")],
    samples: Annotated[int | None, Option(help="How many generations to test. Default: 60; 8 if uncompiled.")] = None,
    episodes: Annotated[int | None, Option(help="Episodes in a match. Default: 64; 8 if uncompiled.")] = None,
    seed: Annotated[int | None, Option(help="Default: the run's own.")] = None,
    game: NewRules = None,
    trust: Trust = False,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Write report.html in a run's folder: did the run make real progress?"""
    result = arena.report(run, samples=samples, episodes=episodes, seed=seed, game=game, trust=trust, threads=threads)
    if as_json:
        print_json(result)
        return
    for notice in result.notices:
        say(f"{notice.heading}. {notice.text}")
    say(f"Page: {result.page}")


COMMANDS = (league, report)
