"""The pairs that meet when everyone plays K opponents. A pair is a row: (first index, second index)."""

import numpy as np


def within(size: int, opponents: int, rng: np.random.Generator) -> np.ndarray:
    """⌈size * opponents / 2⌉ distinct pairs from one population; all pairs when `opponents` is `size - 1` or more."""
    if opponents >= size - 1:
        return np.stack(np.triu_indices(size, 1), axis=1)
    # Everyone sits at a round table and meets those a few drawn distances to the left and right.
    across = size // 2
    is_odd = opponents % 2 == 1
    furthest = across - 1 if is_odd else (size - 1) // 2
    distances = 1 + rng.choice(furthest, opponents // 2, replace=False)
    seats = np.arange(size)
    pairs = [np.stack([seats, (seats + distance) % size], axis=1) for distance in distances]
    if is_odd:  # one more meeting each, across the table; with an odd size the middle seat has two
        pairs.append(np.stack([seats[: size - across], seats[: size - across] + across], axis=1))
    return rng.permutation(size)[np.concatenate(pairs)]


def between(first: int, second: int, opponents: int, rng: np.random.Generator) -> np.ndarray:
    """Each of the larger population meets `opponents` of the smaller, whose members share the matches evenly."""
    if first < second:
        return between(second, first, opponents, rng)[:, ::-1]
    opponents = min(opponents, second)
    members = np.arange(first)
    met = members[:, None] + rng.choice(second, opponents, replace=False)
    spare = first % second  # those left over after whole turns of the smaller population take its members in order
    met[first - spare :] = np.arange(spare * opponents).reshape(spare, opponents)
    return np.stack([rng.permutation(first).repeat(opponents), rng.permutation(second)[met.ravel() % second]], axis=1)
