"""The fitness of the bit strings evaluated so far, which makes a repeated one free."""

from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

CAPACITY = 1_000_000
"""At this many strings the memory begins afresh."""
_KEY_BYTES = 16


def keys_of(strings: np.ndarray) -> list[bytes]:
    """Short names for rows of bits, whatever their length."""
    return [blake2b(row, digest_size=_KEY_BYTES).digest() for row in np.packbits(strings, axis=1)]


@dataclass(frozen=True)
class Entries:
    keys: np.ndarray
    fitness: np.ndarray


class FitnessCache:
    """Its arrays are only ever added to, so its state is views of them and saving copies nothing."""

    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self.known: dict[bytes, float] = {}
        self._keys, self._fitness = np.empty(CAPACITY, f"V{_KEY_BYTES}"), np.empty(CAPACITY)

    def make_room(self, count: int) -> None:
        if len(self.known) + count > CAPACITY:
            self._clear()

    def add(self, key: bytes, fitness: float) -> None:
        self._keys[len(self.known)], self._fitness[len(self.known)] = key, fitness
        self.known[key] = fitness

    def unknown(self, keys: list[bytes]) -> np.ndarray:
        """Where each key that is not yet known first appears."""
        places: dict[bytes, int] = {}
        for place, key in enumerate(keys):
            if key not in self.known:
                places.setdefault(key, place)
        return np.fromiter(places.values(), np.int64)

    def recall(self, keys: list[bytes]) -> np.ndarray:
        """NaN for a string that has not been evaluated."""
        return np.array([self.known.get(key, np.nan) for key in keys])

    @property
    def state(self) -> Entries:
        return Entries(self._keys[: len(self.known)], self._fitness[: len(self.known)])

    @state.setter
    def state(self, entries: Entries) -> None:
        self._clear()
        for key, fitness in zip(entries.keys.tolist(), entries.fitness.tolist(), strict=True):
            self.add(key, fitness)
