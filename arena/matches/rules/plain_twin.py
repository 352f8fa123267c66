"""Plays a compiled game briefly on plain Python numbers, and takes each of its steps on lanes too.

Every step begins from Python's own state, and the lanes compute in double precision, so rounding never counts and a
number on a threshold falls on the same side of it both ways. What differs then is a difference of meaning.
"""

import time
from collections.abc import Iterator
from copy import deepcopy
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from arena.game.interface import Choice
from arena.game.reach import Reach
from arena.lanes.grid import Grid
from arena.lanes.maths import bounded
from arena.lanes.memory import DoubleMemory
from arena.lanes.operations import INT
from arena.lanes.overflow import HIGHEST
from arena.lanes.parts import field_of, map_leaves
from arena.lanes.probe import CodeLine, Probe, probing
from arena.lanes.random import Random
from arena.lanes.structures import leaves, stack
from arena.lanes.value import Value, kind_of
from arena.lanes.vec import Vec
from arena.matches.rules.kernels import Rules
from arena.matches.rules.seats import sense_all
from arena.matches.rules.states import StateRows

_STEPS, _COMPARED = 400, 48
"""How many steps are played, and how many of those are compared."""
_SECONDS = 0.04
"""The work allowed for playing, and again for Python's half of the comparison."""
_MAX_ROWS, _MAX_GRID_WRITES = 1_000, 64
"""Beyond these, one step on NumPy would take longer than the whole comparison should."""
_HUGE = 2**256
"""Python's whole numbers can grow until one step takes for ever."""


class Moment(NamedTuple):
    state: Any
    actions: list[list[SimpleNamespace]]
    key: tuple[Any, Any]


def first_difference(rules: Rules, states: StateRows) -> tuple[str, CodeLine | None] | None:
    """What differs, in a sentence, and the likeliest line."""
    if states.end > _MAX_ROWS or rules.grid_writes > _MAX_GRID_WRITES:
        return None
    with probing(Probe(rehearsal=True)), np.errstate(all="ignore"):
        moments, expected = _plain_outcomes(rules, list(_play(rules)))
    if not moments:
        return None
    with probing(Probe(rehearsal=True, double=True)) as probe, np.errstate(all="ignore"):
        together = _as_lanes(states, moments)
        with states.unbounded():
            difference = _difference(rules, _outcome(rules, together), expected, probe)
        # Overflows have a guard of their own. Following them is slow, so it is done only to rule them out.
        return difference and _difference(rules, _outcome(rules, together), expected, probe)


def _difference(
    rules: Rules, found: dict[str, Any], expected: list[dict[str, float]], probe: Probe
) -> tuple[str, CodeLine | None] | None:
    for path, lanes in found.items():
        plain = np.array([outcome.get(path, np.nan) for outcome in expected])
        compiled = np.broadcast_to(lanes.data if isinstance(lanes, Value) else lanes, plain.shape).astype(float)
        unlike = ~np.isclose(compiled, plain, rtol=1e-4, atol=1e-6) & np.isfinite(plain)
        if isinstance(lanes, Value) and lanes.doubt:
            unlike &= lanes.doubt.code.data == 0
        for lane in np.flatnonzero(unlike):
            what = f"{path} is {plain[lane]:.7g} in plain Python, but {compiled[lane]:.7g} when compiled."
            reach, method = Reach(rules.game), path.partition("(")[0].split()[-1]
            is_field = path.startswith("After") and field_of(path) != "state"
            line = next(filter(None, probe.looks), None) or (is_field and reach.line_that_sets(field_of(path)))
            return what, line or reach.line_of_method(method)
    return None


def _play(rules: Rules) -> Iterator[Moment]:
    """Random play. Python raises where lanes give 0 or infinity, as in a branch not taken; that ends an episode."""
    game, rng, deadline = rules.game, np.random.default_rng(0), time.thread_time() + _SECONDS
    state, clock = None, 0
    for _ in range(_STEPS):
        key = tuple(rng.integers(-(2**31), 2**31, 2).tolist())
        try:
            state = deepcopy(game.start(Random(key, 1))) if state is None else state
            actions = _random_actions(rules, deepcopy(state), rng)
            yield Moment(deepcopy(state), actions, key)
            state, clock = deepcopy(game.step(state, deepcopy(actions), Random(key, 0))), clock + 1
            if game.over(state) or clock >= game.steps or any(map(_is_out_of_reach, leaves(state).values())):
                state, clock = None, 0
        except Exception:
            state, clock = None, 0
        if time.thread_time() > deadline:
            return


