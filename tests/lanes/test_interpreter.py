import numpy as np
import pytest

from arena.lanes import interpreter, native
from arena.lanes.interpreter import DOUBLE_SUM, HALT, SUM, compile_interpreter
from arena.lanes.memory import allocate
from arena.lanes.operations import LANES
from arena.lanes.tracing import ROW_BYTES


@pytest.mark.parametrize("width", [LANES // 2, LANES])
@pytest.mark.parametrize("copies", [1, 7, 19, 361])
def test_a_sum_covers_its_registers_and_no_more(copies, width, monkeypatch):
    for module in (native, interpreter):
        monkeypatch.setattr(module, "vector_width", lambda: width)
    registers, size = allocate(9 * copies).view(np.float32).reshape(9, -1), copies * ROW_BYTES
    registers[:4] = np.random.default_rng(0).normal(size=(4, copies * LANES))
    weights = np.array([0.3, -1.7], np.float32)
    first, second = weights.view(np.int32)
    terms = [2, 2, first, 0, second, 2 * size, 0, 0, 0, 0]
    code = np.array([SUM, 4 * size, *terms, DOUBLE_SUM, 6 * size, *terms, HALT], np.int32)
    compile_interpreter([], copies)(registers.ctypes.data, code.ctypes.data)
    expected = weights[0] * registers[:2] + weights[1] * registers[2:4]
    np.testing.assert_array_equal(registers[[4, 6, 7]], expected[[0, 0, 1]])
    assert not registers[[5, 8]].any()
