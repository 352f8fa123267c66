"""Plays a league's schedule, and tabulates the results. Entrants are numbered by their place in the list given."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from arena.evolution.streams import Use, stream
from arena.gp.programs import Programs
from arena.leagues.entrants import Entrant
from arena.leagues.standings import Duel, MatchResult
from arena.matches.distinct import distinct_episodes
from arena.matches.engine import Engine
from arena.matches.runner import Runner
from arena.tournament.topologies import Topology, TournamentResults

OnMatches = Callable[[int, int], object] | None
"""Is told the matches played so far, and their total."""


@dataclass(frozen=True)
class LeagueResults:
    matches: list[MatchResult]
    duels: list[Duel]
    wins: np.ndarray
    draws: np.ndarray
    distinct: np.ndarray
    """These three count the episodes of each row against each column."""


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
    programs = [Programs.of(e.program for e in entrants if e.role == role.name) for role in engine.roles]
    runner = Runner(engine, programs, threads)
    first_of_last_role = sum(schedule.sizes[:-1])
    batch = threads * (max(8192 // episodes, 1) if engine.game.compiled else 8)  # short enough to show progress
    matches: dict[tuple[int, int], MatchResult] = {}

    def play(pairs: np.ndarray) -> np.ndarray:
        # With one role, A is the first by name, so that a pair's result does not depend on the draw.
        turned = (pairs[:, :1] > pairs[:, 1:]) & engine.symmetric
        seated = np.where(turned, pairs[:, ::-1], pairs)
        success = np.empty(pairs.shape)
        for first in range(0, len(pairs), batch):
            part = slice(first, first + batch)
            results = runner.play(seated[part], seed, episodes)
            success[part] = results.success
            rows = zip(seated[part].tolist(), results.wins.tolist(), results.draws.tolist(), results.scores.tolist())
            for (a, b), (wins_a, wins_b), draws, scores in rows:
                matches[a, b] = MatchResult(a, first_of_last_role + b, wins_a, draws, wins_b, *scores)
            if progress:
                progress(len(matches), schedule.matches)
        return np.where(turned, success[:, ::-1], success)

    outcome = schedule.run(play, stream(seed, 0, Use.PAIRING))
    played = list(matches.values())
    wins, draws, distinct = np.zeros((3, len(entrants), len(entrants)), int)
    a, b, wins_a, drawn, wins_b = np.array([(m.a, m.b, m.wins_a, m.draws, m.wins_b) for m in played]).T
    wins[a, b], wins[b, a] = wins_a, wins_b
    draws[a, b] = draws[b, a] = drawn
    distinct[a, b] = distinct[b, a] = distinct_episodes(engine, programs, np.array(list(matches)), seed, episodes)
    return LeagueResults(played, list(_duels(outcome, schedule.sizes, episodes)), wins, draws, distinct)


def _duels(outcome: TournamentResults, sizes: Sequence[int], episodes: int) -> Iterator[Duel]:
    """The outcome lists its matches in the order of its duels: one for each, or with two roles two."""
    played = zip(outcome.pairs.tolist(), np.round(outcome.results * episodes, 1).tolist())
    first_of_side = 0, sum(sizes[:-1])
    rounds = [0, 0]
    for side, rivals, winners in outcome.rounds:
        rounds[side] += 1
        offset = first_of_side[side]
        for (first, second), winner in zip((rivals + offset).tolist(), (winners + offset).tolist()):
            pair, points = next(played)
            if len(sizes) == 1:
                yield Duel(rounds[side], (first, second), (second, first), (points[0], points[1]), winner)
            else:
                opponent = first_of_side[1 - side] + pair[1 - side]
                _, second_points = next(played)
                both_points = points[side], second_points[side]
                yield Duel(rounds[side], (first, second), (opponent, opponent), both_points, winner)
