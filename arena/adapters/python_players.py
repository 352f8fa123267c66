"""Lets a player that is written in Python, such as a bot, fill a seat in many compiled worlds."""

from typing import NamedTuple

import numpy as np

from arena.lanes.operations import LANES
from arena.matches.players import Player
from arena.matches.rules.batches import Batch, SeatView
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import ALIVE


class _Group(NamedTuple):
    worlds: slice
    player: Player
    batch: Batch
    view: SeatView


class PythonSeat:
    """The player acts on copies of the worlds, in groups that are as large as it can take.

    `blocks` is always (blocks, rows, LANES), and its rows begin with those of a `Batch` of these `sizes`.
    """

    def __init__(self, engine: Engine, sizes: list[int], index: int, player: Player, count: int) -> None:
        self._own_rows = slice(sum(sizes[: 1 + index]), sum(sizes[: 2 + index]))
        self._groups: list[_Group] = []
        width, lanes = max(player.widest // LANES, 1) * LANES, -(-count // LANES) * LANES
        for first in range(0, lanes, width):
            batch = Batch(sizes, min(width, lanes - first))
            worlds, view = slice(first, min(first + width, lanes)), SeatView(engine, batch, index)
            self._groups.append(_Group(worlds, player.for_seat(engine, index), batch, view))

    def begin(self, blocks: np.ndarray, chosen: np.ndarray) -> None:
        for group in self._groups:
            own = chosen[group.worlds]
            if own.any():
                self._show(group, blocks)
                if own.all():
                    group.player.reset(group.view)
                else:
                    group.player.restart(group.view, np.flatnonzero(own))

    def act(self, blocks: np.ndarray, chosen: np.ndarray) -> None:
        for group in self._groups:
            own = chosen[group.worlds]
            if own.any():
                original, copy = self._show(group, blocks)
                group.batch.world.rows[ALIVE, : len(own)] *= own  # so that it passes over the worlds that wait
                group.player.act(group.view)
                original[:, self._own_rows] = copy[:, self._own_rows]

    def _show(self, group: _Group, blocks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Copy the group's worlds into its batch. Returns the originals and the copy, both in the shape of blocks."""
        rows = group.batch.rows
        original = blocks[group.worlds.start // LANES : group.worlds.stop // LANES, : len(rows)]
        copy = rows.reshape(len(rows), -1, LANES).swapaxes(0, 1)
        copy[:] = original
        return original, copy
