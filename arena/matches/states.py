"""Keeps a game's state between steps."""

from typing import Any

from arena.lanes.grid import Grid
from arena.lanes.memory import Memory
from arena.lanes.operations import FLOAT, Kind
from arena.lanes.structures import leaves, map_leaves, where
from arena.lanes.value import kind_of

_TINY = 1e-15
"""Smaller numbers are stored as 0. A decaying velocity would otherwise become denormal, which is slow."""


class StateRows:
    """Lays a state out in rows of memory, from row `first`."""

    def __init__(self, example: Any, first: int) -> None:
        self.example = example
        self.rows: dict[str, int] = {}
        self.kinds: dict[str, Kind] = {}
        self.end = first
        for path, leaf in leaves(example).items():
            self.rows[path] = self.end
            self.end += leaf.rows if isinstance(leaf, Grid) else 1
        self.widen(example)

    def widen(self, state: Any) -> bool:
        """Make room for what `state` holds, such as decimals in a field that began as 0. Says if anything changed."""
        before = dict(self.kinds)

        def note(path: str, old: Any, new: Any) -> None:
            if len({(x.width, x.height) if isinstance(x, Grid) else None for x in (old, new)}) > 1:
                raise TypeError(f"{path} must stay a Grid of one size, or stay a number")
            kind = new.kind if isinstance(new, Grid) else kind_of(new)
            self.kinds[path] = max(kind, before.get(path, kind))

        map_leaves(note, "state", self.example, state)
        return self.kinds != before

    def load(self, memory: Memory) -> Any:
        def load_leaf(path: str, leaf: Any) -> Any:
            place = self.rows[path], self.kinds[path]
            return leaf.stored_at(memory, *place) if isinstance(leaf, Grid) else memory.read(*place)

        return map_leaves(load_leaf, "state", self.example)

    def store(self, memory: Memory, state: Any) -> Any:
        """Returns the state as it will be loaded."""

        def store_leaf(path: str, _: Any, leaf: Any) -> Any:
            row, kind = self.rows[path], self.kinds[path]
            if isinstance(leaf, Grid):
                leaf.store(memory, row, kind)
                return leaf
            if memory.holds(row, leaf):
                return leaf
            leaf = where(abs(leaf) < _TINY, 0.0, leaf) if kind == FLOAT else leaf
            memory.write(row, leaf, kind)
            return leaf

        return map_leaves(store_leaf, "state", self.example, state)


class StateObject:
    """Holds the state of an uncompiled game as it is, whatever it is made of."""

    def __init__(self, first: int) -> None:
        self.end = first

    def load(self, memory: Memory) -> Any:
        return memory.attachment

    def store(self, memory: Memory, state: Any) -> Any:
        memory.attachment = state
        return state
