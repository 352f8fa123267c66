"""A board whose cells can be read and written at positions that differ from episode to episode."""

from collections.abc import Iterator
from copy import copy
from typing import Any

from arena.lanes.maths import bounded, to_int
from arena.lanes.memory import Memory
from arena.lanes.operations import Kind
from arena.lanes.overflow import Bounds
from arena.lanes.value import Flag, Number, Value, bare, kind_of, select

MAX_CELLS = 65_536


class Grid:
    """A board of numbers: `grid[x, y]`, `grid[vec]` or, with one row, `grid[x]`.

    A read off the board gives `outside` and a write off the board does nothing.
    """

    def __init__(self, width: int, height: int = 1, fill: Number = 0, outside: float = 0) -> None:
        if min(width, height) < 1 or width * height > MAX_CELLS:
            raise ValueError(f"a Grid has 1 to {MAX_CELLS:,} cells, not {width} by {height}")
        self.width, self.height, self.outside = width, height, outside
        self._size = width * height
        # Writes are only noted until the state is stored, so a copy costs little and no read can come too late.
        self._fill = fill
        self._home: tuple[Memory, int, Kind] | None = None
        self._bounds: Bounds | None = None  # of the whole numbers at home
        self._fixed: dict[int, Number] = {}  # writes to plain positions, made before all of _varying
        self._varying: list[tuple[Number, Number]] = []
        self._writes = 0

    def __getitem__(self, position: Any) -> Number:
        inside, cell = self._locate(position)
        return self.outside if inside is False else select(inside, self._read(cell), self.outside)

    def __setitem__(self, position: Any, value: Number) -> None:
        kind_of(value)  # refuses what is no number, at the author's line
        inside, cell = self._locate(position)
        if inside is not False:
            self._write(cell, value)

    def __iter__(self) -> Iterator[Number]:
        """Every cell, row by row."""
        return map(self._read, range(self._size))

    def copy(self) -> "Grid":
        """A board to try a move on. It is cheap, whatever the size."""
        twin = copy(self)
        twin._fixed, twin._varying = dict(self._fixed), list(self._varying)
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> "Grid":
        return self.copy()

    def _locate(self, position: Any) -> tuple[Flag, Number]:
        """Positions off the board share one spare cell, which keeps every access inside the board's memory."""
        is_pair = hasattr(position, "__iter__")
        if self.height > 1 and not is_pair:
            raise TypeError("a cell of this Grid needs two numbers: write grid[x, y] or grid[vec]")
        x, y = map(to_int, position if is_pair else (position, 0))
        inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        cell = select(inside, bare(y) * self.width + bare(x), self._size)
        return inside if isinstance(inside, Value) else bool(inside), cell

    def _read(self, cell: Number) -> Number:
        varies = isinstance(cell, Value)
        if not varies and cell in self._fixed:
            value = self._fixed[cell]
        elif self._home is None:
            value = self._fill
        else:
            memory, first, kind = self._home
            value = memory.gather(first, self.rows, cell, kind) if varies else memory.read(first + cell, kind)
            value = bounded(value, *self._bounds) if self._bounds else value
        for written, new in [*(self._fixed.items() if varies else ()), *self._varying]:
            value = select(cell == written, new, value)
        return value

    def _write(self, cell: Number, value: Number) -> None:
        self._writes += 1
        if isinstance(cell, Value) or self._varying:
            self._varying.append((cell, value))
        else:
            self._fixed[cell] = value

    # The rest serves `where` and the engine.

    @property
    def rows(self) -> int:
        return self._size + 1

    @property
    def written(self) -> list[Number]:
        """The numbers put on the board since it was loaded."""
        return [*([] if self._home else [self._fill]), *self._fixed.values(), *(value for _, value in self._varying)]

    @property
    def kind(self) -> Kind:
        return max([*(self._home[2:] if self._home else []), *map(kind_of, self.written)])

    def merged(self, test: Flag, other: "Grid") -> "Grid":
        """This board where `test` holds and `other`, which is of the same size, elsewhere."""
        result = self.copy()
        if self.outside is not other.outside:
            result.outside = select(test, self.outside, other.outside)
        if self._home is not None and self._home == other._home:  # they differ only where either was written
            result._fixed, result._varying = {}, []
            varying = {id(cell): cell for cell, _ in self._varying + other._varying}
            cells = [*(self._fixed | other._fixed), *varying.values()]
        else:
            result._home, result._fill, result._fixed, result._varying = None, False, {}, []
            cells = list(range(self._size))
        for cell in cells:
            result._write(cell, select(test, self._read(cell), other._read(cell)))
        return result

    def stored_at(self, memory: Memory, first: int, kind: Kind, bounds: Bounds | None) -> "Grid":
        """A board of this size whose cells are the rows of `memory` from `first`."""
        grid = Grid(self.width, self.height, outside=self.outside)
        grid._home, grid._bounds = (memory, first, kind), bounds
        return grid

    def store(self, memory: Memory, first: int, kind: Kind) -> None:
        unwritten = self.copy()
        unwritten._varying = []
        for cell in self._fixed if self._home == (memory, first, kind) else range(self._size):
            memory.write(first + cell, unwritten._read(cell), kind)
        for cell, value in self._varying:
            memory.scatter(first, self.rows, cell, value, kind)
