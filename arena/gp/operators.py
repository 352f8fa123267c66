"""Crossover and the mutations, for compiled code.

Each writes a replacement for one subtree of a parent into the child, and returns where that ends, or FAILED.
"""

from typing import NamedTuple

import numpy as np

from arena.gp.growing import LEAF_CHANCE, draw_constant, draw_symbol, grow
from arena.gp.language import BRANCHES, CHOICE, CONSTANT, LEAVES, PRODUCT, SUM, Tables
from arena.gp.programs import Program
from arena.gp.rng import below, uniform
from arena.gp.slices import copy_nodes, end_of, put_node
from arena.lanes.jit import inlined

FAILED = -1
TRIES = 8
_NEW_DEPTH = 3
_MOST_BLENDED_NODES = 4
"""With leaves for its new parts, no form of blend adds more."""


class Workspace(NamedTuple):
    tables: Tables
    parents: Program
    """All the parents, end to end."""
    children: Program
    """Room for all the children."""
    rng: np.ndarray
    pending: np.ndarray
    """Scratch for `grow`."""


class Site(NamedTuple):
    """The parent's subtree is `node:after`. Its replacement starts at `at` in the children, and ends by `limit`."""

    node: int
    after: int
    at: int
    limit: int


@inlined
def crossover(work: Workspace, site: Site, parent_begin: int, mate_begin: int, mate_end: int) -> int:
    arity, symbols = work.tables.arity, work.parents.symbols
    if len(work.tables.output_types) > 1:  # step through both programs, to the tree of the same output
        tree, mate_end = parent_begin, mate_begin
        while tree <= site.node:
            tree = end_of(arity, symbols, tree)
            mate_begin, mate_end = mate_end, end_of(arity, symbols, mate_end)
    return _transplant(work, site, mate_begin, mate_end)


@inlined
def hoist_mutation(work: Workspace, site: Site) -> int:
    return _transplant(work, site, site.node + 1, site.after)


@inlined
def _transplant(work: Workspace, site: Site, begin: int, end: int) -> int:
    """Copy a subtree that starts within `begin:end`, has the right type and fits."""
    tables, symbols = work.tables, work.parents.symbols
    old = symbols[site.node]
    for _ in range(TRIES if begin < end else 0):
        donor = begin + below(work.rng, end - begin)
        size = end_of(tables.arity, symbols, donor) - donor
        is_same_leaf = size == 1 and symbols[donor] == old and old != CONSTANT
        if tables.result[symbols[donor]] == tables.result[old] and site.at + size <= site.limit and not is_same_leaf:
            return copy_nodes(work.parents, donor, donor + size, work.children, site.at)
    return FAILED


@inlined
def subtree_mutation(work: Workspace, site: Site) -> int:
    depth = below(work.rng, _NEW_DEPTH + 1)
    return _grow(work, _type_at(work, site), depth, LEAF_CHANCE, site.at, site.limit)


@inlined
def point_mutation(work: Workspace, site: Site) -> int:
    tables, old, type_ = work.tables, work.parents.symbols[site.node], _type_at(work, site)
    for _ in range(TRIES):
        new = draw_symbol(tables, LEAVES if tables.arity[old] == 0 else BRANCHES, type_, work.rng)
        fits = new != old and tables.arity[new] == tables.arity[old] and tables.result[new] == type_
        for i in range(tables.arity[old]):
            fits = fits and tables.arguments[new, i] == tables.arguments[old, i]
        if fits:
            at = put_node(new, draw_constant(work.rng) if new == CONSTANT else 0.0, work.children, site.at)
            return copy_nodes(work.parents, site.node + 1, site.after, work.children, at)
    return FAILED


@inlined
def constant_mutation(work: Workspace, site: Site) -> int:
    """The step is of any of several sizes. The result is kept to four digits, so that programs stay readable."""
    if work.parents.symbols[site.node] != CONSTANT:
        return FAILED
    old = np.float64(work.parents.constants[site.node])
    step = (uniform(work.rng) - uniform(work.rng)) / (1 << below(work.rng, 4))
    moved = max(-1e6, min(old + step * (abs(old) + 0.1), 1e6))
    scale = 1.0
    while abs(moved) * scale < 1000 and scale < 1e6:
        scale *= 10
    return put_node(CONSTANT, np.floor(moved * scale + 0.5) / scale, work.children, site.at)


@inlined
def graft_mutation(work: Workspace, site: Site) -> int:
    tables, type_, size = work.tables, _type_at(work, site), site.after - site.node
    if tables.deck_sizes[BRANCHES, type_] == 0:
        return FAILED
    branch = draw_symbol(tables, BRANCHES, type_, work.rng)
    arity = tables.arity[branch]
    kept = below(work.rng, arity)  # the argument that the old subtree becomes
    if tables.arguments[branch, kept] != type_:
        kept = arity - 1
    if tables.arguments[branch, kept] != type_ or site.at + arity + size > site.limit:
        return FAILED
    at = put_node(branch, 0.0, work.children, site.at)
    for i in range(arity):
        if i == kept:
            at = _keep(work, site, at)
        else:
            reserved = (arity - 1 - i) + (size - 1 if i < kept else 0)  # for the arguments still to come
            depth = below(work.rng, _NEW_DEPTH)
            at = _grow(work, tables.arguments[branch, i], depth, LEAF_CHANCE, at, site.limit - reserved)
    return at


@inlined
def blend_mutation(work: Workspace, site: Site) -> int:
    """Keeps what the subtree does and adds to it, where the other operators change behaviour by leaps.

    It becomes `subtree + weight * new` half the time, else `factor * subtree`, or a choice between it and a new one.
    Each form leaves a constant that later mutations can tune.
    """
    children, rng, type_, size = work.children, work.rng, _type_at(work, site), site.after - site.node
    form = max(below(rng, 4) - 1, SUM)
    joint, times = work.tables.joints[type_, form], work.tables.joints[type_, PRODUCT]
    if min(joint, times) < 0 or site.at + size + _MOST_BLENDED_NODES > site.limit:
        return FAILED
    depth = below(rng, 3) // 2
    small = (below(rng, 121) - 60) * 0.01
    at = put_node(joint, 0.0, children, site.at)
    if form == PRODUCT:
        factor = np.floor(100 * 6**small) * 0.01  # from a third to three
        return _keep(work, site, put_node(CONSTANT, factor, children, at))
    if form == CHOICE:
        test = at
        at = _grow(work, work.tables.arguments[joint, 0], below(rng, 2), 0.0, at, site.limit - size - 2)
        if children.symbols[test] == CONSTANT:  # one branch would be dead
            return FAILED
        at = put_node(CONSTANT, small, children, at)
        if below(rng, 2):  # the new branch comes first
            return _keep(work, site, _grow(work, type_, depth, 0.0, at, site.limit - size))
    at = _keep(work, site, at)
    if form == SUM:
        at = put_node(times, 0.0, children, at)
        at = put_node(CONSTANT, small, children, at)
    return _grow(work, type_, depth, 0.0, at, site.limit)


@inlined
def _type_at(work: Workspace, site: Site) -> int:
    return work.tables.result[work.parents.symbols[site.node]]


@inlined
def _keep(work: Workspace, site: Site, at: int) -> int:
    """Write the old subtree from `at`."""
    return copy_nodes(work.parents, site.node, site.after, work.children, at)


@inlined
def _grow(work: Workspace, type_: int, depth: int, leaf_chance: float, at: int, limit: int) -> int:
    return grow(work.tables, type_, depth, leaf_chance, work.rng, work.pending, work.children, at, limit)
