"""A league's folder: its description, copies of its entrants, its tables and its page."""

import os
import re
import shlex
import subprocess
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from pydantic_core import to_json

from arena.game.interface import Game
from arena.game.loader import is_built_in
from arena.leagues.page import Commands, write_league_page
from arena.leagues.standings import League, Standing
from arena.pages.page import write_csv
from arena.store.files import MAX_RECORD_BYTES, read_document, write_text

FORMAT = 1
MARKER, ENTRANTS, PAGE = "league.json", "entrants", "report.html"


def summary(league: League) -> dict[str, Any]:
    """All but the single matches, ready for JSON."""
    names = "game options topology episodes seed standings rejected cycles cycle_count winners"
    return {name: getattr(league, name) for name in names.split()} | {"matches": len(league.matches)}


def write_league(folder: Path, league: League, game: Game) -> None:
    """The folder must have been claimed."""
    copies = [_file_name(place, standing) for place, standing in enumerate(league.standings)]
    earlier = read_document(folder / MARKER, MAX_RECORD_BYTES).get("files") if (folder / MARKER).exists() else []
    outdated = [name for name in earlier if name not in copies] if isinstance(earlier, list) else []
    description = {"format": FORMAT, **summary(league), "files": copies}
    write_text(folder / MARKER, to_json(description, indent=2).decode() + "\n")
    for name, standing, strategy in zip(copies, league.standings, league.strategies):
        write_text(folder / ENTRANTS / name, tomli_w.dumps({"name": standing.name}) + strategy.to_toml())
    for path in list((folder / ENTRANTS).iterdir()):
        if path.name in outdated:  # the user's own files stay
            path.unlink()

    settings = [word for name, value in league.options.items() for word in ("--set", f"{name}={value}")]
    commands = Commands(
        start=_quoted("arena", "watch", game.name if is_built_in(game) or not game.path else _from_here(game.path)),
        entrants=[_quoted(_from_here(folder / ENTRANTS / name)) for name in copies],
        end=_quoted(*settings, "--seed", str(league.seed), "--episode"),
    )
    _write_tables(folder, league, commands)
    write_league_page(folder / PAGE, league, commands)


def _file_name(place: int, standing: Standing) -> str:
    """Safe on every system and in every shell. The true name is inside the file."""
    return f"{place + 1:03}-{re.sub(r'[^A-Za-z0-9]+', '-', standing.name)[:40].strip('-') or 'entrant'}.toml"


def _from_here(path: Path) -> str:
    """Relative to the working folder if it is inside, so that a page passed on with its files gives away no home."""
    path, here = path.resolve(), Path.cwd().resolve()
    text = str(path.relative_to(here) if path.is_relative_to(here) else path)
    return f"./{text}" if text.startswith("-") else text  # or it would be read as a flag


def _quoted(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _write_tables(folder: Path, league: League, commands: Commands) -> None:
    names = [standing.name for standing in league.standings]
    write_csv(folder / "standings.csv", [field.name for field in fields(Standing)], map(astuple, league.standings))
    write_csv(folder / "rejected.csv", ["name", "reason"], map(astuple, league.rejected))
    write_csv(
        folder / "matches.csv",
        ["a", "b", "wins_a", "draws", "wins_b", "score_a", "score_b", "watch"],
        ((names[m.a], names[m.b], *m[2:], commands.watch(m.a, m.b)) for m in league.matches),
    )
    rows, columns = league.places(league.roles[0]), league.places(league.roles[-1])
    shares = league.cross_table()[:, columns].round(4)
    cells = np.where(np.isnan(shares), None, shares.astype(object))  # type: ignore[call-overload]
    write_csv(
        folder / "cross-table.csv",
        ["name", *(names[column] for column in columns)],
        ((names[row], *cells[row]) for row in rows),
    )
