"""Makes a champion: chooses among the latest leaders, prunes the winner as far as costs nothing, and polishes it."""

from dataclasses import replace

import numpy as np

from arena.coevolution.hybrid.cases import settled, tunable
from arena.coevolution.hybrid.effort import MOST_EPISODES, Effort
from arena.coevolution.hybrid.improving import effects_of_dropping, is_droppable, polish, without
from arena.coevolution.hybrid.judging import Verdict, judge, matches_to_judge
from arena.coevolution.hybrid.pool import WeightedPool
from arena.coevolution.hybrid.side import Side
from arena.gp.programs import Program, Programs

_PRUNED_SHARES = (0.0, 0.15, 0.3, 0.45, 0.6)
_POLISH_FINENESS = 0.4
_LEAST_POLISH_STEPS = 12


def champion(
    side: Side,
    finalists: Programs,
    pool: WeightedPool,
    effort: Effort,
    matches: int,
    max_nodes: int,
    rng: np.random.Generator,
) -> Program:
    """It plays at most so many matches, and leaves out a stage that they are too few for."""
    effort = replace(effort, fineness=effort.fineness * _POLISH_FINENESS)

    def judged(programs: Programs, share: float) -> Verdict | None:
        repeats = int(share * matches - effort.probes) // (len(programs) * matches_to_judge(len(pool)))
        repeats = min(repeats, MOST_EPISODES // side.referee.episodes)
        return judge(side, programs, pool, repeats, effort.even_share, rng) if repeats > 0 else None

    verdict = judged(finalists, 0.15)
    if verdict is None:
        return finalists[-1]
    best = finalists[int(verdict.marks.argmax())]

    shorter = _prunings(side, best, pool, effort, rng)
    shorter = shorter.take(np.flatnonzero(shorter.sizes <= max(max_nodes, len(best.symbols))))
    if verdict := judged(shorter, 0.15):
        as_good = np.flatnonzero(verdict.marks >= verdict.marks.max() - verdict.luck)
        best = shorter[int(as_good[shorter.sizes[as_good].argmin()])]

    effort = replace(effort, steps=int(0.6 * matches / effort.matches(len(pool)) * effort.steps))
    if effort.steps < _LEAST_POLISH_STEPS or effort.matches(len(pool)) > 0.62 * matches:
        return best
    both = Programs.of([best, polish(side, best, pool, effort, rng)])
    if both.sizes[1] > max_nodes:  # a weight of 1 took no nodes
        return best
    verdict = judged(both, 0.08)
    return both[0] if verdict and verdict.marks[1] < verdict.marks[0] - verdict.luck else both[1]


def _prunings(side: Side, program: Program, pool: WeightedPool, effort: Effort, rng: np.random.Generator) -> Programs:
    """The program, and versions without ever more of the terms that change its actions least."""
    algebra = side.algebra
    behaviour = side.observe(program, pool.sample(effort.probes, rng), rng)
    sums = settled(algebra.to_sums(program), algebra, behaviour)
    paths = [path for path in tunable(sums, algebra, behaviour) if is_droppable(sums, path, algebra)]
    if paths:
        template, positions = algebra.to_template(sums, paths)
        effects = effects_of_dropping(template, positions, template.constants[positions], behaviour)
        paths = [paths[index] for index in np.argsort(effects, kind="stable")]
    pruned = (without(sums, paths[: int(share * len(paths))], algebra) for share in _PRUNED_SHARES)
    return Programs.of([*pruned, program])
