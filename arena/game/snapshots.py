"""Flattens any object to text by path, so that two moments can be compared and a NaN can be named."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from logging import Logger
from operator import length_hint
from random import Random, SystemRandom
from types import ModuleType
from typing import Any

import numpy as np

from arena.game.interface import Game
from arena.lanes.memory import Memory
from arena.lanes.value import Node, Value

NOT_FINITE = ("nan", "inf", "-inf")

_MAX_ENTRIES = 5_000
_PLAIN = (bool, int, float, str, bytes, type(None))

_traced = count()

Snapshot = dict[str, str]


def snapshot(named: Mapping[str, Any]) -> Snapshot:
    """Breadth first, so that one huge part cannot crowd out the others."""
    entries: Snapshot = {}
    waiting = deque(named.items())
    seen: dict[int, Any] = {}  # holding each object keeps its id from being used again
    while waiting and len(entries) < _MAX_ENTRIES:
        path, thing = waiting.popleft()
        thing = thing.data if isinstance(thing, Value) else thing
        if isinstance(thing, np.ndarray | np.generic) and thing.dtype != object:
            wild: Any = np.extract(~np.isfinite(thing), thing) if thing.dtype.kind == "f" else []
            entries[path] = repr(float(wild[0])) if len(wild) else str(hash(thing.tobytes()))
        elif isinstance(thing, Node):  # it is of one tracing alone, so it is never the same
            entries[path] = f"traced {next(_traced)}"
        elif isinstance(thing, Iterator) and not hasattr(thing, "write"):
            entries[path] = repr(thing) if isinstance(thing, count) else str(length_hint(thing))
        elif isinstance(thing, _PLAIN):
            entries[path] = hex(thing) if isinstance(thing, int) else repr(thing)  # repr refuses very long ints
        elif (
            id(thing) not in seen and not callable(thing) and not isinstance(thing, ModuleType | Memory | Logger | Game)
        ):
            seen[id(thing)] = thing
            # A dict's size is left out, as one that only grows is a cache.
            entries[path] = str(len(thing)) if isinstance(thing, list | set | deque) else ""
            waiting.extend((path + step, part) for _, (step, part) in zip(range(_MAX_ENTRIES), _parts(thing)))
    return entries


def _parts(thing: Any) -> Iterable[tuple[str, Any]]:
    if isinstance(thing, Mapping):
        items = enumerate(thing.items())
        return ((f"[{key if isinstance(key, (*_PLAIN, tuple)) else i!r}]", part) for i, (key, part) in items)
    if isinstance(thing, list | tuple | deque | np.ndarray):
        return ((f"[{index}]", part) for index, part in enumerate(thing))
    if isinstance(thing, np.random.Generator):
        return [("", thing.bit_generator.state)]
    if isinstance(thing, np.random.RandomState):
        return [("", thing.get_state())]
    if isinstance(thing, Random) and not isinstance(thing, SystemRandom):
        return [("", hash(thing.getstate()))]
    names = [*getattr(thing, "__dict__", ()), *getattr(thing, "__slots__", ())]
    return ((f".{name}", getattr(thing, name, None)) for name in names)


def changed(before: Snapshot, after: Snapshot) -> list[str]:
    """The paths that both have, with different contents."""
    return [path for path, text in after.items() if before.get(path, text) != text]
