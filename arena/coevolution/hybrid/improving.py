"""One round of improving a program: add terms to it, tune all its weights, and drop the terms that proved idle."""

from collections.abc import Sequence

import numpy as np

from arena.coevolution.hybrid.behaviour import Behaviour, variants
from arena.coevolution.hybrid.cases import settled, tunable
from arena.coevolution.hybrid.effort import Effort
from arena.coevolution.hybrid.pool import WeightedPool
from arena.coevolution.hybrid.side import Side
from arena.coevolution.hybrid.terms import with_basis, with_new_terms
from arena.coevolution.hybrid.tuning import Constants, Tuned, tune_constants
from arena.gp.primitives import NUMBER
from arena.gp.programs import Program, Programs
from arena.gp.sums import (
    THEN,
    Algebra,
    Path,
    Sum,
    Sums,
    Term,
    divided,
    every_term,
    is_constant,
    rounded,
    sum_at,
    with_sum,
    with_weights,
)

_DIGITS = 3
_LEAST_WORTH = 0.5
"""A term is dropped if its weight ends nearer to 0 than this many of its own steps."""
_NEW_WORTH = 0.5
"""A new term's worth counts for this much, as luck alone carries some of them away from 0."""
_NOISE_DISTANCE = 0.2
"""One choice in ten."""


def improve(
    side: Side,
    program: Program,
    pool: WeightedPool,
    effort: Effort,
    max_nodes: int,
    rng: np.random.Generator,
    *,
    is_new: bool,
    self_play: float = 0.0,
) -> tuple[Program, Tuned | None]:
    """A program that `is_new` has not been through a round before."""
    algebra = side.algebra
    behaviour = side.observe(program, pool.sample(effort.probes, rng), rng)
    sums = settled(algebra.to_sums(program), algebra, behaviour)
    if is_new:
        sums = _with_noise(sums, side, behaviour.few())
        sums = with_basis(sums, side.vocabulary) if all(len(terms) < 2 for terms in sums) else sums
    sums = with_new_terms(sums, side.vocabulary, behaviour.few(), rng)
    free = [path for path in tunable(sums, algebra, behaviour) if not _is_rating_noise(sums, path, side)]
    if not free:
        return program, None
    template, positions = algebra.to_template(sums, free)
    guess = _first_steps(sums, free, algebra, behaviour.few())
    constants = Constants(positions, guess, np.array([is_droppable(sums, path, algebra) for path in free]))
    tuned = tune_constants(side, template, constants, pool, behaviour, effort, rng, self_play)

    matters = effects_of_dropping(template, positions, tuned.values, behaviour) > 0
    worth = np.where(constants.shrinks, matters * np.abs(tuned.values) / (tuned.steps + 1e-30), np.inf)
    worth *= np.where(template.constants[positions] == 0, _NEW_WORTH, 1)
    sums = with_weights(sums, dict(zip(free, tuned.values.tolist())))
    idlest = [free[index] for index in np.argsort(worth, kind="stable")]
    for count in range(int((worth < _LEAST_WORTH).sum()), len(free) + 1):
        result = without(sums, idlest[:count], algebra)
        if len(result.symbols) <= max_nodes:
            return result, tuned
    return program, tuned


def polish(side: Side, program: Program, pool: WeightedPool, effort: Effort, rng: np.random.Generator) -> Program:
    """Tune the weights alone, by small steps."""
    algebra = side.algebra
    behaviour = side.observe(program, pool.sample(effort.probes, rng), rng)
    sums = algebra.to_sums(program)
    free = [path for path in tunable(sums, algebra, behaviour) if not _is_rating_noise(sums, path, side)]
    if not free:
        return program
    template, positions = algebra.to_template(sums, free)
    constants = Constants(positions, _first_steps(sums, free, algebra, behaviour.few()), np.zeros(len(free), bool))
    tuned = tune_constants(side, template, constants, pool, behaviour, effort, rng)
    return without(with_weights(sums, dict(zip(free, tuned.values.tolist()))), [], algebra)


def effects_of_dropping(
    template: Program, positions: np.ndarray, values: np.ndarray, behaviour: Behaviour
) -> np.ndarray:
    """For each of the values, how far the actions move when it alone is 0."""
    each_dropped = np.where(np.eye(len(values), dtype=bool), 0.0, values)
    return behaviour.distances(
        variants(template, positions, values[None])[0], variants(template, positions, each_dropped)
    )


def without(sums: Sums, dropped: Sequence[Path], algebra: Algebra) -> Program:
    kept = algebra.tidy(with_weights(sums, dict.fromkeys(dropped, 0.0)))
    return algebra.to_program(_in_order(rounded(kept, _DIGITS), algebra))


def _in_order(sums: Sums, algebra: Algebra) -> Sums:
    """For reading: the heaviest terms first, then the constant, then the cases."""

    def ordered(terms: Sum) -> Sum:
        terms = tuple(term._replace(arguments=_in_order(term.arguments, algebra)) for term in terms)
        return tuple(sorted(terms, key=lambda term: (algebra.is_case(term), is_constant((term,)), -abs(term.weight))))

    return tuple(map(ordered, sums))


def is_droppable(sums: Sums, path: Path, algebra: Algebra) -> bool:
    """All but a lone number as an argument, such as a threshold, which would be no simpler at 0."""
    if len(path) == 2 or not is_constant(sum_at(sums, path[:-1])):
        return True
    return path[-2] >= THEN and algebra.is_case(sum_at(sums, path[:-3])[path[-3]])


def _first_steps(sums: Sums, free: Sequence[Path], algebra: Algebra, behaviour: Behaviour) -> np.ndarray:
    """Steps that would move each term by a share of the usual size of those beside it, whatever the senses' units."""
    terms = dict(every_term(sums))
    beside = {path[:-1]: sum_at(sums, path[:-1]) for path in free}
    sizes = behaviour.sizes(algebra, {term._replace(weight=1.0) for terms in beside.values() for term in terms})

    def size(term: Term) -> float:
        return sizes[term._replace(weight=1.0)]

    usual = {
        path: np.sqrt(np.mean(np.square([term.weight * size(term) for term in own]))) for path, own in beside.items()
    }
    return np.array([0.25 * max(usual[path[:-1]], 0.2) / size(terms[path]) for path in free])


def _is_rating_noise(sums: Sums, path: Path, side: Side) -> bool:
    """Its weight stays 1. Ratings have no scale of their own, and would shrink until only ties were being broken."""
    vocabulary = side.vocabulary
    return path[:-1] == (vocabulary.choice,) and sums[path[0]][path[1]].symbol == vocabulary.noise[NUMBER].symbol


def _with_noise(sums: Sums, side: Side, behaviour: Behaviour) -> Sums:
    """Ratings gain noise, and are scaled so that it changes some choices. Tuning then makes as much of it as pays."""
    index, algebra = side.vocabulary.choice, side.algebra
    if index is None:
        return sums
    noise = side.vocabulary.noise[NUMBER]
    rating = tuple(term for term in sums[index] if term.symbol != noise.symbol)
    ever_noisier = [with_sum(sums, (index,), (*divided(rating, 2.0**power), noise)) for power in range(-4, 8)]
    before = algebra.to_program(with_sum(sums, (index,), rating))
    distances = behaviour.distances(before, Programs.of(map(algebra.to_program, ever_noisier)))
    noisy_enough = (noisy for noisy, distance in zip(ever_noisier, distances) if distance > _NOISE_DISTANCE)
    return algebra.tidy(next(noisy_enough, ever_noisier[-1]))
