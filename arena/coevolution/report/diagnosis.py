"""Measures a game's run for its report. It only reads the run, and its work does not grow with the run's length."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arena.coevolution.hybrid.search import START_GENERATIONS
from arena.coevolution.influence import explained
from arena.coevolution.report.ancestors import Ancestors, against_ancestors
from arena.coevolution.report.baselines import (
    Ahead,
    BaselineResult,
    Curve,
    against_baseline,
    baseline_curve,
    scripts_ahead,
)
from arena.coevolution.report.champions import champions_of
from arena.errors import ArenaError
from arena.gp.programs import Program
from arena.matches.given_opponents import Yardsticks
from arena.matches.judging import judged_by
from arena.matches.measuring import measure, why_unmeasured
from arena.matches.rules.engine import Engine, engine_for
from arena.matches.strategies.finding import baselines
from arena.matches.strategies.game_log import GameRecord
from arena.matches.strategies.game_runs import GameRun
from arena.matches.strategies.strategy import Strategy
from arena.store.paths import shell_command

FIGURES = ("mean_score", "best_score", "win_share", "fitness_ties", "mean_nodes", "best_nodes", "diversity")
"""What the log holds for each role and generation."""


@dataclass(frozen=True)
class Champion:
    strategy: Strategy
    program: Program
    side: int
    results: dict[str, BaselineResult]
    """Against each yardstick."""
    scripts_ahead: list[Ahead]
    """Only with two roles or by score, where a match against a script of its own role cannot show that."""
    measures: dict[str, float]
    unmeasured: str
    """Why the game's measures could not be taken, if they could not."""


@dataclass(frozen=True)
class Diagnosis:
    """The dicts have an entry for each role that evolved."""

    run: GameRun
    engine: Engine
    seed: int
    episodes: int
    generations: int
    matches: int
    finished: bool
    yardsticks: Yardsticks
    history: dict[str, dict[str, np.ndarray]]
    """Each of FIGURES, for every generation."""
    curves: list[Curve]
    ancestors: Ancestors | None
    """None if only one of two roles evolved, and unless there is just one kind of opponent."""
    measured: list[int]
    measures: dict[str, list[dict[str, float]]]
    """The game's measures of the best of each `measured` generation."""
    champions: dict[str, Champion]
    scripts_alone: dict[str, float]
    """In a game of one side, the mean score of each script."""

    @property
    def by_score(self) -> bool:
        return judged_by(self.engine) == "score"

    @property
    def is_hybrid(self) -> bool:
        return self.run.description["settings"].get("method") == "hybrid"

    @property
    def bred(self) -> int:
        """The generations that were populations. In a hybrid run, the later ones are rounds of tuning."""
        return min(self.generations, START_GENERATIONS) if self.is_hybrid else self.generations


def diagnose(run: GameRun, samples: int | None, episodes: int | None, seed: int, threads: int) -> Diagnosis:
    finished = all(run.champion_file(role).exists() for role in run.evolved_roles)
    history, matches = _history(run)
    total = len(matches)  # the run may go on meanwhile, so nothing later is looked at
    engine = engine_for(run.load_game())
    yardsticks = Yardsticks(run, engine)
    samples = samples or (8 if yardsticks.are_slow else 60)
    if episodes is None:
        episodes = engine.whole_rotations(8 if not engine.game.compiled else 32 if yardsticks.are_slow else 64)
    measured = spread_over(total, max(samples // 4, 2))
    champions, measures, by_score = {}, {}, judged_by(engine) == "score"
    for side, programs in champions_of(engine, run, measured).items():
        role = engine.roles[side].name
        measures[role] = [measure(engine, role, programs[index]) for index in range(len(measured))]
        strategy = run.champion(role, None if finished else total)
        program = strategy.compile(engine)
        opponents = {name: [one.compile(engine) for one in others] for name, others in yardsticks.against(side).items()}
        results = {
            name: against_baseline(engine, side, program, others, seed, episodes, threads)
            for name, others in opponents.items()
        }
        strategy = explained(strategy, engine, opponents[most_telling(results, by_score)])
        ahead = (
            [] if engine.symmetric and not by_score else scripts_ahead(engine, side, program, seed, episodes, threads)
        )
        unmeasured = why_unmeasured(engine, role, program)
        champions[role] = Champion(strategy, program, side, results, ahead, measure(engine, role, program), unmeasured)
    ancestors = None
    if len(champions) == len(engine.roles) and engine.has_one_kind_of_opponent:
        ancestors = against_ancestors(engine, run, spread_over(total, max(samples // 2, 2)), seed, episodes, threads)
    return Diagnosis(
        run=run,
        engine=engine,
        seed=seed,
        episodes=episodes,
        generations=total,
        matches=matches[-1],
        finished=finished,
        yardsticks=yardsticks,
        history=history,
        curves=baseline_curve(engine, run, spread_over(total, samples), seed, episodes, threads),
        ancestors=ancestors,
        measured=measured,
        measures=measures,
        champions=champions,
        scripts_alone={
            name: against_baseline(engine, 0, script.compile(engine), [], seed, episodes, threads).score
            for name, script in (baselines(engine, engine.roles[0].name) if engine.sides == 1 else {}).items()
        },
    )


def most_telling(results: dict[str, BaselineResult], by_score: bool) -> str:
    """The hardest opponent; or by score, the one with which both sides earn most."""
    if by_score:
        return max(results, key=lambda name: results[name].score + results[name].opponents_score)
    return min(results, key=lambda name: (results[name].success, results[name].score))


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
    roles, rows, matches = run.evolved_roles, [], []
    for record in run.log(GameRecord):
        rows.append([[getattr(record.roles.get(role), name, None) for name in FIGURES] for role in roles])
        matches.append(record.matches)
    table = np.array(rows, float)
    if not rows:
        resuming = shell_command("arena", "resume", run.folder)
        raise ArenaError(f"{run.folder} has no generation yet. Wait for one, or run: {resuming}")
    return {role: dict(zip(FIGURES, table[:, side].T)) for side, role in enumerate(roles)}, matches
