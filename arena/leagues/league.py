"""`arena.league`: many strategies play each other, and are rated."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field
from pydantic_core import to_jsonable_python

from arena.errors import ArenaError
from arena.evolution.settings import TopologyName
from arena.game.loader import GameLike
from arena.lanes.threads import thread_count
from arena.leagues.entrants import Entrant, gather
from arena.leagues.entries import Walker
from arena.leagues.files import claim_league_folder, write_league
from arena.leagues.playing import LeagueResults, OnMatches, play_schedule
from arena.leagues.standings import Duel, League, Rejected, Standing
from arena.leagues.zips import Zips
from arena.matches.bots.process import Limits, Processes
from arena.matches.competitors import CompetitorLike, is_competitor
from arena.matches.judging import judged_by
from arena.matches.rules.engine import Engine, Options, engine_of
from arena.matches.rules.starts import MAX_EPISODES
from arena.matches.strategies.game_runs import changed_options
from arena.seeds import given_or_drawn
from arena.tournament.cycles import Cycles, find_cycles
from arena.tournament.ratings import Ratings, connected_groups, rate
from arena.tournament.topologies import Topology
from arena.validation import validated

log = logging.getLogger("arena")


class _Settings(BaseModel):
    topology: TopologyName
    opponents: int = Field(ge=1)
    episodes: int = Field(ge=1, le=MAX_EPISODES)
    bot_seconds: float = Field(gt=0, le=3600)
    bot_megabytes: int = Field(ge=128, le=10**7)
    record: int | None = Field(ge=0)


def league(
    game: GameLike,
    entrants: Iterable[CompetitorLike] | CompetitorLike,
    *,
    topology: str | None = None,
    opponents: int | None = None,
    episodes: int = 16,
    options: Options = None,
    seed: int | None = None,
    threads: int | None = None,
    out: Path | str | None = None,
    overwrite: bool = False,
    allow_code: bool = False,
    bot_seconds: float = Limits.seconds,
    bot_megabytes: int = Limits.megabytes,
    record: int | None = None,
    progress: OnMatches = None,
) -> League:
    """An entrant is a strategy, a bot, a team, a folder or zip file of those, or a range such as RUN@10..200:10.

    The topology is round-robin, or k-random if `opponents` is given. Without `out`, nothing is written to disk.
    Bots that are found in a folder or zip file run only with `allow_code`. Each bot has a process of its own, with
    `bot_seconds` for a move and `bot_megabytes` of memory. `record` is how many matches the page is to show.
    """
    topology = topology or ("round-robin" if opponents is None else "k-random")
    given: dict[str, object] = {"topology": topology, "opponents": 8 if opponents is None else opponents}
    given |= {"episodes": episodes, "bot_seconds": bot_seconds, "bot_megabytes": bot_megabytes, "record": record}
    settings = validated(_Settings, given, "Settings")
    engine, seed, threads = engine_of(game, options), given_or_drawn(seed), thread_count(threads)
    engine.need_one_kind_of_opponent("A league")
    settings.episodes = engine.even_episodes(settings.episodes)
    folder = None if out is None else Path(out)
    entries: Any = [entrants] if is_competitor(entrants) else entrants
    limits = Limits(settings.bot_seconds, settings.bot_megabytes)
    with Zips() as zips, Processes(limits, engine.rotations) as processes:
        accepted, rejected = gather(entries, engine, Walker(folder, allow_code, zips), processes)
        sizes = [sum(entrant.role == role.name for entrant in accepted) for role in engine.roles]
        _check_enough(engine, sizes, rejected)
        if folder:
            claim_league_folder(folder, overwrite)
        if settings.episodes % engine.rotations:
            log.warning("With an odd number of episodes, the last start of each match is played from one end only.")
        # With one entrant a role there is nobody to knock out, but there is still a match to play.
        topology, by_score = "round-robin" if max(sizes) == 1 else settings.topology, judged_by(engine) == "score"
        schedule = Topology(topology, sizes, settings.opponents, by_score)
        results = play_schedule(engine, accepted, schedule, settings.episodes, seed, threads, progress)
        rated = _standings(accepted, results, by_score)
        order = sorted(range(len(rated)), key=lambda i: (engine.side_of(rated[i].role), rated[i].group, rated[i].rank))
        place = np.argsort(order).tolist()
        # A result that repeats itself is no luck, so cycles go by all the episodes. By score, nobody beats anybody.
        cycles = Cycles(0, ()) if by_score else find_cycles(results.wins, results.draws)
        # Each role's final is its last duel.
        winners = {rated[duel.winner].role: rated[duel.winner].name for duel in results.duels}
        result = League(
            game=engine.game.name,
            options=to_jsonable_python(changed_options(engine.game)),
            topology=schedule.name,
            episodes=settings.episodes,
            seed=seed,
            standings=[rated[index] for index in order],
            rejected=rejected,
            cycles=[[accepted[index].name for index in cycle.entrants] for cycle in cycles.strongest],
            cycle_count=cycles.count,
            winners=winners,
            matches=sorted(match._replace(a=place[match.a], b=place[match.b]) for match in results.matches),
            bracket=[_by_place(duel, place) for duel in results.duels],
            strategies=[accepted[index].competitor for index in order],
            folder=folder,
            forfeits=results.forfeits,
            judged_by=judged_by(engine),
            sides=engine.sides,
        )
        if folder:
            write_league(folder, result, engine.game, [accepted[index].player for index in order], settings.record)
    return result


def _check_enough(engine: Engine, sizes: Sequence[int], rejected: Sequence[Rejected]) -> None:
    if sum(sizes) < 2 or min(sizes) == 0:
        need = "two entrants" if engine.symmetric else "an entrant for each role"
        has = " and ".join(f"{size} for {role.name}" for size, role in zip(sizes, engine.roles))
        reasons = "".join(f"\n{entry.name}: {entry.reason}" for entry in rejected[:10])
        raise ArenaError(f"A league needs {need}, and this one has {has}. Add more, such as `random`.{reasons}")


def _standings(entrants: Sequence[Entrant], results: LeagueResults, by_score: bool) -> list[Standing]:
    """In the order of the entrants."""
    ratings = Ratings(*np.array(results.scores).T) if by_score else rate(results.wins, results.draws, results.distinct)
    forfeited = results.forfeited * by_score  # one that forfeits may be level with the lowest that did not
    groups = connected_groups(results.distinct > 0)
    roles = np.array([entrant.role for entrant in entrants])
    standings = []
    for index, entrant in enumerate(entrants):
        rivals = (roles == entrant.role) & (groups == groups[index])
        is_level = ratings.rating == ratings.rating[index]
        is_ahead = (ratings.rating > ratings.rating[index]) | is_level & (forfeited < forfeited[index])
        standing = Standing(
            name=entrant.name,
            role=entrant.role,
            rank=1 + int(np.sum(is_ahead[rivals])),
            rating=float(ratings.rating[index]),
            low=float(ratings.low[index]),
            high=float(ratings.high[index]),
            wins=int(results.wins[index].sum()),
            draws=int(results.draws[index].sum()),
            losses=int(results.wins[:, index].sum()),
            distinct_episodes=int(results.distinct[index].sum()),
            group=1 + int(groups[index]),
            score=results.scores[index].mean,
            score_low=results.scores[index].low,
            score_high=results.scores[index].high,
        )
        standings.append(standing)
    return standings


def _by_place(duel: Duel, place: Sequence[int]) -> Duel:
    """The duel with places in the standings instead of entrants' numbers."""
    return replace(
        duel,
        rivals=(place[duel.rivals[0]], place[duel.rivals[1]]),
        opponents=(place[duel.opponents[0]], place[duel.opponents[1]]),
        winner=place[duel.winner],
    )
