"""Many episodes of a compiled game, kept in blocks of 16 lanes and run by loops that numba compiles."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from arena.adapters.python_players import PythonSeat
from arena.adapters.status import status, status_size
from arena.adapters.worlds import NO_ROW, Worlds, first_rows_of_seats
from arena.errors import ArenaError
from arena.game.blame import blame
from arena.gp.bytecode import Bytecode, assemble
from arena.gp.programs import Program, Programs
from arena.lanes.jit import jit
from arena.lanes.memory import Memory, allocate
from arena.lanes.native import Native, call, compile_table_kernel
from arena.lanes.operations import FLOAT, LANES
from arena.matches.players import IdlePlayer, PlayerLike
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import START_ROWS
from arena.matches.stepping.steppers import CompiledStepper

MAX_BYTES = 2**31

Call = tuple[int, int, int, int]
"""A function; its first argument for block 0, and how far that moves with each block; and its second argument."""


class CompiledWorlds(Worlds):
    """A block has the rows of a `Batch`, and then those of the status."""

    def __init__(self, engine: Engine, lineup: Sequence[PlayerLike], count: int, shaping: bool) -> None:
        self._made_from = engine, lineup, count, shaping
        self._count, self._shaping = count, shaping
        model = CompiledStepper(engine, lineup)
        self.engine, self.first_rows = model.engine, first_rows_of_seats(model.memories)
        self._first_status_row = len(model.batch.rows)
        blocks, size = -(-count // LANES), self._first_status_row + status_size(engine)
        if blocks * size * LANES * 4 > MAX_BYTES:
            raise ArenaError(f"{count:,} worlds of this game are over the limit of {MAX_BYTES >> 30} GB. Use fewer.")
        self._blocks = allocate(blocks * size).reshape(blocks, size, LANES)
        self._floats, self._spare = self._blocks.view(np.float32), allocate(size)
        self.status = np.zeros((count, status_size(engine)))

        block_bytes, row_bytes, _ = self._blocks.strides
        offsets = row_bytes * np.array([0, *self.first_rows, self._first_status_row])
        self._tables = self._blocks.ctypes.data + block_bytes * np.arange(blocks, dtype=np.intp)[:, None] + offsets
        """For each block, the addresses of its memories, as kernels take them."""
        self._bytecodes: list[Bytecode] = []  # kept, as the calls hold their addresses
        self._acting: list[Call] = []
        self._noise: list[Native] = []
        self._python_seats: list[PythonSeat] = []
        sizes = [len(memory.rows) for memory in model.memories]
        for index, player in enumerate(lineup):
            if isinstance(player, IdlePlayer):
                continue
            self._noise += self.engine.noise_kernels[index].values()
            if isinstance(player, Program):
                self._add_strategy(index, player)
            else:
                self._python_seats.append(PythonSeat(self.engine, sizes, index, player, count))
        self._calls: dict[tuple[str, int], np.ndarray] = {}
        self._kernels_in_use: list[Native] = []

    def _add_strategy(self, index: int, program: Program) -> None:
        seat = self.engine.seats[index]
        bytecode = assemble(seat.language, Programs.of([seat.padded(program)]), seat.copies)
        self._bytecodes.append(bytecode)
        machine, registers = self.engine.machines[index].address, self._tables[0, 1 + index]
        self._acting += [(machine, registers, self._blocks.strides[0], part) for part in bytecode.addresses()[0]]

    def __reduce__(self) -> tuple[Any, ...]:
        """Addresses do not survive a copy, so the copy is laid out anew and then filled."""
        return CompiledWorlds, self._made_from, (self._blocks, self.status, self._python_seats)

    def __setstate__(self, state: tuple[np.ndarray, np.ndarray, list[PythonSeat]]) -> None:
        self._blocks[:], self.status[:], self._python_seats = state

    def begin(self, chosen: np.ndarray, starts: np.ndarray) -> None:
        _clear(self._blocks, chosen, starts)
        self._play("start", chosen)
        for seat in self._python_seats:
            seat.begin(self._blocks, chosen)

    def advance(self, chosen: np.ndarray) -> None:
        for seat in self._python_seats:
            seat.act(self._blocks, chosen)
        self._play("step", chosen)

    def _play(self, kernel: str, chosen: np.ndarray) -> None:
        if not self.engine.guarded:
            self._run(kernel + " finish sense", chosen)
            return
        # Whole numbers may have grown, and the next kernel must be compiled to suit them before it runs.
        by_row = self._blocks.swapaxes(0, 1)
        for stage in (kernel, "finish sense"):
            self.engine.prepare(by_row)
            self._run(stage, chosen)
            self.engine.check_overflow(by_row)

    def _run(self, stages: str, chosen: np.ndarray) -> None:
        key = stages, self.engine.prepared_for
        if key not in self._calls:
            self._calls[key] = np.array([entry for stage in stages.split() for entry in self._stage(stage)], np.intp)
        _run_blocks(self._calls[key], self._blocks, self._spare, chosen, self._floats, self.status)

    def _stage(self, name: str) -> list[Call]:
        """A step comes after the strategies have acted, and senses come with their noise and the status."""
        kernels = [getattr(self.engine.kernels, name)]
        if name == "sense":
            kernels += [*self._noise, _status_kernel(self.engine, self._shaping, self.engine.prepared_for)]
        self._kernels_in_use += kernels
        calls = [(kernel.address, self._tables.ctypes.data, self._tables.strides[0], 0) for kernel in kernels]
        return self._acting + calls if name == "step" else calls

    def read(self, rows: np.ndarray) -> np.ndarray:
        values = np.empty((self._count, len(rows)), np.float32)
        _read(self._floats, rows, values)
        return values

    def write(self, rows: np.ndarray, values: np.ndarray, columns: np.ndarray) -> None:
        _write(self._floats, rows, values, columns)

    def contents(self, world: int) -> tuple[np.ndarray, Any]:
        block, lane = divmod(world, LANES)
        return self._blocks[block, : self.first_rows[0], lane : lane + 1], None


@lru_cache(maxsize=16)
def _status_kernel(engine: Engine, shaping: bool, prepared_for: int) -> Native:
    def kernel(world: Memory, *others: Memory) -> None:
        for row, number in enumerate(status(engine, world, shaping)):
            others[-1].write(row, number, FLOAT)

    with blame(engine.game.path):
        return compile_table_kernel(kernel, 2 + len(engine.seats))


@jit
def _clear(blocks: np.ndarray, chosen: np.ndarray, starts: np.ndarray) -> None:
    """Give the chosen worlds their starts, and zero all their other rows, so that strategies remember nothing."""
    for world in range(len(chosen)):
        if chosen[world]:
            for row in range(blocks.shape[1]):
                blocks[world // LANES, row, world % LANES] = starts[row, world] if row < START_ROWS else 0


@jit
def _run_blocks(
    calls: np.ndarray, blocks: np.ndarray, spare: np.ndarray, chosen: np.ndarray, floats: np.ndarray, status: np.ndarray
) -> None:
    """Make the calls on each block that has a chosen world, and copy out its status. `floats` is a view of `blocks`.

    Kernels change every lane, so the worlds that are not chosen are kept in `spare` and then put back.
    """
    size, columns = blocks.shape[1], status.shape[1]
    for block in range(len(blocks)):
        first = block * LANES
        lanes, moving = min(LANES, len(chosen) - first), 0
        for lane in range(lanes):
            moving += chosen[first + lane]
        if moving == 0:
            continue
        if moving < lanes:
            for row in range(size):
                for lane in range(LANES):
                    spare[row, lane] = blocks[block, row, lane]
        for i in range(len(calls)):
            call(calls[i, 0], calls[i, 1] + block * calls[i, 2], calls[i, 3], 0)
        for lane in range(lanes):
            if chosen[first + lane]:
                for column in range(columns):
                    status[first + lane, column] = floats[block, size - columns + column, lane]
            else:
                for row in range(size):
                    blocks[block, row, lane] = spare[row, lane]


@jit
def _read(blocks: np.ndarray, rows: np.ndarray, values: np.ndarray) -> None:
    for block in range(len(blocks)):
        own = values[block * LANES : (block + 1) * LANES]
        for column in range(len(rows)):
            row = rows[column]
            for lane in range(len(own)):
                own[lane, column] = 0 if row == NO_ROW else blocks[block, row, lane]


@jit
def _write(blocks: np.ndarray, rows: np.ndarray, values: np.ndarray, columns: np.ndarray) -> None:
    for block in range(len(blocks)):
        own = values[block * LANES : (block + 1) * LANES]
        for i in range(len(rows)):
            for lane in range(len(own)):
                blocks[block, rows[i], lane] = own[lane, columns[i]]
