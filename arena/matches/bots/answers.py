"""Checks what a bot returns, and turns it into numbers for its seat. The rules clip them, and take NaN as 0."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arena.errors import suggest
from arena.matches.bots.faults import Fault
from arena.matches.bots.situation import Layout


class Nonsense(Fault):
    """An answer that is none. The caller adds the bot's line."""


def _check_names(layout: Layout, answer: Any) -> None:
    if type(answer) is dict and answer.keys() == layout.actions.keys():
        return
    if not isinstance(answer, Mapping):
        example = ", ".join(f'"{name}": ...' for name in layout.actions)
        raise Nonsense(f"It returned {reprlib.repr(answer)}. Return a dict of actions: {{{example}}}.")
    for name in answer.keys() - layout.actions.keys():
        raise Nonsense(f"It returned {reprlib.repr(name)}, which is no action. {suggest(str(name), layout.actions)}")
    for name in (name for name in layout.actions if name not in answer):
        raise Nonsense(f"It returned no '{name}'. Return every action: {', '.join(layout.actions)}.")


def _number(value: Any) -> float:
    if isinstance(value, str | bytes):  # which float() would read
        raise TypeError
    return float(value)


def numbers(layout: Layout, answer: Any) -> list[float]:
    """One player's actions. That of a choice is a rating."""
    _check_names(layout, answer)
    found: list[float] = []
    for name, is_vector in layout.actions.items():
        value = answer[name]
        try:
            if is_vector:
                x, y = value
                found += _number(x), _number(y)
            else:
                found.append(_number(value))
        except (TypeError, ValueError, OverflowError):
            wanted = "a Vec or a pair of numbers" if is_vector else "a number"
            if name == layout.choice:
                wanted += " that rates the option. To pick an option outright, define choose() in place of act()"
            raise Nonsense(f"It returned {reprlib.repr(value)} for '{name}', which must be {wanted}.") from None
    return found


def chosen(layout: Layout, answer: Any, legal: Sequence[bool]) -> list[float]:
    """The actions for each option in turn, from an answer that picks an option by its index or its name."""
    _check_names(layout, answer)
    option = answer[layout.choice]
    if isinstance(option, str) and option in layout.options:
        option = layout.options.index(option)
    if not isinstance(option, int | np.integer) or not 0 <= option < len(legal):
        raise _no_option(layout, option)
    if any(legal) and not legal[int(option)]:
        raise _illegal(layout, int(option))
    passed, taken = (numbers(layout, {**answer, layout.choice: rating}) for rating in (0.0, 1.0))
    return passed * int(option) + taken + passed * (len(legal) - 1 - int(option))


def _no_option(layout: Layout, option: Any) -> Nonsense:
    wanted = f"an option's index, from 0 to {len(layout.options) - 1}"
    return Nonsense(f"It returned {reprlib.repr(option)} for '{layout.choice}', which must be {wanted}.")


def _illegal(layout: Layout, option: int) -> Nonsense:
    return Nonsense(f"It chose {layout.choice} '{layout.options[option]}' (index {option}), which is not legal now.")


def arrays(layout: Layout, answer: Any, legal: np.ndarray, active: np.ndarray) -> np.ndarray:
    """A batch's actions, as float32 (rows, options, outputs). `legal` is (rows, options), and `active` (rows,)."""
    _check_names(layout, answer)
    rows, options = legal.shape
    outputs, place = np.empty((layout.outputs, options, rows), np.float32).T, 0  # in the order of a seat's memory
    for name, is_vector in layout.actions.items():
        tail = (2,) if is_vector else ()
        shapes = [(rows, *tail), *([(rows, options, *tail)] if layout.choice else [])]
        try:
            value = np.asarray(answer[name])
        except (TypeError, ValueError):
            value = np.asarray(None)
        if value.dtype.kind not in "biuf" or value.shape not in (*shapes, tail):
            given = f"an array of shape {value.shape}" if value.ndim else reprlib.repr(answer[name])
            wanted = " or ".join(map(str, shapes))
            raise Nonsense(f"It returned {given} for '{name}', which must be numbers of shape {wanted}.")
        if name == layout.choice and value.ndim < 2:
            value = _ratings(layout, np.broadcast_to(value, rows), legal, active)
        elif value.shape == shapes[0]:
            value = value[:, None]
        outputs[..., slice(place, place + 2) if is_vector else place] = value
        place += 1 + is_vector
    return outputs


def _ratings(layout: Layout, indices: np.ndarray, legal: np.ndarray, active: np.ndarray) -> np.ndarray:
    ratings = indices[:, None] == np.arange(legal.shape[1])
    unknown, forbidden = ~ratings.any(axis=1), legal.any(axis=1) & ~(ratings & legal).any(axis=1)
    for row in np.flatnonzero(active & (unknown | forbidden)).tolist():
        fault = _no_option(layout, indices[row].item()) if unknown[row] else _illegal(layout, int(indices[row]))
        fault.episode = row // len(layout.players)
        raise fault
    return ratings
