"""Takes structures of game values (dataclasses, lists, tuples, dicts) apart, and puts them together again."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import fields, is_dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from arena.errors import about
from arena.lanes.grid import Grid
from arena.lanes.value import is_number
from arena.lanes.vec import Vec


def field_of(path: str) -> str:
    """The name of the innermost field or key in a path such as `state.units[0].at.x`."""
    if not path.endswith(("state.x", "state.y")):  # these are the state's own fields, and no parts of a Vec
        path = path.removesuffix(".x").removesuffix(".y")
    words = path.translate(str.maketrans("[]'.", "    ")).split()
    return [word for word in words if word.isidentifier()][-1]


def parts_of(structure: Any, path: str = "a part of the state") -> dict[Any, Any]:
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
                problem = (
                    f"'{name}' is set on {path} but is no field of {type(structure).__name__}, so it would be lost. "
                    f"Declare it with a type, as in `{name}: float = 0`, or use a local variable"
                )
                raise about(name, TypeError(problem))
        return parts
    problem = (
        f"{path} is a {type(structure).__name__}. Compiled rules hold numbers, Vecs and Grids, "
        "in dataclasses, lists, tuples and dicts; for anything else set `compiled = False` on the game"
    )
    raise about(field_of(path), TypeError(problem))


def path_to(path: str, structure: Any, key: Any) -> str:
    return f"{path}[{key!r}]" if isinstance(structure, list | tuple | dict) else f"{path}.{key}"


def rebuilt(model: Any, parts: dict[Any, Any]) -> Any:
    """A new structure of the same class as `model`."""
    if isinstance(model, list | tuple):
        return getattr(model.__class__, "_make", model.__class__)(parts.values())
    if isinstance(model, dict):
        return parts
    result = copy(model)
    for name, value in parts.items():
        object.__setattr__(result, name, value)  # frozen dataclasses too
    return result


def is_leaf(thing: Any) -> bool:
    return is_number(thing) or isinstance(thing, Grid)


def is_mutable(thing: Any) -> bool:
    if is_dataclass(thing):
        return not thing.__dataclass_params__.frozen  # type: ignore[union-attr]
    return isinstance(thing, list | dict | SimpleNamespace | Grid)


def walk(structure: Any, path: str = "state") -> Iterator[tuple[str, Any]]:
    """Every structure and Grid within a structure, each after its own parts. Vecs are left out."""
    if is_number(structure) or type(structure) is Vec:
        return
    for key, part in () if isinstance(structure, Grid) else parts_of(structure, path).items():
        yield from walk(part, path_to(path, structure, key))
    yield path, structure


def map_leaves(function: Callable[..., Any], path: str, first: Any, *others: Any) -> Any:
    """A structure like `first` that holds `function(path, leaf, *other leaves)` for each number and Grid."""
    if is_number(first) and all(map(is_number, others)):  # the common cases, spared the comparing of shapes
        return function(path, first, *others)
    if type(first) is Vec and {Vec}.issuperset(map(type, others)):
        xs, ys = zip(first, *others)
        return Vec(map_leaves(function, f"{path}.x", *xs), map_leaves(function, f"{path}.y", *ys))
    things = (first, *others)
    if all(map(is_leaf, things)):
        return function(path, *things)
    parts = [{} if is_leaf(x) else parts_of(x, path) for x in things]
    if any(map(is_leaf, things)) or any(other.keys() != parts[0].keys() for other in parts):
        shapes = ["a number" if is_number(x) else "a Grid" if is_leaf(x) else f"{len(p)} parts ({type(x).__name__})"
                  for p, x in zip(parts, things)]  # fmt: skip
        problem = f"{path} must keep one shape, but is {' and then '.join(dict.fromkeys(shapes))}"
        raise about(field_of(path), TypeError(problem))
    mapped = {key: map_leaves(function, path_to(path, first, key), *[p[key] for p in parts]) for key in parts[0]}
    return rebuilt(first, mapped)
