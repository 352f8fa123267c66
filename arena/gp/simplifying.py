"""Shortens a program for reading. Only rules that keep every result are used: `x - x` stays, as x may overflow."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import inf

import numpy as np

from arena.gp import primitives as known
from arena.gp.language import CONSTANT, Language
from arena.gp.primitives import Primitive
from arena.gp.programs import Program
from arena.lanes.value import Number, Value
from arena.lanes.vec import Vec

_MINUS = {known.add: known.subtract, known.vector_add: known.vector_subtract}
_OTHER_SIGN = _MINUS | {minus: plus for plus, minus in _MINUS.items()}
_NEGATIONS = {known.multiply: known.negate, known.vector_scale: known.vector_negate}
"""By the product that weights a term of that type."""


@dataclass(frozen=True, eq=False)
class _Tree:
    symbol: int
    children: tuple["_Tree", ...]
    bits: int
    """Of a constant. As numbers, 0 and -0 would be equal."""


def simplified(language: Language, program: Program) -> Program:
    """With constants worked out, and without branches that are never taken or steps that change nothing.

    A negative term is subtracted. Of a sum's first two terms the larger leads; moving any other would change rounding.
    """
    simplifier = _Simplifier(language)

    def leaf(position: int, content: str | np.float32) -> _Tree:
        symbol = int(program.symbols[position])
        return simplifier.constant(content) if symbol == CONSTANT else simplifier.tree(symbol, (), 0)

    def branch(position: int, primitive: Primitive, children: list[_Tree]) -> _Tree:
        tree = simplifier.tree(int(program.symbols[position]), tuple(children), 0)
        is_games_own = primitive.function.__module__ != known.__name__
        return tree if is_games_own else simplifier.shorter(primitive, children) or tree

    stack, nodes = list(language.fold(program, leaf, branch).values())[::-1], []
    while stack:
        nodes.append(stack.pop())
        stack += reversed(nodes[-1].children)
    bits = np.array([node.bits for node in nodes], np.int32)
    return Program(np.array([node.symbol for node in nodes], np.int16), bits.view(np.float32))


def _number(constant: _Tree) -> float:
    return float(np.int32(constant.bits).view(np.float32))


class _Simplifier:
    def __init__(self, language: Language) -> None:
        self._functions = {symbol: primitive.function for symbol, primitive in enumerate(language.primitives, 1)}
        self._symbols = {function: symbol for symbol, function in self._functions.items()}
        self._vector = self._symbols[known.vector_of]
        self.tree = cache(_Tree)
        """Equal trees are one object, so comparing them takes no walk, however deep they are."""

    def constant(self, number: Number) -> _Tree:
        return self.tree(CONSTANT, (), int(np.float32(number).view(np.int32)))

    def shorter(self, primitive: Primitive, children: list[_Tree]) -> _Tree | None:
        """What can stand for this primitive of children that are as short as they get."""
        values = [self._value(child) for child in children]
        if all(value is not None for value in values) and (worked_out := self._literal(primitive.function(*values))):
            return worked_out
        first, last = children[0], children[-1]
        inner = self._functions.get(first.symbol)
        match primitive.function:
            case known.if_greater | known.vector_if_greater:
                if first == children[1] or children[2] == last:
                    return last
                if values[0] is not None and values[1] is not None:
                    return children[2] if values[0].data > values[1].data else last
                if inner is known.negate and values[1] is not None:  # -x > 2 is x < -2
                    bound = self.constant(0 - _number(children[1]))
                    return self._call(primitive.function, bound, first.children[0], *children[2:])
            case known.smaller | known.larger if first == last:
                return first
            case known.absolute if inner in (known.absolute, known.vector_length):
                return first
            case known.negate | known.vector_negate if inner is primitive.function:
                return first.children[0]
            case known.multiply | known.vector_scale if first == self.constant(1):
                return last
            case known.multiply | known.divide | known.vector_divide if last == self.constant(1):
                return first
            case known.multiply | known.vector_scale if first == self.constant(-1):
                return self._opposite(last) or self._call(_NEGATIONS[primitive.function], last)
            case known.subtract if last == self.constant(0):
                return first
            case known.add | known.vector_add | known.subtract | known.vector_subtract:
                return self._sum(primitive.function, first, last)
            case known.vector_x | known.vector_y if inner is known.vector_of:
                return first.children[primitive.function is known.vector_y]
        return None

    def _call(self, function: Callable[..., Number], *children: _Tree) -> _Tree:
        return self.tree(self._symbols[function], children, 0)

    def _sum(self, function: Callable[..., Number], first: _Tree, last: _Tree) -> _Tree:
        """A sum or a difference whose last term has no minus sign of its own."""
        if function in _MINUS and self._rank(last) > self._rank(first):
            first, last = last, first
        if opposite := self._opposite(last):
            return self._sum(_OTHER_SIGN[function], first, opposite)
        return self._call(function, first, last)

    def _opposite(self, tree: _Tree) -> _Tree | None:
        """A term without its minus sign, if it has one."""
        function = self._functions.get(tree.symbol)
        if tree.symbol == CONSTANT and _number(tree) < 0:
            return self.constant(-_number(tree))
        if function in _NEGATIONS and tree.children[0].symbol == CONSTANT and _number(tree.children[0]) < 0:
            return self._call(function, self.constant(-_number(tree.children[0])), tree.children[1])
        return tree.children[0] if function in _NEGATIONS.values() else None

    def _rank(self, term: _Tree) -> float:
        """The higher, the earlier it reads best: a sum, then terms by their weights, a number, and last a branch."""
        function = self._functions.get(term.symbol)
        if function in _OTHER_SIGN:
            return inf
        if function in (known.if_greater, known.vector_if_greater):
            return -1
        if function in _NEGATIONS and term.children[0].symbol == CONSTANT:
            return abs(_number(term.children[0]))
        return 0 if term.symbol == CONSTANT else 1

    def _value(self, tree: _Tree) -> Number:
        """None unless it is a constant, or a vector of two."""
        if tree.symbol == self._vector and all(child.symbol == CONSTANT for child in tree.children):
            return Vec(*map(self._value, tree.children))
        return Value.of(np.float32(_number(tree))) if tree.symbol == CONSTANT else None

    def _literal(self, value: Number) -> _Tree | None:
        """None for what overflows, which a strategy file cannot spell."""
        numbers = [part.data for part in (value if isinstance(value, Vec) else [value])]
        if not np.isfinite(numbers).all():
            return None
        constants = tuple(map(self.constant, numbers))
        return self.tree(self._vector, constants, 0) if isinstance(value, Vec) else constants[0]
