"""Python's and NumPy's global random generators, which rules must not draw from."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

USE_RANDOM = "Draw from the `random` that start() and step() are given: random.uniform(), .integer(n), .chance(p)."
FROZEN = " Compiled rules run through Python only once, so it would be frozen at one value."

_GENERATORS = {
    "Python's global `random`": vars(random)["_inst"],
    "NumPy's global `random`": vars(np.random.mtrand)["_rand"],
}


def global_generator_of(function: object) -> str | None:
    """Which of the two a function draws from, if either."""
    owner = getattr(function, "__self__", None)
    return next((name for name, generator in _GENERATORS.items() if generator is owner), None)


@contextmanager
def restoring_global_random() -> Iterator[None]:
    """Leave the global generators as they were, whatever the game does to them."""
    pythons, numpys = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)  # noqa: NPY002
