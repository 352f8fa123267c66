"""Programs as flat arrays. A program is one prefix-order tree for each output, end to end; a subtree is a slice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Program(NamedTuple):
    symbols: np.ndarray
    """int16, one a node: indices into its language's symbols."""
    constants: np.ndarray
    """float32, one a node: the value of a constant, and 0 elsewhere."""

    def key(self) -> bytes:
        """Equal for equal programs."""
        return self.symbols.tobytes() + self.constants.tobytes()


@dataclass(frozen=True)
class Programs:
    """Many programs end to end: number `i` is the slice `starts[i]:starts[i + 1]`."""

    symbols: np.ndarray
    constants: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, programs: Iterable[Program]) -> "Programs":
        listed = [Program(np.empty(0, np.int16), np.empty(0, np.float32)), *programs]
        symbols, constants = map(np.concatenate, zip(*listed))
        return cls(symbols, constants, np.cumsum([len(program.symbols) for program in listed], dtype=np.int64))

    @classmethod
    def joined(cls, groups: Sequence["Programs"]) -> "Programs":
        return cls(
            np.concatenate([group.symbols for group in groups]),
            np.concatenate([group.constants for group in groups]),
            np.cumsum(np.concatenate([[0], *(group.sizes for group in groups)]), dtype=np.int64),
        )

    def take(self, indices: Iterable[int]) -> "Programs":
        chosen = np.fromiter(indices, np.int64)
        sizes = self.sizes[chosen]
        starts = np.concatenate([[0], sizes.cumsum()])
        nodes = np.arange(starts[-1]) + (self.starts[chosen] - starts[:-1]).repeat(sizes)
        return Programs(self.symbols[nodes], self.constants[nodes], starts)

    def contain(self, symbol: int) -> np.ndarray:
        """For each program, whether it uses this symbol."""
        return np.diff(np.searchsorted(np.flatnonzero(self.symbols == symbol), self.starts)) > 0

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> Program:
        """A copy, so that keeping one program does not keep its whole population."""
        index = range(len(self))[index]
        nodes = slice(self.starts[index], self.starts[index + 1])
        return Program(self.symbols[nodes].copy(), self.constants[nodes].copy())
