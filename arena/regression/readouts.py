"""Linear scaling: the best weighted sum of a program's trees, worked out from the sums of their products.

A readout has shape (scores, 1 + trees): an intercept and a coefficient for each tree. A number needs one score, found
by least squares. Classes need one each, found by linear discriminant analysis, and the highest score wins.
"""

import math
from functools import lru_cache, reduce
from operator import add

import numpy as np

from arena.lanes.jit import inlined, jit
from arena.lanes.memory import Memory
from arena.lanes.native import Native, compile_kernel
from arena.lanes.operations import FLOAT
from arena.lanes.structures import where

# Shares of a tree's mean square. Without them, evolution finds the rounding in single-precision sums and fits that.
_RIDGE = 1e-6
_LEAST_NOVELTY = 1e-5
_SCATTER = 1e-2
"""A share of a tree's variance that is always left within classes, even if it tells them apart perfectly."""


def sum_count(trees: int, scores: int) -> int:
    return trees * (1 + scores) + trees * (trees + 1) // 2


@lru_cache(maxsize=16)
def summing_kernel(trees: int, classes: int, copies: int) -> Native:
    """For each tree in turn, adds to `sums` its value, its product with each target, and with each tree up to itself.

    `cases` holds a register of weights and one of targets. Each class has a target that is 1 on its own cases.
    """

    def kernel(outputs: Memory, cases: Memory, sums: Memory) -> None:
        def register(memory: Memory, number: int) -> list:
            return [memory.read(number * copies + copy, FLOAT) for copy in range(copies)]

        weights, wanted, row = register(cases, 0), register(cases, 1), 0
        targets = [[where(y == number, 1.0, 0.0) for y in wanted] for number in range(classes)] or [wanted]
        values = [register(outputs, tree) for tree in range(trees)]
        for tree in range(trees):
            weighted = [weight * value for weight, value in zip(weights, values[tree])]
            products = ([a * b for a, b in zip(weighted, other)] for other in [*targets, *values[: tree + 1]])
            for parts in [weighted, *products]:
                sums.write(row, sums.read(row, FLOAT) + reduce(add, parts), FLOAT)
                row += 1

    return compile_kernel(kernel)


@inlined
def _eliminate(matrix: np.ndarray, least: np.ndarray) -> None:
    """Cholesky factors in place, with the diagonal inverted; the rows below the square are right-hand sides.

    A tree that adds no more than its `least` variance to those before it is left out.
    """
    trees = len(least)
    for column in range(trees):
        pivot = matrix[column, column]
        inverse = matrix[column, column] = 1 / math.sqrt(pivot) if pivot > least[column] else 0.0
        for row in range(column + 1, len(matrix)):
            factor = matrix[row, column] = matrix[row, column] * inverse
            for other in range(column + 1, min(row + 1, trees)):
                matrix[row, other] -= factor * matrix[other, column]


@jit
def solve_readouts(
    moments: np.ndarray,
    ranges: np.ndarray,
    target_means: np.ndarray,
    discriminant: bool,
    matrix: np.ndarray,
    means: np.ndarray,
    least: np.ndarray,
    readouts: np.ndarray,
    explained: np.ndarray,
    reach: np.ndarray,
) -> None:
    """Fill `explained` (the variance that least squares removes), `reach` and, unless it is empty, `readouts`.

    `moments` are the kernel's sums as means. A tree with an infinite range gets no weight. `reach` is the sum of the
    squares of how many standard deviations each tree can stray. `matrix`, `means` and `least` are scratch.
    """
    trees, scores = ranges.shape[1], len(target_means)
    for program in range(len(moments)):
        at, reach[program] = 0, 0.0
        for tree in range(trees):
            mean_square = moments[program, at + 1 + scores + tree]
            low, high = ranges[program, tree, 0], ranges[program, tree, 1]
            used = high < np.inf and mean_square < 1e30
            least[tree] = _LEAST_NOVELTY * mean_square + 1e-25 if used else np.inf
            mean = means[tree] = moments[program, at] if used else 0.0
            for score in range(scores):
                covariance = moments[program, at + 1 + score] - mean * target_means[score]
                matrix[trees + score, tree] = covariance if used else 0.0
            for other in range(tree + 1):
                covariance = moments[program, at + 1 + scores + other] - mean * means[other]
                for score in range(scores if discriminant else 0):  # leave the scatter within classes
                    covariance -= matrix[trees + score, tree] * matrix[trees + score, other] / target_means[score]
                matrix[tree, other] = covariance if used and least[other] < np.inf else 0.0
            variance = mean_square - mean * mean
            if variance > least[tree]:
                matrix[tree, tree] += _RIDGE * mean_square + _SCATTER * variance * discriminant
                reach[program] += max(high - mean, mean - low) ** 2 / variance
            at += 2 + scores + tree
        _eliminate(matrix, least)
        explained[program] = 0.0
        for score in range(scores):
            gain = 0.0
            for tree in range(trees):
                gain += matrix[trees + score, tree] ** 2
            explained[program] += gain
            if len(readouts) == 0:
                continue
            share = target_means[score] if discriminant else 1.0
            intercept = math.log(share) - gain / share**2 / 2 if discriminant else target_means[score]
            for tree in range(trees - 1, -1, -1):
                rest = matrix[trees + score, tree]
                for later in range(tree + 1, trees):
                    rest -= matrix[later, tree] * matrix[trees + score, later]
                matrix[trees + score, tree] = rest * matrix[tree, tree]
                readouts[program, score, 1 + tree] = coefficient = matrix[trees + score, tree] / share
                intercept -= coefficient * means[tree]
            readouts[program, score, 0] = intercept
