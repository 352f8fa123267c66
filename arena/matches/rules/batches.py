"""The memory of a batch of episodes that are played side by side, and a player's view of its own part."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from arena.gp.primitives import VECTOR
from arena.lanes.memory import ArrayMemory, PlainMemory, allocate
from arena.lanes.operations import LANES
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import ALIVE
from arena.matches.rules.seats import LEGAL


class Batch:
    """One block of rows: the world, and then each seat's registers. A lane is an episode.

    `sizes` has the rows of each of those parts. With `plain`, one lane is read as plain Python numbers.
    """

    def __init__(self, sizes: Sequence[int], width: int = LANES, plain: bool = False) -> None:
        self._layout = sizes, width, plain
        self.rows = allocate(sum(sizes))[:, :width] if width <= LANES else np.zeros((sum(sizes), width), np.int32)
        firsts = [0, *accumulate(sizes)]
        memory = PlainMemory if plain else ArrayMemory
        self.memories = [memory(self.rows[begin:end]) for begin, end in pairwise(firsts)]
        self.world = self.memories[0]
        self.addresses = self.rows.ctypes.data + self.rows.strides[0] * np.array(firsts[:-1], np.intp)
        self.address = self.addresses.ctypes.data
        """What a compiled kernel takes: the place of the table of the memories' addresses."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Addresses, alignment and views do not survive a copy, so the copy is laid out anew and then filled."""
        return Batch, self._layout, (self.rows, self.world.attachment)

    def __setstate__(self, state: tuple[np.ndarray, Any]) -> None:
        self.rows[:], self.world.attachment = state


class SeatView:
    """What one seat of a batch senses and does, as float32 arrays that look straight into its registers.

    Their axes are (episodes, players, options), with a last axis of x and y for a vector. A role with no choice has one
    option. A choice's action is a rating of each option: the best legal one is taken, with that option's other actions.
    """

    def __init__(self, engine: Engine, batch: Batch, index: int) -> None:
        self._place = engine, batch, index
        self.world = batch.world
        self.seat = seat = engine.seats[index]
        self.address = int(batch.addresses[1 + index])
        language = seat.language
        rows = batch.memories[1 + index].rows[: seat.rows].view(np.float32)
        self.registers = rows.reshape(language.fixed_registers, seat.role.players, seat.options, -1).swapaxes(0, 3)
        """All the inputs and outputs along the last axis, at the places that the seat's language gives."""
        self.senses = self._named(seat.senses | seat.noise, language.input_registers)
        self.actions = self._named(language.actions, language.output_registers)
        """To be written in place, at every step. The rules clip them."""
        self._legal, self._alive = self.senses.pop(LEGAL, None), batch.world.rows[ALIVE]

    def __reduce__(self) -> tuple[Any, ...]:
        return SeatView, self._place

    @property
    def legal(self) -> np.ndarray:
        return np.ones(self.registers.shape[:3], bool) if self._legal is None else self._legal > 0

    @property
    def alive(self) -> np.ndarray:
        """Which episodes are still being played. In the others, senses mean nothing and actions are ignored."""
        return self._alive != 0

    def _named(self, types: Mapping[str, int], places: Mapping[str, int]) -> dict[str, np.ndarray]:
        return {
            name: self.registers[..., slice(places[name], places[name] + 2) if type_ == VECTOR else places[name]]
            for name, type_ in types.items()
        }
