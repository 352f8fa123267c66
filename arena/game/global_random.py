"""Watches Python's and NumPy's global random generators, which rules must not draw from."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

USE_RANDOM = "Draw from the `random` that start() and step() are given: random.uniform(), .integer(n), .chance(p)."
FROZEN = " Compiled rules run through Python only once, so it would be frozen at one value."


def _global_generators() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state()  # noqa: NPY002


def generator_marks() -> tuple[int, int]:
    """They change with any draw."""
    pythons, numpys = _global_generators()
    return hash(pythons), hash((numpys[1].tobytes(), *numpys[2:]))


@contextmanager
def restoring_global_random() -> Iterator[None]:
    """Leave the global generators as they were, whatever the game does to them."""
    pythons, numpys = _global_generators()
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)  # noqa: NPY002
