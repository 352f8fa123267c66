"""Plays many matches of strategies against one other player at once, so that it is called only once a step.

Each block of 16 episodes has a strategy and a memory of its own, and runs compiled. The other player sees all the
blocks side by side in one wide batch: its senses are copied there before it acts, and its actions back afterwards.
"""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from arena.gp.bytecode import assemble
from arena.gp.memory import padded
from arena.gp.primitives import VECTOR
from arena.gp.programs import Program, Programs
from arena.lanes.jit import inlined, jit
from arena.lanes.memory import allocate
from arena.lanes.native import call
from arena.lanes.operations import LANES
from arena.matches.players import Player
from arena.matches.rules.batches import Batch, SeatView
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import CLOCK, START_ROWS
from arena.matches.rules.seats import LEGAL, Seat


def play_wide(
    engine: Engine, player: Player, seat: int, programs: Sequence[Program], starts: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """For each block, give a program and up to 16 starts, and get (result rows, episodes).

    `player` is already seated at `seat` of `engine`, which has all the memory that the programs need.
    """
    group = Programs.of(programs)
    while True:
        prepared_for = engine.prepared_for
        blocks = _Blocks(engine, seat, padded(engine.seats[1 - seat].language, group), starts)
        blocks.play(player)
        worlds = blocks.rows[:, : engine.states.end].swapaxes(0, 1)
        engine.prepare(worlds)
        if engine.prepared_for == prepared_for:  # or else these kernels could have missed an overflow
            engine.check_overflow(worlds)
            results = engine.results_in(blocks.rows)
            return [of_block[:, : own.shape[1]] for of_block, own in zip(results, starts)]


class _Blocks:
    def __init__(self, engine: Engine, seat: int, programs: Programs, starts: Sequence[np.ndarray]) -> None:
        self._engine, self._seat, other = engine, seat, engine.seats[1 - seat]
        self._bytecode = assemble(other.language, programs, other.copies)
        sizes = [engine.states.end, *(self._bytecode.rows if i != seat else engine.seats[i].rows for i in range(2))]
        self._firsts = np.cumsum([0, *sizes[:-1]])
        self.rows = allocate(len(starts) * sum(sizes)).reshape(len(starts), -1, LANES)
        for block, own in zip(self.rows, starts):
            block[:START_ROWS, : own.shape[1]] = own
        self._columns = np.cumsum([0, *(own.shape[1] for own in starts)])
        """Where each block's episodes begin in the wide batch."""
        places = np.arange(len(starts))[:, None] * self.rows.strides[0] + self._firsts * self.rows.strides[1]
        self._memories = (self.rows.ctypes.data + places).astype(np.intp)
        self._noise = [
            kernel.address * programs.contain(other.language.input_symbol(name))
            for name, kernel in engine.noise_kernels[1 - seat].items()
        ]
        """For each kind, and each block: the kernel that draws it, or 0 if the strategy does not read it."""

    def play(self, player: Player) -> None:
        engine, seat, own = self._engine, self._seat, self._engine.seats[self._seat]
        sizes = [engine.states.end, *(own.rows * (index == seat) for index in range(2))]
        # Rows of an odd number of cache lines do not crowd each other out of the cache.
        wide = Batch(sizes, (int(self._columns[-1]) // LANES + 1 | 1) * LANES)
        view = SeatView(engine, wide, seat)
        read = list(own.language.inputs) if player.reads is None else [*player.reads, LEGAL]
        in_block_and_wide = np.array([self._firsts[1 + seat], engine.states.end])
        world_rows = np.arange(engine.states.end if player.reads_state else CLOCK + 1)[:, None].repeat(2, axis=1)
        shown = np.vstack([world_rows, _rows_of(own, read)[:, None] + in_block_and_wide])
        answered = np.arange(own.input_count * own.copies, own.rows)[:, None] + in_block_and_wide
        drawn = [kernel.address for name, kernel in engine.noise_kernels[seat].items() if name in read]
        noise = np.column_stack([*self._noise, *(np.full(len(self.rows), one) for one in drawn)]).astype(np.intp)
        kernels = (*(kernel.address for kernel in engine.kernels), engine.machines[1 - seat].address)
        live = np.ones(len(self.rows), bool)
        code = kernels, self._memories, 2 - seat, self._bytecode.addresses(), noise
        memory = self.rows, wide.rows, self._columns, shown, answered, live
        _advance(*code, *memory, True)
        player.reset(view)
        player.act(view)
        while _advance(*code, *memory, False):
            player.act(view)


def _rows_of(seat: Seat, names: Collection[str]) -> np.ndarray:
    """The rows of the seat's memory that hold these inputs."""
    language = seat.language
    rows: list[int] = []
    for name in (name for name in language.inputs if name in names):
        first = language.input_registers[name] * seat.copies
        rows += range(first, first + seat.copies * (2 if language.inputs[name] == VECTOR else 1))
    return np.array(rows, int)


@intrinsic
def _move(context: Any, target: Any, source: Any, count: Any) -> Any:
    """In numba code, copy `count` lanes from one address to another."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = context.get_value_type(types.int32).as_pointer()
        target, source = (builder.inttoptr(address, pointer) for address in arguments[:2])
        cgutils.raw_memcpy(builder, target, source, arguments[2], 4)

    return types.void(types.intp, types.intp, types.intp), generate


@inlined
def _copy(target: int, source: int, count: int) -> None:
    if count == LANES:  # a length that is known when compiling makes it one move of a vector
        _move(target, source, LANES)
    else:
        _move(target, source, count)


@jit
def _advance(
    kernels: tuple[int, int, int, int, int],
    memories: np.ndarray,
    strategy_memory: int,
    programs: np.ndarray,
    noise: np.ndarray,
    blocks: np.ndarray,
    wide: np.ndarray,
    columns: np.ndarray,
    shown: np.ndarray,
    answered: np.ndarray,
    live: np.ndarray,
    is_start: bool,
) -> bool:
    """Start or step each `live` block, and bring it to where only the wide player has yet to act. Says if any is left.

    `shown` and `answered` list the rows to copy each way, by their places in a block and in `wide`.
    """
    start, sense, step, finish, machine = kernels
    for block in range(len(blocks)):
        if not live[block]:
            continue
        table, registers = memories.ctypes.data + block * memories.strides[0], memories[block, strategy_memory]
        first, count = columns[block], columns[block + 1] - columns[block]
        own = np.intp(blocks.ctypes.data) + block * blocks.strides[0]
        shared = np.intp(wide.ctypes.data) + first * wide.strides[1]
        if is_start:
            call(start, table, 0, 0)
            call(machine, registers, programs[block, 0], 0)
        else:
            for i in range(len(answered)):
                _copy(own + answered[i, 0] * blocks.strides[1], shared + answered[i, 1] * wide.strides[0], count)
            live[block] = not call(step, table, 0, 0) or call(finish, table, 0, 0) != 0
        call(sense, table, 0, 0)
        for kind in range(noise.shape[1]):
            if noise[block, kind]:
                call(noise[block, kind], table, 0, 0)
        call(machine, registers, programs[block, 1], 0)
        for i in range(len(shown)):
            _copy(shared + shown[i, 1] * wide.strides[0], own + shown[i, 0] * blocks.strides[1], count)
    return bool(live.any())
