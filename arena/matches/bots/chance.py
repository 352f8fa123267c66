"""Makes a bot's draws from the global generators, Python's and NumPy's, a function of its episode's seed."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator

_lock = threading.RLock()


@contextmanager
def lending_global_random() -> Iterator[None]:
    """Meanwhile `Chance.enter` may be called. Afterwards the generators are as they were."""
    with _lock:
        pythons, generator = random.getstate(), get_bit_generator()
        numpys = np.random.get_state(legacy=False)  # noqa: NPY002
        try:
            yield
        finally:
            random.setstate(pythons)
            set_bit_generator(generator)
            if numpys["has_gauss"]:  # a spare normal draw, which a change of generator drops; setting the state is slow
                np.random.set_state(numpys)  # noqa: NPY002


class Chance:
    """That of one episode. Episodes take turns with the global generators, so none sees another's draws."""

    def __init__(self, seed: int) -> None:
        self._seed, self._generator = seed, np.random.PCG64(seed)

    def enter(self, clock: int) -> None:
        random.seed(self._seed << 32 | clock)  # quicker than keeping its state
        set_bit_generator(self._generator)

    @contextmanager
    def watched(self, clock: int) -> Iterator[None]:
        """Enter, and afterwards say in `was_drawn` whether either generator was used."""
        self.enter(clock)
        before = self._generator.state
        yield
        unused = random.Random(self._seed << 32 | clock).random()
        self.was_drawn = random.random() != unused or self._generator.state != before
