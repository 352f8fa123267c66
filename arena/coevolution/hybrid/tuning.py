"""Tunes the constants of a program against a pool."""

from typing import NamedTuple

import numpy as np

from arena.coevolution.hybrid.behaviour import Behaviour, variants
from arena.coevolution.hybrid.effort import STEPS_A_LOOK, Effort
from arena.coevolution.hybrid.pool import WeightedPool
from arena.coevolution.hybrid.side import Side
from arena.evolution.ga import Evaluated
from arena.evolution.weights import EvolutionStrategy
from arena.gp.programs import Program, Programs

_DISTANCE = 0.12
"""How far a trial's actions lie from the program's, as `Behaviour.distances` measures it."""
_RATE = 1.3
_SHRINK = 0.014
"""At each step a weight moves this share of its step's size towards 0."""


class Constants(NamedTuple):
    """Those of a program that are to be tuned."""

    positions: np.ndarray
    """One for each; or (copies, constants), where each stands at several."""
    guess: np.ndarray
    """A first guess at the size of each one's step."""
    shrinks: np.ndarray
    """Which are drawn towards 0."""


class Tuned(NamedTuple):
    values: np.ndarray
    steps: np.ndarray
    """The size of each constant's step."""
    trials: Evaluated
    """Those of the last step."""


def tune_constants(
    side: Side,
    program: Program,
    constants: Constants,
    pool: WeightedPool,
    behaviour: Behaviour,
    effort: Effort,
    rng: np.random.Generator,
    self_play: float = 0.0,
) -> Tuned:
    """`self_play` is the share of the trials that meet the program itself, as tuned so far."""
    positions = constants.positions
    steps, spread = behaviour.few().spread(program, positions, constants.guess, _DISTANCE * effort.fineness, rng)
    start = program.constants[np.atleast_2d(positions)[0]].astype(np.float64)
    rate = _RATE * np.sqrt(effort.fineness)
    strategy = EvolutionStrategy(start, spread, effort.pairs, rate, _SHRINK * rate * steps * constants.shrinks)
    trial, against_itself = np.arange(2 * effort.pairs), round(effort.pairs * self_play)
    for step in range(effort.steps):
        current = variants(program, positions, strategy.state.centre[None])
        if step % STEPS_A_LOOK == 0 and len(pool) > 1 and not side.referee.by_score:
            pool.learn(side.table(current, pool.players, effort.repeats, rng, same_starts=True)[0])
        members = strategy.ask(rng)
        trials = variants(program, positions, members)
        opponents = Programs.joined([pool.programs, current]) if against_itself else pool.players
        drawn = np.append(
            pool.draw(effort.pairs - against_itself, rng, effort.even_share), np.full(against_itself, len(pool))
        )
        pairs = np.stack([trial, drawn.repeat(2)])
        strategy.tell(members, side.fitness(trials, opponents, pairs, trial // 2, effort.repeats, rng))
    return Tuned(strategy.state.average, steps, Evaluated(trials, strategy.state.fitness))
