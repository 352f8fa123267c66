"""What `where`, `pick` and `best` give for objects that can change.

In Python they give one of the objects itself. Here that object differs between episodes, so they give a view: a read
takes each episode's number from its object, and a write goes to each object in the episodes that chose it.
"""

from collections.abc import Callable, Iterator, MutableMapping, MutableSequence, Sequence
from copy import deepcopy
from functools import cached_property, lru_cache
from typing import Any

from arena.lanes.grid import Grid
from arena.lanes.operations import Kind
from arena.lanes.parts import is_mutable, map_leaves, parts_of, rebuilt
from arena.lanes.value import Flag, Number, is_number, select
from arena.lanes.vec import Vec


def check_alike(options: Sequence[Any]) -> None:
    def check_leaf(_: str, *leaves: Any) -> None:
        if len({(x.width, x.height) if isinstance(x, Grid) else None for x in leaves}) > 1:
            raise TypeError("a Grid can only be chosen among Grids of one size")

    examples = [option._chosen.options[0] if isinstance(option, View) else option for option in options]
    map_leaves(check_leaf, "the choice in where()", *examples)


class Switch:
    """Takes, in each lane, the last option whose test holds. The first option has no test."""

    def __init__(self, tests: list[Flag]) -> None:
        self.tests = tests
        self._written: dict[tuple[int, ...], tuple[Any, list[Any]]] = {}

    @cached_property
    def masks(self) -> list[Flag]:
        """For each option, the lanes that take it."""
        masks, taken = [], False
        for test in reversed([True, *self.tests]):
            masks.append(select(taken, False, test))
            taken = taken | test
        return masks[::-1]

    def choose(self, options: Sequence[Any]) -> Any:
        first, last = options[0], options[-1]
        if all(option is first for option in options):
            return first
        if written := self._written.get(tuple(map(id, options))):
            return written[0]
        if is_number(first):
            for test, option in zip(self.tests, options[1:]):
                first = select(test, option, first)
            return first
        if all(type(option) is Vec for option in options):
            return Vec(self.choose([v.x for v in options]), self.choose([v.y for v in options]))
        if any(map(is_mutable, options)) or (len(set(map(type, options))) > 1 and not isinstance(last, tuple)):
            return _view(Chosen(self, options))
        parts = [parts_of(option) for option in options]
        return rebuilt(last, {key: self.choose([part[key] for part in parts]) for key in parts[-1]})

    def write(self, value: Any, olds: Sequence[Any]) -> list[Any]:
        """What each option holds once `value` is written to the chosen one."""
        check_alike([value, *olds])
        news = [Switch([mask]).choose([old, value]) for mask, old in zip(self.masks, olds)]
        self._written[tuple(map(id, news))] = value, news  # so that reading it back costs nothing
        return news


class Chosen:
    """Objects, and the switch that chooses among them."""

    def __init__(self, switch: Switch, options: Sequence[Any]) -> None:
        self.switch, self.options = switch, options

    @cached_property
    def candidates(self) -> dict[int, tuple[Any, Flag]]:
        """By its id, each real object that may be meant, and the lanes in which it is."""
        found: dict[int, tuple[Any, Flag]] = {}
        for option, mask in zip(self.options, self.switch.masks):
            for key, (thing, inner) in candidates(option).items():
                lanes = mask if inner is True else mask & inner
                found[key] = thing, found[key][1] | lanes if key in found else lanes
        return found

    def flattened(self) -> "Chosen":
        """The same choice among distinct, real objects, so that views of views do not pile up."""
        if len({id(option) for option in self.options if not isinstance(option, View)}) == len(self.options):
            return self
        things, masks = zip(*self.candidates.values())
        return Chosen(Switch(list(masks[1:])), things)

    def read(self, get: Callable[[Any], Any]) -> Any:
        return self.switch.choose([get(option) for option in self.options])

    def write(self, value: Any, get: Callable[[Any], Any], put: Callable[[Any, Any], None]) -> None:
        for option, new in zip(self.options, self.switch.write(value, [get(option) for option in self.options])):
            put(option, new)


def candidates(thing: Any) -> dict[int, tuple[Any, Flag]]:
    return thing._chosen.candidates if isinstance(thing, View) else {id(thing): (thing, True)}


def same_object(a: Any, b: Any) -> Flag:
    """`a is b`, which for a view depends on the episode."""
    others, same = candidates(b), False
    for key, (_, lanes) in candidates(a).items():
        if key in others:
            same = same | (lanes & others[key][1])
    return same


class View:
    _chosen: Chosen

    def __copy__(self) -> Any:
        return rebuilt(self._chosen.options[-1], dict(parts_of(self)))

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return deepcopy(self.__copy__(), memo)


