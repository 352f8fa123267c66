"""Random numbers for a run. They depend on the seed and the place alone, so there is no random state to save."""

from enum import IntEnum

import numpy as np


class Use(IntEnum):
    """What a stream of random numbers is for. Streams of different uses never disturb each other."""

    BREEDING = 1
    STARTS = 2
    PAIRING = 3
    POOL = 4
    PLAYOFF = 5
    SAMPLING = 6
    CASES = 7
    TUNING = 8


def stream(seed: int, generation: int, use: Use, population: int = 0) -> np.random.Generator:
    return np.random.default_rng([seed, generation, use, population])
