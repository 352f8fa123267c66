"""Rows of 32-bit lanes that a kernel reads and writes.

A kernel is a Python function of some memories. Its reads see the rows as they were when it began, and its writes land,
in order, when it ends. That holds on every back end, so the one function can be run as it is or traced and compiled.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from arena.lanes.operations import DTYPES, FLAG, FLOAT, INT, LANES, Kind
from arena.lanes.overflow import Doubt
from arena.lanes.value import Flag, Number, Value, as_value, data_as

Kernel = Callable[..., Flag]
"""A function of memories. It may return a flag, and its caller then learns whether that holds in any lane."""


class Write(NamedTuple):
    first: int
    rows: int
    lane_rows: Any
    """Each lane's row, counted from `first`; None for a plain store to `first`."""
    data: Any
    kind: Kind


def allocate(rows: int) -> np.ndarray:
    """Zeroed int32 rows that start on a cache line, as compiled kernels require."""
    block = np.zeros((rows + 1) * LANES, np.int32)
    skip = -block.ctypes.data % 64 // 4
    return block[skip : skip + rows * LANES].reshape(rows, LANES)


class Memory(ABC):
    def __init__(self) -> None:
        self.writes: list[Write] = []
        self.doubts: list[Doubt] = []
        """Those of the numbers written. A lane in doubt has been given another number than Python would give."""
        self.attachment: Any = None
        """Whatever belongs with these rows but does not fit in them."""

    def read(self, row: int, kind: Kind) -> Number:
        return self._load(row, 1, None, INT) != 0 if kind == FLAG else self._load(row, 1, None, kind)

    def gather(self, first: int, count: int, index: Value, kind: Kind) -> Number:
        """Row `first + index` in each lane. The caller keeps `index` within `count`."""
        loaded = self._load(first, count, index.data, max(kind, INT))
        return loaded != 0 if kind == FLAG else loaded

    def holds(self, row: int, value: Number) -> bool:
        """True only if `value` is known to be just what was read from `row`, so that writing it would be wasted."""
        return False

    def write(self, row: int, value: Number, kind: Kind) -> None:
        kind = max(kind, INT)
        self.writes.append(Write(row, 1, None, self._data(value, kind), kind))

    def scatter(self, first: int, count: int, index: Number, value: Number, kind: Kind) -> None:
        kind = max(kind, INT)
        self.writes.append(Write(first, count, self._data(index, INT), self._data(value, kind), kind))

    def _data(self, value: Number, kind: Kind) -> Any:
        value = as_value(value) if kind == INT and type(value) is int else value
        if type(value) is Value and value.doubt:
            self.doubts.append(value.doubt)
        return data_as(value, kind)

    @abstractmethod
    def _load(self, first: int, count: int, index: Any, kind: Kind) -> Number: ...


class ArrayMemory(Memory):
    """An int32 array of shape (rows, any number of lanes), read as NumPy values."""

    def __init__(self, rows: np.ndarray) -> None:
        super().__init__()
        self.rows = rows
        self._views = {kind: rows.view(DTYPES[kind]) for kind in (INT, FLOAT)}

    def _place(self, first: int, index: Any) -> Any:
        return first if index is None else (first + index, np.arange(self.rows.shape[1]))

    def _load(self, first: int, count: int, index: Any, kind: Kind) -> Number:
        return Value(self._views[kind][self._place(first, index)].copy(), kind)

    def commit(self) -> None:
        for write in self.writes:
            self._views[write.kind][self._place(write.first, write.lane_rows)] = write.data
        self.writes.clear()
        self.doubts.clear()


class DoubleMemory(ArrayMemory):
    """A float64 array, which holds whole numbers exactly too, for a probe in double precision."""

    def __init__(self, rows: np.ndarray) -> None:
        Memory.__init__(self)
        self.rows, self._views = rows, dict.fromkeys((INT, FLOAT), rows)

    def _load(self, first: int, count: int, index: Any, kind: Kind) -> Number:
        return Value(self.rows[self._place(first, index)].astype(np.int32 if kind == INT else np.float64), kind)


class PlainMemory(ArrayMemory):
    """A single lane, read as plain Python numbers, on which `if` works."""

    def __init__(self, rows: np.ndarray) -> None:
        super().__init__(rows)
        self._floats: dict[int, Number] = {}  # most writes are senses, which need none of the general path

    def _load(self, first: int, count: int, index: Any, kind: Kind) -> Number:
        return self._views[kind].item(first, 0)

    def write(self, row: int, value: Number, kind: Kind) -> None:
        if kind == FLOAT and not self.writes:
            self._floats[row] = value
        else:
            super().write(row, value, kind)

    def commit(self) -> None:
        floats = self._views[FLOAT]
        for row, value in self._floats.items():
            floats[row, 0] = value
        self._floats.clear()
        super().commit()


def run(kernel: Kernel, *memories: ArrayMemory) -> bool:
    """Run a kernel without compiling it."""
    with np.errstate(over="ignore"):  # a plain number too large for float32 becomes infinite
        flag = kernel(*memories)
    for memory in memories:
        memory.commit()
    return bool(flag.data.any() if isinstance(flag, Value) else flag)
