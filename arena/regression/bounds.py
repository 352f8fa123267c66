"""Interval arithmetic, after Keijzer: finds the trees that have a pole or an overflow anywhere near the known cases."""

import math

import numpy as np

from arena.gp.language import Language
from arena.gp.programs import Programs
from arena.lanes.jit import inlined, jit

_RULES = ("+", "-", "*", "/", "square", "abs", "sqrt", "log", "exp", "min", "max", "if", "tanh", "sin", "cos")
_ADD, _SUBTRACT, _MULTIPLY, _DIVIDE, _SQUARE, _ABS, _SQRT, _LOG, _EXP, _MIN, _MAX, _IF, _TANH = range(13)
_MARGIN = 0.1
"""Unseen rows may lie this share of a column's range outside it."""
_NEAR_ZERO, _HUGE = 1e-4, 1e9


class Bounds:
    def __init__(self, language: Language, inputs: np.ndarray) -> None:
        low, high = inputs.min(axis=1).astype(np.float64), inputs.max(axis=1).astype(np.float64)
        margin = _MARGIN * (high - low)
        # A column that keeps to one side of zero is taken to do so always, or nothing could be divided by it.
        lowest = np.where(low >= 0, np.maximum(low - margin, low / 2), low - margin)
        highest = np.where(high <= 0, np.minimum(high + margin, high / 2), high + margin)
        self._leaves = np.concatenate([np.zeros((language.first_input, 2)), np.stack([lowest, highest], axis=1)])
        self._rules = np.array([-1, *(_RULES.index(primitive.name) for primitive in language.primitives)])
        self._arity, self._trees = language.tables.arity, len(language.outputs)

    def safe(self, programs: Programs) -> np.ndarray:
        """Flags of shape (programs, trees)."""
        return np.isfinite(self.ranges(programs)[:, :, 1])

    def ranges(self, programs: Programs) -> np.ndarray:
        """(programs, trees, 2): bounds on each tree's values, which are infinite if it is not safe."""
        ranges = np.empty((len(programs), self._trees, 2))
        stack = np.zeros((int(programs.sizes.max()) + 4, 2))
        nodes = programs.symbols, programs.constants, programs.starts
        _find_ranges(self._rules, self._arity, self._leaves, *nodes, stack, ranges)
        return ranges


@inlined
def _interval(rule: int, a: float, b: float, c: float, d: float) -> tuple[float, float]:
    """The range of a function whose operands lie in a..b and c..d; infinite if it may be undefined."""
    if rule <= _SUBTRACT:
        return (a + c, b + d) if rule == _ADD else (a - d, b - c)
    if rule <= _DIVIDE:
        if rule == _DIVIDE:
            if c < _NEAR_ZERO and d > -_NEAR_ZERO:
                return -np.inf, np.inf
            c, d = 1 / d, 1 / c
        return min(a * c, a * d, b * c, b * d), max(a * c, a * d, b * c, b * d)
    if rule <= _ABS:
        a, b = max(a, -b, 0.0), max(-a, b)
        return (a * a, b * b) if rule == _SQUARE else (a, b)
    if rule == _SQRT:
        return (math.sqrt(a), math.sqrt(b)) if a >= 0 else (-np.inf, np.inf)
    if rule == _LOG:
        return (math.log(a), math.log(b)) if a >= _NEAR_ZERO else (-np.inf, np.inf)
    if rule == _EXP:
        return math.exp(a), math.exp(b)
    if rule <= _MAX:
        return (min(a, c), min(b, d)) if rule == _MIN else (max(a, c), max(b, d))
    if rule == _TANH:
        return math.tanh(a), math.tanh(b)
    return (-1.0, 1.0) if max(-a, b) < 1e3 else (-np.inf, np.inf)  # single precision loses larger angles


@jit
def _find_ranges(
    rules: np.ndarray,
    arity: np.ndarray,
    leaves: np.ndarray,
    symbols: np.ndarray,
    constants: np.ndarray,
    starts: np.ndarray,
    stack: np.ndarray,
    ranges: np.ndarray,
) -> None:
    """Fill `ranges`. A subtree that is not safe has an infinite range, which it passes on."""
    for program in range(len(ranges)):
        top = 1
        for node in range(starts[program + 1] - 1, starts[program] - 1, -1):
            symbol = symbols[node]
            if arity[symbol] == 0:
                low, high = leaves[symbol, 0] + constants[node], leaves[symbol, 1] + constants[node]
            else:
                if rules[symbol] == _IF:
                    low, high = min(stack[top - 2, 0], stack[top - 3, 0]), max(stack[top - 2, 1], stack[top - 3, 1])
                else:
                    a, b, c, d = stack[top, 0], stack[top, 1], stack[top - 1, 0], stack[top - 1, 1]
                    low, high = _interval(rules[symbol], a, b, c, d)
                largest = max(-low, high)
                for operand in range(arity[symbol]):
                    largest = max(stack[top - operand, 1], largest)
                if not largest < _HUGE:
                    low, high = -np.inf, np.inf
            top += 1 - arity[symbol]
            stack[top, 0], stack[top, 1] = low, high
        for tree in range(ranges.shape[1]):
            ranges[program, tree, 0], ranges[program, tree, 1] = stack[top - tree, 0], stack[top - tree, 1]
