"""`arena.cross_play`: every strategy of one list against every strategy of another."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from arena.errors import ArenaError
from arena.game.loader import GameLike
from arena.lanes.threads import thread_count
from arena.matches.competitors import CompetitorLike, find_competitor, is_competitor, roles_of
from arena.matches.rules.engine import Engine, Options, engine_of
from arena.matches.runner import Runner
from arena.seeds import given_or_drawn
from arena.tournament.lineups import lineup, lineups

if TYPE_CHECKING:
    import pandas as pd

MAX_MATCHES = 1_000_000
_MOST_SHOWN = 30


@dataclass(frozen=True, eq=False)
class CrossPlayed:
    """`[i, j]` is the match of row `i` against column `j`. Pairs are in the order row, column."""

    rows: list[str]
    columns: list[str]
    shares: np.ndarray
    """The row's share of the points, with a draw as half."""
    scores: np.ndarray = field(repr=False)
    """Both mean scores, without shaping."""
    wins: np.ndarray = field(repr=False)
    """The episodes that each won."""
    draws: np.ndarray = field(repr=False)
    episodes: int
    seed: int

    def to_frame(self) -> "pd.DataFrame":
        """The shares, under the strategies' names."""
        import pandas as pd

        return pd.DataFrame(self.shares, self.rows, self.columns, copy=True)

    def _repr_html_(self) -> str:
        caption = f"Each row's share of the points (a draw is half) in {self.episodes:,} episodes, seed {self.seed}."
        if max(self.shares.shape) > _MOST_SHOWN:
            caption += f" At most {_MOST_SHOWN} of the {len(self.rows)} rows and {len(self.columns)} columns are shown."
        names = "".join(f"<th>{escape(name)}</th>" for name in self.columns[:_MOST_SHOWN])
        lines = [f'<caption style="caption-side: bottom">{caption}</caption>', f"<tr><th></th>{names}</tr>"]
        for name, shares in zip(self.rows, self.shares[:_MOST_SHOWN, :_MOST_SHOWN]):
            lines.append(f"<tr><th>{escape(name)}</th>{''.join(map(_cell, shares))}</tr>")
        return f"<table>{''.join(lines)}</table>"


def _cell(share: float) -> str:
    """Blue where the row is ahead and orange where it is behind. A tint suits light and dark notebooks alike."""
    colour = "86, 184, 255" if share > 0.5 else "255, 150, 48"
    return f'<td style="text-align: center; background: rgba({colour}, {1.2 * abs(share - 0.5):.2f})">{share:.2f}</td>'


def cross_play(
    game: GameLike,
    rows: CompetitorLike | Iterable[CompetitorLike],
    columns: CompetitorLike | Iterable[CompetitorLike],
    *,
    episodes: int = 16,
    seed: int | None = None,
    options: Options = None,
    threads: int | None = None,
) -> CrossPlayed:
    """Plays every row against every column, on the starts that `arena.play` uses under the same seed.

    In a two-role game the rows take the first role, unless they or the columns fit only the other way round.
    In a free-for-all the column takes all the other sides: its wins are their sum, and its score is their mean.
    """
    engine, seed = engine_of(game, options), given_or_drawn(seed)
    engine.need_one_kind_of_opponent("Cross-play")
    episodes = engine.even_episodes(episodes)
    rows, columns = _listed(rows, "rows"), _listed(columns, "columns")
    if len(rows) * len(columns) > MAX_MATCHES:
        raise ArenaError(f"{len(rows):,} rows by {len(columns):,} columns is over the limit of {MAX_MATCHES:,} cells.")
    side = 0 if engine.symmetric or _fit(engine, 0, rows, columns) or not _fit(engine, 1, rows, columns) else 1
    mine = [find_competitor(name, engine, engine.seats[side].role.name) for name in rows]
    theirs = [find_competitor(name, engine, engine.seats[1 - side].role.name) for name in columns]
    own, other = ([strategy.compile(engine) for strategy in group] for group in (mine, theirs))
    programs = lineup(side, mine=own, theirs=other, sides=engine.sides)
    matches = lineups(side, mine=np.arange(len(rows))[:, None], theirs=np.arange(len(columns)), sides=engine.sides)
    results = Runner(engine, programs, thread_count(threads)).play(matches, seed, episodes)
    shape = len(rows), len(columns)
    scores = np.column_stack([results.scores[:, side], np.delete(results.scores, side, axis=1).mean(axis=1)])
    wins = np.column_stack([results.wins[:, side], np.delete(results.wins, side, axis=1).sum(axis=1)])
    return CrossPlayed(
        rows=[strategy.name for strategy in mine],
        columns=[strategy.name for strategy in theirs],
        shares=results.success[:, side].reshape(shape),
        scores=scores.reshape(*shape, 2),
        wins=wins.reshape(*shape, 2),
        draws=results.draws.reshape(shape),
        episodes=episodes,
        seed=seed,
    )


def _listed(given: CompetitorLike | Iterable[CompetitorLike], what: str) -> list[CompetitorLike]:
    listed: list[Any] = [given] if is_competitor(given) or not isinstance(given, Iterable) else list(given)
    if not listed:
        raise ArenaError(f"The {what} need at least one strategy.")
    for entry in listed:
        if not is_competitor(entry):
            kinds = "a Strategy, a file, a run folder, a name, a bot or a Team"
            raise ArenaError(f"Each of the {what} is {kinds}, not {entry!r:.60}.")
    return listed


def _fit(engine: Engine, side: int, rows: Sequence[CompetitorLike], columns: Sequence[CompetitorLike]) -> bool:
    """Whether all the rows can play `side`, and all the columns the other."""
    groups = lineup(side, mine=rows, theirs=columns)
    return all(role.name in roles_of(name, engine) for role, group in zip(engine.roles, groups) for name in group)
