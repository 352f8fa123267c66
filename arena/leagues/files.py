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
from arena.leagues.layout import DESCRIPTION, ENTRANTS, FORMAT, GAME, PAGE, files_of_league
from arena.leagues.page import Commands, write_league_page
from arena.leagues.recording import record_matches
from arena.leagues.standings import League, Standing
from arena.matches.engine import engine_for
from arena.matches.players import PlayerLike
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
        "standings": league.standings,
        "groups": league.groups,
        "rejected": league.rejected,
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


def write_league(
    folder: Path, league: League, game: Game, players: Sequence[PlayerLike] | None = None, record: int | None = None
) -> None:
    """The folder must have been claimed. If a write fails, any earlier results in it stay whole.

    `players` are in the order of the standings, and `record` is how many of their matches the page is to show.
    """
    engine = engine_for(game)
    players = players or [strategy.compile(engine) for strategy in league.strategies]
    recorded = record_matches(league, engine, players, record)
    earlier = files_of_league(folder)
    # Replay commands hold no full path. What cannot be named from the working folder is named from the league's own.
    from_working_folder = _is_near(folder)
    base = Path(public_path(folder) if from_working_folder else "")
    game_name: Path | str = game.name
    game_files: Mapping[str, bytes] = {}
    if game.path and not is_built_in(game):
        is_earlier_copy = game.path.is_relative_to(folder.resolve() / GAME) and f"{GAME}/{game.path.name}" in earlier
        if from_working_folder and _is_near(game.path) and not is_earlier_copy:
            game_name = Path(public_path(game.path))
        else:
            game_name, game_files = base / GAME / game.path.name, files_of(game)
    copies = [_file_name(place, standing) for place, standing in enumerate(league.standings)]
    settings = [word for name, value in league.options.items() for word in ("--set", f"{name}={value}")]
    commands = Commands(
        start=shell_command("arena", "watch", game_name),
        entrants=[shell_command(base / ENTRANTS / name) for name in copies],
        end=shell_command(*settings, "--seed", league.seed, "--episode"),
        where="the folder where the league was run" if from_working_folder else "the folder of this page",
    )
    description = {"format": FORMAT, **summary(league), "files": copies, "game_files": list(game_files)}

    with replacing_files(folder, earlier) as new:
        write_text(new / DESCRIPTION, to_json(description, indent=2).decode() + "\n")
        for name, standing, strategy in zip(copies, league.standings, league.strategies):
            write_text(new / ENTRANTS / name, tomli_w.dumps({"name": standing.name}) + strategy.to_toml())
        for name, content in game_files.items():
            with replacing(new / GAME / name) as file:
                file.write(content)
        _write_tables(new, league, commands)
        write_league_page(new / PAGE, league, commands, recorded)


def _is_near(path: Path) -> bool:
    """Whether its public name leads to it from the working folder."""
    return Path(public_path(path)).resolve() == path.resolve()


def _file_name(place: int, standing: Standing) -> str:
    """Safe on every system and in every shell. The true name is inside the file."""
    return f"{place + 1:03}-{re.sub(r'[^A-Za-z0-9]+', '-', standing.name)[:40].strip('-') or 'entrant'}.toml"


def _write_tables(folder: Path, league: League, commands: Commands) -> None:
    names = [standing.name for standing in league.standings]
    write_csv(folder / "standings.csv", [field.name for field in fields(Standing)], map(astuple, league.standings))
    write_csv(folder / "rejected.csv", ["name", "reason"], map(astuple, league.rejected))
    write_csv(
        folder / "matches.csv",
        ["a", "b", "wins_a", "draws", "wins_b", "score_a", "score_b", "watch"],
        (
            (names[m.a], names[m.b], m.wins_a, m.draws, m.wins_b, m.score_a, m.score_b, commands.watch(m.a, m.b))
            for m in league.matches
        ),
    )
    rows, columns = league.places(league.roles[0]), league.places(league.roles[-1])
    shares = league.cross_table()[:, columns].round(4)
    cells = np.where(np.isnan(shares), None, shares.astype(object))  # type: ignore[call-overload]
    write_csv(
        folder / "cross-table.csv",
        ["name", *(names[column] for column in columns)],
        ((names[row], *cells[row]) for row in rows),
    )
