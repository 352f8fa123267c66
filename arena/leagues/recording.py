"""Records an episode of each of a league's matches for its page, within limits that keep the page small."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.errors import ArenaError
from arena.game.interface import Game
from arena.gp.programs import Program
from arena.lanes.operations import LANES
from arena.leagues.pairs import leads, seated
from arena.leagues.standings import League, MatchResult
from arena.matches.players import PlayerLike
from arena.matches.recordings import record
from arena.matches.rules.engine import Engine
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.episode import Episode
from arena.matches.stepping.steppers import stepper_for
from arena.pages.player import pack

log = logging.getLogger("arena")

MAX_MATCHES = 500
"""A round robin of 32 has 496."""
MAX_SHAPES = 8_000_000
MAX_BYTES = 12_000_000
LARGE_LEAGUE_SHARE = 0.24
"""A league of more matches gets this share of each limit. That is 120 matches: those among its first 16."""


class RecordedMatch(NamedTuple):
    a: int
    b: int
    episode: int
    """Numbered from 1."""
    packed: str


def record_matches(
    league: League, engine: Engine, players: Sequence[PlayerLike], count: int | None = None
) -> list[RecordedMatch]:
    """`players` are in the order of the standings. A `count` of matches replaces all the default limits."""
    if type(engine.game).draw is Game.draw:
        return []
    share = 1 if len(league.matches) <= MAX_MATCHES else LARGE_LEAGUE_SHARE
    recorded: list[RecordedMatch] = []
    problems: list[str] = []
    shapes = size = 0
    for match in _by_interest(league)[: round(share * MAX_MATCHES) if count is None else count]:
        if count is None and (shapes >= share * MAX_SHAPES or size >= share * MAX_BYTES):
            break
        lineup = seated([players[match.a], players[match.b]], engine.sides)
        names = seated([league.standings[match.a].name, league.standings[match.b].name], engine.sides)
        try:
            index = _telling_episode(league, engine, lineup, match)
            packed = pack(record(Episode(engine, lineup, league.seed, index), names))
        except ArenaError as error:  # the results stand, though a match cannot be drawn
            problems.append(str(error))
            continue
        recorded.append(RecordedMatch(match.a, match.b, index + 1, packed.text))
        shapes, size = shapes + packed.shapes, size + len(packed.text)
    if problems:
        log.warning("The page cannot show %s of the matches. %s", f"{len(problems):,}", problems[0])
    return recorded


def _by_interest(league: League) -> list[MatchResult]:
    """A bracket from its final backwards, and otherwise the matches among the highest ranked first.

    A forfeit has no episode to show.
    """
    rounds = {frozenset(pair): duel.round for duel in league.bracket for pair in zip(duel.rivals, duel.opponents)}
    ranks = [standing.rank for standing in league.standings]

    def order(match: MatchResult) -> tuple[int, ...]:
        pair = match.a, match.b
        return -rounds.get(frozenset(pair), 0), *sorted((ranks[place] for place in pair), reverse=True)

    return sorted((match for match in league.matches if not league.is_forfeited(match)), key=order)


def _telling_episode(league: League, engine: Engine, lineup: Sequence[PlayerLike], match: MatchResult) -> int:
    """The index of the first episode to end as the match did, so that its winner is not shown losing.

    Finding it means playing the match again, so where that is slow, or wins do not count, it is simply the first.
    """
    is_quick = engine.game.compiled and all(isinstance(player, Program) for player in lineup)
    if not is_quick or league.judged_by == "score":
        return 0
    starts = episode_starts(league.seed, min(league.episodes, LANES), rotations=engine.rotations)
    results = stepper_for(engine, lineup).play(starts)
    wins, scores = results[engine.result_rows.wins], results[engine.result_rows.scores]
    lead = wins[0] - wins[1] if engine.sides == 2 else leads(scores.T)
    return int(np.argmax(lead == np.sign(match.wins_a - match.wins_b)))
