"""A game's rules as kernels of some memories: the world, and a seat for each player of the line-up.

They are written once, and run compiled, on NumPy or on plain numbers. In a one-role game the seats take
the sides in turn: each start is played once for each *rotation*, under which seat s plays side (s + rotation) % sides.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.errors import about
from arena.game.blame import blame
from arena.game.interface import MAX_SIDES, MAX_STEPS, Game, Role
from arena.game.loader import is_built_in
from arena.game.rewriting import rewrite
from arena.lanes import overflow
from arena.lanes.grid import Grid
from arena.lanes.memory import Memory, PlainMemory
from arena.lanes.operations import FLAG, FLOAT, INT
from arena.lanes.parts import map_leaves
from arena.lanes.random import Random
from arena.lanes.structures import all_of, blend, leaves, where
from arena.lanes.tracing import TracedMemory
from arena.lanes.value import Flag, Number, is_number
from arena.matches.rules.result_rows import ResultRows
from arena.matches.rules.seats import Seat, sense_all
from arena.matches.rules.shared_objects import Changes, shared_pairs
from arena.matches.rules.states import StateObject, StateRows

# Rows of the world. The first four are a block's `starts`, which the caller fills in.
KEY, _KEY_LOW, ROTATION, ALIVE, CLOCK, _ENDED = range(6)
START_ROWS = CLOCK
OVERFLOW = _ENDED + 1
"""The row that keeps the doubt of any number which was used after it had outgrown 32 bits."""
RESULTS = OVERFLOW + 1
"""The first of the `ResultRows`, which are filled in as each episode ends. The state follows them."""

_STEP_STREAM, _START_STREAM = 0, 3
_NOISE_STREAMS = (1, 2, 4, 5, 6, 7, 8, 9)
"""By side. None is a stream of the rules, or noise would give away what was dealt."""


def _for_each_side(game: Game, method: str, state: Any) -> Sequence[Number]:
    """What one of the game's methods returns, which must be a number for each side."""
    numbers = getattr(game, method)(state)
    if not isinstance(numbers, list | tuple) or len(numbers) != game.sides or not all(map(is_number, numbers)):
        count = {1: "a list of one number", 2: "two numbers"}.get(game.sides, f"{game.sides} numbers")
        problem = f"{method}() must return {count}, one for each side, as the game has sides = {game.sides}"
        raise about(method, TypeError(problem))
    return numbers


def _checked_roles(game: Game) -> list[Role]:
    if type(game.sides) is not int or not 1 <= game.sides <= MAX_SIDES:
        raise about("sides", ValueError(f"sides must be a whole number from 1 to {MAX_SIDES}, not {game.sides!r}"))
    roles = game.roles()
    roles = list(roles) if isinstance(roles, list | tuple) else []
    if not all(isinstance(role, Role) for role in roles) or len(roles) not in (1, game.sides):
        problem = f"roles() must return a list of one Role or one for each side, and the game has sides = {game.sides}"
        raise about("roles", TypeError(problem))
    if len({role.name for role in roles}) != len(roles):
        raise about("roles", ValueError("the roles need different names"))
    return roles


def _has_own_lead(game: Game) -> bool:
    return getattr(game.lead, "__func__", None) is not Game.lead


def _rivals(scores: Sequence[Number], side: int) -> list[Number]:
    return [*scores[:side], *scores[side + 1 :]]


def _returned(state: Any, method: str) -> Any:
    if state is None:
        raise about(method, TypeError(f"{method}() must return the state"))
    return state


