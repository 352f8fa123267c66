"""A game's rules as kernels of three memories: the world, and the seats of strategies A and B.

They are written once, and run compiled, on NumPy or on plain numbers. In a one-role game every second episode is
*swapped*: it repeats the start of the one before, with A on side 1.
"""

from typing import Any

import numpy as np

from arena.game.blame import blame
from arena.game.global_random import generator_marks
from arena.game.interface import MAX_STEPS, Game, Role
from arena.lanes.memory import ArrayMemory, Memory, PlainMemory
from arena.lanes.operations import FLAG, FLOAT, INT
from arena.lanes.random import Random
from arena.lanes.structures import map_leaves, where
from arena.lanes.value import Flag, Number, Value, is_number
from arena.matches.seats import Seat, sense_all
from arena.matches.states import StateObject, StateRows

# Rows of the world. The first four are a block's `starts`, which the caller fills in.
KEY, _KEY_LOW, SWAPPED, ALIVE, CLOCK, _ENDED, RESULTS = range(7)
START_ROWS = CLOCK
# Float rows from RESULTS, for each episode once it has ended. Pairs are in the order A, B.
SCORES, FITNESS, WINS, STEPS, RESULT_COUNT = 0, 2, 4, 6, 7
_STATE = RESULTS + RESULT_COUNT


def _by_seat(swapped: Flag, first: Any, second: Any) -> tuple[Any, Any]:
    """Turns a pair in side order into seat order, and back."""
    return where(swapped, second, first), where(swapped, first, second)


def _pair(scores: Any, method: str) -> tuple[Number, Number]:
    if not isinstance(scores, list | tuple) or len(scores) != 2 or not all(map(is_number, scores)):
        raise TypeError(f"{method}() must return two numbers, one for each side")
    return scores[0], scores[1]


def _returned(state: Any, method: str) -> Any:
    if state is None:
        raise TypeError(f"{method}() must return the state")
    return state


class Rules:
    def __init__(self, game: Game) -> None:
        self.game = game
        with blame(game.path):
            roles = game.roles()
            self.roles = list(roles) if isinstance(roles, list | tuple) else []
            if not all(isinstance(role, Role) for role in self.roles) or len(self.roles) not in (1, 2):
                raise TypeError("roles() must return a list of one Role or two")
            if len({role.name for role in self.roles}) != len(self.roles):
                raise ValueError("the two roles need different names")
            if not isinstance(game.steps, int) or not 1 <= game.steps <= MAX_STEPS:
                raise ValueError(f"steps must be a whole number from 1 to {MAX_STEPS:,}, not {game.steps!r}")
            self.symmetric = len(self.roles) == 1
            marks = generator_marks()
            self._learn_layout()
            self.freezes_chance = game.compiled and marks != generator_marks()

    def _learn_layout(self) -> None:
        """Run the rules once to see what the state holds and what players sense."""
        game = self.game
        memory = ArrayMemory if game.compiled else PlainMemory
        zero = Value.of([0]) if game.compiled else 0
        state = _returned(game.start(Random((zero, zero), 0)), "start")
        self.states = StateRows(state, _STATE) if game.compiled else StateObject(_STATE)
        world = self.example_world = memory(np.zeros((self.states.end, 1), np.int32))
        self.states.store(world, state)
        world.commit()
        seats = [Seat(game, role, self.states.load(world), side) for side, role in enumerate(self.roles)]
        self.seats = (seats[0], seats[-1])
        registers = [memory(np.zeros((s.language.fixed_registers * s.copies, 1), np.int32)) for s in self.seats]
        while isinstance(self.states, StateRows) and self.states.widen(self._next_state(world, *registers)):
            pass

    def _random(self, world: Memory, stream: Number) -> Random:
        return Random((world.read(KEY, INT), world.read(_KEY_LOW, INT)), world.read(CLOCK, INT), stream)

    def _swapped(self, world: Memory) -> Flag:
        return self.symmetric and world.read(SWAPPED, FLAG)

    def start(self, world: Memory, a: Memory, b: Memory) -> None:
        self.states.store(world, self.game.start(self._random(world, stream=3)))

    def sense(self, world: Memory, a: Memory, b: Memory) -> None:
        state = self.states.load(world)
        senses = [sense_all(self.game, seat.role, state, side) for side, seat in enumerate(self.seats)]
        for seat, memory, sensed in zip(self.seats, (a, b), _by_seat(self._swapped(world), *senses)):
            seat.write_senses(memory, sensed)

    def noise(self, seat: int, name: str, world: Memory, a: Memory, b: Memory) -> None:
        """One kind of noise, for A or B. It belongs to the side, so that a strategy against itself comes out level."""
        side = where(self._swapped(world), 1 - seat, seat)
        self.seats[seat].write_noise((a, b)[seat], name, self._random(world, stream=1 + side))

    def actions(self, world: Memory, a: Memory, b: Memory) -> list[Any]:
        """The actions as the rules get them: by side and player."""
        sides = _by_seat(self._swapped(world), self.seats[0].read_actions(a), self.seats[1].read_actions(b))
        turn = self.game.turn(self.states.load(world))
        if turn is None:
            return list(sides)
        idle = [map_leaves(lambda *_: 0, "actions", actions) for actions in sides]
        return [where(turn == side, sides[side], idle[side]) for side in range(2)]

    def _next_state(self, world: Memory, a: Memory, b: Memory) -> Any:
        state = self.game.step(self.states.load(world), self.actions(world, a, b), self._random(world, stream=0))
        return _returned(state, "step")

    def step(self, world: Memory, a: Memory, b: Memory) -> Flag:
        """Says which episodes have just ended. They step on unseen, which costs less than holding them still."""
        state = self.states.store(world, self._next_state(world, a, b))
        clock = world.read(CLOCK, INT) + 1
        over = self.game.over(state)
        if self.game.compiled and not is_number(over):
            raise TypeError("over() must return one flag. Join several with any_of(...) or |")
        ended = world.read(ALIVE, FLAG) & where(over, True, clock >= self.game.steps)
        world.write(CLOCK, clock, INT)
        world.write(_ENDED, ended, FLAG)
        return ended

    def finish(self, world: Memory, a: Memory, b: Memory) -> Flag:
        """Record the results of the episodes that have just ended, and say which are still alive."""
        state, ended, swapped = self.states.load(world), world.read(_ENDED, FLAG), self._swapped(world)
        scores, bonuses = _pair(self.game.score(state), "score"), _pair(self.game.shaping(state), "shaping")
        lead = self.game.lead(state)
        if not is_number(lead):
            raise TypeError("lead() must return one number: positive if side 0 has won, and negative if side 1 has")
        results = [
            *_by_seat(swapped, *scores),
            *_by_seat(swapped, scores[0] + bonuses[0], scores[1] + bonuses[1]),
            *_by_seat(swapped, lead > 0, lead < 0),
            world.read(CLOCK, INT),
        ]
        for row, result in enumerate(results, RESULTS):
            world.write(row, where(ended, result, world.read(row, FLOAT)), FLOAT)
        alive = world.read(ALIVE, FLAG) ^ ended
        world.write(ALIVE, alive, FLAG)
        return alive
