"""A league's HTML page."""

import io
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from arena.leagues.pairs import seated
from arena.leagues.recording import RecordedMatch
from arena.leagues.standings import Duel, League
from arena.pages.page import data_uri, score_writer, win_colours, within_range, write_page
from arena.pages.player import player_script

FIRST_EPISODE = 1
_MOST_NUMBERED = 32
"""A cross-table with more columns than this, or twice as many rows, is a map of colours."""
_MOST_LABELS = 40
_TREE_ROUNDS = 5
"""A bracket's last rounds are drawn as a tree. Any before them are listed, as all are on a narrow screen."""


@dataclass(frozen=True)
class Commands:
    """The quoted pieces of the command that replays a match. The page's script joins them as `watch` does."""

    start: str
    entrants: list[str]
    end: str
    where: str
    """The folder to run it in, in words."""
    sides: int

    def watch(self, a: int, b: int) -> str:
        players = seated([self.entrants[a], self.entrants[b]], self.sides)
        return " ".join([self.start, *players, self.end, str(FIRST_EPISODE)])


class _Branch(NamedTuple):
    duel: Duel
    feeders: "list[_Branch | None]"
    """The duel that each rival came from, if it had one."""


def write_league_page(path: Path, league: League, commands: Commands, recorded: Sequence[RecordedMatch]) -> Path:
    """The page is for publishing, so it holds nothing of any entrant's source."""
    rows, columns = league.places(league.roles[0]), league.places(league.roles[-1])
    table, by_score = league.cross_table()[np.ix_(rows, columns)], league.judged_by == "score"
    return write_page(
        path,
        "league.html",
        title=f"{league.game} league",
        league=league,
        rows=rows,
        columns=columns,
        by_score=by_score,
        cross=_cross_table(table, by_score),
        extremes=(np.nanmin(table), np.nanmax(table)),
        brackets={role: _bracket(league, role) for role in league.winners},
        first_episode=FIRST_EPISODE,
        commands=commands,
        rejected=[(entry.name, _without_quotes(entry.reason)) for entry in league.rejected],
        forfeits=_forfeit_notices(league),
        recorded=recorded,
        player_script=player_script(),
        data={
            "names": [standing.name for standing in league.standings],
            "matches": [number for m in league.matches for number in (m.a, m.b, m.wins_a, m.draws, m.wins_b)],
            "scores": [league.format_score(score) for m in league.matches for score in m[-2:]] if by_score else None,
            "forfeited": [index for index, match in enumerate(league.matches) if league.is_forfeited(match)],
            "rows": rows,
            "columns": columns,
            "commands": vars(commands),
        },
    )


def _without_quotes(reason: str) -> str:
    """Its later lines quote the entrant's source."""
    return reason.partition("\n")[0]


def _forfeit_notices(league: League) -> list[tuple[str, str]]:
    """A heading and a text for each bot that forfeited."""
    by_bot = defaultdict(list)
    for forfeit in league.forfeits:
        by_bot[forfeit.role, forfeit.name].append(forfeit)
    notices = []
    for (role, name), forfeits in by_bot.items():
        first = max(forfeits, key=lambda forfeit: forfeit.step > 0)  # rather than one that was never played
        who = f"{name} ({role})" if len(league.roles) > 1 else name
        when = f"at step {first.step:,} of episode {first.episode:,}" if first.step else "before play"
        heading = f"{who}: {len(forfeits):,} match{'es' * (len(forfeits) > 1)}"
        notices.append((heading, f"Against {first.opponent}, {when}. {_without_quotes(first.reason)}"))
    return notices


def _cross_table(table: np.ndarray, by_score: bool) -> dict[str, Any]:
    shares = within_range(table) if by_score else table
    colours = win_colours(shares)
    if shares.shape[1] <= _MOST_NUMBERED and len(shares) <= 2 * _MOST_NUMBERED:
        write: Callable[[float], str] = score_writer(table.flat, 3) if by_score else lambda share: f"{100 * share:.0f}"
        cells = [
            [None if np.isnan(share) else (share, rgb.tobytes().hex(), write(value)) for share, rgb, value in zip(*row)]
            for row in zip(shares, colours, table)
        ]
        return {"cells": cells}
    picture = io.BytesIO()
    Image.fromarray(colours).save(picture, "png")
    row_step, column_step = (next(s for s in (1, 2, 5, 10, 20, 50) if n <= s * _MOST_LABELS) for n in shares.shape)
    return {"map": data_uri(picture.getvalue(), "image/png"), "row_step": row_step, "column_step": column_step}


def _bracket(league: League, role: str) -> dict[str, Any]:
    duels = [duel for duel in league.bracket if league.standings[duel.winner].role == role]
    rounds = duels[-1].round
    first_drawn = max(rounds - _TREE_ROUNDS + 1, 1)
    won_by = {(duel.round, duel.winner): duel for duel in duels}

    def branch(duel: Duel) -> _Branch:
        earlier = [won_by.get((duel.round - 1, rival)) for rival in duel.rivals] if duel.round > first_drawn else []
        return _Branch(duel, [branch(feeder) if feeder else None for feeder in earlier])

    last_names = {rounds: "Final", rounds - 1: "Semi-finals", rounds - 2: "Quarter-finals"}
    named = {number: last_names.get(number, f"Round {number}") for number in range(1, rounds + 1)}
    return {
        "tree": branch(duels[-1]),
        "headings": [named[number] for number in range(first_drawn, rounds + 1)],
        "rounds": {named[number]: [duel for duel in duels if duel.round == number] for number in reversed(named)},
    }
