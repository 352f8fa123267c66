"""Players: whatever acts for one side. To add a kind, subclass `Player` and write `act`."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np

from arena.game.blame import blame
from arena.gp.bytecode import assemble
from arena.gp.evaluate import evaluate_programs
from arena.gp.programs import Program, Programs
from arena.lanes.operations import LANES
from arena.lanes.value import Number
from arena.lanes.vec import Vec
from arena.matches.rules.batches import SeatView
from arena.matches.rules.engine import Engine


class Player(ABC):
    """Acts for one side in a batch of episodes, and is reset between batches."""

    rows = 0
    """The rows of memory that its seat must have, if the senses and actions are not enough."""
    parts: Sequence["PlayerLike"] = ()
    """The players that it acts through, so that its seat can be given the memory that they need."""
    reads: Collection[str] | None = None
    """The names of the senses that it reads, if it knows. A wide batch then leaves the others out."""
    reads_state = False
    """Whether it needs the game's state in `view.world`, besides the clock and the start."""

    @property
    def widest(self) -> int:
        """The most episodes to give it at once. Past 16, its view is a copy that compiled code cannot run on."""
        return LANES

    def for_seat(self, engine: Engine, index: int) -> "Player":
        """The object that will fill this seat. It is a copy, so that one player can fill several seats at once."""
        return copy(self)

    def reset(self, view: SeatView) -> None:  # noqa: B027  (most players remember nothing)
        """New episodes have begun. Whatever the player remembers must be made anew here."""

    def restart(self, view: SeatView, episodes: np.ndarray) -> None:  # noqa: B027
        """As `reset`, for the episodes at these indices alone, while the others go on."""

    @abstractmethod
    def act(self, view: SeatView) -> None:
        """Read `view.senses` and write `view.actions`. It is called once a step, whoever's turn it is."""


PlayerLike = Player | Program
"""A program stands for the strategy that runs it."""


def seated(player: PlayerLike, engine: Engine, index: int) -> Player:
    """The player as it will fill seat `index`."""
    if isinstance(player, Player):
        return player.for_seat(engine, index)
    player = engine.seats[index].padded(player)
    if engine.has_plain_primitives:
        return NumpyStrategyPlayer(engine, player)
    return StrategyPlayer(engine, index, player)


class StrategyPlayer(Player):
    """Runs a program on the compiled machine."""

    def __init__(self, engine: Engine, index: int, program: Program) -> None:
        self._made_from = engine, index, program
        seat = engine.seats[index]
        self._machine = engine.machines[index]
        self._bytecode = assemble(seat.language, Programs.of([program]), seat.copies)
        self._preamble, self._body = self._bytecode.addresses()[0].tolist()
        self.rows = self._bytecode.rows

    def __reduce__(self) -> tuple[Any, ...]:
        return StrategyPlayer, self._made_from

    def act(self, view: SeatView) -> None:
        self._machine(view.address, self._preamble)  # at every step, as a human may have replaced a constant action
        self._machine(view.address, self._body)


class NumpyStrategyPlayer(Player):
    """Runs a program node by node on NumPy: the machine's reference, and the way to run uncompiled primitives."""

    def __init__(self, engine: Engine, program: Program) -> None:
        self._game_path, self._programs = engine.game.path, Programs.of([program])

    def act(self, view: SeatView) -> None:
        registers, inputs = np.moveaxis(view.registers, -1, 0), view.seat.input_count
        with blame(self._game_path):
            outputs = evaluate_programs(view.seat.language, self._programs, registers[:inputs].reshape(inputs, -1))
        registers[inputs:] = outputs.reshape(registers[inputs:].shape)


class IdlePlayer(Player):
    def act(self, view: SeatView) -> None:
        """Its actions stay as they are: 0, unless someone else has set them."""


class SteeredPlayer(Player):
    """Steered between steps by a human or by an environment's learner. `mates` acts wherever they have not."""

    _seated_mates: Player

    def __init__(self, mates: PlayerLike | None = None) -> None:
        self._mates = IdlePlayer() if mates is None else mates
        self.parts = [self._mates]

    def for_seat(self, engine: Engine, index: int) -> Player:
        player = copy(self)
        player._seated_mates = seated(self._mates, engine, index)
        player.rows, player.reads_state = player._seated_mates.rows, player._seated_mates.reads_state
        return player

    def reset(self, view: SeatView) -> None:
        self.view = view
        self._seated_mates.reset(view)

    def restart(self, view: SeatView, episodes: np.ndarray) -> None:
        self._seated_mates.restart(view, episodes)

    def act(self, view: SeatView) -> None:
        self._seated_mates.act(view)

    def steer(self, player: int, actions: Mapping[str, Number]) -> None:
        """Set what one of the side's players does at this step. An illegal option gives way to the first legal one."""
        role = self.view.seat.role
        for name, action in actions.items():
            if name == role.choice:
                action = np.arange(len(role.options)) == action
            with np.errstate(over="ignore"):  # a number too large for float32 becomes infinite, and is then clipped
                self.view.actions[name][:, player] = tuple(action) if isinstance(action, Vec) else action
