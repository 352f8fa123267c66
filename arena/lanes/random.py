"""Random draws as a function of episode, step and draw, so that order, threads and lane width change nothing."""

from math import pi

from arena.lanes.maths import bounded, cos, log, sqrt, to_int
from arena.lanes.value import Flag, Number
from arena.lanes.vec import Vec

_GOLDEN = 0x9E3779B9


def _mix(x: Number) -> Number:
    """Wellons's lowbias32 hash. The masks make the shifts logical, on int32 lanes and on Python's long ints alike."""
    x = (x ^ ((x >> 16) & 0xFFFF)) * 0x7FEB352D
    x = (x ^ ((x >> 15) & 0x1FFFF)) * 0x846CA68B
    return x ^ ((x >> 16) & 0xFFFF)


class Random:
    """The source of chance that `start` and `step` are given. Each call is a new draw."""

    def __init__(self, key: tuple[Number, Number], step: Number, stream: Number = 0) -> None:
        self._base = _mix(key[0] + step * _GOLDEN) + key[1] + ((stream * _GOLDEN & 0xFF) << 24)  # 2**24 draws apart
        self._draws = 0

    def uniform(self, low: Number = 0.0, high: Number = 1.0) -> Number:
        """A number from `low` up to `high`."""
        self._draws += 1
        bits = (_mix(self._base + self._draws * _GOLDEN % 2**32) >> 8) & 0xFFFFFF
        return bits * ((high - low) / 2**24) + low

    def integer(self, count: Number) -> Number:
        """A whole number from 0 to `count - 1`."""
        drawn = to_int(self.uniform() * count)
        return bounded(drawn, 0, count) if type(count) is int and 0 <= count < 2**30 else drawn

    def chance(self, probability: Number) -> Flag:
        """A flag that holds with the given probability."""
        return self.uniform() < probability

    def normal(self) -> Number:
        """A draw from the bell curve with mean 0 and standard deviation 1."""
        return sqrt(-2 * log(1 - self.uniform())) * cos(self.uniform(0, 2 * pi))

    def vec(self, reach: Number = 1.0) -> Vec:
        """A vector with each part between `-reach` and `reach`."""
        return Vec(self.uniform(-reach, reach), self.uniform(-reach, reach))
