"""A game value: one number for each of many episodes, held in NumPy or as a recipe to compile."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NoReturn

import numpy as np

from arena.lanes import overflow
from arena.lanes.operations import DTYPES, FLAG, FLOAT, INT, OPERATIONS, SELECT, WIDEN, Kind, Operation
from arena.lanes.overflow import HIGHEST, LOWEST, Bounds, Doubt
from arena.lanes.probe import PROBE, authors_line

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
    if type(x) is Value and x.kind == kind:
        return x.data
    probe = PROBE.get()
    is_double = probe and probe.double and kind == FLOAT
    if type(x) is Value:
        return x.data.astype(np.float64) if is_double else _run(WIDEN[x.kind, kind], x.data).data
    if probe and probe.constants is not None:
        probe.constants.append(x)
        if probe.constant_lines is not None:
            probe.constant_lines.append(authors_line())
    if is_double and 1e-45 < abs(x) < 3.4e38:  # beyond float32, a number is lost and not merely rounded
        return np.float64(x)
    return DTYPES[kind](x if kind != INT or LOWEST <= x <= HIGHEST else _wrapped(x))


def _wrapped(x: Number) -> int:
    return (int(x) - LOWEST) % 2**32 + LOWEST


def as_value(x: Number) -> "Value":
    """A flag or whole number as a Value, with the bounds and the doubt that a plain one has."""
    if type(x) is Value:
        return x
    if kind_of(x) == FLAG:
        return Value(data_as(x, FLAG), FLAG)
    value = Value(data_as(x, INT), INT)
    value.bounds = (bits := _wrapped(x), bits)
    if bits != x:
        level = overflow.UNSIGNED if 0 < x < 2**32 else overflow.WRAPPED
        value.doubt = Doubt(Value(np.int32(overflow.code_here(level)), INT), level, level)
    return value


def bare(x: Number) -> Number:
    """`x` without bounds or doubt, for arithmetic that is known to be safe."""
    return x.bare() if type(x) is Value else x


def _doubt(x: Number) -> Doubt | None:
    return x.doubt if type(x) is Value else None


def _run(operation: Operation, *operands: Any) -> "Value":
    if Node in map(type, operands):
        return Value(Node(operation.llvm, operands), operation.result)
    data = _quietly(operation.numpy, operands)
    if (probe := PROBE.get()) and probe.not_finite is not None and all(np.isfinite(x).all() for x in operands):
        for wild in np.extract(~np.isfinite(data), data):
            probe.not_finite.setdefault(str(wild), authors_line())
    return Value(data, operation.result)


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
    if name == "sqrt" and type(x) is float and 0 <= x < 1e38:  # it cannot warn, and uncompiled rules take many roots
        return operation.numpy(np.float32(x)).item()
    if type(x) is not Value:
        return _quietly(operation.numpy, (DTYPES[kind](_wrapped(x) if kind == INT else x),)).item()
    if _is_double() and kind == FLOAT and name not in ("negate", "abs"):  # plain numbers too get these in float32
        result = Value.of(_quietly(operation.numpy, (data_as(x, kind).astype(np.float32),)))
    else:
        result = _run(operation, data_as(x, kind))
    if name == "count_bits":
        return result.tracked(x.bounds and (0, 32), overflow.of_bit_count(x))
    return result.tracked(None, overflow.raised(x.doubt)) if x.doubt else result


def _is_double() -> bool:
    return bool((probe := PROBE.get()) and probe.double)


def _combine(name: str, a: Number, b: Number) -> "Value":
    """Run or trace a basic operation of two numbers, of which at least one is a Value."""
    kind, operation = _overload(name, kind_of(a), kind_of(b))
    result = _run(operation, data_as(a, kind), data_as(b, kind))
    if kind == INT:
        return _followed(name, a, b, result)
    if _doubt(a) or _doubt(b):
        of_flags = kind == FLAG
        result.doubt = overflow.of_flags(name, as_value(a), as_value(b)) if of_flags else _any_doubt(a, b)
    return result


def _any_doubt(a: Number, b: Number) -> Doubt | None:
    return overflow.raised(overflow.worst(_doubt(a), _doubt(b)))


def _followed(name: str, a: Number, b: Number, result: "Value") -> "Value":
    """The result of an operation on whole numbers, with its bounds and doubt."""
    if not (_doubt(a) or _doubt(b)):
        unbounded = (type(a) is Value and a.bounds is None) or (type(b) is Value and b.bounds is None)
        if unbounded or (result.kind == FLAG and type(a) is type(b)):
            return result
    return overflow.follow(name, as_value(a), as_value(b), result.bare())


def select(test: Flag, a: Number, b: Number) -> Number:
    """`a` where `test` holds and `b` elsewhere, for single numbers."""
    if type(test) is not Value:
        return a if test else b
    if a is b:
        return a
    kind = max(kind_of(a), kind_of(b))
    flag = test if test.kind == FLAG else test != 0
    if kind == INT:
        a, b = as_value(a), as_value(b)
    result = _run(SELECT[kind], flag.data, data_as(a, kind), data_as(b, kind))
    if kind == INT and a.bounds and b.bounds:
        result.bounds = min(a.bounds[0], b.bounds[0]), max(a.bounds[1], b.bounds[1])
    if flag.doubt or _doubt(a) or _doubt(b):
        doubts = [_doubt(x) if kind == INT else overflow.raised(_doubt(x)) for x in (a, b)]
        result.doubt = overflow.chosen(flag, *doubts)
    return result


def _order(name: str, a: Number, b: Number) -> "Value":
    """A plain number beyond 32 bits is compared as a decimal, well beyond every whole number's reach."""
    if type(a) is Value and a.kind != FLOAT and type(b) is int and not LOWEST <= b <= HIGHEST:
        b = 2.0**32 if b > 0 else -(2.0**32)
    if type(b) is Value and b.kind != FLOAT and type(a) is int and not LOWEST <= a <= HIGHEST:
        a = 2.0**32 if a > 0 else -(2.0**32)
    return _combine(name, a, b)


