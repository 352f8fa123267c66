"""How a run's champions fare against opponents that stay the same: the scripted baselines, and their own ancestors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.errors import ArenaError
from arena.gp.programs import Programs
from arena.matches.engine import Engine
from arena.matches.finding import baselines
from arena.matches.game_runs import GameRun
from arena.matches.runner import Runner
from arena.matches.starts import Seed

Record = dict[str, Any]


@dataclass(frozen=True)
class Curve:
    """One role's champions against one baseline. The arrays have a value for each generation."""

    role: str
    baseline: str
    generations: np.ndarray
    success: np.ndarray
    """The share of episodes won, with a draw as half."""
    score: np.ndarray
    """The mean score, without shaping."""
    episodes: int


@dataclass(frozen=True)
class Ancestors:
    """The best of some generations against each other. A row plays the first role, and a column the last."""

    generations: np.ndarray
    wins: np.ndarray
    losses: np.ndarray
    """The episodes that each row won and lost against each column."""
    episodes: int
    symmetric: bool

    @property
    def success(self) -> np.ndarray:
        return 0.5 + (self.wins - self.losses) / (2 * self.episodes)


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
    generations, episodes = list(generations), episodes or (64 if engine.game.compiled else 4)
    champions = champions_of(engine, run, generations)
    curves = []
    for side, role in enumerate(engine.roles):
        for name, (success, score) in against_baselines(engine, side, champions[side], seed, episodes, threads).items():
            curves.append(Curve(role.name, name, np.array(generations, int), success, score, episodes))
    return curves


def against_ancestors(
    engine: Engine, run: GameRun, generations: Sequence[int], seed: Seed, episodes: int, threads: int
) -> Ancestors:
    wins, losses = np.zeros((2, len(generations), len(generations)), int)
    rows, columns = np.tril_indices(len(wins), -1) if engine.symmetric else np.indices(wins.shape).reshape(2, -1)
    runner = Runner(engine, champions_of(engine, run, generations), threads)
    wins[rows, columns], losses[rows, columns] = runner.play(np.stack([rows, columns], axis=1), seed, episodes).wins.T
    if engine.symmetric:
        wins, losses = wins + losses.T, losses + wins.T
    return Ancestors(np.array(generations), wins, losses, episodes, engine.symmetric)


def champions_of(engine: Engine, run: GameRun, generations: Sequence[int]) -> list[Programs]:
    """For each role, the best of each of these generations."""
    records = run_records(run, generations)
    return [Programs.of(run.champion_in(r, role.name).compile(engine) for r in records) for role in engine.roles]


def run_records(run: GameRun, generations: Sequence[int]) -> list[Record]:
    """The records of these generations, in one pass over the log."""
    wanted, found = set(generations), {}
    first = max(min(wanted, default=1), 1)
    for generation, record in zip(range(first, max(wanted, default=0) + 1), run.records(first - 1)):
        if generation in wanted:
            found[generation] = record
    for missing in sorted(wanted - found.keys()):
        raise ArenaError(f"{run.folder} has no generation {missing}: it has {run.generations}, numbered from 1.")
    return [found[generation] for generation in generations]


def against_baselines(
    engine: Engine, side: int, programs: Programs, seed: Seed, episodes: int, threads: int
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """For each baseline of the opposing role, every program's success and mean score."""
    scripted = baselines(engine, engine.roles[-1 - side].name)
    opponents = Programs.of(strategy.compile(engine) for strategy in scripted.values())
    order = 1 - 2 * side
    pairs = np.indices((len(programs), len(opponents))).reshape(2, -1).T
    results = Runner(engine, [programs, opponents][::order], threads).play(pairs[:, ::order], seed, episodes)
    success, score = (values[:, side].reshape(-1, len(opponents)).T for values in (results.success, results.scores))
    return dict(zip(scripted, zip(success, score)))
