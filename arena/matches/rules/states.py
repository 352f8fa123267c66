"""Keeps a game's state between steps."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from arena.errors import about
from arena.lanes import overflow
from arena.lanes.grid import Grid
from arena.lanes.maths import maximum
from arena.lanes.memory import Memory
from arena.lanes.operations import FLAG, FLOAT, INT, Kind
from arena.lanes.overflow import INT32, UNSIGNED, WRAPPED, Doubt
from arena.lanes.parts import field_of, is_leaf, map_leaves, parts_of, path_to, rebuilt, walk
from arena.lanes.structures import any_of, leaves, where
from arena.lanes.value import Flag, Number, Value, as_value, bare, kind_of, select
from arena.lanes.vec import Vec
from arena.lanes.views import candidates, same_object
from arena.matches.rules.shared_objects import Pair, objects_in

TINY, _BUILT_IN_TINY = float(np.finfo(np.float32).tiny), 1e-15
"""Smaller numbers are stored as 0, as denormal ones are slow. The built-in games' limit keeps squares normal too."""

SMALL, ANY_SIZE, OUTGROWN = range(3)
"""What kernels are prepared for in the state's whole numbers: `_SMALL`; all 32 bits; numbers that have overflowed."""

_SMALL = (-(2**14), 2**14 - 1)
"""Such numbers can be multiplied and added a few times with no check for overflow."""

_MAX_PAIRS = 2_000


