"""Whole structures of game values (dataclasses, lists, tuples, dicts): walking them and choosing among them."""

import operator
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import fields, is_dataclass
from functools import cached_property, reduce
from types import SimpleNamespace
from typing import Any, TypeVar

from arena.lanes.grid import Grid
from arena.lanes.value import Flag, Number, Value, is_number, select
from arena.lanes.vec import Vec

T = TypeVar("T")


def _parts(structure: Any, path: str) -> dict[Any, Any]:
    if isinstance(structure, list | tuple):
        return dict(enumerate(structure))
    if isinstance(structure, dict):
        return structure
    if isinstance(structure, SimpleNamespace):
        return vars(structure)
    if is_dataclass(structure):
        parts = {field.name: getattr(structure, field.name) for field in fields(structure)}
        for name in getattr(structure, "__dict__", ()):
            if name not in parts and not isinstance(getattr(type(structure), name, None), cached_property):
                raise TypeError(
                    f"'{name}' is set on {path} but is no field of {type(structure).__name__}, so it would be lost. "
                    f"Declare it with a type, as in `{name}: float = 0`, or use a local variable"
                )
        return parts
    raise TypeError(
        f"{path} is a {type(structure).__name__}. Compiled rules hold numbers, Vecs and Grids, "
        "in dataclasses, lists, tuples and dicts; for anything else set `compiled = False` on the game"
    )


def map_leaves(function: Callable[..., Any], path: str, first: Any, *others: Any) -> Any:
    """A structure like `first` that holds `function(path, leaf, *other leaves)` for each number and Grid."""
    if is_number(first) and all(map(is_number, others)):  # the common cases, spared the comparing of shapes
        return function(path, first, *others)
    if type(first) is Vec and {Vec}.issuperset(map(type, others)):
        xs, ys = zip(first, *others)
        return Vec(map_leaves(function, f"{path}.x", *xs), map_leaves(function, f"{path}.y", *ys))
    leaf = [is_number(x) or isinstance(x, Grid) for x in (first, *others)]
    if all(leaf):
        return function(path, first, *others)
    parts = [{} if is_leaf else _parts(x, path) for is_leaf, x in zip(leaf, (first, *others))]
    if any(leaf) or any(other.keys() != parts[0].keys() for other in parts):
        shapes = ["a number" if is_leaf else f"{len(p)} parts ({type(x).__name__})"
                  for is_leaf, p, x in zip(leaf, parts, (first, *others))]  # fmt: skip
        raise TypeError(f"{path} must keep one shape, but is {' and then '.join(shapes)}")
    indexed = isinstance(first, list | tuple | dict)
    mapped = {
        key: map_leaves(function, f"{path}[{key!r}]" if indexed else f"{path}.{key}", *[part[key] for part in parts])
        for key in parts[0]
    }
    if isinstance(first, list | tuple):
        return getattr(type(first), "_make", type(first))(mapped.values())
    if isinstance(first, dict):
        return mapped
    result = copy(first)
    for name, value in mapped.items():
        object.__setattr__(result, name, value)  # frozen dataclasses too
    return result


def leaves(structure: Any, path: str = "state") -> dict[str, Any]:
    """Every number and Grid in a structure, by its path."""
    found: dict[str, Any] = {}
    map_leaves(found.__setitem__, path, structure)
    return found


def stack(structures: Sequence[T]) -> T:
    """One structure of game values from many of plain numbers, with a lane for each. `.data` is a value's array."""

    def stack_leaf(_: str, *column: Any) -> Any:
        if not isinstance(column[0], Grid):
            return Value.of(column)
        grid = Grid(column[0].width, column[0].height, outside=column[0].outside)
        for cell, values in enumerate(zip(*column)):
            grid[cell % grid.width, cell // grid.width] = Value.of(values)
        return grid

    return map_leaves(stack_leaf, "state", *structures)


def where(test: Flag, a: Any, b: Any) -> Any:
    """`a` in the episodes where `test` holds and `b` in the others. Both may be whole structures of one shape."""
    if not isinstance(test, Value):
        return a if test else b
    if type(a) is Vec and type(b) is Vec:  # the common case, spared the general walk
        return Vec(select(test, a.x, b.x), select(test, a.y, b.y))

    def choose(_: str, x: Any, y: Any) -> Any:
        return x.merged(test, y) if isinstance(x, Grid) and isinstance(y, Grid) else select(test, x, y)

    return map_leaves(choose, "the choice in where()", a, b)


def pick(items: Sequence[T], index: Number) -> T:
    """`items[index]` for an index that is a game value. An index out of range gives the first item."""
    picked = items[0]
    for position, item in enumerate(items[1:], 1):
        picked = where(index == position, item, picked)
    return picked


def best(items: Iterable[T], key: Callable[[T], Number]) -> T:
    """The item with the highest key; the first of them on a tie."""
    winner, *others = items
    highest = key(winner)
    for item in others:
        rating = key(item)
        better = rating > highest
        winner, highest = where(better, item, winner), select(better, rating, highest)
    return winner


def any_of(tests: Iterable[Flag]) -> Flag:
    """Whether at least one of the tests holds."""
    return reduce(operator.or_, tests, False)


def all_of(tests: Iterable[Flag]) -> Flag:
    """Whether all of the tests hold."""
    return reduce(operator.and_, tests, True)
