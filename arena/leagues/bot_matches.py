"""Plays the matches of a league in which a bot takes part. A bot that fails forfeits that match."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.gp.programs import Program
from arena.leagues.downloads import without_numbers
from arena.leagues.entrants import Entrant, legible
from arena.leagues.pairs import as_pair, batches_for, seated
from arena.leagues.standings import Forfeit
from arena.matches.bots.bot import Bot
from arena.matches.bots.code import BotFile
from arena.matches.bots.faults import BotError
from arena.matches.bots.process import TooSlow
from arena.matches.rules.engine import Engine
from arena.matches.rules.starts import episode_starts
from arena.matches.runner import Results
from arena.matches.stepping.distinct import DistinctCounter
from arena.matches.stepwise import Lineup, play_match, play_matches
from arena.matches.strategies.finding import built_in_strategies
from arena.matches.teams import BotTeam
from arena.store.paths import without_full_paths

MOST_TIME_OUTS = 3
"""After this many, a bot forfeits its other matches unplayed. Waiting for it in each could take hours."""


class BotMatch(NamedTuple):
    results: Results
    distinct: int
    forfeits: list[Forfeit]


class BotMatches:
    """Threads may share it."""

    def __init__(self, engine: Engine, seed: int, episodes: int) -> None:
        self._engine, self._episodes = engine, episodes
        self._starts = episode_starts(seed, episodes, rotations=engine.rotations)
        self._time_outs: Counter[tuple[str, str]] = Counter()

    def play(self, pair: Sequence[Entrant]) -> BotMatch:
        forfeits = {seat: forfeit for seat in range(2) if (forfeit := self._barred(pair, seat))}
        if not forfeits:
            try:
                return self._played(seated([one.player for one in pair], self._engine.sides))
            except BotError as error:
                forfeits[error.seat % 2] = self._forfeit(pair, error)
        for seat in {0, 1} - forfeits.keys():
            forfeits |= self._tried_alone(pair, seat)
        wins = [self._episodes * (seat not in forfeits) for seat in range(2)]
        results = Results(self._episodes, np.zeros((1, 2)), np.zeros((1, 2)), np.array([wins]), np.zeros(1, int))
        return BotMatch(results, self._episodes, list(forfeits.values()))

    def _played(self, lineup: Lineup) -> BotMatch:
        counter, parts = DistinctCounter(self._engine, self._starts), []
        if counter.traced:
            parts.append(play_match(self._engine, lineup, self._starts[:, : counter.traced], counter.play_block))
        if counter.traced < self._episodes:
            try:
                parts += play_matches(self._engine, [lineup], [self._starts[:, counter.traced :]])
            except BotError as error:
                raise error.in_episode(counter.traced + (error.episode or 0)) from None
        batches = batches_for(self._engine.sides, self._episodes)
        results = Results.of_episodes(np.hstack(parts), self._engine.result_rows, batches)
        return BotMatch(as_pair(results), counter.count(), [])

    def _tried_alone(self, pair: Sequence[Entrant], seat: int) -> dict[int, Forfeit]:
        """A broken bot must not win because its opponent broke first, so it has to last a match against `random`."""
        if isinstance(pair[seat].player, Program):
            return {}
        lineup = [one.player for one in pair]
        lineup[1 - seat] = built_in_strategies(self._engine, pair[1 - seat].role)["random"].compile(self._engine)
        try:
            play_matches(self._engine, [seated(lineup, self._engine.sides)], [self._starts])
        except BotError as error:
            return {seat: self._forfeit(pair, error)}
        return {}

    def _barred(self, pair: Sequence[Entrant], seat: int) -> Forfeit | None:
        entrant = pair[seat]
        if self._time_outs[entrant.role, entrant.name] < MOST_TIME_OUTS:
            return None
        reason = f"It had run out of time in {MOST_TIME_OUTS} matches, so it was not asked to play this one."
        return Forfeit(entrant.name, entrant.role, pair[1 - seat].name, 1, 0, reason)

    def _forfeit(self, pair: Sequence[Entrant], error: BotError) -> Forfeit:
        entrant = pair[error.seat % 2]
        self._time_outs[entrant.role, entrant.name] += isinstance(error.fault, TooSlow)
        members = entrant.competitor.members if isinstance(entrant.competitor, BotTeam) else [entrant.competitor]
        episode, reason = 1 + (error.episode or 0), legible(without_full_paths(error.fault.reason))
        for bot in members:  # the reason names its file, which may have a student's number
            if isinstance(bot, Bot) and isinstance(bot.code, BotFile):
                reason = without_numbers(reason, bot.code.path.parts)
        return Forfeit(entrant.name, entrant.role, pair[1 - error.seat % 2].name, episode, error.step, reason)
