"""A game value: one number for each of many episodes, held in NumPy or as a recipe to compile."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NoReturn

import numpy as np

from arena.lanes.operations import DTYPES, FLAG, FLOAT, INT, OPERATIONS, SELECT, WIDEN, Kind, Operation

Number = Any
"""A `Value` or a plain number. The whole vocabulary takes either, so a helper serves rules and drawing alike."""

Flag = Any
"""The result of a comparison: a `Value` or a plain bool."""

_PLAIN_KINDS = {bool: FLAG, int: INT, float: FLOAT}
_PLAIN_NUMBERS = (float, int, np.floating, np.integer, np.bool_)
_NUMPY_KINDS = {"b": FLAG, "i": INT, "u": INT, "f": FLOAT}

_BRANCH_HELP = """\
a game value stands for many episodes at once, so Python cannot branch on it. Write
    where(test, a, b)                for  if test: ... else: ...
    minimum(a, b), maximum(a, b)     for  min(a, b), max(a, b)
    (a < b) & (b < c), |, ~          for  a < b < c, and, or, not
    any_of(tests), all_of(tests)     for  any(tests), all(tests)
    a for loop of fixed length       for  while, break
    sum(x == a for x in items)       for  items.count(a), len([x for x in items if ...])
    best(items, key), nearest(...)   for  sorted(items), max(items, key=...)
or set `compiled = False` on the game to use any Python, slowly."""
_CONVERT_HELP = """\
a game value stands for many episodes at once, so it is no single Python number. Write
    sqrt(x), sin(x), floor(x), ...   from arena, for  math.sqrt(x), numpy.sin(x), ...
    to_int(x), x * 1.0               for  int(x), float(x)
    pick(items, i), or a Grid        for  items[i]
    a fixed range and where(...)     for  range(n)
