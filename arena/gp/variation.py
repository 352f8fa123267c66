"""Makes children from parents. Every child is well typed, and none grows past the size cap."""

from typing import NamedTuple

import numpy as np

from arena.gp.blending import blend
from arena.gp.growing import LEAF_CHANCE, PENDING, draw_constant, draw_symbol, grow
from arena.gp.language import BRANCHES, CONSTANT, LEAVES, Language, Tables
from arena.gp.programs import Programs
from arena.gp.rng import below, new_dice, uniform
from arena.gp.slices import copy_nodes, end_of, root_of
from arena.lanes.jit import inlined, jit

_CROSSOVER, _SUBTREE, _POINT, _HOIST, _CONSTANT, _GRAFT, _BLEND, _CLONE = range(8)
_TRIES = 8
_NEW_DEPTH = 3


class Rates(NamedTuple):
    """The relative chances of the ways to make a child."""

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
    children = np.empty(room, np.int16), np.empty(room, np.float32), np.zeros(len(parents) + 1, np.int64)
    source = programs.symbols, programs.constants, programs.starts
    odds = np.cumsum(rates, dtype=np.float64)
    pending = np.empty(PENDING, np.int64)
    _vary(language.tables, *source, parents, mates, clones, odds, max_nodes, new_dice(rng), pending, *children)
    symbols, constants, starts = children
    return Programs(symbols[: starts[-1]].copy(), constants[: starts[-1]].copy(), starts)


@inlined
def _nudged(constant: float, dice: np.ndarray) -> float:
    """Moved by a step of any of several sizes, and kept to four digits so that programs stay readable."""
    step = (uniform(dice) - uniform(dice)) / (1 << below(dice, 4))
    moved, scale = max(-1e6, min(constant + step * (abs(constant) + 0.1), 1e6)), 1.0
    while abs(moved) * scale < 1000 and scale < 1e6:
        scale *= 10
    return np.floor(moved * scale + 0.5) / scale


@jit
def _vary(
    tables: Tables,
    symbols: np.ndarray,
    constants: np.ndarray,
    starts: np.ndarray,
    parents: np.ndarray,
    mates: np.ndarray,
    clones: int,
    odds: np.ndarray,
    max_nodes: int,
    dice: np.ndarray,
    pending: np.ndarray,
    new_symbols: np.ndarray,
    new_constants: np.ndarray,
    new_starts: np.ndarray,
) -> None:
    """Fill the `new_` arrays. A way replaces the parent's nodes `cut:resume`; one that fails is drawn again."""
    arity, result, arguments = tables.arity, tables.result, tables.arguments
    for child in range(len(parents)):
        begin, end = starts[parents[child]], starts[parents[child] + 1]
        cut = resume = end
        filled = new_starts[child] + end - begin
        for _ in range(_TRIES if child >= clones else 0):
            way, draw = 0, uniform(dice) * odds[-1]
            for earlier in range(_CLONE):
                way += odds[earlier] <= draw
            node = begin + below(dice, end - begin)
            if way == _CONSTANT:
                for _ in range(end - begin):
                    if symbols[node] == CONSTANT:
                        break
                    node = begin + below(dice, end - begin)
            if way == _BLEND and below(dice, 3) == 0:  # a whole action is the likeliest thing to gain by it
                node = root_of(arity, symbols, begin, node)
            symbol = symbols[node]
            type_, after = result[symbol], end_of(arity, symbols, node)
            at = new_starts[child] + node - begin
            limit = new_starts[child] + max(max_nodes, end - begin) - (end - after)
            written = -1
            if way in (_CROSSOVER, _HOIST):
                low, high = node + 1, after
                if way == _CROSSOVER:
                    low, high = starts[mates[child]], starts[mates[child] + 1]
                    if len(tables.output_types) > 1:
                        high, tree = low, begin
                        while tree <= node:
                            tree, low, high = end_of(arity, symbols, tree), high, end_of(arity, symbols, high)
                for _ in range(_TRIES if low < high else 0):
                    donor = low + below(dice, high - low)
                    donor_end = end_of(arity, symbols, donor)
                    is_same_leaf = donor_end - donor == 1 and symbols[donor] == symbol and symbol != CONSTANT
                    if result[symbols[donor]] == type_ and at + donor_end - donor <= limit and not is_same_leaf:
                        written = copy_nodes(symbols, constants, donor, donor_end, new_symbols, new_constants, at)
                        break
            elif way == _SUBTREE:
                depth = below(dice, _NEW_DEPTH + 1)
                written = grow(tables, type_, depth, LEAF_CHANCE, dice, pending, new_symbols, new_constants, at, limit)
            elif way == _POINT:
                for _ in range(_TRIES):
                    other = draw_symbol(tables, LEAVES if arity[symbol] == 0 else BRANCHES, type_, dice)
                    fits = other != symbol and arity[other] == arity[symbol] and result[other] == type_
                    for i in range(arity[symbol]):
                        fits = fits and arguments[other, i] == arguments[symbol, i]
                    if fits:
                        new_symbols[at] = other
                        new_constants[at] = draw_constant(dice) if other == CONSTANT else 0.0
                        written, after = at + 1, node + 1
                        break
            elif way == _CONSTANT and symbol == CONSTANT:
                new_symbols[at], new_constants[at] = CONSTANT, _nudged(np.float64(constants[node]), dice)
                written = at + 1
            elif way == _GRAFT and tables.deck_sizes[BRANCHES, type_] > 0:
                other = draw_symbol(tables, BRANCHES, type_, dice)
                kept = below(dice, arity[other])
                if arguments[other, kept] != type_:
                    kept = arity[other] - 1
                if arguments[other, kept] == type_ and at + arity[other] + after - node <= limit:
                    new_symbols[at], new_constants[at] = other, 0.0
                    written = at + 1
                    for i in range(arity[other]):
                        if i == kept:
                            written = copy_nodes(symbols, constants, node, after, new_symbols, new_constants, written)
                            continue
                        room = limit - (arity[other] - 1 - i) - (after - node - 1 if i < kept else 0)
                        depth, wanted = below(dice, _NEW_DEPTH), arguments[other, i]
                        written = grow(
                            tables, wanted, depth, LEAF_CHANCE, dice, pending, new_symbols, new_constants, written, room
                        )
            elif way == _BLEND:
                written = blend(
                    tables, symbols, constants, node, after, dice, pending, new_symbols, new_constants, at, limit
                )
            if written >= 0:
                cut, resume, filled = node, after, written
                break
        copy_nodes(symbols, constants, begin, cut, new_symbols, new_constants, new_starts[child])
        new_starts[child + 1] = copy_nodes(symbols, constants, resume, end, new_symbols, new_constants, filled)
