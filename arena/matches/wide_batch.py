"""Plays many matches of strategies against one other player at once, so that it is called only once a step.

Each block of 16 episodes has a strategy and a memory of its own, and runs compiled. The other player sees all the
blocks side by side in one wide batch: its senses are copied there before it acts, and its actions back afterwards.
"""

from collections.abc import Sequence

import numpy as np

from arena.gp.bytecode import assemble
from arena.gp.memory import padded
from arena.gp.programs import Program, Programs
from arena.lanes.jit import jit
from arena.lanes.memory import allocate
from arena.lanes.native import call
from arena.lanes.operations import LANES
from arena.matches.batches import Batch, SeatView
from arena.matches.engine import Engine
from arena.matches.players import Player
from arena.matches.rules import RESULT_COUNT, RESULTS, START_ROWS


def play_wide(
    engine: Engine, player: Player, seat: int, programs: Sequence[Program], starts: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """`player` has `seat`. For each block, give a program and up to 16 starts, and get (RESULT_COUNT, episodes)."""
    group = Programs.of(programs)
    engine = engine.with_memory_for([group if index != seat else Programs.of([]) for index in range(2)])
    while True:
        prepared_for = engine.prepared_for
        blocks = _Blocks(engine, seat, padded(engine.seats[1 - seat].language, group), starts)
        blocks.play(player.for_seat(engine, seat))
        worlds = blocks.rows[:, : engine.states.end].swapaxes(0, 1)
        engine.prepare(worlds)
        if engine.prepared_for == prepared_for:  # or else these kernels could have missed an overflow
            engine.check_overflow(worlds)
            results = blocks.rows[:, RESULTS : RESULTS + RESULT_COUNT].view(np.float32)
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
        noise = [np.full(len(starts), kernel.address) for kernel in engine.noise_kernels[seat].values()]
        for name, kernel in engine.noise_kernels[1 - seat].items():
            noise.append(kernel.address * programs.contain(other.language.input_symbol(name)))
        self._noise = np.column_stack(noise).astype(np.intp)

    def play(self, player: Player) -> None:
        engine, seat, own = self._engine, self._seat, self._engine.seats[self._seat]
        sizes = [engine.states.end, *(own.rows * (index == seat) for index in range(2))]
        wide = Batch(sizes, max(int(self._columns[-1]), LANES + 1))  # past 16 lanes, its rows are contiguous
        view = SeatView(engine, wide, seat)
        inputs = own.input_count * own.copies
        world_rows = engine.states.end if player.reads_state else RESULTS
        here, there = self._firsts[1 + seat], engine.states.end
        shown = np.array([(0, 0, world_rows), (here, there, inputs)])
        answered = np.array([here + inputs, there + inputs, own.rows - inputs])
        kernels = (*(kernel.address for kernel in engine.kernels), engine.machines[1 - seat].address)
        live = np.ones(len(self.rows), bool)
        code = kernels, self._memories, 2 - seat, self._bytecode.addresses(), self._noise
        memory = self.rows, wide.rows, self._columns, shown, answered, live
        _advance(*code, *memory, True)
        player.reset(view)
        player.act(view)
        while _advance(*code, *memory, False):
            player.act(view)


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

    `answered`, and each of `shown`, is a stretch of rows: its first in a block, its first in `wide`, and its length.
    """
    start, sense, step, finish, machine = kernels
    for block in range(len(blocks)):
        if not live[block]:
            continue
        table, registers = memories.ctypes.data + block * memories.strides[0], memories[block, strategy_memory]
        first, count = np.uint64(columns[block]), np.uint64(columns[block + 1] - columns[block])  # unsigned is quicker
        if is_start:
            call(start, table, 0, 0)
            call(machine, registers, programs[block, 0], 0)
        else:
            for row in range(answered[2]):
                for lane in range(count):
                    blocks[block, answered[0] + row, lane] = wide[answered[1] + row, first + lane]
            live[block] = not call(step, table, 0, 0) or call(finish, table, 0, 0) != 0
        call(sense, table, 0, 0)
        for kind in range(noise.shape[1]):
            if noise[block, kind]:
                call(noise[block, kind], table, 0, 0)
        call(machine, registers, programs[block, 1], 0)
        for part in range(len(shown)):
            for row in range(shown[part, 2]):
                for lane in range(count):
                    wide[shown[part, 1] + row, first + lane] = blocks[block, shown[part, 0] + row, lane]
    return bool(live.any())