or set `compiled = False` on the game to use any Python, slowly."""


@dataclass(slots=True, eq=False)
class Node:
    """One traced instruction. `llvm` has a {slot} for each operand, which is a Node or a NumPy scalar."""

    llvm: str
    operands: tuple[Any, ...] = ()


def is_number(x: object) -> bool:
    return type(x) is Value or isinstance(x, _PLAIN_NUMBERS)


def kind_of(x: Number) -> Kind:
    if type(x) is Value:
        return x.kind
    if type(x) in _PLAIN_KINDS:
        return _PLAIN_KINDS[type(x)]
    if is_number(x):
        return _NUMPY_KINDS[np.asarray(x).dtype.kind]
    raise TypeError(f"expected a number, got {type(x).__name__}")


def data_as(x: Number, kind: Kind) -> Any:
    """The array, Node or NumPy scalar behind `x`, raised to `kind`."""
    if type(x) is Value:
        return x.data if x.kind == kind else _run(WIDEN[x.kind, kind], x.data).data
    if kind == INT and 2**31 <= x < 2**32:  # bit patterns are written unsigned
        x = int(x) - 2**32
    return DTYPES[kind](x)


def _run(operation: Operation, *operands: Any) -> "Value":
    if Node in map(type, operands):
        return Value(Node(operation.llvm, operands), operation.result)
    return Value(_quietly(operation.numpy, operands), operation.result)


@np.errstate(all="ignore")
def _quietly(function: Callable[..., Any], operands: tuple[Any, ...]) -> Any:
    return function(*operands)


@cache
def _overload(name: str, *kinds: Kind) -> tuple[Kind, Operation]:
    for kind, operation in OPERATIONS[name].items():
        if kind >= max(kinds):
            return kind, operation
    raise TypeError(f"{name} needs flags or whole numbers. Bracket comparisons, as in (a < b) & (c < d)")


def apply(name: str, x: Number) -> Number:
    """Run or trace a basic operation of one number. A plain number in gives a plain number out."""
    kind, operation = _overload(name, kind_of(x))
    if type(x) is Value:
        return _run(operation, data_as(x, kind))
    return _quietly(operation.numpy, (data_as(x, kind),)).item()


def _combine(name: str, a: Number, b: Number) -> "Value":
    """Run or trace a basic operation of two numbers, of which at least one is a Value."""
    kind, operation = _overload(name, kind_of(a), kind_of(b))
    return _run(operation, data_as(a, kind), data_as(b, kind))


def select(test: Flag, a: Number, b: Number) -> Number:
    """`a` where `test` holds and `b` elsewhere, for single numbers."""
    if type(test) is not Value:
        return a if test else b
    if a is b:
        return a
    kind = max(kind_of(a), kind_of(b))
    flag = test if test.kind == FLAG else test != 0
    return _run(SELECT[kind], flag.data, data_as(a, kind), data_as(b, kind))


def _floor_divide(a: Number, b: Number) -> Number:
    """Rounds down as Python does. A whole number divided by 0 gives 0."""
    if FLOAT in (kind_of(a), kind_of(b)):
        return apply("floor", a / b)
    # The processor traps on x / 0 and on INT_MIN / -1, so neither may reach it.
    divisor = select((b == 0) | (b == -1), 1, b)
    quotient = _combine("quotient", a, divisor)
    rest = a - quotient * divisor
    quotient = quotient - ((rest != 0) & ((rest ^ divisor) < 0))
    return select(b == 0, 0, select(b == -1, -a, quotient))


def _power(base: Number, exponent: Number) -> Number:
    if type(exponent) is Value or not (exponent == 0.5 or exponent in range(-64, 65)):
        raise TypeError("** takes a fixed whole exponent up to 64, or 0.5. Write exp(b * log(a)) for a ** b")
    if exponent == 0.5:
        return apply("sqrt", base)
    product = 1
    for _ in range(abs(int(exponent))):
        product = product * base
    return product if exponent >= 0 else 1 / product


Method = Callable[["Value", Number], "Value"]


def _operator(how: str | Callable[[Number, Number], Number]) -> tuple[Method, Method]:
    """The method for `value op other` and the one for `other op value`."""
    function = partial(_combine, how) if isinstance(how, str) else how
    return (
        lambda self, other: function(self, other) if is_number(other) else NotImplemented,
        lambda self, other: function(other, self) if is_number(other) else NotImplemented,
    )


class Value:
    """Float32, int32 or flag lanes. On NumPy, `print` shows them and `.data` is the array."""

    __slots__ = ("data", "kind")
    __array_priority__ = 1000  # NumPy scalars on the left must leave the arithmetic to us

    def __init__(self, data: Any, kind: Kind) -> None:
        self.data = data
        self.kind = kind

    @classmethod
    def of(cls, array: Any) -> "Value":
        """One lane for each entry of an array."""
        kind = _NUMPY_KINDS[np.asarray(array).dtype.kind]
        return cls(np.asarray(array, DTYPES[kind]), kind)

    __add__, __radd__ = _operator("+")
    __sub__, __rsub__ = _operator("-")
    __mul__, __rmul__ = _operator("*")
    __truediv__, __rtruediv__ = _operator("/")
    __floordiv__, __rfloordiv__ = _operator(_floor_divide)
    __mod__, __rmod__ = _operator(lambda a, b: a - _floor_divide(a, b) * b)
    __pow__, __rpow__ = _operator(_power)
    __and__, __rand__ = _operator("&")
    __or__, __ror__ = _operator("|")
    __xor__, __rxor__ = _operator("^")
    __lshift__, __rlshift__ = _operator(lambda a, b: _combine("<<", a, b & 31))
    __rshift__, __rrshift__ = _operator(lambda a, b: _combine(">>", a, b & 31))
    __lt__, __gt__ = _operator("<")
    __le__, __ge__ = _operator("<=")
    __eq__: Any = _operator("==")[0]
    __ne__: Any = _operator("!=")[0]

    def __divmod__(self, divisor: Number) -> tuple["Value", "Value"]:
        return self // divisor, self % divisor

    def __rdivmod__(self, dividend: Number) -> tuple["Value", "Value"]:
        return dividend // self, dividend % self

    def __neg__(self) -> "Value":
        return apply("negate", self) if self.kind == FLOAT else 0 - self

    def __pos__(self) -> "Value":
        return self

    def __invert__(self) -> "Value":
        return self ^ (True if self.kind == FLAG else -1)

    def __abs__(self) -> "Value":
        return apply("abs", self) if self.kind == FLOAT else select(self < 0, -self, self)

    def __bool__(self) -> NoReturn:
        raise TypeError(_BRANCH_HELP)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError(_CONVERT_HELP)

    __float__ = __int__ = __index__ = __round__ = __array__ = __hash__ = _refuse

    def __repr__(self) -> str:
        return f"<traced {self.kind.name.lower()}>" if isinstance(self.data, Node) else str(self.data)
