"""How a run's champions fare against the scripted baselines, which stay the same while the run moves on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena.coevolution.report.champions import champions_of
from arena.gp.programs import Program, Programs
from arena.matches.distinct import distinct_episodes
from arena.matches.engine import Engine
from arena.matches.finding import baselines
from arena.matches.game_runs import GameRun
from arena.matches.runner import Runner
from arena.matches.starts import Seed
from arena.tournament.lineups import lineup, lineups
from arena.tournament.ratings import share_interval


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
    distinct_episodes: int

    @property
    def success(self) -> float:
        return (self.wins + self.draws / 2) / (self.wins + self.draws + self.losses)

    @property
    def interval(self) -> tuple[float, float]:
        return share_interval(self.success, self.distinct_episodes)


class _Schedule(NamedTuple):
    """The matches of some programs against every baseline, baseline by baseline, as a `Runner` takes them."""

    baselines: list[str]
    programs: list[Programs]
    pairs: np.ndarray


def baseline_curve(
    engine: Engine,
    run: GameRun,
    generations: Iterable[int],
    seed: Seed,
    episodes: int | None = None,
    threads: int = 1,
) -> list[Curve]:
    """A curve for each role and each baseline that it can meet, in the order of `generations`.

    A point depends only on its generation, the seed and the episodes, so a curve can be built up a call at a time.
    """
    generations = list(generations)
    episodes = episodes or (64 if engine.game.compiled else 4)
    curves = []
    for side, champions in enumerate(champions_of(engine, run, generations)):
        schedule = _schedule(engine, side, champions)
        results = Runner(engine, schedule.programs, threads).play(schedule.pairs, seed, episodes)
        for index, name in enumerate(schedule.baselines):
            rows = slice(index * len(generations), (index + 1) * len(generations))
            wins, draws, score = results.wins[rows, side], results.draws[rows], results.scores[rows, side]
            curves.append(Curve(engine.roles[side].name, name, np.array(generations), wins, draws, score, episodes))
    return curves


def against_baselines(
    engine: Engine, side: int, program: Program, seed: Seed, episodes: int, threads: int
) -> dict[str, BaselineResult]:
    schedule = _schedule(engine, side, Programs.of([program]))
    results = Runner(engine, schedule.programs, threads).play(schedule.pairs, seed, episodes)
    distinct = distinct_episodes(engine, schedule.programs, schedule.pairs, seed, episodes)
    return {
        name: BaselineResult(
            wins=int(results.wins[row, side]),
            draws=int(results.draws[row]),
            losses=int(results.wins[row, 1 - side]),
            score=float(results.scores[row, side]),
            distinct_episodes=int(distinct[row]),
        )
        for row, name in enumerate(schedule.baselines)
    }


def _schedule(engine: Engine, side: int, programs: Programs) -> _Schedule:
    scripted = baselines(engine, engine.seats[1 - side].role.name)
    opponents = Programs.of(strategy.compile(engine) for strategy in scripted.values())
    theirs, mine = np.indices((len(opponents), len(programs))).reshape(2, -1)
    pairs = lineups(side, mine=mine, theirs=theirs)
    return _Schedule(list(scripted), lineup(side, mine=programs, theirs=opponents), pairs)
