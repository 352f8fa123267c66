"""The 0/1 knapsack problem, and its instance files."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from arena.errors import ArenaError
from arena.store.files import read_text

MAX_ITEMS = 100_000
MAX_FILE_BYTES = 10_000_000
_NUMBER = re.compile(r"[0-9]{1,15}(\.[0-9]*)?")
_LAYOUT = "A knapsack file holds the item count, the capacity, and then a value and a weight for each item."


@dataclass(frozen=True)
class Knapsack:
    name: str = field(compare=False)
    text: str = field(repr=False)
    """Its numbers, as a run folder keeps them."""
    capacity: float
    values: np.ndarray = field(compare=False)
    weights: np.ndarray = field(compare=False)

    @property
    def density(self) -> float:
        """With bits set by this chance, a knapsack is full on average."""
        return min(1.0, self.capacity / self.weights.sum()) if self.weights.any() else 1.0

    def __call__(self, strings: np.ndarray) -> np.ndarray:
        """The value packed; or, when it is too heavy, the capacity minus the weight."""
        room = self.capacity - (strings * self.weights).sum(axis=1)
        return np.where(room >= 0, (strings * self.values).sum(axis=1), room)


def read_knapsack(path: Path) -> Knapsack:
    return parse_knapsack(read_text(path, MAX_FILE_BYTES), path)


def parse_knapsack(text: str, place: Path | str) -> Knapsack:
    """Numbers apart by any white space. A 0/1 vector at the end, the known optimum, is ignored."""
    words = text.split()
    for position, word in enumerate(words, 1):
        if not _NUMBER.fullmatch(word):
            raise ArenaError(
                f"{place}: entry {position}, {word[:30]!r}, is not a plain number from 0 up to 15 digits. {_LAYOUT}"
            )
    numbers = np.array(words, float)
    if not words or not numbers[0].is_integer() or not 1 <= numbers[0] <= MAX_ITEMS:
        raise ArenaError(f"{place} should begin with the count of items, from 1 to {MAX_ITEMS:,}. {_LAYOUT}")
    count = int(numbers[0])
    items, rest = numbers[2 : 2 + 2 * count], numbers[2 + 2 * count :]
    if len(items) < 2 * count:
        raise ArenaError(f"{place} announces {count:,} items and holds {len(items) // 2:,}. {_LAYOUT}")
    if len(rest) not in (0, count) or not np.isin(rest, (0, 1)).all():
        raise ArenaError(
            f"{place} goes on after its {count:,} items, with something other than a 0 or 1 for each. "
            f"Check the count. {_LAYOUT}"
        )
    return Knapsack(Path(place).name, " ".join(words), float(numbers[1]), items[0::2], items[1::2])
