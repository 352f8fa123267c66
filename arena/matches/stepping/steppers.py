"""Three ways to step a batch of episodes from Python, with any players. They differ only in how kernels are run."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from arena.game.blame import blame
from arena.gp.programs import Program, Programs
from arena.lanes.memory import ArrayMemory, PlainMemory, run
from arena.lanes.operations import LANES
from arena.matches.players import NumpyStrategyPlayer, Player, PlayerLike, seated
from arena.matches.rules.batches import Batch, SeatView
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import START_ROWS


class Stepper(ABC):
    """Call `begin`, then `think` and `advance` in turn until `advance` says that no episode is alive.

    `lineup` has a player for each seat, and `width` is the most episodes that `begin` takes. The stepper's own
    `engine` has as much memory as the players need.
    """

    def __init__(self, engine: Engine, lineup: Sequence[PlayerLike], width: int, plain: bool = False) -> None:
        engine = engine.with_memory_for([Programs.of(_programs_in(player)) for player in lineup])
        self.engine, self.lineup, self.width = engine, lineup, width
        self.players = [self._seated(player, index) for index, player in enumerate(lineup)]
        seat_rows = [max(seat.rows, player.rows) for seat, player in zip(engine.seats, self.players, strict=True)]
        self.batch = Batch([engine.states.end, *seat_rows], width, plain)
        self.views = [SeatView(engine, self.batch, index) for index in range(len(lineup))]

    def _seated(self, player: PlayerLike, index: int) -> Player:
        return seated(player, self.engine, index)

    @property
    def memories(self) -> list[ArrayMemory]:
        """The world, and then each seat."""
        return self.batch.memories

    @property
    def results(self) -> np.ndarray:
        return self.engine.results_in(self.batch.world.rows)

    def begin(self, starts: np.ndarray) -> None:
        world = self.batch.world.rows
        world[:] = 0
        world[:START_ROWS, : starts.shape[1]] = starts
        self._run("start")
        for player, view in zip(self.players, self.views):
            player.reset(view)

    @abstractmethod
    def sense(self) -> None:
        """Fill the seats with this step's senses and noise."""

    def think(self) -> None:
        """Sense, and have every player act."""
        self.sense()
        for player, view in zip(self.players, self.views):
            player.act(view)

    def advance(self) -> bool:
        return self._run("finish") if self._run("step") else True

    def play(self, starts: np.ndarray) -> np.ndarray:
        """Play any number of episodes to their ends: float32 (result rows, episodes)."""
        blocks = []
        for first in range(0, starts.shape[1], self.width):
            self.begin(starts[:, first : first + self.width])
            self.think()
            while self.advance():
                self.think()
            blocks.append(self.results.copy())
        return np.hstack(blocks)[:, : starts.shape[1]]

    def state(self, lane: int = 0) -> Any:
        """One episode's state, in plain numbers."""
        return self.engine.states.load(PlainMemory(self.batch.world.rows[:, lane : lane + 1].copy()))

    def _run(self, kernel: str) -> bool:
        self.engine.prepare(self.batch.world.rows)
        flag = self._call(kernel)
        self.engine.check_overflow(self.batch.world.rows)
        return flag

    def _call(self, kernel: str) -> bool:
        with blame(self.engine.game.path):
            return run(getattr(self.engine, kernel), *self.memories)


class NumpyStepper(Stepper):
    """Rules and trees on NumPy, where `print` and a debugger work. It is the reference for the compiled path."""

    def __init__(self, engine: Engine, lineup: Sequence[PlayerLike], width: int = LANES) -> None:
        super().__init__(engine, lineup, width)

    def _seated(self, player: PlayerLike, index: int) -> Player:
        if isinstance(player, Program):
            return NumpyStrategyPlayer(self.engine, self.engine.seats[index].padded(player))
        return super()._seated(player, index)

    def sense(self) -> None:
        self._run("observe")


class CompiledStepper(Stepper):
    def __init__(self, engine: Engine, lineup: Sequence[PlayerLike]) -> None:
        super().__init__(engine, lineup, LANES)

    def sense(self) -> None:
        self._run("sense")
        _draw_noise(self.engine, self.batch)

    def _call(self, kernel: str) -> bool:
        return getattr(self.engine.kernels, kernel)(self.batch.address)


class PlainStepper(Stepper):
    """For `compiled = False`: the rules run on plain numbers in one lane. Noise and strategies are still compiled."""

    def __init__(self, engine: Engine, lineup: Sequence[PlayerLike]) -> None:
        super().__init__(engine, lineup, width=1, plain=True)

    def sense(self) -> None:
        self._run("sense")
        _draw_noise(self.engine, self.batch)

    def state(self, lane: int = 0) -> Any:
        return self.engine.states.load(self.batch.world)


def _programs_in(player: PlayerLike) -> Iterator[Program]:
    if isinstance(player, Program):
        yield player
    else:
        for part in player.parts:
            yield from _programs_in(part)


def _draw_noise(engine: Engine, batch: Batch) -> None:
    for kernels in engine.noise_kernels:
        for kernel in kernels.values():
            kernel(batch.address)


def stepper_for(engine: Engine, lineup: Sequence[PlayerLike]) -> Stepper:
    """The fastest stepper that the game allows."""
    return CompiledStepper(engine, lineup) if engine.game.compiled else PlainStepper(engine, lineup)
