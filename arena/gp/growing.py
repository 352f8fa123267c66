"""Grows random trees."""

import numpy as np

from arena.gp.language import BRANCHES, CONSTANT, LEAVES, Language, Tables
from arena.gp.programs import Program, Programs
from arena.gp.rng import below, numba_rng, uniform
from arena.gp.slices import put_node
from arena.lanes.jit import inlined, jit

MAX_GROWN_DEPTH = 8
PENDING = 4 * MAX_GROWN_DEPTH
"""Room for the branches that wait while a tree grows."""

LEAF_CHANCE = 0.3
"""The chance that a branch of a tree that is not grown full ends early."""


def random_programs(
    language: Language, count: int, depths: tuple[int, int], max_nodes: int, rng: np.random.Generator
) -> Programs:
    """Ramped half-and-half: each tree has a depth limit within `depths`, and half of them are grown full."""
    symbols, constants = np.empty(count * max_nodes, np.int16), np.empty(count * max_nodes, np.float32)
    starts = np.zeros(count + 1, np.int64)
    lowest, highest = (min(depth, MAX_GROWN_DEPTH) for depth in depths)
    pending = np.empty(PENDING, np.int64)
    _ramp(language.tables, lowest, highest, max_nodes, numba_rng(rng), pending, Program(symbols, constants), starts)
    return Programs(symbols[: starts[-1]].copy(), constants[: starts[-1]].copy(), starts)


@inlined
def draw_symbol(tables: Tables, deck: int, type_: int, rng: np.ndarray) -> np.int64:
    return np.int64(tables.decks[deck, type_, below(rng, tables.deck_sizes[deck, type_])])


@inlined
def draw_constant(rng: np.ndarray) -> float:
    """From -2 to 2, in hundredths."""
    return (below(rng, 401) - 200) * 0.01


@jit
def grow(
    tables: Tables,
    type_: int,
    depth: int,
    leaf_chance: float,
    rng: np.ndarray,
    pending: np.ndarray,
    target: Program,
    at: int,
    limit: int,
) -> int:
    """Write a tree from `at`, ending by `limit`, and return its end. A leaf has depth 0."""
    pending[0], waiting, root = 2 * depth + type_, 1, at
    while waiting > 0:
        waiting -= 1
        depth, type_ = pending[waiting] // 2, pending[waiting] % 2
        # All is drawn whether needed or not: that is cheaper than branches that the processor cannot foresee.
        branch, leaf = draw_symbol(tables, BRANCHES, type_, rng), draw_symbol(tables, LEAVES, type_, rng)
        goes_on = (
            (depth > 0) & (tables.deck_sizes[BRANCHES, type_] > 0) & ((uniform(rng) >= leaf_chance) | (at == root))
        )
        symbol = branch if goes_on & (at + 1 + tables.arity[branch] + waiting <= limit) else leaf
        constant = draw_constant(rng) * (symbol == CONSTANT) + 0.0  # adding 0 turns -0 into 0
        at = put_node(symbol, constant, target, at)
        for argument in range(tables.arity[symbol] - 1, -1, -1):
            pending[waiting] = 2 * (depth - 1) + tables.arguments[symbol, argument]
            waiting += 1
    return at


@jit
def _ramp(
    tables: Tables,
    lowest: int,
    highest: int,
    max_nodes: int,
    rng: np.ndarray,
    pending: np.ndarray,
    target: Program,
    starts: np.ndarray,
) -> None:
    outputs = len(tables.output_types)
    for program in range(len(starts) - 1):
        at = starts[program]
        for output in range(outputs):
            depth = lowest + below(rng, highest - lowest + 1)
            leaf_chance = LEAF_CHANCE * below(rng, 2)
            limit = starts[program] + max_nodes * (output + 1) // outputs
            at = grow(tables, tables.output_types[output], depth, leaf_chance, rng, pending, target, at, limit)
        starts[program + 1] = at
