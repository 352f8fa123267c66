"""A game's rules as kernels of some memories: the world, and a seat for each player of the line-up.

They are written once, and run compiled, on NumPy or on plain numbers. In a one-role game every second episode is
*swapped*: it repeats the start of the one before, with the first seat on side 1.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.errors import about
from arena.game.blame import blame
from arena.game.interface import MAX_STEPS, Game, Role
from arena.game.loader import is_built_in
from arena.game.rewriting import rewrite
from arena.lanes import overflow
from arena.lanes.grid import Grid
from arena.lanes.memory import Memory, PlainMemory
from arena.lanes.operations import FLAG, FLOAT, INT
from arena.lanes.parts import map_leaves
from arena.lanes.random import Random
from arena.lanes.structures import blend, leaves, where
from arena.lanes.tracing import TracedMemory
from arena.lanes.value import Flag, Number, is_number
from arena.matches.seats import Seat, sense_all
from arena.matches.shared_objects import Changes, shared_pairs
from arena.matches.states import StateObject, StateRows

SIDES = 2

# Rows of the world. The first four are a block's `starts`, which the caller fills in.
KEY, _KEY_LOW, SWAPPED, ALIVE, CLOCK, _ENDED, RESULTS = range(7)
START_ROWS = CLOCK
# Float rows from RESULTS, for each episode once it has ended. All but the steps have a row for each seat.
SCORES, FITNESS, WINS, STEPS = 0, SIDES, 2 * SIDES, 3 * SIDES
RESULT_COUNT = STEPS + 1
OVERFLOW = RESULTS + RESULT_COUNT
"""The row that keeps the doubt of any number which was used after it had outgrown 32 bits."""
_STATE = OVERFLOW + 1


def _by_seat(swapped: Flag, items: Sequence[Any]) -> list[Any]:
    """Turns side order into seat order, and back. Only this and `noise` know how seats change sides."""
    return [blend(swapped, other, own) for own, other in zip(items, reversed(items))]


def _pair(scores: Any, method: str) -> tuple[Number, Number]:
    if not isinstance(scores, list | tuple) or len(scores) != 2 or not all(map(is_number, scores)):
        raise about(method, TypeError(f"{method}() must return two numbers, one for each side"))
    return scores[0], scores[1]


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
            roles = game.roles()
            self.roles = list(roles) if isinstance(roles, list | tuple) else []
            if not all(isinstance(role, Role) for role in self.roles) or len(self.roles) not in (1, 2):
                raise about("roles", TypeError("roles() must return a list of one Role or two"))
            if len({role.name for role in self.roles}) != len(self.roles):
                raise about("roles", ValueError("the two roles need different names"))
            if not isinstance(game.steps, int) or not 1 <= game.steps <= MAX_STEPS:
                raise ValueError(f"steps must be a whole number from 1 to {MAX_STEPS:,}, not {game.steps!r}")
            self.symmetric = len(self.roles) == 1
            self._learn_layout()

    def _learn_layout(self) -> None:
        """Run the rules to see what the state holds and what players sense."""
        game = self.game
        world = TracedMemory("world") if game.compiled else PlainMemory(np.zeros((_STATE, 1), np.int32))
        start = _returned(game.start(self._random(world, stream=0)), "start")
        self.states = StateRows(start, _STATE, self.guarded) if game.compiled else StateObject(_STATE)
        world.attachment = start
        seats = [Seat(game, role, self.states.load(world), side, self.memory) for side, role in enumerate(self.roles)]
        self.seats = (seats[0], seats[-1])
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
        return [TracedMemory("world"), *(TracedMemory(f"seat{index}") for index in range(SIDES))]

    def _note_overflows(self, world: Memory, *seats: Memory) -> None:
        """Call it after a kernel's other writes."""
        doubts = [doubt for memory in (world, *seats) for doubt in memory.doubts]
        if self.guarded and (doubt := overflow.worst(*doubts)):
            code = world.read(ALIVE, FLAG).choose(doubt.code, 0)
            first = world.read(OVERFLOW, INT)
            world.write(OVERFLOW, (first != 0).choose(first, code), INT)

    def _random(self, world: Memory, stream: Number) -> Random:
        return Random((world.read(KEY, INT), world.read(_KEY_LOW, INT)), world.read(CLOCK, INT), stream)

    def _swapped(self, world: Memory) -> Flag:
        return self.symmetric and world.read(SWAPPED, FLAG)

    def start(self, world: Memory, *seats: Memory) -> None:
        self.states.store(world, self.game.start(self._random(world, stream=3)), world.read(ALIVE, FLAG))
        for seat, memory in zip(self.seats, seats):
            seat.forget(memory)
        self._note_overflows(world, *seats)

    def sense(self, world: Memory, *seats: Memory) -> None:
        state = self.states.load(world)
        senses = [sense_all(self.game, seat.role, state, side) for side, seat in enumerate(self.seats)]
        for seat, memory, sensed in zip(self.seats, seats, _by_seat(self._swapped(world), senses)):
            seat.write_senses(memory, sensed)
        self._note_overflows(world, *seats)

    def noise(self, seat: int, name: str, world: Memory, *seats: Memory) -> None:
        """One kind of noise, for a seat. It belongs to the side, so that a strategy against itself comes out level."""
        side = where(self._swapped(world), 1 - seat, seat)
        self.seats[seat].write_noise(seats[seat], name, self._random(world, stream=1 + side))

    def actions(self, world: Memory, *seats: Memory) -> list[Any]:
        """The actions as the rules get them: by side and player."""
        sides = _by_seat(self._swapped(world), [seat.read_actions(memory) for seat, memory in zip(self.seats, seats)])
        turn = self.game.turn(self.states.load(world))
        if turn is None:
            return sides
        idle = [map_leaves(lambda *_: 0, "actions", actions) for actions in sides]
        return [blend(turn == side, sides[side], idle[side]) for side in range(SIDES)]

    def _next_state(self, state: Any, world: Memory, *seats: Memory) -> Any:
        return _returned(self.game.step(state, self.actions(world, *seats), self._random(world, stream=0)), "step")

    def _remember(self, world: Memory, *seats: Memory) -> None:
        """Only the side to move writes its memory. Out of turn, its senses may hold what it must not know."""
        turn = self.game.turn(self.states.load(world))
        moved = [turn is None or turn == side for side in range(SIDES)]
        for seat, memory, has_moved in zip(self.seats, seats, _by_seat(self._swapped(world), moved)):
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
        state, ended, swapped = self.states.load(world), world.read(_ENDED, FLAG), self._swapped(world)
        scores, bonuses = _pair(self.game.score(state), "score"), _pair(self.game.shaping(state), "shaping")
        has_own_lead = getattr(self.game.lead, "__func__", None) is not Game.lead
        lead = self.game.lead(state) if has_own_lead else scores[0] - scores[1]  # a score can be long to trace
        if not is_number(lead):
            problem = "lead() must return one number: positive if side 0 has won, and negative if side 1 has"
            raise about("lead", TypeError(problem))
        results = [
            *_by_seat(swapped, scores),
            *_by_seat(swapped, [score + bonus for score, bonus in zip(scores, bonuses)]),
            *_by_seat(swapped, [lead > 0, lead < 0]),
            world.read(CLOCK, INT),
        ]
        for row, result in enumerate(results, RESULTS):
            world.write(row, where(ended, result, world.read(row, FLOAT)), FLOAT)
        alive = world.read(ALIVE, FLAG) ^ ended
        world.write(ALIVE, alive, FLAG)
        self._note_overflows(world, *seats)
        return alive
