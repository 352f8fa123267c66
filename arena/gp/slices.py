"""Finds and writes subtrees in the flat prefix arrays of programs, for compiled code."""

import numpy as np

from arena.gp.programs import Program
from arena.lanes.jit import inlined


@inlined
def end_of(arity: np.ndarray, symbols: np.ndarray, node: int) -> int:
    """Just past the subtree at `node`."""
    open_branches = 1
    while open_branches > 0:
        open_branches += arity[symbols[node]] - 1
        node += 1
    return node


@inlined
def root_of(arity: np.ndarray, symbols: np.ndarray, begin: int, node: int) -> int:
    """The root of the tree that holds `node`, in the program at `begin`."""
    root, following = begin, end_of(arity, symbols, begin)
    while following <= node:
        root, following = following, end_of(arity, symbols, following)
    return root


@inlined
def copy_nodes(source: Program, begin: int, end: int, target: Program, at: int) -> int:
    """Write the nodes `begin:end` from `at`, and return the place after them."""
    for i in range(end - begin):  # unsigned indices spare the check for negative ones, so this vectorises
        target.symbols[np.uintp(at + i)] = source.symbols[np.uintp(begin + i)]
        target.constants[np.uintp(at + i)] = source.constants[np.uintp(begin + i)]
    return at + end - begin


@inlined
def put_node(symbol: int, constant: float, target: Program, at: int) -> int:
    """Write one node at `at`, and return the place after it."""
    target.symbols[at], target.constants[at] = symbol, constant
    return at + 1
