"""Functions of numbers. They are polynomials over the basic operations, so every back end and processor agrees."""

from collections.abc import Sequence
from functools import reduce
from math import factorial, pi

from arena.lanes.operations import FLOAT
from arena.lanes.value import Number, Value, apply, kind_of, select

# Split so that a whole multiple of the first part is exact in float32.
_PI_HIGH, _LN2_HIGH = 3.140625, 0.693359375
_PI_LOW, _LN2_LOW = pi - _PI_HIGH, 0.6931471805599453 - _LN2_HIGH
_SINE = [(-1) ** n / factorial(2 * n + 1) for n in range(7)]
_EXP = [1 / factorial(n) for n in range(8)]
_ATANH = [2 / (2 * n + 1) for n in range(5)]
_ATAN = [(-1) ** n / (2 * n + 1) for n in range(8)]
_SOFTPLUS = [12.895071, -72.450313, 174.044328, -217.344588, 140.919332, -37.370776]  # a minimax fit


def polynomial(x: Number, coefficients: Sequence[float]) -> Number:
    """`coefficients[0] + coefficients[1] * x + ...`"""
    return reduce(lambda total, coefficient: total * x + coefficient, reversed(coefficients))


def minimum(first: Number, *others: Number) -> Number:
    """The smallest of its arguments."""
    for other in others:
        first = select(first < other, first, other)
    return first


def maximum(first: Number, *others: Number) -> Number:
    """The largest of its arguments."""
    for other in others:
        first = select(first > other, first, other)
    return first


def clip(x: Number, low: Number, high: Number) -> Number:
    """`x` held between `low` and `high`. NaN gives `low`."""
    return minimum(maximum(x, low), high)


def sign(x: Number) -> Number:
    """-1, 0 or 1."""
    return select(x > 0, 1, select(x < 0, -1, 0))


def sqrt(x: Number) -> Number:
    """The square root; NaN below 0."""
    return apply("sqrt", x)


def floor(x: Number) -> Number:
    """`x` rounded down, still as a decimal number."""
    return apply("floor", x)


def to_int(x: Number) -> Number:
    """`x` rounded down to a whole number, within ±2,000,000,000. NaN gives 0 and a flag 0 or 1."""
    if kind_of(x) != FLOAT:
        return x + 0
    return bounded(apply("truncate", floor(clip(select(x == x, x, 0.0), -2e9, 2e9))), -2 * 10**9, 2 * 10**9)


def bounded(x: Number, low: int, high: int) -> Number:
    """A whole number that is known to lie between two others, which spares it checks for overflow."""
    return x.tracked((low, high), x.doubt) if type(x) is Value else x


def count_bits(x: Number) -> Number:
    """How many of a whole number's 32 bits are set."""
    return x.bit_count() if type(x) is int and x >= 0 else apply("count_bits", x)


def exp(x: Number) -> Number:
    """e to the power `x`, with `x` held between -87 and 88 so that the result is finite."""
    x = clip(x, -87.0, 88.0)
    doublings = floor(x * 1.4426950408889634 + 0.5)
    rest = x - doublings * _LN2_HIGH - doublings * _LN2_LOW
    return polynomial(rest, _EXP) * apply("bits_float", (apply("truncate", doublings) + 127) << 23)


def log(x: Number) -> Number:
    """The natural logarithm, with `x` held between 1e-37 and 3e38 so that the result is finite."""
    bits = apply("float_bits", clip(x, 1e-37, 3e38))
    doublings = (bits - 0x3F3504F3) >> 23  # the bits of √½, which leaves a mantissa near 1
    mantissa = apply("bits_float", bits - (doublings << 23))
    ratio = (mantissa - 1) / (mantissa + 1)
    return ratio * polynomial(ratio * ratio, _ATANH) + doublings * _LN2_LOW + doublings * _LN2_HIGH


def tanh(x: Number) -> Number:
    """The hyperbolic tangent."""
    return 1 - 2 / (exp(2 * x) + 1)


def softplus(x: Number) -> Number:
    """log(1 + exp(x)) to within 0.0002: a smooth `maximum(x, 0)`."""
    near = maximum(1 - abs(x) * (1 / 12), 0.0)
    square = near * near
    fourth = square * square
    return maximum(x, 0.0) + fourth * fourth * polynomial(near, _SOFTPLUS)


def _sine_about(x: Number, half_turns: Number, flips: Number) -> Number:
    """sin(x - half_turns * pi), negated `flips` times."""
    rest = clip(x - half_turns * _PI_HIGH - half_turns * _PI_LOW, -1.6, 1.6)  # a huge x leaves any remainder
    sine = clip(rest * polynomial(rest * rest, _SINE), -1.0, 1.0)
    return select(floor(flips * 0.5) * 2 == flips, sine, -sine)


def sin(x: Number) -> Number:
    """The sine of an angle in radians."""
    half_turns = floor(x * (1 / pi) + 0.5)
    return _sine_about(x, half_turns, half_turns)


def cos(x: Number) -> Number:
    """The cosine of an angle in radians."""
    half_turns = floor(x * (1 / pi))
    return _sine_about(x, half_turns + 0.5, half_turns + 1)


def atan2(y: Number, x: Number) -> Number:
    """The angle from the x axis to the point (x, y), between -pi and pi."""
    slope = minimum(abs(x), abs(y)) / maximum(abs(x), abs(y), 1e-30)
    half = slope / (1 + sqrt(1 + slope * slope))  # the tangent of half the angle, where the series is quick
    angle = 2 * half * polynomial(half * half, _ATAN)
    angle = select(abs(y) > abs(x), pi / 2 - angle, angle)
    angle = select(x < 0, pi - angle, angle)
    return select(y < 0, -angle, angle)


def wrap(x: Number, size: Number) -> Number:
    """`x` brought into 0 up to `size`, from at most one `size` outside: a quick `x % size`."""
    return select(x < 0, x + size, select(x >= size, x - size, x))
