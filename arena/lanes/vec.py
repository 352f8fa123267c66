"""A 2D vector of game values or plain numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from arena.lanes.maths import cos, maximum, sin, sqrt
from arena.lanes.value import Flag, Number


@dataclass(frozen=True, slots=True)
class Vec:
    """A point or direction. `+` and `-` take vectors, `*` and `/` a number, and `==` gives a flag."""

    x: Number
    y: Number

    __array_priority__ = 1000  # NumPy scalars on the left must leave the arithmetic to us

    def __add__(self, other: "Vec") -> "Vec":
        return Vec(self.x + other.x, self.y + other.y) if isinstance(other, Vec) else NotImplemented

    def __radd__(self, zero: int) -> "Vec":
        """Lets `sum`, which starts from 0, add vectors."""
        return self if type(zero) is int and zero == 0 else NotImplemented

    def __sub__(self, other: "Vec") -> "Vec":
        return Vec(self.x - other.x, self.y - other.y) if isinstance(other, Vec) else NotImplemented

    def __mul__(self, factor: Number) -> "Vec":
        return NotImplemented if isinstance(factor, Vec) else Vec(self.x * factor, self.y * factor)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Number) -> "Vec":
        return NotImplemented if isinstance(divisor, Vec) else Vec(self.x / divisor, self.y / divisor)

    def __neg__(self) -> "Vec":
        return Vec(-self.x, -self.y)

    def __eq__(self, other: Any) -> Flag:
        return (self.x == other.x) & (self.y == other.y) if isinstance(other, Vec) else NotImplemented

    def __ne__(self, other: Any) -> Flag:
        return (self.x != other.x) | (self.y != other.y) if isinstance(other, Vec) else NotImplemented

    def __iter__(self) -> Iterator[Number]:
        return iter((self.x, self.y))

    def dot(self, other: "Vec") -> Number:
        """Positive when the two point the same way."""
        return self.x * other.x + self.y * other.y

    def cross(self, other: "Vec") -> Number:
        """Positive when `other` points to the left of this vector."""
        return self.x * other.y - self.y * other.x

    def length(self) -> Number:
        """The straight-line length."""
        return sqrt(self.dot(self))

    def unit(self) -> "Vec":
        """The same direction with length 1. The zero vector stays zero."""
        return self * (1 / maximum(self.length(), 1e-12))

    def limited(self, longest: Number) -> "Vec":
        """Shortened to `longest` if it is longer."""
        return self * (longest / maximum(self.length(), longest))

    def left(self) -> "Vec":
        """Turned a quarter turn anticlockwise."""
        return Vec(-self.y, self.x)

    def rotated(self, angle: Number) -> "Vec":
        """Turned anticlockwise by an angle in radians."""
        return self * cos(angle) + self.left() * sin(angle)
