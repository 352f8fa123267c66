"""What to write instead, where Python's own message about a game's code does not say."""

import re
import traceback
from dataclasses import FrozenInstanceError
from types import SimpleNamespace

from arena.errors import suggest
from arena.game.shapes import Shape
from arena.lanes.grid import Grid
from arena.lanes.random import Random
from arena.lanes.value import Value
from arena.lanes.vec import Vec

_BY_MESSAGE = {
    r"SimpleNamespace' object is not subscriptable": "Actions are attributes: write actions[side][player].name.",
    r"not supported between instances of .*'Vec'": (
        "Vectors have no order. Compare v.length(), shorten with v.limited(longest), or treat v.x and v.y apart."
    ),
    r"'Vec' object is not subscriptable": "Write v.x and v.y.",
    r"unsupported operand.*('Vec' and 'tuple'|'tuple' and 'Vec')": "Write Vec(x, y) for the pair.",
}


def hint(error: BaseException) -> str:
    """A sentence to follow the error's own; empty if there is nothing to add."""
    if isinstance(error, FrozenInstanceError):
        return "A Vec cannot be changed. Make a new one, as in v = Vec(new_x, v.y)." if _held(error, Vec) else ""
    if isinstance(error, AttributeError) and error.name:
        return _missing_attribute(error.obj, error.name)
    if raised_in_shapes(error) and (shape := _held(error, Shape)):
        fix = " A centre, size, start or end is a Vec or an (x, y) pair." if "unpack" in str(error) else ""
        return f"It is in {shape!r:.200}.{fix}"
    return next((fix for pattern, fix in _BY_MESSAGE.items() if re.search(pattern, str(error))), "")


def raised_in_shapes(error: BaseException) -> bool:
    """Shapes are examined after draw() has returned, so none of its lines is in the traceback."""
    return any(
        frame.f_globals.get("__name__") == Shape.__module__ for frame, _ in traceback.walk_tb(error.__traceback__)
    )


def _held(error: BaseException, kind: type) -> object:
    """The innermost `self` or `shape` of this kind that was being worked on."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    things = (frame.f_locals.get(name) for frame in reversed(frames) for name in ("self", "shape"))
    return next((thing for thing in things if isinstance(thing, kind)), None)


def _missing_attribute(owner: object, name: str) -> str:
    if isinstance(owner, Value | float) and hasattr(Vec, name):
        return "This is a number, not a Vec. A primitive's vector arguments need annotating, as in def f(v: Vec)."
    if isinstance(owner, Random) and name == "choice":
        return "Write pick(items, random.integer(len(items)))."
    if isinstance(owner, Random | Vec | Grid | SimpleNamespace):
        return suggest(name, [known for known in dir(owner) if not known.startswith("_")])
    return ""
