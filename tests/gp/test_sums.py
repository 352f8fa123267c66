"""Weighted sums, which the machine runs as single instructions."""

import numpy as np
import pytest
from trees import LANGUAGE

from arena.gp import machine
from arena.gp.bytecode import assemble
from arena.gp.evaluate import evaluate_programs
from arena.gp.language import Language
from arena.gp.parsing import parse
from arena.gp.primitives import NUMBER, VECTOR, Primitive, larger
from arena.gp.programs import Programs
from arena.lanes.interpreter import FILL, HALT, SUM

EDGES = [0.0, -0.0, 1e-40, 1.0, -1.4, 3e38, -3e38, np.inf, -np.inf, np.nan]
WEIGHTS = ["0", "-0.0", "1", "-1", "2", "1e-30", "3e38"]


def random_sums(rng):
    """A program's lines. Named sums come back as terms, and as the starts of longer sums."""
    lines, names = {}, {NUMBER: ["x", "y", "ball.x", "ball.y"], VECTOR: ["ball"]}

    def pick(options):
        return options[rng.integers(len(options))]

    def weight():
        return pick(WEIGHTS) if rng.random() < 0.15 else f"{rng.normal():.3f}"

    def constant(type_):
        return f"vec({weight()}, {weight()})" if type_ == VECTOR else weight()

    def value(type_, depth):
        match rng.integers(12 if depth else 8):
            case 0:
                return constant(type_)
            case 1:
                return f"({pick(names[NUMBER])} * {pick(names[type_])})"
            case 2:
                return f"unit({pick(names[VECTOR])})" + ("" if type_ == VECTOR else pick([".x", ".y"]))
            case 8:
                return f"({chain(type_, depth - 1)})"
            case 9:
                return f"({chain(type_, depth - 1)} if {pick(names[NUMBER])} > {weight()} else {constant(type_)})"
            case 10:
                return f"({weight()} * {constant(type_)} - {weight()} * {constant(type_)})"
        return pick(names[type_])

    def term(type_, depth):
        form = pick(["{w} * {v}", "{w} * {v}", "{w} * {v}", "{v} * {w}", "{v}"])
        return form.format(w=weight(), v=value(type_, depth))

    def chain(type_, depth):
        others = [f" {pick('++-')} {term(type_, depth)}" for _ in range(pick([0, 1, 1, 2, 3, 4, 8]))]
        return pick([term(type_, depth), pick(names[type_])]) + "".join(others)

    for name, type_ in [("a", NUMBER), ("b", VECTOR), ("power", NUMBER), ("move", VECTOR)]:
        lines[name] = chain(type_, 1 if name in LANGUAGE.outputs else 0)
        names[type_].append(name)
    return lines


def bits(values):
    """These tell 0 from -0. The sign of a NaN is the processor's choice."""
    return np.where(np.isnan(values), np.float32("nan"), values).view(np.int32)


def assert_same_bits(language, programs):
    rng = np.random.default_rng(0)
    inputs = language.output_registers["power"]
    kinds = [rng.normal(size=(inputs, 60)), rng.choice(EDGES, (inputs, 40)), rng.choice(EDGES[:2], (inputs, 20))]
    cases = np.hstack(kinds).astype(np.float32)
    with np.errstate(all="ignore"):
        slow = evaluate_programs(language, programs, cases)
    np.testing.assert_array_equal(bits(machine.run_programs(language, programs, cases)), bits(slow))


@pytest.mark.parametrize("copies", [1, 4, 15])
def test_random_sums_give_the_bits_of_the_slow_evaluator(copies, monkeypatch):
    monkeypatch.setattr(machine, "_BATCH_COPIES", copies)
    rng = np.random.default_rng(copies)
    assert_same_bits(LANGUAGE, Programs.of(parse(LANGUAGE, random_sums(rng)) for _ in range(60)))


@pytest.mark.parametrize(
    "lines",
    [
        {"power": "-0.0 * x - 0 * y", "move": "0 * ball - ball"},
        {"power": "2 * 3 + 4 * 5 - 6", "move": "2 * vec(1, 2) + 3 * vec(3, 4)"},
        {"power": "2 * 3 + 4 + 2 * x + 2", "move": "2 * vec(1, 2) + 2 * ball"},
        {"power": "2 * x + 3 * y", "move": "vec(power + 4 * x, power + 5 * y)"},
        {"power": "2 * x", "move": "vec(2 * x + 3 * y, 3 * y - 3 * y)"},
        {"power": "2", "move": "2 * ball + 2 * unit(ball) + 3 * unit(ball)"},
        {"power": "0.1 * x + (0.2 * y + 0.3 * ball.x)", "move": "ball"},
        {"power": "ball.y", "move": "2 * ball + 3 * vec(ball.y, ball.x)"},
    ],
)
def test_parts_of_sums_may_be_shared_constant_or_outputs(lines):
    assert_same_bits(LANGUAGE, Programs.of([parse(LANGUAGE, lines)]))


def test_a_function_that_is_only_called_plus_is_not_added():
    primitives = [Primitive.of(larger, "+"), *(p for p in LANGUAGE.primitives if p.name == "*")]
    language = Language({"x": NUMBER, "y": NUMBER}, {"power": NUMBER}, primitives)
    assert_same_bits(language, Programs.of([parse(language, {"power": "2 * x + 3 * y"})]))


def test_a_chain_is_one_instruction_and_its_weights_take_no_registers():
    program = parse(LANGUAGE, {"power": "2 * x - y * 3 + ball.x + 4 * ball.y + 5", "move": "ball"})
    code, [(_, body)], rows = assemble(LANGUAGE, Programs.of([program]), 1)
    assert code[:body, 0].tolist() == [FILL, HALT]  # the 5
    assert code[body, [0, 2]].tolist() == [SUM, 5]
    assert rows == LANGUAGE.fixed_registers + 1
