"""How a run's champions fare against opponents that stay the same: scripted baselines, and any that were given."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena.coevolution.report.champions import champions_of
from arena.gp.programs import Program, Programs
from arena.matches.distinct import DistinctCounter, distinct_episodes
from arena.matches.engine import Engine
from arena.matches.finding import baselines
from arena.matches.game_runs import GameRun
from arena.matches.given_opponents import Yardsticks
from arena.matches.players import PlayerLike
from arena.matches.runner import Runner
from arena.matches.starts import Seed, episode_starts
from arena.matches.stepwise import play_match
from arena.tournament.lineups import lineup, lineups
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
    episodes: int

    @property
    def losses(self) -> np.ndarray:
        return self.episodes - self.wins - self.draws

    @property
    def success(self) -> np.ndarray:
        """The share of points: a win is one point, and a draw half."""
        return (self.wins + self.draws / 2) / self.episodes


@dataclass(frozen=True)
class BaselineResult:
    """One champion's match against one baseline. The counts are of episodes."""

    wins: int
    draws: int
    losses: int
    score: float
    opponents_score: float
    distinct_episodes: int

    @property
    def success(self) -> float:
        return (self.wins + self.draws / 2) / (self.wins + self.draws + self.losses)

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
    episodes = episodes or (4 if yardsticks.are_slow else 64)
    for side, champions in champions_of(engine, run, generations).items():
        opponents = yardsticks.against(side)
        players = [opponent.compile(engine) for opponent in opponents.values()]
        theirs, mine = np.indices((len(players), len(champions))).reshape(2, -1)
        runner = Runner(engine, lineup(side, mine=champions, theirs=players), threads)
        results = runner.play(lineups(side, mine=mine, theirs=theirs), seed, episodes)
        for index, name in enumerate(opponents):
            rows = theirs == index
            wins, draws, score = results.wins[rows, side], results.draws[rows], results.scores[rows, side]
            curves.append(Curve(engine.roles[side].name, name, np.array(generations), wins, draws, score, episodes))
    return curves


def against_baseline(
    engine: Engine, side: int, program: Program, opponent: PlayerLike, seed: Seed, episodes: int, threads: int
) -> BaselineResult:
    players: list[PlayerLike] = lineup(side, mine=program, theirs=opponent)
    pair = np.zeros((1, 2), int)
    results = Runner(engine, [[player] for player in players], threads).play(pair, seed, episodes)
    if isinstance(opponent, Program):
        programs = lineup(side, mine=Programs.of([program]), theirs=Programs.of([opponent]))
        distinct = int(distinct_episodes(engine, programs, pair, seed, episodes)[0])
    else:
        starts = episode_starts(seed, episodes, rotations=engine.rotations)
        counter = DistinctCounter(engine, starts)
        if counter.traced:
            play_match(engine, players, starts[:, : counter.traced], counter.play_block)
        distinct = counter.count()
    wins, scores = results.wins[0].tolist(), results.scores[0].tolist()
    return BaselineResult(wins[side], int(results.draws[0]), wins[1 - side], scores[side], scores[1 - side], distinct)


def scripts_ahead(engine: Engine, side: int, program: Program, seed: Seed, episodes: int, threads: int) -> list[Ahead]:
    """The scripts of the program's own role that clearly outscore it, against all the scripts of the other role."""
    own, others = (baselines(engine, engine.seats[index].role.name) for index in (side, 1 - side))
    rivals = Programs.of([program, *(script.compile(engine) for script in own.values())])
    field = Programs.of(script.compile(engine) for script in others.values())
    mine, theirs, sets = np.indices((len(rivals), len(field), _SETS)).reshape(3, -1)
    runner = Runner(engine, lineup(side, mine=rivals, theirs=field), threads)
    results = runner.play(lineups(side, mine=mine, theirs=theirs), seed, max(episodes // _SETS, 1), sets)
    its, *scripts = results.scores[:, side].reshape(len(rivals), len(field), _SETS).mean(axis=1)
    return [
        Ahead(name, float(scores.mean()), float(its.mean()))
        for name, scores in zip(own, scripts)
        if (scores - its).mean() > _STANDARD_ERRORS * (scores - its).std(ddof=1) / np.sqrt(_SETS)
    ]