def _is_out_of_reach(leaf: Any) -> bool:
    """A whole number that is for the guard against overflow to judge."""
    if isinstance(leaf, Grid):
        return any(type(cell) is int and abs(cell) > HIGHEST for cell in leaf.written)
    return type(leaf) is int and abs(leaf) > _HUGE


def _random_actions(rules: Rules, state: Any, rng: np.random.Generator) -> list[list[SimpleNamespace]]:
    game, turn = rules.game, rules.game.turn(state)

    def draw(kind: Any, side: int, player: int) -> Any:
        size = float(turn is None or turn == side)
        if isinstance(kind, Choice):
            options = rng.permutation(len(kind.options) if size else 0).tolist()
            return next((option for option in options if game.legal(state, side, player, option)), 0)
        x, y = (size * rng.uniform(-1.2, 1.2, 2).clip(-1, 1)).tolist()
        return Vec(x, y) if kind is Vec else x

    return [
        [
            SimpleNamespace(**{name: draw(kind, side, player) for name, kind in seat.role.actions.items()})
            for player in range(seat.role.players)
        ]
        for side, seat in enumerate(rules.seats)
    ]


def _plain_outcomes(rules: Rules, played: list[Moment]) -> tuple[list[Moment], list[dict[str, float]]]:
    """Some of the moments, from early and late in the episodes, with what Python makes of each."""
    moments, outcomes, deadline = [], [], time.thread_time() + _SECONDS
    for index in np.random.default_rng(0).permutation(len(played))[:_COMPARED]:
        try:
            outcome = _outcome(rules, played[index], is_plain=True)
            outcomes.append({path: float(number) for path, number in outcome.items()})
            moments.append(played[index])
        except Exception:  # as in `_play`
            pass
        if time.thread_time() > deadline:
            break
    return moments, outcomes


def _outcome(rules: Rules, moment: Moment, is_plain: bool = False) -> dict[str, Any]:
    """Every number that the rules give at one moment, by a path that begins with the method."""
    game, numbers = rules.game, dict[str, Any]()
    state = deepcopy(moment.state) if is_plain else None

    def current() -> Any:
        """Python passes one state from method to method, but each compiled method loads its own."""
        return state if is_plain else rules.states.load(moment.state)

    def note(method: str, result: Any) -> None:
        for path, leaf in leaves(result, method).items():
            cells = enumerate(leaf) if isinstance(leaf, Grid) else ()
            numbers.update({f"{path}[{cell}]": x for cell, x in cells} if cells else {path: leaf})

    note("start(): state", game.start(Random(moment.key, 1)))
    note("After an earlier step(), state", sensed := current())  # a number that the rows lose is blamed where it is set
    for side, seat in enumerate(rules.seats):
        note(f"For side {side}, sense()", sense_all(game, seat.role, sensed, side))
    note("turn()", [] if (turn := game.turn(current())) is None else turn)
    note("over()", game.over(current()))
    note("After sense(), turn() and over(), state", current())
    note("After step(), state", game.step(current(), deepcopy(moment.actions), Random(moment.key, 0)))
    state = deepcopy(moment.state) if is_plain else None
    ended = current()
    for method in ("score", "shaping", "lead") if rules.sides == 2 else ("score", "shaping"):
        note(f"{method}()", getattr(game, method)(ended))
    return numbers


def _as_lanes(states: StateRows, moments: list[Moment]) -> Moment:
    """One moment with a lane for each of many. Its state is the memory that holds them."""
    rows = np.zeros((states.end, len(moments)))
    for lane, moment in enumerate(moments):
        memory = DoubleMemory(rows[:, lane : lane + 1])
        states.store(memory, moment.state)
        memory.commit()
    states.prepare(rows)
    actions = stack([moment.actions for moment in moments])
    actions = map_leaves(lambda _, x: bounded(x, 0, 2**14) if kind_of(x) == INT else x, "actions", actions)
    return Moment(DoubleMemory(rows), actions, stack([moment.key for moment in moments]))
