"""A game's own primitives. Those of an uncompiled game may use any Python, at the price of the compiled machine."""

import keyword
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, wraps

import numpy as np

from arena.errors import about
from arena.gp.primitives import PRIMITIVES, TYPE_NAMES, VECTOR, Primitive
from arena.lanes.operations import FLOAT
from arena.lanes.value import Node, Number, Value, is_number
from arena.lanes.vec import Vec


@dataclass(frozen=True)
class PlainPrimitive(Primitive):
    """One that cannot be traced. Its function takes NumPy values, and calls the author's once for each lane."""


def can_be_spelt(name: object) -> bool:
    """Whether a strategy file can use a name. Python reads some letters, such as the micro sign, as others."""
    is_word = isinstance(name, str) and name.isidentifier() and not keyword.iskeyword(name)
    return is_word and unicodedata.is_normalized("NFKC", str(name))


def own_primitives(functions: Sequence[Callable[..., Number]], compiled: bool) -> tuple[Primitive, ...]:
    """Strategies are saved as text, so each primitive needs a name that can mean nothing else."""
    for function in functions:
        if not can_be_spelt(getattr(function, "__name__", None)):
            problem = f"strategies call a primitive by its name, and {function!r:.60} has none. Define it with `def`"
            raise about("primitives", TypeError(problem))
    primitives = tuple(_own_primitive(function, compiled) for function in functions)
    known = {(p.name, p.arguments): p for p in PRIMITIVES if p.weight}  # evolution never writes the others
    for primitive in primitives:
        if known.setdefault((primitive.name, primitive.arguments), primitive) is not primitive:
            problem = f"there is already a primitive {primitive.name}() with these arguments. Rename this one"
            raise about("primitives", TypeError(problem))
    return primitives


@lru_cache(maxsize=256)  # one object for each, so that their machine is built once
def _own_primitive(function: Callable[..., Number], compiled: bool) -> Primitive:
    primitive = Primitive.of(function)
    if compiled:
        _check_result(primitive, _trace(primitive))
    if compiled or _can_be_traced(primitive):
        return primitive
    return PlainPrimitive(**vars(replace(primitive, function=_lane_by_lane(primitive))))


def _trace(primitive: Primitive) -> Number:
    number = Value(Node(""), FLOAT)
    return primitive.function(*(Vec(number, number) if type_ == VECTOR else number for type_ in primitive.arguments))


def _check_result(primitive: Primitive, result: object) -> None:
    if not (isinstance(result, Vec) if primitive.result == VECTOR else is_number(result)):
        problem = (
            f"{primitive.name}() must return a {TYPE_NAMES[primitive.result]}: "
            "a primitive returns a vector if it is annotated `-> Vec`, and otherwise a number"
        )
        raise about("primitives", TypeError(problem))


def _can_be_traced(primitive: Primitive) -> bool:
    try:
        _check_result(primitive, _trace(primitive))
    except Exception:  # if it is a real fault, it comes back with its traceback on plain numbers
        return False
    return True


def _lane_by_lane(primitive: Primitive) -> Callable[..., Number]:
    def on_plain_numbers(*parts: float) -> Number:
        numbers = iter(parts)
        arguments = [Vec(next(numbers), next(numbers)) if t == VECTOR else next(numbers) for t in primitive.arguments]
        result = primitive.function(*arguments)
        _check_result(primitive, result)
        return tuple(result) if primitive.result == VECTOR else result

    on_arrays = np.vectorize(on_plain_numbers, otypes=[np.float32] * (2 if primitive.result == VECTOR else 1))

    @wraps(primitive.function)
    def on_values(*arguments: Number) -> Number:
        parts = [part for x in arguments for part in (x if isinstance(x, Vec) else [x])]
        with np.errstate(all="ignore"):
            result = on_arrays(*(part.data if isinstance(part, Value) else part for part in parts))
        return Vec(*map(Value.of, result)) if primitive.result == VECTOR else Value.of(result)

    return on_values