def _shift(name: str, a: Number, count: Number) -> "Value":
    """The processor shifts by 0 to 31 places. A longer shift moves every bit out."""
    result = _combine(name, bare(a), bare(count) & 31)
    if type(count) is Value or count > 31:
        emptied = result & 0 if name == "<<" else (result & 0 | bare(a)) >> 31
        result = (count.bare() > 31).choose(emptied, result) if type(count) is Value else emptied
    return _followed(name, a, count, result.bare())


def _as_python_does(function: Callable[..., Any], a: Number, b: Number) -> "Value":
    """For a probe in double precision, where our formula for an operation would round otherwise than Python's."""
    return Value(_quietly(function, (data_as(a, FLOAT), data_as(b, FLOAT))), FLOAT).tracked(None, _any_doubt(a, b))


def _floor_divide(a: Number, b: Number) -> Number:
    """Rounds down as Python does. A whole number divided by 0 gives 0."""
    if FLOAT in (kind_of(a), kind_of(b)):
        return _as_python_does(np.floor_divide, a, b) if _is_double() else apply("floor", a / b)
    x, y = bare(a), bare(b)
    # The processor traps on x / 0 and on INT_MIN / -1, so neither may reach it.
    divisor = bare(select((y == 0) | (y == -1), 1, y))
    quotient = _run(OPERATIONS["quotient"][INT], data_as(x, INT), data_as(divisor, INT))
    rest = x - quotient * divisor
    quotient = quotient - ((rest != 0) & ((rest ^ divisor) < 0))
    return _followed("//", a, b, select(y == 0, 0, select(y == -1, quotient * -1, quotient)).bare())


def _remainder(a: Number, b: Number) -> Number:
    if FLOAT in (kind_of(a), kind_of(b)):
        return _as_python_does(np.mod, a, b) if _is_double() else a - _floor_divide(a, b) * b
    if type(b) is int and b > 0 and b.bit_count() == 1:  # a mask, which is right even after an overflow
        return a & (b - 1)
    x, y = bare(a), bare(b)
    return _followed("%", a, b, x - _floor_divide(x, y).bare() * y)


def _power(base: Number, exponent: Number) -> Number:
    if type(exponent) is Value or not (exponent == 0.5 or exponent in range(-64, 65)):
        raise TypeError("** takes a fixed whole exponent up to 64, or 0.5. Write exp(b * log(a)) for a ** b")
    is_decimal = FLOAT in (base.kind, kind_of(exponent)) or exponent < 0
    if is_decimal and _is_double():
        return _as_python_does(np.power, base, exponent)
    if exponent == 0.5:
        return apply("sqrt", base)
    product = 1.0 if is_decimal else 1
    for _ in range(abs(int(exponent))):
        product = product * base
    return product if exponent >= 0 else 1 / product


def _note_look() -> None:
    if probe := PROBE.get():
        probe.looks.append(authors_line())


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

    __slots__ = ("bounds", "data", "doubt", "kind")
    __array_priority__ = 1000  # NumPy scalars on the left must leave the arithmetic to us

    def __init__(self, data: Any, kind: Kind) -> None:
        self.data = data
        self.kind = kind
        self.bounds: Bounds | None = None if kind else (0, 1)  # see overflow.py for these two
        self.doubt: Doubt | None = None

    @classmethod
    def of(cls, array: Any) -> "Value":
        """One lane for each entry of an array."""
        kind = _NUMPY_KINDS[np.asarray(array).dtype.kind]
        return cls(np.asarray(array, np.float64 if kind == FLOAT and _is_double() else DTYPES[kind]), kind)

    def bare(self) -> "Value":
        return Value(self.data, self.kind)

    def tracked(self, bounds: Bounds | None, doubt: Doubt | None) -> "Value":
        value = Value(self.data, self.kind)
        value.bounds, value.doubt = bounds if self.kind == INT else value.bounds, doubt
        return value

    def choose(self, a: Number, b: Number) -> "Value":
        """A bare whole number: `a` where this flag holds, and `b` elsewhere."""
        if isinstance(self.data, np.bool_):
            return Value(data_as(a if self.data else b, INT), INT)
        return _run(SELECT[INT], self.data, data_as(a, INT), data_as(b, INT))

    def __deepcopy__(self, _: object) -> "Value":
        return self

    __add__, __radd__ = _operator("+")
    __sub__, __rsub__ = _operator("-")
    __mul__, __rmul__ = _operator("*")
    __truediv__, __rtruediv__ = _operator("/")
    __floordiv__, __rfloordiv__ = _operator(_floor_divide)
    __mod__, __rmod__ = _operator(_remainder)
    __pow__, __rpow__ = _operator(_power)
    __and__, __rand__ = _operator("&")
    __or__, __ror__ = _operator("|")
    __xor__, __rxor__ = _operator("^")
    __lshift__, __rlshift__ = _operator(partial(_shift, "<<"))
    __rshift__, __rrshift__ = _operator(partial(_shift, ">>"))
    __lt__, __gt__ = _operator(partial(_order, "<"))
    __le__, __ge__ = _operator(partial(_order, "<="))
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
        _note_look()
        raise TypeError(_BRANCH_HELP)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        _note_look()
        raise TypeError(_CONVERT_HELP)

    __float__ = __int__ = __index__ = __round__ = __array__ = __hash__ = _refuse

    def __repr__(self) -> str:
        _note_look()
        return f"<traced {self.kind.name.lower()}>" if isinstance(self.data, Node) else str(self.data)
