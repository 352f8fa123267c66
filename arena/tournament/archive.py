"""The book-keeping for a bounded archive of past champions: which to keep, and which to meet."""

from dataclasses import dataclass, field

import numpy as np

CAPACITY = 128
_EASIEST_WEIGHT = 0.02
"""Even a champion that always loses is met now and then, or forgetting how to beat it would go unseen."""


@dataclass(frozen=True)
class Archive:
    generations: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))
    beaten: np.ndarray = field(default_factory=lambda: np.empty(0))
    """The share of points that each lost when last met."""

    def __len__(self) -> int:
        return len(self.generations)

    def with_champion(self, generation: int) -> tuple["Archive", np.ndarray]:
        """The archive with one more at its end, and the indices of those kept, counting the new one.

        When it is full it is thinned, least of all in the early generations, when strategies change fastest.
        """
        generations, beaten = np.append(self.generations, generation), np.append(self.beaten, 0.5)
        kept = np.arange(len(generations))
        if len(kept) > CAPACITY:
            gap_if_dropped = (generations[2:] - generations[:-2]) / generations[1:-1] ** 0.6
            kept = np.delete(kept, 1 + gap_if_dropped.argmin())
        return Archive(generations[kept], beaten[kept]), kept

    @property
    def difficulty(self) -> np.ndarray:
        """A weight for each, which is highest for those that are not yet beaten."""
        return (1 - self.beaten) ** 2 + _EASIEST_WEIGHT

    def after_meeting(self, met: np.ndarray, beaten: np.ndarray) -> "Archive":
        updated = self.beaten.copy()
        updated[met] = beaten
        return Archive(self.generations, updated)