class Rules:
    def __init__(self, game: Game, memory: int = 0) -> None:
        self.game, self.memory = game, memory
        self.guarded = bool(game.compiled) and not is_built_in(game)
        """Whether the rules are audited and watched for overflows. Tests do that for the built-in games."""
        with blame(game.path):
            self.is_rewritten = not is_built_in(game) and rewrite(game)
            self.roles = _checked_roles(game)
            self.sides = game.sides
            if self.sides != 2 and _has_own_lead(game):
                raise about("lead", TypeError("lead() is for two sides. Remove it, and let score() say who did best"))
            if not isinstance(game.steps, int) or not 1 <= game.steps <= MAX_STEPS:
                raise ValueError(f"steps must be a whole number from 1 to {MAX_STEPS:,}, not {game.steps!r}")
            self.symmetric = len(self.roles) == 1
            self.rotations = self.sides if self.symmetric else 1
            """How many episodes in a row have the same start."""
            self.result_rows = ResultRows(self.sides)
            self._learn_layout()

    def _learn_layout(self) -> None:
        """Run the rules to see what the state holds and what players sense."""
        game, first = self.game, RESULTS + self.result_rows.count
        world = TracedMemory("world") if game.compiled else PlainMemory(np.zeros((first, 1), np.int32))
        start = _returned(game.start(self._random(world, _STEP_STREAM)), "start")
        self.states = StateRows(start, first, self.guarded) if game.compiled else StateObject(first)
        world.attachment = start
        seats = [Seat(game, role, self.states.load(world), side, self.memory) for side, role in enumerate(self.roles)]
        self.seats = tuple(seats * self.rotations)
        if isinstance(self.states, StateRows):
            self._make_room(self.states, start)

    def _make_room(self, states: StateRows, start: Any) -> None:
        """Step until the rows can hold all that a step leaves."""
        shares, grown = False, True
        while grown:
            world, *seats = self.traced_memories()
            changes = Changes(before := states.load(world))
            after = self._next_state(before, world, *seats)
            grown = states.widen(after)
            if shares := shares or changes.touch_shared(start, after):
                grown |= states.share(shared_pairs(start) | shared_pairs(after))
        self.grid_writes = sum(len(leaf.written) for leaf in leaves(after).values() if isinstance(leaf, Grid))

    def traced_memories(self) -> list[TracedMemory]:
        """What to give a kernel to run it through Python without compiling it."""
        return [TracedMemory("world"), *(TracedMemory(f"seat{index}") for index in range(self.sides))]

    def _note_overflows(self, world: Memory, *seats: Memory) -> None:
        """Call it after a kernel's other writes."""
        doubts = [doubt for memory in (world, *seats) for doubt in memory.doubts]
        if self.guarded and (doubt := overflow.worst(*doubts)):
            code = world.read(ALIVE, FLAG).choose(doubt.code, 0)
            first = world.read(OVERFLOW, INT)
            world.write(OVERFLOW, (first != 0).choose(first, code), INT)

    def _random(self, world: Memory, stream: Number) -> Random:
        return Random((world.read(KEY, INT), world.read(_KEY_LOW, INT)), world.read(CLOCK, INT), stream)

    def _rotated(self, world: Memory, items: Sequence[Any], direction: int) -> list[Any]:
        rotation, rotated = world.read(ROTATION, INT), list(items)
        for turns in range(1, self.rotations):
            moved = [items[(index + direction * turns) % self.sides] for index in range(self.sides)]
            rotated = [blend(rotation == turns, new, old) for new, old in zip(moved, rotated)]
        return rotated

    def by_seat(self, world: Memory, of_sides: Sequence[Any]) -> list[Any]:
        return self._rotated(world, of_sides, 1)

    def by_side(self, world: Memory, of_seats: Sequence[Any]) -> list[Any]:
        return self._rotated(world, of_seats, -1)

    def start(self, world: Memory, *seats: Memory) -> None:
        self.states.store(world, self.game.start(self._random(world, _START_STREAM)), world.read(ALIVE, FLAG))
        for seat, memory in zip(self.seats, seats):
            seat.forget(memory)
        self._note_overflows(world, *seats)

    def sense(self, world: Memory, *seats: Memory) -> None:
        state = self.states.load(world)
        senses = [sense_all(self.game, seat.role, state, side) for side, seat in enumerate(self.seats)]
        for seat, memory, sensed in zip(self.seats, seats, self.by_seat(world, senses)):
            seat.write_senses(memory, sensed)
        self._note_overflows(world, *seats)

    def noise(self, seat: int, name: str, world: Memory, *seats: Memory) -> None:
        """One kind of noise, for a seat. It belongs to the side, so that a strategy against itself comes out level."""
        stream = self.by_seat(world, _NOISE_STREAMS[: self.sides])[seat]
        self.seats[seat].write_noise(seats[seat], name, self._random(world, stream))

    def actions(self, world: Memory, *seats: Memory) -> list[Any]:
        """The actions as the rules get them: by side and player."""
        sides = self.by_side(world, [seat.read_actions(memory) for seat, memory in zip(self.seats, seats)])
        turn = self.game.turn(self.states.load(world))
        if turn is None:
            return sides
        idle = [map_leaves(lambda *_: 0, "actions", actions) for actions in sides]
        return [blend(turn == side, sides[side], idle[side]) for side in range(self.sides)]

    def _next_state(self, state: Any, world: Memory, *seats: Memory) -> Any:
        return _returned(self.game.step(state, self.actions(world, *seats), self._random(world, _STEP_STREAM)), "step")

    def _remember(self, world: Memory, *seats: Memory) -> None:
        """Only the side to move writes its memory. Out of turn, its senses may hold what it must not know."""
        turn = self.game.turn(self.states.load(world))
        moved = [turn is None or turn == side for side in range(self.sides)]
        for seat, memory, has_moved in zip(self.seats, seats, self.by_seat(world, moved)):
            seat.remember(memory, has_moved)

    def step(self, world: Memory, *seats: Memory) -> Flag:
        """Says which episodes have just ended. They step on unseen, which costs less than holding them still."""
        if self.memory:
            self._remember(world, *seats)
        state = self._next_state(self.states.load(world), world, *seats)
        state = self.states.store(world, state, world.read(ALIVE, FLAG))
        clock = world.read(CLOCK, INT) + 1
        over = self.game.over(state)
        if self.game.compiled and not is_number(over):
            raise about("over", TypeError("over() must return one flag. Join several with any_of(...) or |"))
        ended = world.read(ALIVE, FLAG) & where(over, True, clock >= self.game.steps)
        world.write(CLOCK, clock, INT)
        world.write(_ENDED, ended, FLAG)
        self._note_overflows(world, *seats)
        return ended

    def finish(self, world: Memory, *seats: Memory) -> Flag:
        """Record the results of the episodes that have just ended, and say which are still alive."""
        state, ended = self.states.load(world), world.read(_ENDED, FLAG)
        scores, bonuses = (_for_each_side(self.game, method, state) for method in ("score", "shaping"))
        results = [
            *self.by_seat(world, scores),
            *self.by_seat(world, [score + bonus for score, bonus in zip(scores, bonuses)]),
            *self.by_seat(world, self._wins(state, scores)),
            world.read(CLOCK, INT),
        ]
        if self.sides > 2:
            points = [
                sum(where(score == rival, 0.5, score > rival) for rival in _rivals(scores, side))
                for side, score in enumerate(scores)
            ]
            results += self.by_seat(world, points)
        for row, result in enumerate(results, RESULTS):
            world.write(row, where(ended, result, world.read(row, FLOAT)), FLOAT)
        alive = world.read(ALIVE, FLAG) ^ ended
        world.write(ALIVE, alive, FLAG)
        self._note_overflows(world, *seats)
        return alive

    def _wins(self, state: Any, scores: Sequence[Number]) -> list[Flag]:
        """A shared first place is a draw, and a side that plays alone has nobody to beat."""
        if self.sides == 1:
            return [False]
        if self.sides > 2:
            return [all_of(score > rival for rival in _rivals(scores, side)) for side, score in enumerate(scores)]
        # The default lead() would trace the score again, and that can be long.
        lead = self.game.lead(state) if _has_own_lead(self.game) else scores[0] - scores[1]
        if not is_number(lead):
            problem = "lead() must return one number: positive if side 0 has won, and negative if side 1 has"
            raise about("lead", TypeError(problem))
        return [lead > 0, lead < 0]