class _Container(View):
    def __init__(self, chosen: Chosen) -> None:
        self._chosen = chosen
        self._resized: Any = None
        """The items, while there are more or fewer of them than the objects hold, as between a pop and an append."""

    def _items(self) -> Any:
        raise NotImplementedError

    def __getitem__(self, key: Any) -> Any:
        if self._resized is not None or isinstance(key, slice):
            return self._items()[key]
        return self._chosen.read(lambda option: option[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        first = self._chosen.options[0]
        if self._resized is not None or isinstance(key, slice) or (isinstance(first, dict) and key not in first):
            self._edit(lambda items: items.__setitem__(key, value))
        else:
            self._chosen.write(value, lambda option: option[key], lambda option, new: option.__setitem__(key, new))

    def __delitem__(self, key: Any) -> None:
        self._edit(lambda items: items.__delitem__(key))

    def __len__(self) -> int:
        return len(self._chosen.options[0] if self._resized is None else self._resized)

    def __repr__(self) -> str:
        return repr(self._items())

    def copy(self) -> Any:
        return self._items()

    __copy__ = copy

    def _edit(self, change: Callable[[Any], object]) -> None:
        items = self._items()
        change(items)
        fits = parts_of(items).keys() == parts_of(self._chosen.options[0]).keys()
        self._resized = None if fits else items
        for key, item in parts_of(items).items() if fits else ():
            self[key] = item


class _List(_Container, MutableSequence[Any]):
    __class__: Any = list  # so that isinstance takes it for one

    def _items(self) -> list[Any]:
        return [self[index] for index in range(len(self))] if self._resized is None else list(self._resized)

    def insert(self, index: int, value: Any) -> None:
        self._edit(lambda items: items.insert(index, value))

    def __eq__(self, other: object) -> bool:
        return self._items() == other

    def __add__(self, other: Any) -> list[Any]:
        return [*self, *other]

    def __radd__(self, other: Any) -> list[Any]:
        return [*other, *self]

    def __mul__(self, times: int) -> list[Any]:
        return self._items() * times

    __rmul__ = __mul__


class _Dict(_Container, MutableMapping[Any, Any]):
    __class__: Any = dict

    def _items(self) -> dict[Any, Any]:
        return {key: self[key] for key in self} if self._resized is None else dict(self._resized)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._chosen.options[-1] if self._resized is None else self._resized)

    def __or__(self, other: Any) -> dict[Any, Any]:
        return {**self, **other}

    def __ror__(self, other: Any) -> dict[Any, Any]:
        return {**other, **self}


class _Record(View):
    """Mixed into the objects' own class, so that its methods and properties work on the view."""

    def __getattribute__(self, name: str) -> Any:
        chosen = object.__getattribute__(self, "_chosen")
        last = chosen.options[-1]
        if name == "__class__":
            return type(last)
        if name == "__dict__":
            return {field: getattr(self, field) for field in parts_of(last)}
        if _is_field(last, name):
            return chosen.read(lambda option: getattr(option, name))
        if not name.startswith("__") and len({id(getattr(type(x), name, None)) for x in chosen.options}) > 1:
            values = [getattr(option, name) for option in chosen.options]
            if any(map(callable, values)):
                raise TypeError(f"{name}() differs between the classes chosen among. Call it on each, and then choose")
            check_alike(values)
            return chosen.switch.choose(values)
        return object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(getattr(type(self), name, None), property):
            object.__setattr__(self, name, value)
        else:
            self._chosen.write(value, lambda x: getattr(x, name), lambda x, new: setattr(x, name, new))


def _is_field(record: Any, name: str) -> bool:
    return name in (getattr(record, "__dataclass_fields__", None) or vars(record))


@lru_cache(maxsize=256)
def _record_view(base: type) -> type:
    return type(base.__name__, (_Record, base), {})


class _Board(View, Grid):
    def __init__(self, chosen: Chosen) -> None:
        last = chosen.options[-1]
        super().__init__(last.width, last.height)
        self._chosen, self.outside = chosen, chosen.read(lambda grid: grid.outside)
        self._merged, self._merged_at = Grid(1), -1

    def _version(self) -> int:
        return sum(grid._writes for grid, _ in self._chosen.candidates.values())

    def _current(self) -> Grid:
        """One ordinary Grid that holds what the view shows. It is made again only after a write to a candidate."""
        if self._merged_at != self._version():
            self._merged, *others = (grid.copy() for grid in self._chosen.options)
            for test, other in zip(self._chosen.switch.tests, others):
                self._merged = other.merged(test, self._merged)
            self._merged_at = self._version()
        return self._merged

    def _read(self, cell: Number) -> Number:
        return self._current()._read(cell)

    def _write(self, cell: Number, value: Number) -> None:
        self._current()._write(cell, value)
        for grid, lanes in self._chosen.candidates.values():
            grid._write(cell, select(lanes, value, grid._read(cell)))
        self._merged_at = self._version()

    def copy(self) -> Grid:
        return self._current().copy()

    __copy__ = copy

    @property
    def written(self) -> list[Number]:
        return self._current().written

    @property
    def kind(self) -> Kind:
        return self._current().kind

    def store(self, *place: Any) -> None:
        self._current().store(*place)


def _view(chosen: Chosen) -> Any:
    last = chosen.options[-1]
    if isinstance(last, Grid):
        return _Board(chosen)
    chosen = chosen.flattened()
    if isinstance(last, list | tuple | dict):
        return (_Dict if isinstance(last, dict) else _List)(chosen)
    base: Any = type(chosen.options[-1])
    kind: Any = _record_view(base)
    view = kind.__new__(kind)
    object.__setattr__(view, "_chosen", chosen)
    return view
