"""Looks at how a program's tests come out in real play."""

import numpy as np

from arena.coevolution.hybrid.behaviour import Behaviour
from arena.gp.sums import LEFT, OTHERWISE, RIGHT, THEN, Algebra, Path, Sum, Sums, Term, constant, every_term, scaled

_FEW_VALUES = 5
"""A test of a number with no more values than this is a test of a flag. Its threshold is not worth tuning."""


def settled(sums: Sums, algebra: Algebra, behaviour: Behaviour) -> Sums:
    """Without branches that are never taken. Tests of flags are put one way, so that like cases can be joined."""
    values = _tested_values(sums, algebra, behaviour)

    def of_sum(terms: Sum, reached: np.ndarray | bool) -> Sum:
        return tuple(part for term in terms for part in of_term(term, reached))

    def of_term(term: Term, reached: np.ndarray | bool) -> Sum:
        if not algebra.is_case(term):
            return (term._replace(arguments=tuple(of_sum(argument, reached) for argument in term.arguments)),)
        left, right, then, otherwise = term.arguments
        seen = values[left]
        passes = seen > np.float32(sum(part.weight for part in right))
        taken = passes & reached, ~passes & reached
        if not (taken[0].any() and taken[1].any()):
            return scaled(of_sum(then if taken[0].any() else otherwise, reached), term.weight)
        branches = [of_sum(then, taken[0]), of_sum(otherwise, taken[1])]
        if _is_flag(seen):
            right = constant((float(seen[passes].min()) + float(seen[~passes].max())) / 2)
            if left[0].weight < 0:
                left, right, branches = scaled(left, -1), scaled(right, -1), branches[::-1]
        return (term._replace(arguments=(left, right, *branches)),)

    return algebra.tidy(tuple(of_sum(terms, True) for terms in sums))


def tunable(sums: Sums, algebra: Algebra, behaviour: Behaviour) -> list[Path]:
    """The terms whose weights are worth tuning: not a lone argument, a case itself, or a part of a flag's test."""
    values = _tested_values(sums, algebra, behaviour)
    fixed: set[Path] = set()
    for path, term in every_term(sums):
        is_case = algebra.is_case(term)
        fixed |= {path} if is_case else set()
        for index, argument in enumerate(term.arguments):
            if is_case and index in (THEN, OTHERWISE):
                continue
            if is_case and _is_flag(values[term.arguments[LEFT]]):
                fixed |= {(*path, index, at) for at, part in enumerate(argument) if part.weight}
            elif len(argument) == 1 and abs(argument[0].weight) == 1 and not (is_case and index == RIGHT):
                fixed.add((*path, index, 0))
    return [path for path, _ in every_term(sums) if path not in fixed]


def _tested_values(sums: Sums, algebra: Algebra, behaviour: Behaviour) -> dict[Sum, np.ndarray]:
    tested = list(dict.fromkeys(term.arguments[LEFT] for _, term in every_term(sums) if algebra.is_case(term)))
    return dict(zip(tested, behaviour.values(algebra, tested))) if tested else {}


def _is_flag(values: np.ndarray) -> bool:
    return len(np.unique(values)) <= _FEW_VALUES and bool(np.isfinite(values).all())
