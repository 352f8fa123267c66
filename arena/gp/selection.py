"""Chooses who breeds and who survives. Higher fitness is better, and NaN is the worst."""

import numpy as np

from arena.gp.rng import below, new_dice, uniform
from arena.lanes.jit import jit


def ranking(fitness: np.ndarray, sizes: np.ndarray, count: int) -> np.ndarray:
    """The indices of the `count` best, in order; of equals, the smaller comes first."""
    badness = -np.fmax(fitness, -np.inf)
    contenders = np.flatnonzero(badness <= np.partition(badness, count - 1)[count - 1])  # sorting all would be slow
    return contenders[np.lexsort((sizes[contenders], badness[contenders]))[:count]]


def select(
    fitness: np.ndarray, sizes: np.ndarray, count: int, tournament: int, parsimony: float, rng: np.random.Generator
) -> np.ndarray:
    """The winners of `count` tournaments.

    With chance `parsimony` a second tournament is held and the smaller of the two winners is taken, which presses
    against bloat whatever the scale of the fitness.
    """
    chosen = np.empty(count, np.int64)
    _select(np.fmax(fitness, -np.inf, dtype=np.float64), sizes, tournament, parsimony, new_dice(rng), chosen)
    return chosen


@jit
def _select(
    fitness: np.ndarray, sizes: np.ndarray, tournament: int, parsimony: float, dice: np.ndarray, chosen: np.ndarray
) -> None:
    for place in range(len(chosen)):
        for attempt in range(2 if uniform(dice) < parsimony else 1):
            winner = below(dice, len(fitness))
            highest = fitness[winner]
            for _ in range(tournament - 1):  # without a branch, which would be guessed wrong half the time
                rival = below(dice, len(fitness))
                winner += (rival - winner) * (fitness[rival] > highest)
                highest = max(highest, fitness[rival])
            if attempt == 0 or sizes[winner] < sizes[chosen[place]]:
                chosen[place] = winner
