"""Whole structures of game values: listing their numbers, stacking them and choosing among them."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any, TypeVar

from arena.lanes.grid import Grid
from arena.lanes.operations import FLAG
from arena.lanes.parts import map_leaves
from arena.lanes.value import Flag, Number, Value, is_number, select
from arena.lanes.vec import Vec
from arena.lanes.views import Switch, check_alike

T = TypeVar("T")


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


def _flag(test: Any) -> Flag:
    if type(test) is not Value:
        return bool(test)
    return test if test.kind == FLAG else test != 0


def _last_that_holds(tests: Iterable[Flag], items: Sequence[T]) -> T:
    """The last item whose test holds. The first has no test, and is taken when none does."""
    varying: list[Flag] = []
    options = [items[0]]
    for test, item in zip(tests, items[1:]):
        if type(test) is Value:
            varying.append(_flag(test))
            options.append(item)
        elif test:
            varying, options = [], [item]
    if not varying:
        return options[0]
    check_alike(options)
    return Switch(varying).choose(options)


def where(test: Flag, a: Any, b: Any) -> Any:
    """`a` in the episodes where `test` holds and `b` in the others. Both may be whole structures of one shape."""
    if not isinstance(test, Value):
        return a if test else b
    if is_number(a) and is_number(b):  # the common cases, spared the general walk
        return select(test, a, b)
    if type(a) is Vec and type(b) is Vec:
        return Vec(select(test, a.x, b.x), select(test, a.y, b.y))
    return _last_that_holds([test], [b, a])


def blend(test: Flag, a: Any, b: Any) -> Any:
    """`where` for the engine's own structures of numbers. It gives a copy, which is quicker to read than a view."""
    if not isinstance(test, Value):
        return a if test else b
    return map_leaves(lambda _, x, y: select(test, x, y), "the sides", a, b)


def pick(items: Sequence[T], index: Number) -> T:
    """`items[index]` for an index that is a game value. An index out of range gives the first item."""
    if isinstance(items, Grid):
        raise TypeError("a Grid takes a game value as it is. Write grid[i] for pick(grid, i)")
    return _last_that_holds([index == position for position in range(1, len(items))], items)


def best(items: Iterable[T], key: Callable[[T], Number]) -> T:
    """The item with the highest key; the first of them on a tie."""
    first, *others = items
    highest, tests = key(first), []
    for item in others:
        rating = key(item)
        tests.append(rating > highest)
        highest = select(tests[-1], rating, highest)
    return _last_that_holds(tests, [first, *others])


def any_of(tests: Iterable[Flag]) -> Flag:
    """Whether at least one of the tests holds."""
    return reduce(operator.or_, map(_flag, tests), False)


def all_of(tests: Iterable[Flag]) -> Flag:
    """Whether all of the tests hold."""
    return reduce(operator.and_, map(_flag, tests), True)
