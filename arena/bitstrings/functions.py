"""Users' own functions, which take one or two bit strings at a time, as objectives and matches over many."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from arena.bitstrings.contest import Match
from arena.bitstrings.plain_ga import Objective
from arena.errors import ArenaError

Function = Callable[..., Any]


def is_match(function: Function) -> bool:
    """A match function needs two arguments, and an objective one."""
    for count in (1, 2):
        try:
            inspect.signature(function).bind(*range(count))
        except TypeError:
            continue
        return count == 2
    raise ArenaError("Give a function of one bit string (an objective) or of two (a match).")


def as_objective(function: Function) -> Objective:
    def objective(strings: np.ndarray) -> np.ndarray:
        return np.array([_numbers(function(string), [()], "one number") for string in strings.astype(np.int64)])

    return objective


def as_match(function: Function) -> Match:
    def result(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        scores = _numbers(function(first, second), [(), (2,)], "the first string's lead, or both strings' scores")
        return scores if scores.ndim else scores * np.array([1, -1])

    def match(firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        return np.array(list(map(result, firsts.astype(np.int64), seconds.astype(np.int64)))).reshape(-1, 2)

    return match


def _numbers(answer: Any, shapes: list[tuple[int, ...]], wanted: str) -> np.ndarray:
    try:
        numbers = np.asarray(answer)
        if numbers.shape in shapes and numbers.dtype.kind not in "USc":
            return np.array([float(number) for number in numbers.flat]).reshape(numbers.shape)
    except (TypeError, ValueError):
        pass
    raise ArenaError(f"The function returned {answer!r:.60}. It should return {wanted}.")
