"""Makes children from parents. Every child is well typed, and none grows past the size cap."""

from typing import NamedTuple

import numpy as np

from arena.gp import operators
from arena.gp.growing import PENDING
from arena.gp.language import CONSTANT, Language
from arena.gp.operators import FAILED, TRIES, Site, Workspace
from arena.gp.programs import Program, Programs
from arena.gp.rng import below, numba_rng, uniform
from arena.gp.slices import copy_nodes, end_of, root_of
from arena.lanes.jit import inlined, jit

_CROSSOVER, _SUBTREE, _POINT, _HOIST, _CONSTANT, _GRAFT, _BLEND = range(7)


class Rates(NamedTuple):
    """The relative chances of the operators that make a child."""

    crossover: float
    """A subtree is replaced by one from the same output of a mate."""
    subtree: float
    """A subtree is replaced by a new one."""
    point: float
    """A node is replaced by another of the same types."""
    hoist: float
    """A subtree is replaced by one from inside it."""
    constant: float
    """A constant is nudged."""
    graft: float
    """A subtree is kept as one argument of a new node."""
    blend: float
    """A subtree gains a term of small weight, is scaled, or becomes one branch of a choice."""


def vary(
    language: Language,
    programs: Programs,
    parents: np.ndarray,
    mates: np.ndarray,
    clones: int,
    rates: Rates,
    max_nodes: int,
    rng: np.random.Generator,
) -> Programs:
    """One child for each of `parents`. The first `clones` are unchanged, and crossover takes from `mates`."""
    longest = max(max_nodes, int(programs.sizes.max()))
    room = len(parents) * longest + max_nodes
    children = Program(np.empty(room, np.int16), np.empty(room, np.float32))
    child_starts = np.zeros(len(parents) + 1, np.int64)
    source = Program(programs.symbols, programs.constants)
    work = Workspace(language.tables, source, children, numba_rng(rng), np.empty(PENDING, np.int64))
    odds = np.cumsum(rates, dtype=np.float64)
    _vary(work, programs.starts, parents, mates, clones, odds, max_nodes, child_starts)
    used = child_starts[-1]
    return Programs(children.symbols[:used].copy(), children.constants[:used].copy(), child_starts)


@jit
def _vary(
    work: Workspace,
    starts: np.ndarray,
    parents: np.ndarray,
    mates: np.ndarray,
    clones: int,
    odds: np.ndarray,
    max_nodes: int,
    child_starts: np.ndarray,
) -> None:
    """Fill `work.children` and `child_starts`. When an operator fails, another is drawn."""
    for child in range(len(parents)):
        begin, end, first = starts[parents[child]], starts[parents[child] + 1], child_starts[child]
        # The child is its parent with the nodes `cut:resume` replaced by new ones, which end at `filled`.
        cut = resume = end
        filled = first + end - begin
        for _ in range(TRIES if child >= clones else 0):
            operator = _draw_operator(odds, work.rng)
            node = _draw_node(work, operator, begin, end)
            after = end_of(work.tables.arity, work.parents.symbols, node)
            limit = first + max(max_nodes, end - begin) - (end - after)
            site = Site(node, after, first + node - begin, limit)
            written = FAILED
            if operator == _CROSSOVER:
                written = operators.crossover(work, site, begin, starts[mates[child]], starts[mates[child] + 1])
            elif operator == _SUBTREE:
                written = operators.subtree_mutation(work, site)
            elif operator == _POINT:
                written = operators.point_mutation(work, site)
            elif operator == _HOIST:
                written = operators.hoist_mutation(work, site)
            elif operator == _CONSTANT:
                written = operators.constant_mutation(work, site)
            elif operator == _GRAFT:
                written = operators.graft_mutation(work, site)
            elif operator == _BLEND:
                written = operators.blend_mutation(work, site)
            if written != FAILED:
                cut, resume, filled = node, after, written
                break
        copy_nodes(work.parents, begin, cut, work.children, first)
        child_starts[child + 1] = copy_nodes(work.parents, resume, end, work.children, filled)


@inlined
def _draw_operator(odds: np.ndarray, rng: np.ndarray) -> int:
    operator, draw = 0, uniform(rng) * odds[-1]
    for earlier in range(len(odds)):
        operator += odds[earlier] <= draw
    return operator


@inlined
def _draw_node(work: Workspace, operator: int, begin: int, end: int) -> int:
    """Where in the parent `begin:end` the operator is to act."""
    symbols = work.parents.symbols
    node = begin + below(work.rng, end - begin)
    if operator == _CONSTANT:
        for _ in range(end - begin):
            if symbols[node] == CONSTANT:
                break
            node = begin + below(work.rng, end - begin)
    if operator == _BLEND and below(work.rng, 3) == 0:  # a whole action is the likeliest thing to gain by it
        node = root_of(work.tables.arity, symbols, begin, node)
    return node
