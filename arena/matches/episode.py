"""One episode, step by step and in plain numbers: for watching, for human players and for other libraries."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from arena.game.blame import blame
from arena.game.interface import Choice
from arena.game.shapes import KINDS, Shape, plain
from arena.gp.programs import Program
from arena.lanes.memory import PlainMemory
from arena.lanes.value import Number
from arena.lanes.vec import Vec
from arena.matches.engine import Engine
from arena.matches.rules import SWAPPED, WINS
from arena.matches.seats import LEGAL
from arena.matches.starts import Seed, episode_starts
from arena.matches.steppers import stepper_for

T = TypeVar("T")

MAX_SCOREBOARD_TEXT = 100


class StepSnapshot:
    """What every player senses and is about to do, at one step. `registers` has those of each side."""

    def __init__(self, engine: Engine, registers: Sequence[PlainMemory]) -> None:
        self.engine, self._registers = engine, registers

    def senses(self, side: int, player: int, option: int = 0) -> dict[str, Number]:
        """What the strategy reads at this step, noise included."""
        inputs = self._inputs(side, player, option)
        return {name: value for name, value in inputs.items() if name != LEGAL}

    def legal(self, side: int, player: int) -> list[bool]:
        """For each option of the role's choice."""
        options = range(len(self.engine.seats[side].role.options))
        return [self._inputs(side, player, option)[LEGAL] > 0 for option in options]

    def actions(self, side: int, player: int) -> dict[str, Number]:
        """What the player is about to do. A choice is an option's index."""
        return vars(self.engine.seats[side].read_actions(self._registers[side])[player])

    def outputs(self, side: int, player: int, option: int = 0) -> dict[str, Number]:
        """What the strategy answered, before it is clipped. A choice's output is its rating of this option."""
        seat = self.engine.seats[side]
        return seat.read_outputs(self._registers[side], player * seat.options + option)

    def _inputs(self, side: int, player: int, option: int) -> dict[str, Number]:
        seat = self.engine.seats[side]
        return seat.read_inputs(self._registers[side], player * seat.options + option)


class Episode(StepSnapshot):
    """Episode number `index` of the match that A and B play under `seed`, exactly as it is scored there.

    All that it reports is by side. `swapped` says that A is on side 1.
    """

    def __init__(self, engine: Engine, programs: Sequence[Program], seed: Seed, index: int = 0) -> None:
        self.game, self.programs = engine.game, programs
        start = episode_starts(seed, index + 1, engine.symmetric)[:, index:]
        self.swapped = bool(start[SWAPPED, 0])
        self.clock, self.over = 0, False
        self._stepper = stepper_for(engine, programs)
        seats = [PlainMemory(memory.rows[:, :1]) for memory in self._stepper.memories[1:]]
        super().__init__(engine, self.by_side(seats))
        self._stepper.begin(start)
        self._stepper.think()

    def by_side(self, pair: Sequence[T]) -> tuple[T, T]:
        """Puts A's and B's in the order of their sides."""
        return pair[self.swapped], pair[not self.swapped]

    @property
    def state(self) -> Any:
        return self._stepper.state()

    @cached_property
    def _seen(self) -> Any:
        """Reading the state costs more than a step does, so all who only look at it share one copy."""
        return self.state

    @property
    def scores(self) -> tuple[float, float]:
        return self._pair(self.game.score)

    @property
    def scoreboard(self) -> tuple[float, float]:
        return self._pair(self.game.scoreboard)

    @property
    def scoreboard_text(self) -> str:
        with blame(self.game.path):
            text = getattr(self.game, "scoreboard_text", lambda _: "")(self._seen)
            if not isinstance(text, str):
                raise TypeError(f'scoreboard_text() must return text, such as "tags 2 of 5", not {type(text).__name__}')
            return text[:MAX_SCOREBOARD_TEXT]

    @property
    def winner(self) -> int | None:
        """The side that has won; None for a draw, or before the end."""
        wins = self._stepper.results[WINS : WINS + 2, 0]
        return int(wins.argmax()) ^ self.swapped if wins.any() else None

    @property
    def turn(self) -> int | None:
        with blame(self.game.path):
            turn = self.game.turn(self._seen)
        return None if turn is None else int(turn)

    def shapes(self) -> list[Shape]:
        with blame(self.game.path):
            shapes = self.game.draw(self._seen)
            shapes = [] if shapes is None else list(shapes)
            if not shapes or not all(isinstance(shape, KINDS) for shape in shapes):
                raise TypeError("draw() must return a flat list of Disc, Box, Line and Text")
            return [plain(shape) for shape in shapes]

    def snapshot(self) -> StepSnapshot:
        """A copy of this step's senses and actions, to look at later."""
        sizes = [seat.language.fixed_registers * seat.copies for seat in self.engine.seats]
        return StepSnapshot(self.engine, [PlainMemory(m.rows[:size].copy()) for m, size in zip(self._registers, sizes)])

    def override(self, side: int, player: int, actions: Mapping[str, Number]) -> None:
        """Replace what a player is about to do. An illegal option gives way to the first legal one."""
        seat, registers = self.engine.seats[side], self._registers[side]
        for option in range(seat.options):
            outputs = {}
            for name, kind in seat.role.actions.items():
                if isinstance(kind, Choice):
                    outputs[name] = actions[name] == option
                else:
                    outputs[name] = Vec(*actions[name]) if kind is Vec else actions[name]
            seat.write_outputs(registers, player * seat.options + option, outputs)
        with np.errstate(over="ignore"):
            registers.commit()

    def advance(self) -> None:
        if self.over:
            raise ValueError("the episode is over")
        self.over = not self._stepper.advance()
        self.clock += 1
        vars(self).pop("_seen", None)
        if not self.over:
            self._stepper.think()

    def sense_the_end(self) -> None:
        """Bring the senses up to the final state. Nobody acts on it, so `advance` leaves them a step behind."""
        self._stepper.think()

    def _pair(self, method: Callable[[Any], Sequence[Number]]) -> tuple[float, float]:
        with blame(self.game.path):
            first, second = method(self._seen)
            return float(first), float(second)
