"""Makes a champion: chooses among the latest leaders, and prunes the winner as far as matches show no loss."""

import numpy as np

from arena.coevolution.hybrid.cases import settled, tunable
from arena.coevolution.hybrid.improving import DIGITS, effects_of_dropping, is_droppable, without
from arena.coevolution.hybrid.pool import WeightedPool, soundness
from arena.coevolution.hybrid.side import Side
from arena.gp.programs import Program, Programs

_PRUNINGS = ((0.0, DIGITS), (0.1, 2), (0.2, 2), (0.3, 2), (0.45, 2), (0.6, 2))
"""The share of the terms to drop, and the digits to keep."""
_PROBES = 8
_MOST_EPISODES = 50_000


def soundest(side: Side, programs: Programs, pool: WeightedPool, matches: int, rng: np.random.Generator) -> int:
    """By at most so many matches against the pool. With too few to tell, it is the last."""
    repeats = _repeats(side, matches, len(programs) * len(pool))
    if not repeats or len(programs) == 1:
        return len(programs) - 1
    return int(soundness(side.table(programs, pool.players, repeats, rng)).argmax())


def pruned(side: Side, program: Program, pool: WeightedPool, matches: int, rng: np.random.Generator) -> Program:
    algebra = side.algebra
    repeats = _repeats(side, matches - _PROBES, 2 * (1 + len(_PRUNINGS)) * len(pool))
    if not repeats:
        return program
    behaviour = side.observe(program, [pool.players[index] for index in pool.draw(_PROBES, rng)], rng)
    sums = settled(algebra.to_sums(program), algebra, behaviour)
    paths = [path for path in tunable(sums, algebra, behaviour) if is_droppable(sums, path, algebra)]
    if paths:
        template, positions = algebra.to_template(sums, paths)
        effects = effects_of_dropping(template, positions, template.constants[positions], behaviour)
        paths = [paths[index] for index in np.argsort(effects, kind="stable")]
    shorter = (without(sums, paths[: int(share * len(paths))], algebra, digits) for share, digits in _PRUNINGS)
    candidates = Programs.of([program, *shorter])
    # Two tables from other starts show how much of a difference is luck.
    first, second = (side.table(candidates, pool.players, repeats, rng) for _ in range(2))
    disagreement = (first - second) - (first - second).mean(axis=0)
    luck = np.sqrt(np.mean(disagreement * disagreement) / len(pool))
    marks = soundness((first + second) / 2)
    as_good = np.flatnonzero(marks >= marks.max() - luck)
    return candidates[int(as_good[candidates.sizes[as_good].argmin()])]


def _repeats(side: Side, matches: int, pairings: int) -> int:
    return max(min(matches // pairings, _MOST_EPISODES // side.referee.episodes), 0)
