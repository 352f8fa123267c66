"""Random numbers for numba code: SplitMix64, whose whole state is one word in an array."""

import numpy as np

from arena.lanes.jit import inlined


def numba_rng(rng: np.random.Generator) -> np.ndarray:
    """A generator that compiled code can use, seeded by one draw from `rng`."""
    return rng.integers(2**64, size=1, dtype=np.uint64)


@inlined
def uniform(rng: np.ndarray) -> float:
    """From 0 up to 1."""
    rng[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = rng[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@inlined
def below(rng: np.ndarray, count: int) -> int:
    return int(uniform(rng) * count)
