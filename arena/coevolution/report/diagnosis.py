"""Measures a game's run for its report. It only reads the run, and its work does not grow with the run's length."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arena.coevolution.report.ancestors import Ancestors, against_ancestors
from arena.coevolution.report.baselines import BaselineResult, Curve, against_baselines, baseline_curve
from arena.coevolution.report.champions import champions_of
from arena.errors import ArenaError
from arena.gp.programs import Program
from arena.matches.engine import Engine, engine_for
from arena.matches.game_log import GameRecord
from arena.matches.game_runs import GameRun
from arena.matches.measuring import measure, why_unmeasured
from arena.matches.strategies import Strategy

FIGURES = ("mean_score", "best_score", "win_share", "fitness_ties", "mean_nodes", "best_nodes", "diversity")
"""What the log holds for each role and generation."""


@dataclass(frozen=True)
class Champion:
    strategy: Strategy
    program: Program
    results: dict[str, BaselineResult]
    """Against each baseline."""
    measures: dict[str, float]
    unmeasured: str
    """Why the game's measures could not be taken, if they could not."""


@dataclass(frozen=True)
class Diagnosis:
    """The dicts have an entry for each role."""

    run: GameRun
    engine: Engine
    seed: int
    episodes: int
    generations: int
    matches: int
    finished: bool
    history: dict[str, dict[str, np.ndarray]]
    """Each of FIGURES, for every generation."""
    curves: list[Curve]
    ancestors: Ancestors
    measured: list[int]
    measures: dict[str, list[dict[str, float]]]
    """The game's measures of the best of each `measured` generation."""
    champions: dict[str, Champion]


def diagnose(run: GameRun, samples: int | None, episodes: int | None, seed: int, threads: int) -> Diagnosis:
    finished = all(run.champion_file(role).exists() for role in run.roles)
    history, matches = _history(run)
    total = len(matches)  # the run may go on meanwhile, so nothing later is looked at
    engine = engine_for(run.load_game())
    roles = [role.name for role in engine.roles]
    samples = samples or (60 if engine.game.compiled else 8)
    episodes = (64 if engine.game.compiled else 8) if episodes is None else episodes
    measured = spread_over(total, max(samples // 4, 2))
    champions, measures = {}, {}
    for side, (role, programs) in enumerate(zip(roles, champions_of(engine, run, measured))):
        measures[role] = [measure(engine, role, programs[index]) for index in range(len(measured))]
        strategy = run.champion(role, None if finished else total)
        program = strategy.compile(engine)
        results = against_baselines(engine, side, program, seed, episodes, threads)
        unmeasured = why_unmeasured(engine, role, program)
        champions[role] = Champion(strategy, program, results, measure(engine, role, program), unmeasured)
    return Diagnosis(
        run=run,
        engine=engine,
        seed=seed,
        episodes=episodes,
        generations=total,
        matches=matches[-1],
        finished=finished,
        history=history,
        curves=baseline_curve(engine, run, spread_over(total, samples), seed, episodes, threads),
        ancestors=against_ancestors(engine, run, spread_over(total, max(samples // 2, 2)), seed, episodes, threads),
        measured=measured,
        measures=measures,
        champions=champions,
    )


def spread_over(generations: int, count: int) -> list[int]:
    """Up to `count` generations, from the first to the last.

    The gaps are a little uneven: with even ones, a run that cycles in step with them would seem to stand still.
    """
    if generations <= count:
        return list(range(1, generations + 1))
    edges = np.linspace(2, generations, count - 1).astype(int)
    return [1, *np.random.default_rng(0).integers(edges[:-1], edges[1:]).tolist(), generations]


def _history(run: GameRun) -> tuple[dict[str, dict[str, np.ndarray]], Sequence[int]]:
    """The figures of each role, and the matches played by the end of each generation."""
    roles, rows, matches = run.roles, [], []
    for record in run.log(GameRecord):
        rows.append([[getattr(record.roles.get(role), name, None) for name in FIGURES] for role in roles])
        matches.append(record.matches)
    table = np.array(rows, float)
    if not rows:
        raise ArenaError(f'{run.folder} has no generation yet. Wait for one, or run: arena resume "{run.folder}"')
    return {role: dict(zip(FIGURES, table[:, side].T)) for side, role in enumerate(roles)}, matches
