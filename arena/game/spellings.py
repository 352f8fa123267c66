"""What rewritten rules run in place of `~`, `is`, `isinstance`, `type` and `match`. See `rewriting`."""

import operator
import threading
from collections.abc import Iterable
from enum import Enum
from functools import reduce
from typing import Any

import numpy as np

from arena.game.global_random import global_generator_of
from arena.lanes.operations import FLAG, FLOAT, INT
from arena.lanes.probe import PROBE, authors_line
from arena.lanes.structures import any_of, leaves
from arena.lanes.value import Flag, Value, is_number, kind_of
from arena.lanes.views import View, candidates, same_object

_PLAIN_TYPES = {FLAG: bool, INT: int, FLOAT: float}

abandoned: set[threading.Thread] = set()
"""Threads that are stuck in a rule, and that nobody waits for any more."""


def stop_if_abandoned() -> None:
    if threading.current_thread() in abandoned:
        abandoned.discard(threading.current_thread())
        raise SystemExit


def invert(x: Any) -> Any:
    """`~` is `not` on every flag. To Python, ~True is -2."""
    return not x if type(x) is bool else ~x


def compared(result: Any) -> Any:
    """Flags add up as 1 and 0, but NumPy's own bools, which its constants bring into plain numbers, do not."""
    return bool(result) if type(result) is np.bool_ else result


def is_same(a: Any, b: Any) -> Flag:
    if a is b:
        return True
    if isinstance(a, View) or isinstance(b, View):
        return same_object(a, b)
    if Value not in (type(a), type(b)) or not (is_number(a) and is_number(b)):
        return False
    if kind_of(a) == kind_of(b) == FLAG or isinstance(a, Enum) or isinstance(b, Enum):
        return a == b
    raise TypeError("`is` cannot compare a game value with a number. Write == for `is`, and != for `is not`")


def matched(subject: Any) -> Any:
    try:
        varies = any(type(leaf) is Value for leaf in leaves(subject).values())
    except TypeError:  # it holds more than numbers, such as text
        varies = isinstance(subject, tuple | list) and Value in map(type, subject)
    if varies:
        raise TypeError(
            "a game value stands for many episodes at once, so `match` cannot branch on it. "
            "Write where(test, a, b) or pick(items, i), or set `compiled = False` on the game"
        )
    return subject


def called(function: Any) -> Any:
    """The function to call in place of the one named. It also notes a draw from a global generator."""
    if function is isinstance or function is type:
        return _isinstance if function is isinstance else _type
    if probe := PROBE.get():
        if generator := global_generator_of(function):
            probe.global_draws.setdefault(generator, authors_line())
        if probe.rehearsal and (function is print or function is sum):
            return _sum if function is sum else lambda *_, **__: None
    return function


def _isinstance(thing: Any, kinds: Any) -> Flag:
    if type(thing) is Value:
        return isinstance(thing, kinds) or isinstance(_PLAIN_TYPES[thing.kind](), kinds)
    options = candidates(thing).values()
    fitting = [lanes for option, lanes in options if isinstance(option, kinds)]
    return len(fitting) == len(options) or any_of(fitting)


def _type(thing: Any, *others: Any) -> Any:
    if type(thing) is Value:
        return _PLAIN_TYPES[thing.kind]
    if not isinstance(thing, View):
        return type(thing, *others)
    kind, *different = {type(option) for option, _ in candidates(thing).values()}
    if different:
        raise TypeError("this object's class differs between episodes. Write where(isinstance(x, Class), a, b)")
    return kind


def _sum(items: Iterable[Any], start: Any = 0) -> Any:
    """From Python 3.12, `sum` rounds plain decimals otherwise than it does game values."""
    return reduce(operator.add, items, start)
