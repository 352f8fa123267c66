"""Plays a league's schedule, and tabulates the results. Entrants are numbered by their place in the list given."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from arena.evolution.streams import Use, stream
from arena.gp.programs import Program, Programs
from arena.leagues.bot_matches import BotMatch, BotMatches
from arena.leagues.entrants import Entrant
from arena.leagues.pairs import as_pair, batches_for, seated
from arena.leagues.scoring import ScoreSheet
from arena.leagues.standings import Duel, Forfeit, MatchResult
from arena.matches.bots.process import MOST_IDLE
from arena.matches.rules.engine import Engine
from arena.matches.runner import Results, Runner
from arena.matches.stepping.distinct import distinct_episodes
from arena.tournament.scores import MeanScore
from arena.tournament.topologies import Topology, TournamentResults

OnMatches = Callable[[int, int], object] | None
"""Is told the matches played so far, and their total."""

_TILE = MOST_IDLE // 2


@dataclass(frozen=True)
class LeagueResults:
    matches: list[MatchResult]
    duels: list[Duel]
    forfeits: list[Forfeit]
    wins: np.ndarray
    draws: np.ndarray
    distinct: np.ndarray
    """These three count the episodes of each row against each column."""
    scores: list[MeanScore]
    forfeited: np.ndarray
    """How many matches each entrant forfeited."""


def play_schedule(
    engine: Engine,
    entrants: Sequence[Entrant],
    schedule: Topology,
    episodes: int,
    seed: int,
    threads: int,
    progress: OnMatches,
) -> LeagueResults:
    """A pair that meets again plays the same episodes, so it is counted once."""
    by_role = [[entrant for entrant in entrants if entrant.role == role.name] for role in engine.roles]
    rosters = [[entrant.player for entrant in group] for group in by_role]
    is_bot = [np.array([not isinstance(player, Program) for player in roster]) for roster in rosters]
    runner, bot_matches = Runner(engine, rosters, threads), BotMatches(engine, seed, episodes)
    first_of_last_role = sum(schedule.sizes[:-1])
    batch = threads * (max(8192 // episodes, 1) if engine.game.compiled else 8)  # short enough to show progress
    matches: dict[tuple[int, int], MatchResult] = {}
    with_bots: dict[tuple[int, int], BotMatch] = {}
    sheet = ScoreSheet([entrant.role for entrant in entrants], episodes, engine.rotations)
    seats, batches = seated((0, 1), engine.sides), batches_for(engine.sides, episodes)

    def note(pairs: list[list[int]], results: Results, forfeits: Sequence[Forfeit] = ()) -> None:
        numbers, new = np.add(pairs, [0, first_of_last_role]), []
        rows = zip(pairs, results.wins.tolist(), results.draws.tolist(), results.scores.tolist())
        for (a, b), (wins_a, wins_b), draws, (score_a, score_b) in rows:
            new.append((a, b) not in matches)
            matches[a, b] = MatchResult(a, first_of_last_role + b, wins_a, draws, wins_b, score_a, score_b)
        if not forfeits:
            sheet.add(numbers, results, np.array(new))
        for entrant, opponent in (numbers[0], numbers[0, ::-1]) if forfeits else ():
            if _has_forfeited(entrants[entrant], forfeits):
                sheet.forfeit(entrant, opponent)
        if progress:
            progress(len(matches), schedule.matches)

    def play_with_bots(pairs: list[tuple[int, int]]) -> None:
        # Tile by tile, so that few bots' processes are needed at a time. Uncompiled rules may not suit threads.
        pairs = sorted(set(pairs) - with_bots.keys(), key=lambda pair: (pair[0] // _TILE, pair[1] // _TILE, pair))
        pool = ThreadPoolExecutor(threads if engine.game.compiled else 1)
        try:
            played = pool.map(bot_matches.play, [(by_role[0][a], by_role[-1][b]) for a, b in pairs])
            for pair, match in zip(pairs, played):
                with_bots[pair] = match
                note([list(pair)], match.results, match.forfeits)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # a match in play ends when its bots' processes do

    def marks_of(results: Results) -> np.ndarray:
        return results.scores if schedule.by_score else results.success

    def marks_with_bots(a: int, b: int) -> np.ndarray:
        match = with_bots[a, b]
        forfeited = [_has_forfeited(entrant, match.forfeits) for entrant in (by_role[0][a], by_role[-1][b])]
        return np.where(np.array(forfeited) & schedule.by_score, np.nan, marks_of(match.results)[0])

    def play(pairs: np.ndarray) -> np.ndarray:
        # With one role, A is the first by name, so that a pair's result does not depend on the draw.
        turned = (pairs[:, :1] > pairs[:, 1:]) & engine.symmetric
        ordered = np.where(turned, pairs[:, ::-1], pairs)
        has_bot = is_bot[0][ordered[:, 0]] | is_bot[-1][ordered[:, 1]]
        marks = np.empty(pairs.shape)
        for first in range(0, len(others := np.flatnonzero(~has_bot)), batch):
            part = others[first : first + batch]
            results = as_pair(runner.play(ordered[part][:, seats], seed, episodes, batches=batches))
            marks[part] = marks_of(results)
            note(ordered[part].tolist(), results)
        if bot_pairs := [(a, b) for a, b in ordered[has_bot].tolist()]:
            play_with_bots(bot_pairs)
            marks[has_bot] = [marks_with_bots(*pair) for pair in bot_pairs]
        return np.where(turned, marks[:, ::-1], marks)

    outcome = schedule.run(play, stream(seed, 0, Use.PAIRING))
    played = list(matches.values())
    wins, draws, distinct = np.zeros((3, len(entrants), len(entrants)), int)
    a, b, wins_a, drawn, wins_b = np.array([(m.a, m.b, m.wins_a, m.draws, m.wins_b) for m in played]).T
    wins[a, b], wins[b, a] = wins_a, wins_b
    draws[a, b] = draws[b, a] = drawn
    counts = np.array([with_bots[pair].distinct if pair in with_bots else 0 for pair in matches])
    if (uncounted := counts == 0).any():
        programs = [Programs.of(player for player in roster if isinstance(player, Program)) for roster in rosters]
        first, second = np.array(list(matches))[uncounted].T
        among_programs = np.column_stack([first - is_bot[0].cumsum()[first], second - is_bot[-1].cumsum()[second]])
        counts[uncounted] = distinct_episodes(engine, programs, among_programs[:, seats], seed, episodes)
    distinct[a, b] = distinct[b, a] = counts
    forfeits = [forfeit for pair in sorted(with_bots) for forfeit in with_bots[pair].forfeits]
    scores = sheet.table(played)
    if schedule.by_score:
        played = [m._replace(score_a=scores.item(m.a, m.b), score_b=scores.item(m.b, m.a)) for m in played]
    duels = list(_duels(outcome, schedule, episodes))
    return LeagueResults(played, duels, forfeits, wins, draws, distinct, sheet.means(scores), sheet.forfeited)


def _has_forfeited(entrant: Entrant, forfeits: Sequence[Forfeit]) -> bool:
    return any((forfeit.role, forfeit.name) == (entrant.role, entrant.name) for forfeit in forfeits)


def _duels(outcome: TournamentResults, schedule: Topology, episodes: int) -> Iterator[Duel]:
    """The outcome lists its matches in the order of its duels: one for each, or two if the rivals do not meet."""
    marks = outcome.results if schedule.by_score else np.round(outcome.results * episodes, 1)
    played = zip(outcome.pairs.tolist(), marks.tolist())
    first_of_side = 0, sum(schedule.sizes[:-1])
    rounds = [0, 0]
    for side, rivals, winners in outcome.rounds:
        rounds[side] += 1
        offset = first_of_side[side]
        for (first, second), winner in zip((rivals + offset).tolist(), (winners + offset).tolist()):
            pair, points = next(played)
            if schedule.rivals_meet:
                yield Duel(rounds[side], (first, second), (second, first), (points[0], points[1]), winner)
            else:
                opponent = first_of_side[1 - side] + pair[1 - side]
                _, second_points = next(played)
                both_points = points[side], second_points[side]
                yield Duel(rounds[side], (first, second), (opponent, opponent), both_points, winner)
