"""The functions that trees are made of. Each has a defined result for every input.

They use only `where`, `Vec` and names that Python's own `math` has, so their source doubles as the Python export.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

from arena.errors import GameError
from arena.lanes import maths as math
from arena.lanes.operations import OPERANDS
from arena.lanes.structures import where
from arena.lanes.value import Number
from arena.lanes.vec import Vec

NUMBER, VECTOR = 0, 1
TYPE_NAMES = ("number", "vector")


@dataclass(frozen=True)
class Primitive:
    name: str
    """Its spelling in a strategy file: a function's name, an operator, `.x` or `if`."""
    function: Callable[..., Number]
    arguments: tuple[int, ...]
    result: int
    weight: float
    """How often evolution draws it. At 0 it is only for people to write."""

    @classmethod
    def of(cls, function: Callable[..., Number], name: str = "", weight: float = 1.0) -> "Primitive":
        """A function's types come from its annotations: `Vec` is a vector, and anything else a number."""
        signature = inspect.signature(function)
        annotations = [parameter.annotation for parameter in signature.parameters.values()]
        if not 1 <= len(annotations) <= OPERANDS:
            raise GameError(f"The primitive {function.__name__} must take 1 to {OPERANDS} arguments.")
        *arguments, result = (int(note in (Vec, "Vec")) for note in [*annotations, signature.return_annotation])
        return cls(name or function.__name__, function, tuple(arguments), result, weight)


def add(a: Number, b: Number) -> Number:
    return a + b


def subtract(a: Number, b: Number) -> Number:
    return a - b


def multiply(a: Number, b: Number) -> Number:
    return a * b


def divide(a: Number, b: Number) -> Number:
    """1 when the divisor is within 1e-9 of 0."""
    safe = abs(b) > 1e-9
    return where(safe, a / where(safe, b, 1.0), 1.0)


def negate(a: Number) -> Number:
    return -a


def absolute(a: Number) -> Number:
    return abs(a)


def smaller(a: Number, b: Number) -> Number:
    return where(a < b, a, b)


def larger(a: Number, b: Number) -> Number:
    return where(a > b, a, b)


def square_root(a: Number) -> Number:
    """Of the absolute value."""
    return math.sqrt(abs(a))


def logarithm(a: Number) -> Number:
    """Of the absolute value; 0 within 1e-9 of 0."""
    return math.log(where(abs(a) > 1e-9, abs(a), 1.0))


def exponential(a: Number) -> Number:
    """Of at most 88, which keeps it finite."""
    return math.exp(where(a > 88, 88.0, a))


def sine(a: Number) -> Number:
    """0 beyond ±10,000, where single precision has lost the angle."""
    return math.sin(where(abs(a) < 1e4, a, 0.0))


def cosine(a: Number) -> Number:
    """1 beyond ±10,000."""
    return math.cos(where(abs(a) < 1e4, a, 0.0))


def hyperbolic_tangent(a: Number) -> Number:
    return math.tanh(a)


def if_greater(left: Number, right: Number, then: Number, otherwise: Number) -> Number:
    return where(left > right, then, otherwise)


def vector_if_greater(left: Number, right: Number, then: Vec, otherwise: Vec) -> Vec:
    return where(left > right, then, otherwise)


def vector_add(a: Vec, b: Vec) -> Vec:
    return a + b


def vector_subtract(a: Vec, b: Vec) -> Vec:
    return a - b


def vector_negate(a: Vec) -> Vec:
    return -a


def vector_scale(factor: Number, a: Vec) -> Vec:
    return a * factor


def vector_divide(a: Vec, divisor: Number) -> Vec:
    return a * divide(1.0, divisor)


def vector_of(x: Number, y: Number) -> Vec:
    return Vec(x, y)


def vector_unit(a: Vec) -> Vec:
    return a.unit()


def vector_left(a: Vec) -> Vec:
    return a.left()


def vector_rotate(a: Vec, angle: Number) -> Vec:
    return a * cosine(angle) + a.left() * sine(angle)


def vector_length(a: Vec) -> Number:
    return a.length()


def vector_dot(a: Vec, b: Vec) -> Number:
    return a.dot(b)


def vector_cross(a: Vec, b: Vec) -> Number:
    return a.cross(b)


def vector_x(a: Vec) -> Number:
    return a.x


def vector_y(a: Vec) -> Number:
    return a.y


PRIMITIVES = (
    Primitive.of(add, "+", 3),
    Primitive.of(subtract, "-", 3),
    Primitive.of(multiply, "*", 2),
    Primitive.of(divide, "/", 1),
    Primitive.of(negate, "-", 0),
    Primitive.of(absolute, "abs", 0.5),
    Primitive.of(smaller, "min", 1),
    Primitive.of(larger, "max", 1),
    Primitive.of(square_root, "sqrt", 0),
    Primitive.of(logarithm, "log", 0),
    Primitive.of(exponential, "exp", 0),
    Primitive.of(sine, "sin", 0),
    Primitive.of(cosine, "cos", 0),
    Primitive.of(hyperbolic_tangent, "tanh", 0),
    Primitive.of(if_greater, "if", 1),
    Primitive.of(vector_if_greater, "if", 1.5),
    Primitive.of(vector_add, "+", 4),
    Primitive.of(vector_subtract, "-", 3),
    Primitive.of(vector_negate, "-", 0),
    Primitive.of(vector_scale, "*", 3),
    Primitive.of(vector_divide, "/", 0),
    Primitive.of(vector_of, "vec", 0.5),
    Primitive.of(vector_unit, "unit", 1.5),
    Primitive.of(vector_left, "left", 0.5),
    Primitive.of(vector_rotate, "rotate", 0),
    Primitive.of(vector_length, "length", 1.5),
    Primitive.of(vector_dot, "dot", 1),
    Primitive.of(vector_cross, "cross", 0.5),
    Primitive.of(vector_x, ".x", 1),
    Primitive.of(vector_y, ".y", 0.5),
)
