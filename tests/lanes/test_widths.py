"""Whatever this processor has, try the vectors of every other."""

import numpy as np
import pytest

from arena import Grid, where
from arena.lanes import interpreter, native
from arena.lanes.interpreter import FILL, FIRST_CASE, HALT, compile_interpreter
from arena.lanes.memory import ArrayMemory, allocate, run
from arena.lanes.operations import FLOAT, INT, LANES
from arena.lanes.tracing import ROW_BYTES


@pytest.fixture(params=[LANES // 2, LANES], autouse=True)
def width(request, monkeypatch):
    for module in (native, interpreter):
        monkeypatch.setattr(module, "vector_width", lambda: request.param)


@pytest.mark.parametrize("flagged", [None, 0, LANES - 1])
def test_a_kernel_reaches_every_lane(flagged):
    def kernel(cells, places, _):
        grid, place = Grid(4).stored_at(cells, 0, INT, None), places.read(0, INT)
        places.write(0, grid[place], INT)
        grid[place] = where(place > 1, -1, place)
        grid.store(cells, 0, INT)
        return places.read(1, INT) > 0

    fast = [allocate(5), allocate(2), allocate(1)]
    fast[0][:], fast[1][0] = np.arange(5 * LANES).reshape(5, -1), np.arange(LANES) // 3 % 4
    fast[1][1] = np.arange(LANES) == flagged
    slow = [rows.copy() for rows in fast]
    run(kernel, *map(ArrayMemory, slow))
    assert native.compile_kernel(kernel)(*(rows.ctypes.data for rows in fast)) == (flagged is not None)
    np.testing.assert_array_equal(np.vstack(fast), np.vstack(slow))


@pytest.mark.parametrize("copies", [1, 3, 19, 20])
def test_an_instruction_covers_its_register_and_no_more(copies):
    def times(result, a, b, *_):
        result.write(0, a.read(0, FLOAT) * b.read(0, FLOAT), FLOAT)

    registers, size = allocate(4 * copies).view(np.float32).reshape(4, -1), copies * ROW_BYTES
    registers[0] = np.arange(copies * LANES)
    three = np.float32(3).view(np.int32)
    code = np.array([[FILL, size, three, 0, 0, 0], [FIRST_CASE, 2 * size, 0, size, 0, 0], [HALT] * 6], np.int32)
    compile_interpreter([times], copies)(registers.ctypes.data, code.ctypes.data)
    np.testing.assert_array_equal(registers[2], 3 * np.arange(copies * LANES))
    assert not registers[3].any()
