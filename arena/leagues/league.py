"""`arena.league`: many strategies play each other, and are rated."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel, Field
from pydantic_core import to_jsonable_python

from arena.errors import ArenaError
from arena.evolution.loop import Use, stream
from arena.evolution.settings import TopologyName
from arena.game.loader import GameLike
from arena.gp.programs import Programs
from arena.leagues.entrants import Entrant, gather
from arena.leagues.files import MARKER, write_league
from arena.leagues.standings import Duel, League, Match, Rejected, Standing
from arena.matches.common import Options, engine_of, given_or_drawn, thread_count
from arena.matches.engine import Engine
from arena.matches.finding import StrategyLike
from arena.matches.runner import Runner
from arena.matches.starts import MAX_EPISODES
from arena.matches.strategies import Strategy
from arena.store.files import claim_folder
from arena.tournament.cycles import find_cycles
from arena.tournament.ratings import Ratings, episode_tables, rate
from arena.tournament.topologies import Outcome, Topology
from arena.validation import validated

OnMatches = Callable[[int, int], object] | None
"""Is told the matches played so far, and their total."""

log = logging.getLogger("arena")


class _Settings(BaseModel):
    topology: TopologyName
    opponents: int = Field(ge=1)
    episodes: int = Field(ge=1, le=MAX_EPISODES)


def league(
    game: GameLike,
    entrants: Iterable[StrategyLike] | StrategyLike,
    *,
    topology: str | None = None,
    opponents: int | None = None,
    episodes: int = 16,
    options: Options = None,
    seed: int | None = None,
    threads: int | None = None,
    out: Path | str | None = None,
    overwrite: bool = False,
    progress: OnMatches = None,
) -> League:
    """An entrant is a strategy, a folder of them, or a range of a run's generations such as RUN@10..200:10.

    The topology is round-robin, or k-random if `opponents` is given. Without `out`, nothing is written to disk.
    """
    topology = topology or ("round-robin" if opponents is None else "k-random")
    given = {"topology": topology, "opponents": 8 if opponents is None else opponents, "episodes": episodes}
    settings = validated(_Settings, given, "Settings")
    engine, seed, threads = engine_of(game, options), given_or_drawn(seed), thread_count(threads)
    field, rejected = gather([entrants] if isinstance(entrants, str | Path | Strategy) else entrants, engine)
    sizes = [sum(entrant.role == role.name for entrant in field) for role in engine.roles]
    _check_enough(engine, sizes, rejected)
    if out is not None:
        claim_folder(Path(out), MARKER, overwrite)
    if engine.symmetric and settings.episodes % 2:
        log.warning("With an odd number of episodes, the last start of each match is played from one end only.")

    # With one entrant a role there is nobody to knock out, but there is still a match to play.
    schedule = Topology("round-robin" if max(sizes) == 1 else settings.topology, sizes, settings.opponents)
    outcome, matches = _play(engine, field, schedule, settings.episodes, seed, threads, progress)
    played = np.array([match[:5] for match in matches])
    wins, draws = episode_tables(len(field), played[:, :2], played[:, [2, 4]], played[:, 3])
    ratings, cycles = rate(wins, draws), find_cycles(wins, draws)
    order = sorted(range(len(field)), key=lambda i: (engine.side_of(field[i].role), -ratings.rating[i]))
    place = np.argsort(order).tolist()
    standings = [_standing(field, index, ratings, wins, draws) for index in order]
    bracket = list(_duels(outcome, sizes, place, settings.episodes))
    defaults = {name: option.default for name, (_, option) in engine.game.declared_options().items()}
    result = League(
        game=engine.game.name,
        options=to_jsonable_python({k: value for k, value in engine.game.options.items() if value != defaults[k]}),
        topology=schedule.name,
        episodes=settings.episodes,
        seed=seed,
        standings=standings,
        rejected=rejected,
        cycles=[[field[index].name for index in cycle.entrants] for cycle in cycles.strongest],
        cycle_count=cycles.count,
        winners={standings[duel.winner].role: standings[duel.winner].name for duel in bracket},  # the finals come last
        matches=sorted(Match(place[match.a], place[match.b], *match[2:]) for match in matches),
        bracket=bracket,
        strategies=[field[index].strategy for index in order],
        folder=None if out is None else Path(out),
    )
    if out is not None:
        write_league(Path(out), result, engine.game)
    return result


def _check_enough(engine: Engine, sizes: Sequence[int], rejected: Sequence[Rejected]) -> None:
    if sum(sizes) < 2 or min(sizes) == 0:
        need = "two entrants" if engine.symmetric else "an entrant for each role"
        has = " and ".join(f"{size} for {role.name}" for size, role in zip(sizes, engine.roles))
        reasons = "".join(f"\n{entry.name}: {entry.reason}" for entry in rejected[:10])
        raise ArenaError(f"A league needs {need}, and this one has {has}. Add more, such as `random`.{reasons}")


def _play(
    engine: Engine,
    field: Sequence[Entrant],
    schedule: Topology,
    episodes: int,
    seed: int,
    threads: int,
    progress: OnMatches,
) -> tuple[Outcome, list[Match]]:
    """The matches hold indices into `field`. A pair that meets again plays the same episodes, so it is listed once."""
    programs = [Programs.of(e.program for e in field if e.role == role.name) for role in engine.roles]
    runner, offset = Runner(engine, programs, threads), sum(schedule.sizes[:-1])
    batch = threads * (max(8192 // episodes, 1) if engine.game.compiled else 8)  # short enough to show progress
    matches: dict[tuple[int, int], Match] = {}

    def play(pairs: np.ndarray) -> np.ndarray:
        # With one role, A is the first by name, so that a pair's result does not depend on the draw.
        turned = (pairs[:, :1] > pairs[:, 1:]) & engine.symmetric
        seated, success = np.where(turned, pairs[:, ::-1], pairs), np.empty(pairs.shape)
        for first in range(0, len(pairs), batch):
            part = slice(first, first + batch)
            results = runner.play(seated[part], seed, episodes)
            success[part] = results.success
            columns = (array.tolist() for array in (seated[part], results.wins, results.draws, results.scores))
            for (a, b), wins, draws, scores in zip(*columns):
                matches[a, b] = Match(a, b + offset, wins[0], draws, wins[1], *scores)
            if progress:
                progress(len(matches), schedule.matches)
        return np.where(turned, success[:, ::-1], success)

    return schedule.run(play, stream(seed, 0, Use.PAIRING)), list(matches.values())


def _standing(field: Sequence[Entrant], index: int, ratings: Ratings, wins: np.ndarray, draws: np.ndarray) -> Standing:
    entrant = field[index]
    ahead = np.flatnonzero(ratings.rating > ratings.rating[index]).tolist()
    rank = 1 + sum(field[other].role == entrant.role for other in ahead)
    rating, low, high = (float(values[index]) for values in (ratings.rating, ratings.low, ratings.high))
    won, drawn, lost = (int(counts.sum()) for counts in (wins[index], draws[index], wins[:, index]))
    return Standing(entrant.name, entrant.role, rank, rating, low, high, won, drawn, lost)


def _duels(outcome: Outcome, sizes: Sequence[int], place: Sequence[int], episodes: int) -> Iterator[Duel]:
    """The outcome lists its matches in the order of its duels: one for each, or with two roles two."""
    played = zip(outcome.pairs.tolist(), np.round(outcome.results * episodes, 1).tolist())
    places, rounds = (place[: sizes[0]], place[-sizes[-1] :]), [0, 0]
    for side, rivals, winners in outcome.rounds:
        rounds[side] += 1
        for (first, second), winner in zip(rivals, winners):
            pair, points = next(played)
            duellists = places[side][first], places[side][second]
            opponents = duellists[::-1]
            if len(sizes) == 2:
                opponents = (places[1 - side][pair[1 - side]],) * 2
                points = points[side], next(played)[1][side]
            yield Duel(rounds[side], duellists, opponents, tuple(points), places[side][winner])
