"""How a run's champions fare against opponents that stay the same: scripted baselines, and any that were given."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena.coevolution.report.champions import champions_of
from arena.gp.programs import Program, Programs
from arena.matches.given_opponents import Yardsticks, opposing_lineups
from arena.matches.players import PlayerLike
from arena.matches.rules.engine import Engine
from arena.matches.rules.starts import Seed, episode_starts
from arena.matches.runner import Roster, Runner
from arena.matches.stepping.distinct import DistinctCounter, distinct_episodes
from arena.matches.stepwise import play_match
from arena.matches.strategies.finding import baselines
from arena.matches.strategies.game_runs import GameRun
from arena.tournament.lineups import facing, lineups
from arena.tournament.ratings import share_interval

_SETS, _STANDARD_ERRORS = 8, 3
"""A lead over so many sets of starts is clear if it is this many of its standard errors."""


@dataclass(frozen=True)
class Curve:
    """One role's champions against one baseline. The arrays have a value for each generation."""

    role: str
    baseline: str
    generations: np.ndarray
    wins: np.ndarray
    draws: np.ndarray
    score: np.ndarray
    """The mean score, without shaping."""
    success: np.ndarray
    """The share of points: a win is one point, and a draw half. Three or more sides go by placings."""
    episodes: int

    @property
    def losses(self) -> np.ndarray:
        return self.episodes - self.wins - self.draws


@dataclass(frozen=True)
class BaselineResult:
    """One champion's match against one baseline. The counts are of episodes."""

    wins: int
    draws: int
    losses: int
    score: float
    opponents_score: float
    success: float
    distinct_episodes: int

    @property
    def interval(self) -> tuple[float, float]:
        return share_interval(self.success, self.distinct_episodes)

    @property
    def is_clear_loss(self) -> bool:
        """The score must agree, since in some games a few large wins outweigh many small losses."""
        return self.interval[1] < 0.5 and self.score < self.opponents_score


class Ahead(NamedTuple):
    """A script and a champion of the same role, each with its mean score against the same opponents."""

    script: str
    score: float
    champions_score: float


def _runner(engine: Engine, side: int, mine: Roster, others: Sequence[Sequence[PlayerLike]], threads: int) -> Runner:
    """Index i on all the other sides is the line-up `others[i]`."""
    rosters: list[Roster] = [*zip(*others)]
    return Runner(engine, facing(side, mine, rosters), threads)


def baseline_curve(
    engine: Engine,
    run: GameRun,
    generations: Iterable[int],
    seed: Seed,
    episodes: int | None = None,
    threads: int = 1,
) -> list[Curve]:
    """A curve for each role that evolved and each of its yardsticks, in the order of `generations`.

    A point depends only on its generation, the seed and the episodes, so a curve can be built up a call at a time.
    """
    generations, yardsticks, curves = list(generations), Yardsticks(run, engine), []
    episodes = episodes or engine.whole_rotations(4 if yardsticks.are_slow else 64)
    for side, champions in champions_of(engine, run, generations).items():
        opponents = yardsticks.against(side)
        players = [[one.compile(engine) for one in others] for others in opponents.values()]
        theirs, mine = np.indices((len(players), len(champions))).reshape(2, -1)
        runner = _runner(engine, side, champions, players, threads)
        results = runner.play(lineups(side, mine=mine, theirs=theirs, sides=engine.sides), seed, episodes)
        for index, name in enumerate(opponents):
            rows = theirs == index
            wins, score, success = (table[rows, side] for table in (results.wins, results.scores, results.success))
            role, draws = engine.roles[side].name, results.draws[rows]
            curves.append(Curve(role, name, np.array(generations), wins, draws, score, success, episodes))
    return curves


def against_baseline(
    engine: Engine, side: int, program: Program, others: Sequence[PlayerLike], seed: Seed, episodes: int, threads: int
) -> BaselineResult:
    players: list[PlayerLike] = facing(side, program, others)
    pair = np.zeros((1, engine.sides), int)
    results = Runner(engine, [[player] for player in players], threads).play(pair, seed, episodes)
    programs = [Programs.of([player]) for player in players if isinstance(player, Program)]
    if len(programs) == len(players):
        distinct = int(distinct_episodes(engine, programs, pair, seed, episodes)[0])
    else:
        starts = episode_starts(seed, episodes, rotations=engine.rotations)
        counter = DistinctCounter(engine, starts)
        if counter.traced:
            play_match(engine, players, starts[:, : counter.traced], counter.play_block)
        distinct = counter.count()
    wins, draws, scores = int(results.wins[0, side]), int(results.draws[0]), results.scores[0].tolist()
    score = scores.pop(side)
    theirs, success = sum(scores) / max(len(scores), 1), float(results.success[0, side])
    return BaselineResult(wins, draws, episodes - wins - draws, score, theirs, success, distinct)


def scripts_ahead(engine: Engine, side: int, program: Program, seed: Seed, episodes: int, threads: int) -> list[Ahead]:
    """The scripts of the program's own role that clearly outscore it, against all the scripts of the other roles."""
    own = baselines(engine, engine.seats[side].role.name)
    rivals = Programs.of([program, *(script.compile(engine) for script in own.values())])
    scripted = opposing_lineups([baselines(engine, seat.role.name) for seat in engine.other_seats(side)])
    field = [[script.compile(engine) for script in others] for others in scripted.values()]
    mine, theirs, sets = np.indices((len(rivals), len(field), _SETS)).reshape(3, -1)
    runner = _runner(engine, side, rivals, field, threads)
    results = runner.play(
        lineups(side, mine=mine, theirs=theirs, sides=engine.sides), seed, max(episodes // _SETS, 1), sets
    )
    its, *scripts = results.scores[:, side].reshape(len(rivals), len(field), _SETS).mean(axis=1)
    return [
        Ahead(name, float(scores.mean()), float(its.mean()))
        for name, scores in zip(own, scripts)
        if (scores - its).mean() > _STANDARD_ERRORS * (scores - its).std(ddof=1) / np.sqrt(_SETS)
    ]
