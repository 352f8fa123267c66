"""One object in two places of a state, such as a unit that is also its side's captain.

Rows of memory hold a copy for each place. Where that could show, because the rules change such an object in place, a
flag for each pair of places says whether they hold one object, and the later place is loaded as a view.
"""

from collections import defaultdict
from itertools import combinations
from typing import Any

from arena.lanes.grid import Grid
from arena.lanes.parts import is_mutable, parts_of, walk
from arena.lanes.views import candidates

Pair = tuple[str, str]
"""Two paths, of which the first is loaded first."""


def objects_in(state: Any) -> dict[str, Any]:
    """The parts of a state that can be changed in place, by their paths."""
    return {path: thing for path, thing in walk(state) if is_mutable(thing)}


def _places(state: Any) -> dict[int, list[str]]:
    """For the id of each object, the paths at which it may be."""
    places = defaultdict(list)
    for path, thing in objects_in(state).items():
        for key in candidates(thing):
            places[key].append(path)
    return places


def shared_pairs(state: Any) -> set[Pair]:
    return {pair for paths in _places(state).values() for pair in combinations(paths, 2)}


def _contents(thing: Any) -> list[Any]:
    return thing.written if isinstance(thing, Grid) else list(parts_of(thing).values())


class Changes:
    """Made from a loaded state before a step, to see what the step does with its objects."""

    def __init__(self, state: Any) -> None:
        self._before = {path: (thing, _contents(thing)) for path, thing in objects_in(state).items()}

    def touch_shared(self, start: Any, after: Any) -> bool:
        """Whether an object that is changed in place may ever be in two places."""
        places = _places(after)
        shared = {path for paths in [*_places(start).values(), *places.values()] if len(paths) > 1 for path in paths}
        waiting = [path for path in shared if path in self._before]
        for path in waiting:  # it grows, as a step may move a shared object to another place
            thing, contents = self._before[path]
            if list(map(id, contents)) != list(map(id, _contents(thing))):
                return True
            moves = set(places.get(id(thing), ())) - shared
            waiting += moves
            shared |= moves
        return False