class StateRows:
    """Lays a state out in rows of memory, from row `first`. If it is `guarded`, overflows are followed."""

    def __init__(self, example: Any, first: int, guarded: bool = False) -> None:
        self.example = map_leaves(lambda _, leaf: leaf, "state", example)
        self.guarded = self._is_bounded = guarded
        self.prepared_for = SMALL
        """It rises when play shows the need, and the kernels are then compiled again."""
        self.rows: dict[str, int] = {}
        self.kinds: dict[str, Kind] = {}
        self.end = first
        for path, leaf in leaves(example).items():
            self.rows[path] = self._take(leaf.rows if isinstance(leaf, Grid) else 1)
        self.needs_row = self._take(1 if guarded else 0)
        """What the kernels need to be prepared for, after all that was stored so far."""
        self._doubt_rows: dict[str, int] = {}
        self._pair_rows: dict[str, dict[str, int]] = {}  # by the later path, and then the earlier
        self.widen(example)
        self._load_whole = self._loader("state", self.example)

    def _take(self, rows: int) -> int:
        self.end += rows
        return self.end - rows

    def widen(self, state: Any) -> bool:
        """Make room for what `state` holds, such as decimals in a field that began as 0. Says if anything changed."""
        before = dict(self.kinds)

        def note(path: str, old: Any, new: Any) -> None:
            if len({(x.width, x.height) if isinstance(x, Grid) else None for x in (old, new)}) > 1:
                raise about(field_of(path), TypeError(f"{path} must stay a Grid of one size, or stay a number"))
            kind = new.kind if isinstance(new, Grid) else kind_of(new)
            self.kinds[path] = max(kind, before.get(path, kind))
            if self.guarded and self.kinds[path] == INT and not isinstance(new, Grid) and path not in self._doubt_rows:
                self._doubt_rows[path] = self._take(1)

        map_leaves(note, "state", self.example, state)
        classes = {path: type(thing) for path, thing in walk(self.example) if is_dataclass(thing)}
        for path, thing in walk(state):
            for other in {type(option) for option, _ in candidates(thing).values()} - {classes.get(path)}:
                if path in classes:
                    problem = f"{path} must keep its class, but is a {classes[path].__name__} and a {other.__name__}"
                    raise about(field_of(path), TypeError(f"{problem}. Use one class, with a field for the kind"))
        return self.kinds != before

    def share(self, pairs: Iterable[Pair]) -> bool:
        """Keep track of whether these places hold one object. Says if any pair is new."""
        before, order = self.end, {path: place for place, path in enumerate(objects_in(self.example))}
        for pair in sorted(pair for pair in pairs if order.keys() >= set(pair)):
            earlier, later = sorted(pair, key=order.__getitem__)
            if earlier not in self._pair_rows.setdefault(later, {}):
                self._pair_rows[later][earlier] = self._take(1)
        if sum(map(len, self._pair_rows.values())) > _MAX_PAIRS:
            problem = f"more than the limit of {_MAX_PAIRS:,} pairs of places, such as {later}, may hold one object"
            raise about(field_of(later), TypeError(f"{problem}. Make an object for each place: `[x] * n` does not"))
        return self.end != before

    def prepare(self, world: np.ndarray) -> None:
        """Be prepared for what the rows of a world have come to hold."""
        if self.guarded:
            self.prepared_for = max(self.prepared_for, int(world[self.needs_row].max()))

    @contextmanager
    def unbounded(self) -> Iterator[None]:
        """Meanwhile overflows are not followed, which makes rules quicker to run through Python."""
        self._is_bounded = False
        try:
            yield
        finally:
            self._is_bounded = self.guarded

    @property
    def _bounds(self) -> overflow.Bounds | None:
        return None if not self._is_bounded else _SMALL if self.prepared_for == SMALL else INT32

    def load(self, memory: Memory) -> Any:
        if not self._pair_rows:
            return self._load_whole(memory)
        loaded: dict[str, Any] = {}

        def load_part(path: str, model: Any) -> Any:
            if is_leaf(model):
                part = self._load_leaf(memory, path, model)
            else:
                part = rebuilt(model, {k: load_part(path_to(path, model, k), x) for k, x in parts_of(model).items()})
            for earlier, row in self._pair_rows.get(path, {}).items():
                part = where(memory.read(row, FLAG), loaded[earlier], part)
            loaded[path] = part
            return part

        return load_part("state", self.example)

    def _loader(self, path: str, model: Any) -> Callable[[Memory], Any]:
        """Takes the example apart once. Doing so at every load was most of the cost of recording an episode."""
        if is_leaf(model):
            return lambda memory: self._load_leaf(memory, path, model)
        loaders = {key: self._loader(path_to(path, model, key), part) for key, part in parts_of(model).items()}
        if type(model) is Vec:
            load_x, load_y = loaders.values()
            return lambda memory: Vec(load_x(memory), load_y(memory))
        return lambda memory: rebuilt(model, {key: load(memory) for key, load in loaders.items()})

    def _load_leaf(self, memory: Memory, path: str, model: Any) -> Any:
        row, kind = self.rows[path], self.kinds[path]
        if isinstance(model, Grid):
            return model.stored_at(memory, row, kind, self._bounds if kind == INT else None)
        number = memory.read(row, kind)
        if path not in self._doubt_rows or kind != INT or type(number) is not Value:
            return number
        if self.prepared_for < OUTGROWN or not self._is_bounded:
            return number.tracked(self._bounds, None)
        return number.tracked(INT32, Doubt(memory.read(self._doubt_rows[path], INT), WRAPPED, UNSIGNED))

    def store(self, memory: Memory, state: Any, alive: Flag = True) -> Any:
        """Returns the state as it will be loaded. Only the lanes that are `alive` can raise what kernels need."""
        large: list[Flag] = []
        outgrown: list[Flag] = []
        tiny = TINY if self.guarded else _BUILT_IN_TINY

        def store_leaf(path: str, _: Any, leaf: Any) -> Any:
            row, kind = self.rows[path], self.kinds[path]
            if memory.holds(row, leaf):
                return leaf
            if self.guarded and kind == INT and self.prepared_for == SMALL:
                large.extend(map(_is_large, leaf.written if isinstance(leaf, Grid) else [leaf]))
            if isinstance(leaf, Grid):
                leaf.store(memory, row, kind)
            elif self.guarded and kind == INT:
                outgrown.append(self._store_whole(memory, path, as_value(leaf)))
            else:
                leaf = where(abs(leaf) < tiny, 0.0, leaf) if kind == FLOAT else leaf
                memory.write(row, leaf, kind)
            return leaf

        stored = map_leaves(store_leaf, "state", self.example, state)
        objects = objects_in(state) if self._pair_rows else {}
        for later, rows in self._pair_rows.items():
            for earlier, row in rows.items():
                memory.write(row, same_object(objects.get(earlier, ()), objects.get(later)), FLAG)
        needs = select(alive & any_of(large), ANY_SIZE, SMALL) if any(x is not False for x in large) else SMALL
        needs = select(alive & any_of(outgrown), OUTGROWN, needs) if any(x is not False for x in outgrown) else needs
        if needs is not SMALL:
            memory.write(self.needs_row, bare(maximum(memory.read(self.needs_row, INT), needs)), INT)
        return state if self._pair_rows else stored

    def _store_whole(self, memory: Memory, path: str, number: Value) -> Flag:
        """A number whose 32 bits are right is kept with its doubt, as a mask may yet clear that. Says where it is."""
        doubt = number.doubt
        memory.write(self.rows[path], number.bare(), INT)
        if doubt or self.prepared_for == OUTGROWN:
            memory.write(self._doubt_rows[path], doubt.code if doubt else 0, INT)
        if doubt and doubt.ceiling > WRAPPED and (wrong := overflow.cleared(doubt, doubt.level <= WRAPPED)):
            memory.doubts.append(wrong)
        return doubt.code != 0 if doubt and self.prepared_for < OUTGROWN else False


def _is_large(number: Number) -> Flag:
    low, high = as_value(number).bounds or INT32
    if _SMALL[0] <= low and high <= _SMALL[1]:
        return False
    return (bare(number) - _SMALL[0]) & ~(_SMALL[1] - _SMALL[0]) != 0


class StateObject:
    """Holds the state of an uncompiled game as it is, whatever it is made of."""

    def __init__(self, first: int) -> None:
        self.end = first

    def load(self, memory: Memory) -> Any:
        return memory.attachment

    def store(self, memory: Memory, state: Any, alive: Flag = True) -> Any:
        memory.attachment = state
        return state
