"""Compiled code against NumPy, bit for bit, and both against Python's own arithmetic."""

import math
import operator
import os
import subprocess
import sys
import threading
from itertools import product

import numpy as np
import pytest

import arena
from arena.lanes import maths
from arena.lanes.memory import ArrayMemory, allocate, run
from arena.lanes.native import compile_kernel
from arena.lanes.operations import DTYPES, FLOAT, INT, LANES
from arena.lanes.random import Random
from arena.lanes.threads import spread
from arena.lanes.value import Value

FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 7.25, 1e-40, -1e-20, 100.0, 1e20, -3e38, math.inf, -math.inf, math.nan, 3e9]
INTS = [0, 1, -1, 2, -2, 3, 7, -7, 31, 32, 33, 100, -100, 12345, 2**31 - 1, -(2**31)]
COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv, operator.mod]
BITWISE = [operator.and_, operator.or_, operator.xor, operator.lshift, operator.rshift]
UNARY = [operator.neg, abs, maths.sqrt, maths.floor, maths.to_int, maths.sign, maths.exp, maths.log, maths.sin]
UNARY += [maths.cos, maths.tanh, maths.softplus, lambda x: x**3, lambda x: x**-2]


def on_both_back_ends(function, kind, numbers, result_kind=FLOAT):
    """function(a, b) for every pair of numbers, after checking that the two back ends agree."""

    def kernel(memory, *_):
        memory.write(2, function(memory.read(0, kind), memory.read(1, kind)), result_kind)

    native, results = compile_kernel(kernel), []
    for number in numbers:
        rows = allocate(3)
        rows.view(DTYPES[kind])[:2] = [[number] * LANES, numbers]
        twin = rows.copy()
        native(rows.ctypes.data, 0)
        run(kernel, ArrayMemory(twin))
        both_nan = np.isnan(rows[2].view(np.float32)) & np.isnan(twin[2].view(np.float32)) & (result_kind == FLOAT)
        assert ((rows[2] == twin[2]) | both_nan).all(), number
        results += rows[2].view(DTYPES[result_kind]).tolist()
    return results


@pytest.mark.parametrize("function", [*ARITHMETIC, *COMPARISONS, maths.minimum, maths.maximum, maths.atan2])
@pytest.mark.parametrize(("kind", "numbers"), [(FLOAT, FLOATS), (INT, INTS)])
def test_binary_operations_agree(function, kind, numbers):
    assert len(on_both_back_ends(function, kind, numbers)) == len(numbers) ** 2


@pytest.mark.parametrize("function", UNARY)
def test_unary_operations_agree(function):
    assert len(on_both_back_ends(lambda _, x: function(x), FLOAT, FLOATS)) == len(FLOATS) ** 2


@pytest.mark.parametrize("function", [operator.add, operator.mul, operator.floordiv, operator.mod, *BITWISE])
def test_whole_numbers_are_pythons_wrapped_to_32_bits(function):
    def expected(a, b):
        if b == 0 and function in (operator.floordiv, operator.mod):
            return a if function is operator.mod else 0
        exact = function(a, (min(b, 32) if b >= 0 else b % 32) if function in BITWISE[-2:] else b)
        return (exact + 2**31) % 2**32 - 2**31

    assert on_both_back_ends(function, INT, INTS, INT) == [expected(a, b) for a, b in product(INTS, INTS)]


@pytest.mark.parametrize(
    ("ours", "exact", "low", "high", "tolerance"),
    [
        (maths.sin, np.sin, -100, 100, 1e-6),
        (maths.cos, np.cos, -100, 100, 1e-6),
        (maths.exp, np.exp, -80, 80, 1e-6),
        (maths.log, np.log, 1e-6, 1000, 1e-6),
        (maths.tanh, np.tanh, -20, 20, 1e-6),
        (maths.softplus, lambda x: np.logaddexp(x, 0), -30, 30, 2e-4),
        (lambda x: maths.atan2(x, 1.5 - x), lambda x: np.arctan2(x, 1.5 - x), -50, 50, 1e-6),
    ],
)
def test_polynomials_match_numpy(ours, exact, low, high, tolerance):
    x = np.linspace(low, high, 20_001, dtype=np.float32)
    np.testing.assert_allclose(ours(Value.of(x)).data, exact(x.astype(float)), rtol=tolerance, atol=tolerance)


def test_the_vocabulary_takes_plain_numbers():
    assert (arena.sqrt(9), arena.where(False, 1, 2), arena.to_int(-1.5), arena.clip(7, 0, 3)) == (3.0, 2, -2, 3)
    assert arena.Vec(3, 4).length() == 5


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [(bool, "where"), (lambda x: min(x, 1), "minimum"), (math.sqrt, "sqrt"), (lambda x: [1, 2][x], "pick")],
)
def test_python_that_cannot_be_traced_says_what_to_write(mistake, advice):
    with pytest.raises(TypeError, match=advice):
        mistake(Value.of([1, 0]))


def test_draws_are_uniform_and_unrelated():
    keys = np.random.default_rng(0).integers(-(2**31), 2**31, (2, 50_000))
    sources = [Random(tuple(map(Value.of, keys)), step, stream) for step, stream in [(0, 0), (1, 0), (0, 1)]]
    draws = np.array([source.uniform().data for source in sources for _ in range(3)])
    assert np.abs(np.corrcoef(draws) - np.eye(9)).max() < 0.02
    assert np.abs(np.histogram(draws, 10, (0, 1))[0] / draws.size - 0.1).max() < 0.003
    normal = sources[0].normal().data
    assert (normal.mean(), normal.std()) == pytest.approx((0, 1), abs=0.02)


def test_plain_numbers_get_the_same_draws():
    lanes = Random((Value.of([-5]), Value.of([2**31 - 1])), Value.of([17]))
    plain = Random((-5, 2**31 - 1), 17)
    assert [lanes.uniform().data[0] for _ in range(5)] == [plain.uniform() for _ in range(5)]


@pytest.mark.parametrize(("count", "threads"), [(0, 2), (1, 4), (1000, 1), (100_000, 3)])
def test_spread_covers_each_item_once(count, threads):
    seen, lock = np.zeros(count, int), threading.Lock()

    def work(begin, end):
        with lock:
            seen[begin:end] += 1

    spread(work, count, threads)
    assert (seen == 1).all()


def test_spread_passes_an_error_on():
    def work(begin, end):
        if begin <= 50 < end:
            raise KeyError(50)

    with pytest.raises(KeyError):
        spread(work, 100, 2)


def test_a_generic_processor_and_another_hash_seed_give_the_same_champions(tmp_path):
    script = "import arena; print(arena.evolve('predator-prey', seed=3, population=24, generations=6).champions)"
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "PYTHONHASHSEED": "77", "NUMBA_CACHE_DIR": str(tmp_path)}
    there = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert there.stdout.strip() == str(arena.evolve("predator-prey", seed=3, population=24, generations=6).champions)
