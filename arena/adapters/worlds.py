"""Many episodes of one game, each of which starts and steps when it is told to."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.adapters.status import status, status_size
from arena.game.blame import blame
from arena.lanes.memory import PlainMemory
from arena.matches.players import PlayerLike
from arena.matches.rules.engine import Engine
from arena.matches.stepping.steppers import stepper_for

NO_ROW = -1


class Worlds(ABC):
    """A world's rows are those of a `Batch`: the world's own, and then each seat's.

    Its senses are always those of its present state, even a final one. `chosen` is a flag for each world.
    """

    engine: Engine
    first_rows: list[int]
    """Where each seat's rows begin."""
    status: np.ndarray
    """(worlds, status_size), kept up to date."""

    @abstractmethod
    def begin(self, chosen: np.ndarray, starts: np.ndarray) -> None:
        """Start new episodes. `starts` has a column for every world."""

    @abstractmethod
    def advance(self, chosen: np.ndarray) -> None:
        """Have the line-up's players act, and play one step."""

    @abstractmethod
    def read(self, rows: np.ndarray) -> np.ndarray:
        """A new float32 array (worlds, rows), with 0 for NO_ROW."""

    @abstractmethod
    def write(self, rows: np.ndarray, values: np.ndarray, columns: np.ndarray) -> None:
        """Put `values[world, columns[i]]` in `rows[i]` of each world."""

    @abstractmethod
    def contents(self, world: int) -> tuple[np.ndarray, Any]:
        """One world's own rows, and the state of an uncompiled game."""


def first_rows_of_seats(memories: Sequence[Any]) -> list[int]:
    return np.cumsum([len(memory.rows) for memory in memories[:-1]]).tolist()


class SteppedWorlds(Worlds):
    """A stepper for each world. This runs uncompiled games, and is the reference for `CompiledWorlds`."""

    def __init__(self, engine: Engine, lineup: Sequence[PlayerLike], count: int, shaping: bool) -> None:
        self._steppers = [stepper_for(engine, lineup) for _ in range(count)]
        self._shaping = shaping
        self.engine = self._steppers[0].engine
        self.first_rows = first_rows_of_seats(self._steppers[0].memories)
        self.status = np.zeros((count, status_size(engine)))

    def begin(self, chosen: np.ndarray, starts: np.ndarray) -> None:
        for world in np.flatnonzero(chosen).tolist():
            self._steppers[world].begin(starts[:, world : world + 1])
            self._look(world)

    def advance(self, chosen: np.ndarray) -> None:
        for world in np.flatnonzero(chosen).tolist():
            stepper = self._steppers[world]
            for player, view in zip(stepper.players, stepper.views):
                player.act(view)
            stepper.advance()
            self._look(world)

    def _look(self, world: int) -> None:
        self._steppers[world].sense()
        rows, attachment = self.contents(world)
        memory = PlainMemory(rows)
        memory.attachment = attachment
        with blame(self.engine.game.path):
            self.status[world] = status(self.engine, memory, self._shaping)

    def read(self, rows: np.ndarray) -> np.ndarray:
        values = np.array([stepper.batch.rows[rows, 0] for stepper in self._steppers])
        return np.where(rows == NO_ROW, 0, values.view(np.float32))

    def write(self, rows: np.ndarray, values: np.ndarray, columns: np.ndarray) -> None:
        for stepper, own in zip(self._steppers, values):
            stepper.batch.rows.view(np.float32)[rows, 0] = own[columns]

    def contents(self, world: int) -> tuple[np.ndarray, Any]:
        memory = self._steppers[world].batch.world
        return memory.rows[:, :1], memory.attachment
