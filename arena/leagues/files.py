"""A league's folder: its description, copies of its entrants, its tables and its page."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from pydantic_core import to_json

from arena.errors import ArenaError
from arena.game.interface import Game
from arena.game.loader import files_of, is_built_in
from arena.leagues.layout import DESCRIPTION, ENTRANTS, FORFEITS, FORMAT, GAME, PAGE, files_of_league
from arena.leagues.page import Commands, write_league_page
from arena.leagues.recording import record_matches
from arena.leagues.standings import Forfeit, League, Standing
from arena.matches.bots.bot import Bot
from arena.matches.competitors import TEAM_SUFFIX, Competitor
from arena.matches.players import PlayerLike
from arena.matches.rules.engine import engine_for
from arena.matches.teams import BotTeam
from arena.pages.page import write_csv
from arena.store.files import MAX_RECORD_BYTES, check_format, claim_folder, read_document, replacing, write_text
from arena.store.folders import replacing_files
from arena.store.paths import public_path, shell_command


def summary(league: League) -> dict[str, Any]:
    """All but the single matches, ready for JSON."""
    return {
        "game": league.game,
        "options": league.options,
        "topology": league.topology,
        "episodes": league.episodes,
        "seed": league.seed,
        "judged_by": league.judged_by,
        "standings": league.standings,
        "groups": league.groups,
        "rejected": league.rejected,
        "forfeits": league.forfeits,
        "cycles": league.cycles,
        "cycle_count": league.cycle_count,
        "winners": league.winners,
        "matches": len(league.matches),
    }


def claim_league_folder(folder: Path, overwrite: bool) -> None:
    description = folder / DESCRIPTION
    if files_of_league(folder):
        check_format(read_document(description, MAX_RECORD_BYTES), FORMAT, description)
    elif os.path.lexists(description):
        raise ArenaError(f"{folder} holds other files: its {DESCRIPTION} is not Arena's. Choose a new or empty folder.")
    claim_folder(folder, DESCRIPTION, overwrite)


def write_league(folder: Path, league: League, game: Game, players: Sequence[PlayerLike], record: int | None) -> None:
    """The folder must have been claimed. If a write fails, any earlier results in it stay whole.

    `players` are in the order of the standings, and `record` is how many of their matches the page is to show.
    """
    recorded = record_matches(league, engine_for(game), players, record)
    earlier = files_of_league(folder)
    # Replay commands hold no full path. What cannot be named from the working folder is named from the league's own.
    from_working_folder = _is_near(folder)
    base = Path(public_path(folder) if from_working_folder else "")
    game_name: Path | str = game.name
    game_files: Mapping[str, bytes] = {}
    if game.path and not is_built_in(game):
        is_earlier_copy = game.path.is_relative_to(folder.resolve() / GAME) and f"{GAME}/{game.path.name}" in earlier
        game_files = files_of(game)  # the presenter plays from these
        if from_working_folder and _is_near(game.path) and not is_earlier_copy:
            game_name = Path(public_path(game.path))
        else:
            game_name = base / GAME / game.path.name
    copies = [
        _copy(f"{place + 1:03}", standing.name, competitor)
        for place, (standing, competitor) in enumerate(zip(league.standings, league.strategies))
    ]
    entrant_files = {name: content for _, files in copies for name, content in files.items()}
    settings = [word for name, value in league.options.items() for word in ("--set", f"{name}={value}")]
    commands = Commands(
        start=shell_command("arena", "watch", game_name),
        entrants=[shell_command(base / ENTRANTS / name) for name, _ in copies],
        end=shell_command(*settings, "--seed", league.seed, "--episode"),
        where="the folder where the league was run" if from_working_folder else "the folder of this page",
        sides=league.sides,
    )
    description = {"format": FORMAT, **summary(league), "files": list(entrant_files), "game_files": list(game_files)}

    with replacing_files(folder, earlier) as new:
        write_text(new / DESCRIPTION, to_json(description, indent=2, inf_nan_mode="null").decode() + "\n")
        for subfolder, files in ((ENTRANTS, entrant_files), (GAME, game_files)):
            for name, content in files.items():
                with replacing(new / subfolder / name) as file:
                    file.write(content)
        _write_tables(new, league, commands)
        write_league_page(new / PAGE, league, commands, recorded)


def _is_near(path: Path) -> bool:
    """Whether its public name leads to it from the working folder."""
    return Path(public_path(path)).resolve() == path.resolve()


def _copy(number: str, name: str, competitor: Competitor) -> tuple[str, dict[str, bytes]]:
    """What to call the copy, safely on every system and in every shell, and its files. The true name is in a file."""
    stem = f"{number}-{re.sub(r'[^A-Za-z0-9]+', '-', name)[:40].strip('-') or 'entrant'}"
    if isinstance(competitor, Bot):
        return f"{stem}.py", {f"{stem}.py": competitor.to_python(name)}
    if isinstance(competitor, BotTeam):
        members = [_copy(f"{place:02}", one.name, one)[1] for place, one in enumerate(competitor.members, 1)]
        folder = stem + TEAM_SUFFIX
        return folder, {f"{folder}/{file}": content for files in members for file, content in files.items()}
    return f"{stem}.toml", {f"{stem}.toml": (tomli_w.dumps({"name": name}) + competitor.to_toml()).encode()}


def _write_tables(folder: Path, league: League, commands: Commands) -> None:
    names = [standing.name for standing in league.standings]
    write_csv(folder / "standings.csv", [field.name for field in fields(Standing)], map(astuple, league.standings))
    write_csv(folder / "rejected.csv", ["name", "reason"], map(astuple, league.rejected))
    if league.forfeits:
        write_csv(folder / FORFEITS, [field.name for field in fields(Forfeit)], map(astuple, league.forfeits))
    write_csv(
        folder / "matches.csv",
        ["a", "b", "wins_a", "draws", "wins_b", "score_a", "score_b", "watch"],
        (
            (names[m.a], names[m.b], m.wins_a, m.draws, m.wins_b, m.score_a, m.score_b, commands.watch(m.a, m.b))
            for m in league.matches
        ),
    )
    rows, columns = league.places(league.roles[0]), league.places(league.roles[-1])
    table = league.cross_table()[:, columns]
    table = table.round(4) if league.judged_by == "wins" else table
    cells = np.where(np.isnan(table), None, table.astype(object))  # type: ignore[call-overload]
    write_csv(
        folder / "cross-table.csv",
        ["name", *(names[column] for column in columns)],
        ((names[row], *cells[row]) for row in rows),
    )
