"""Finds and writes subtrees in the flat prefix arrays of programs, for compiled code."""

import numpy as np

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
def copy_nodes(
    symbols: np.ndarray,
    constants: np.ndarray,
    begin: int,
    end: int,
    new_symbols: np.ndarray,
    new_constants: np.ndarray,
    at: int,
) -> int:
    """Write the nodes `begin:end` from `at`, and return the place after them."""
    for i in range(end - begin):  # unsigned indices spare the check for negative ones, so this vectorises
        new_symbols[np.uintp(at + i)] = symbols[np.uintp(begin + i)]
        new_constants[np.uintp(at + i)] = constants[np.uintp(begin + i)]
    return at + end - begin


@inlined
def put_node(symbol: int, constant: float, symbols: np.ndarray, constants: np.ndarray, at: int) -> int:
    symbols[at], constants[at] = symbol, constant
    return at + 1
