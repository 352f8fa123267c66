"""One episode, step by step and in plain numbers: for watching, for human players and for other libraries."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from arena.game.blame import blame
from arena.game.interface import Game
from arena.game.shapes import Shape, plain_shapes
from arena.gp.memory import Starts, recalled
from arena.lanes.memory import PlainMemory
from arena.lanes.value import Number
from arena.matches.players import PlayerLike, SteeredPlayer
from arena.matches.rules.batches import SeatView
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import ROTATION
from arena.matches.rules.seats import LEGAL
from arena.matches.rules.starts import Seed, episode_starts
from arena.matches.stepping.steppers import stepper_for

T = TypeVar("T")

MAX_SCOREBOARD_TEXT = 100


class StepSnapshot:
    """What every player senses and is about to do, at one step. `registers` has those of each side."""

    def __init__(self, engine: Engine, registers: Sequence[PlainMemory]) -> None:
        self.engine, self._registers = engine, registers

    def senses(self, side: int, player: int, option: int = 0) -> dict[str, Number]:
        """What the strategy reads at this step, noise included."""
        inputs, seat = self._inputs(side, player, option), self.engine.seats[side]
        return {name: inputs[name] for name in seat.senses | seat.noise if name != LEGAL}

    def memory(self, side: int, player: int, starts: Starts) -> dict[str, Number]:
        """What a player remembers from earlier steps. `starts` has the registers of the program that it runs."""
        return recalled(starts, self.engine.seats[side].language, self._inputs(side, player, 0))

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
    """Episode number `index` of the match that a line-up plays under `seed`, exactly as it is scored there.

    All that it reports is by side. `rotation` is the side of the line-up's first player.
    """

    def __init__(self, engine: Engine, lineup: Sequence[PlayerLike], seed: Seed, index: int = 0) -> None:
        self.lineup = lineup
        start = episode_starts(seed, index + 1, rotations=engine.rotations)[:, index:]
        self.rotation = int(start[ROTATION, 0])
        self.clock, self.over = 0, False
        self._stepper = stepper_for(engine, lineup)
        self._look_at_seats()
        self._stepper.begin(start)
        self._stepper.think()

    def _look_at_seats(self) -> None:
        seats = [PlainMemory(memory.rows[:, :1]) for memory in self._stepper.memories[1:]]
        super().__init__(self._stepper.engine, self.by_side(seats))

    def __getstate__(self) -> dict[str, Any]:
        """Without what only looks into the stepper's memory: in a copy it would look at rows of its own."""
        return {name: value for name, value in vars(self).items() if name not in ("_registers", "_seen")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._look_at_seats()

    @property
    def game(self) -> Game:
        return self.engine.game

    def view(self, side: int) -> SeatView:
        """A side's senses as arrays. This episode is the first along their first axis."""
        return self.by_side(self._stepper.views)[side]

    def by_side(self, of_seats: Sequence[T]) -> tuple[T, ...]:
        """From the order of the line-up to that of the sides."""
        return tuple(of_seats[side - self.rotation] for side in range(len(of_seats)))

    @property
    def state(self) -> Any:
        return self._stepper.state()

    @cached_property
    def _seen(self) -> Any:
        """Reading the state costs more than a step does, so all who only look at it share one copy."""
        return self.state

    @property
    def scores(self) -> tuple[float, ...]:
        return self._numbers(self.game.score)

    @property
    def scoreboard(self) -> tuple[float, ...]:
        return self._numbers(self.game.scoreboard)

    @property
    def scoreboard_text(self) -> str:
        with blame(self.game.path):
            text = self.game.scoreboard_text(self._seen)
            if not isinstance(text, str):
                raise TypeError(f'scoreboard_text() must return text, such as "tags 2 of 5", not {type(text).__name__}')
            return text[:MAX_SCOREBOARD_TEXT]

    @property
    def winner(self) -> int | None:
        """The side that has won; None for a draw, or before the end."""
        wins = self._stepper.results[self.engine.result_rows.wins, 0]
        return (int(wins.argmax()) + self.rotation) % len(wins) if wins.any() else None

    @property
    def turn(self) -> int | None:
        with blame(self.game.path):
            turn = self.game.turn(self._seen)
        return None if turn is None else int(turn)

    def shapes(self, before: Sequence[Shape] = ()) -> list[Shape]:
        """`before` has the shapes of an earlier step. Those that have not changed are used again."""
        with blame(self.game.path):
            return plain_shapes(self.game.draw(self._seen), before)

    def snapshot(self) -> StepSnapshot:
        """A copy of this step's senses and actions, to look at later."""
        copies = [memory.rows[: seat.rows].copy() for seat, memory in zip(self.engine.seats, self._registers)]
        return StepSnapshot(self.engine, [PlainMemory(rows) for rows in copies])

    def steer(self, side: int, player: int, actions: Mapping[str, Number]) -> None:
        """Set what a player is about to do, on a side that the line-up gave to a `SteeredPlayer`."""
        steered = self.by_side(self._stepper.players)[side]
        if not isinstance(steered, SteeredPlayer):
            raise TypeError(f"side {side} is not a SteeredPlayer")
        steered.steer(player, actions)

    def advance(self) -> None:
        if self.over:
            raise ValueError("the episode is over")
        self.over = not self._stepper.advance()
        self.clock += 1
        vars(self).pop("_seen", None)
        if not self.over:
            self._stepper.think()

    def _numbers(self, method: Callable[[Any], Sequence[Number]]) -> tuple[float, ...]:
        with blame(self.game.path):
            numbers = tuple(map(float, method(self._seen)))
            if len(numbers) != self.engine.sides:
                raise ValueError(f"{method.__name__}() must return a number for each side, not {len(numbers)}")
            return numbers
