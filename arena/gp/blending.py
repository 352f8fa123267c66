"""The mutation that keeps what a subtree does and adds to it. The others change behaviour by leaps."""

import numpy as np

from arena.gp.growing import grow
from arena.gp.language import CHOICE, CONSTANT, PRODUCT, SUM, Tables
from arena.gp.primitives import NUMBER
from arena.gp.rng import below
from arena.gp.slices import copy_nodes, put_node
from arena.lanes.jit import inlined

_MOST_NEW_NODES = 4
"""With leaves for its new parts, no form adds more."""


@inlined
def blend(
    tables: Tables,
    symbols: np.ndarray,
    constants: np.ndarray,
    node: int,
    after: int,
    dice: np.ndarray,
    pending: np.ndarray,
    new_symbols: np.ndarray,
    new_constants: np.ndarray,
    at: int,
    limit: int,
) -> int:
    """Write a changed subtree `node:after` from `at`, and return its end; -1 if it cannot end by `limit`.

    It becomes `subtree + weight * new` half the time, else `factor * subtree`, or a choice between it and a new one.
    Each form leaves a constant that later mutations can tune.
    """
    type_, form = tables.result[symbols[node]], max(below(dice, 4) - 1, SUM)
    joint, times, size = tables.joints[type_, form], tables.joints[type_, PRODUCT], after - node
    if min(joint, times) < 0 or at + size + _MOST_NEW_NODES > limit:
        return -1
    depth, small = below(dice, 3) // 2, (below(dice, 121) - 60) * 0.01
    at = put_node(joint, 0.0, new_symbols, new_constants, at)
    if form == PRODUCT:
        at = put_node(CONSTANT, np.floor(100 * 6**small) * 0.01, new_symbols, new_constants, at)  # a third to three
        return copy_nodes(symbols, constants, node, after, new_symbols, new_constants, at)
    if form == CHOICE:
        test = at
        at = grow(tables, NUMBER, below(dice, 2), 0.0, dice, pending, new_symbols, new_constants, at, limit - size - 2)
        if new_symbols[test] == CONSTANT:  # one branch would be dead
            return -1
        at = put_node(CONSTANT, small, new_symbols, new_constants, at)
        if below(dice, 2):
            at = grow(tables, type_, depth, 0.0, dice, pending, new_symbols, new_constants, at, limit - size)
            return copy_nodes(symbols, constants, node, after, new_symbols, new_constants, at)
    at = copy_nodes(symbols, constants, node, after, new_symbols, new_constants, at)
    if form == SUM:
        at = put_node(times, 0.0, new_symbols, new_constants, at)
        at = put_node(CONSTANT, small, new_symbols, new_constants, at)
    return grow(tables, type_, depth, 0.0, dice, pending, new_symbols, new_constants, at, limit)
