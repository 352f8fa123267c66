"""A user's own objective or match function, which takes one or two members at a time, applied to many."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from arena.errors import ArenaError

Function = Callable[..., Any]
Objective = Callable[[np.ndarray], np.ndarray]
"""The fitness of each row. Higher is better."""
MatchFunction = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Plays each row against the same row of the second array. Gives both sides' results, of shape (matches, 2)."""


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


def as_match(function: Function) -> MatchFunction:
    def result(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        scores = _numbers(function(first, second), [(), (2,)], "the first one's lead, or both scores")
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
