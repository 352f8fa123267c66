"""Saves the state of a run as named arrays, and puts it back.

A state is a dataclass. Its fields may be numbers, words, arrays, `Programs`, None, lists, other dataclasses, and
objects that have a `state` of their own. `Programs` are in the `language` of the nearest object around them that has
one. A run never changes an array in place, so saving copies nothing.
"""

from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, get_args, get_type_hints

import numpy as np

from arena.gp.language import Language
from arena.gp.packing import pack_programs, unpack_programs
from arena.gp.programs import Programs
from arena.store.arrays import Arrays

_PARTS_OF_PROGRAMS = ("names", "symbols", "constants", "starts")
_PLAIN = (np.ndarray, np.generic, int, float, str)


def to_arrays(state: Any) -> Arrays:
    """Each array is named by its path, such as `optimizers.0.fitness`."""
    arrays: Arrays = {}
    _save(state, "", None, arrays)
    return arrays


def restore(state: Any, arrays: Arrays) -> None:
    """Fill a new state, built with the same settings, from `to_arrays`. Damage raises ValueError or LookupError."""
    _loaded(state, type(state), "", None, arrays)


@cache
def _field_names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)]


def _save(value: Any, path: str, language: Any, arrays: Arrays) -> None:
    """`path` has a dot before each of its parts. An array's name leaves out the first dot."""
    if isinstance(value, _PLAIN):
        arrays[path[1:]] = np.asarray(value)
    elif isinstance(value, Programs):
        arrays.update({f"{path[1:]}.{name}": array for name, array in pack_programs(language, value).items()})
    elif isinstance(value, list):
        _save(len(value), f"{path}.length", None, arrays)
        for index, item in enumerate(value):
            _save(item, f"{path}.{index}", language, arrays)
    elif value is None:
        _save(True, f"{path}.absent", None, arrays)
    elif (state := getattr(value, "state", None)) is not None:
        _save(state, path, getattr(value, "language", language), arrays)
    elif not isinstance(value, Language):
        language = getattr(value, "language", language)
        for name in _field_names(value.__class__):
            _save(getattr(value, name), f"{path}.{name}", language, arrays)


def _loaded(current: Any, hint: Any, path: str, language: Any, arrays: Arrays) -> Any:
    """The saved value. `current` is filled in place where it can be; where there is none, `hint` says what to make."""
    name, language = path[1:], getattr(current, "language", language)
    if f"{name}.absent" in arrays:
        return None
    if hasattr(current, "state"):
        current.state = _loaded(current.state, type(current.state), path, language, arrays)
        return current
    hint = get_args(hint)[0] if isinstance(hint, UnionType) else hint  # of `X | None`, it is X
    kind: Any = hint if current is None else type(current)
    if kind is Language:
        return language
    if kind is Programs:
        return unpack_programs(language, {part: arrays[f"{name}.{part}"] for part in _PARTS_OF_PROGRAMS})
    if is_dataclass(kind):
        return _loaded_fields(current, kind, path, language, arrays)
    if f"{name}.length" in arrays:
        items = dict(enumerate(current or ()))
        indices = range(arrays[f"{name}.length"].item())
        return [_loaded(items.get(i), get_args(hint)[0], f"{path}.{i}", language, arrays) for i in indices]
    return arrays[name] if kind is np.ndarray else arrays[name].item()


def _loaded_fields(current: Any, kind: Any, path: str, language: Any, arrays: Arrays) -> Any:
    hints, names = get_type_hints(kind), _field_names(kind)
    values = {n: _loaded(getattr(current, n, None), hints[n], f"{path}.{n}", language, arrays) for n in names}
    if current is None or kind.__dataclass_params__.frozen:
        return kind(**values)
    vars(current).update(values)  # in place, since several parts of a search may share it
    return current
