from itertools import product

import numpy as np
import pytest
from trees import LANGUAGE, slowly, some_programs

from arena import Vec
from arena.gp.bytecode import assemble
from arena.gp.machine import run_programs
from arena.gp.parsing import parse
from arena.gp.primitives import PRIMITIVES
from arena.gp.programs import Programs
from arena.gp.variation import Rates, vary
from arena.lanes.value import Value

EDGES = [0.0, -0.0, 1e-40, -1e-12, 1.0, -1.4, 1000.0, -3e38]


def test_the_machine_gives_the_bits_of_the_slow_evaluator():
    rng, programs = np.random.default_rng(0), some_programs(200)
    for _ in range(10):  # inbreeding makes the repeated subtrees that the assembler shares
        parents = np.arange(200)
        programs = vary(LANGUAGE, programs, parents, parents, 0, Rates(1, 0, 0, 0, 0, 0, 0), 120, rng)
    cases = np.hstack([rng.normal(size=(4, 70)), rng.choice(EDGES, (4, 30))]).astype(np.float32)
    fast = run_programs(LANGUAGE, programs, cases)
    for index in range(len(programs)):
        np.testing.assert_array_equal(fast[index], slowly(programs[index], cases))


@pytest.mark.parametrize(
    "lines",
    [
        {"power": "x", "move": "ball"},
        {"power": "2", "move": "(2, 2)"},
        {"power": "x * y", "move": "power * ball + (power, 1 + 2)"},
        {"move": "unit(ball)", "power": "move.x + length(move)"},
    ],
)
def test_roots_may_be_leaves_constants_or_parts_of_each_other(lines):
    program, cases = parse(LANGUAGE, lines), np.random.default_rng(1).normal(size=(4, 5)).astype(np.float32)
    np.testing.assert_array_equal(run_programs(LANGUAGE, Programs.of([program]), cases)[0], slowly(program, cases))


def test_repeats_are_computed_once_and_constants_once_a_match():
    program = parse(LANGUAGE, {"power": "(x + y) * (x + y) + (1 + 2)", "move": "ball"})
    code, [(_, body)], _ = assemble(LANGUAGE, Programs.of([program]), 1)
    assert len(code) - body == 5  # two sums, a product, a copy and the halt


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("primitive", PRIMITIVES, ids=lambda primitive: primitive.function.__name__)
def test_every_primitive_is_defined_at_the_edges(primitive):
    grid = np.array(list(product(EDGES[:-1], repeat=4)), np.float32).T
    columns = [Value.of(column) for column in grid]
    arguments = [
        Vec(columns[i], columns[i - 1]) if vector else columns[i] for i, vector in enumerate(primitive.arguments)
    ]
    result = primitive.function(*arguments)
    assert all(np.isfinite(part.data).all() for part in (result if primitive.result else [result]))
