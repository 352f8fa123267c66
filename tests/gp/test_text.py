import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from trees import LANGUAGE, NUMBERS, slowly, some_programs

from arena import ArenaError, Vec
from arena.gp.export import to_dot, to_python
from arena.gp.machine import run_programs
from arena.gp.parsing import parse
from arena.gp.printing import to_lines
from arena.gp.programs import Programs


def value(text, x=0.0, y=0.0):
    return run_programs(NUMBERS, Programs.of([parse(NUMBERS, {"out": text})]), np.array([[x], [y]])).item()


@pytest.mark.parametrize("width", [20, 90, 10_000])
def test_printing_and_reading_back_is_exact(width):
    programs = some_programs(150)
    for index in range(len(programs)):
        assert parse(LANGUAGE, to_lines(LANGUAGE, programs[index], width)).key() == programs[index].key()


@pytest.mark.parametrize("text", ["0.1 + 0.2", "1e-07", "-3", "-(3)", "-0", "x - (y - 1)", "x * -2", "-(-x)"])
def test_plain_expressions_print_as_written(text):
    assert to_lines(NUMBERS, parse(NUMBERS, {"out": text})) == {"out": text}


@given(st.floats(width=32, allow_nan=False, allow_infinity=False))
def test_every_constant_reads_back(constant):
    program = parse(NUMBERS, {"out": repr(constant)})
    assert parse(NUMBERS, to_lines(NUMBERS, program)).constants.tobytes() == np.float32(constant).tobytes()


def test_a_tree_too_deep_for_one_line_reads_back_through_named_parts():
    lines = {"v0": "x"} | {f"v{i + 1}": f"abs(v{i})" for i in range(1500)} | {"out": "v1500"}
    program = parse(NUMBERS, lines)
    assert parse(NUMBERS, to_lines(NUMBERS, program)).key() == program.key()


@pytest.mark.parametrize(
    "text",
    [f"2 if x {test} y else 3" for test in ("<", "<=", ">", ">=", "==", "!=")]
    + ["5 if x > 0 and y > 0 else 6", "5 if x or not y else 6", "(x > y) * 4", "7 if x else 8", "not (x < 0 or y < 0)"],
)
def test_tests_mean_what_they_do_in_python(text):
    for x, y in [(0, 0), (1, 0), (0, 1), (-1, 1), (1, 1), (-1, -2)]:
        assert value(text, x, y) == eval(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("min(x)", r"character 1: 'min' takes \(number, number\), not \(number\)"),
        ("1 + min(x, y, x, y)", "character 5: 'min' takes"),
        ("(x + 1", "character 1: .*never closed"),
        ("x + bal", "character 5: 'bal' .*Did you mean 'ball'"),
        ("lenght(ball)", "Did you mean 'length'"),
        ('__import__("os")', "no function '__import__'"),
        ("x.__class__", "may use only"),
        ("ball", "must be a number, but this is a vector"),
        ("abs(ball)", r"not \(vector\)"),
        ("1 if ball else 2", "needs a number"),
        ("x if y else ball", "one branch"),
        ("0 < x < 1", "two numbers at a time"),
        ("1e999", "limit"),
        ("", "character 1"),
        pytest.param("(" * 5000 + "x" + ")" * 5000, "limit of 100", id="brackets"),
        pytest.param("-" * 5000 + "x", "limit of 100", id="signs"),
        pytest.param("x+" * 5000 + "x", "limit of 100", id="chain"),
        pytest.param("x+" * 50_000 + "x", "limit of 20,000 characters", id="long"),
    ],
)
def test_faults_are_refused_with_their_place(text, message):
    with pytest.raises(ArenaError, match=f"In 'power' at .*?{message.removeprefix('.*')}"):
        parse(LANGUAGE, {"power": text, "move": "ball"})


def test_named_values_that_double_are_refused():
    lines = {"v0": "x"} | {f"v{i + 1}": f"v{i} + v{i}" for i in range(40)} | {"out": "v40"}
    with pytest.raises(ArenaError, match="limit of 20,000 nodes"):
        parse(NUMBERS, lines)


def test_a_missing_action_is_named():
    with pytest.raises(ArenaError, match="no line for 'move'"):
        parse(LANGUAGE, {"power": "1"})


WORDS = [
    "x",
    "ball",
    "(",
    ")",
    "+",
    "-",
    "*",
    "/",
    ",",
    " if ",
    " else ",
    ">",
    "==",
    " not ",
    " and ",
    "min",
    ".x",
    "1",
]


@given(st.text(max_size=30) | st.lists(st.sampled_from([*WORDS, "'é'", "\0", "True", "[", "**"])).map("".join))
def test_any_text_gives_a_program_that_reads_back_or_a_refusal(text):
    try:
        program = parse(LANGUAGE, {"power": text, "move": "ball"})
    except ArenaError as error:
        assert "'power'" in str(error)
    else:
        assert parse(LANGUAGE, to_lines(LANGUAGE, program)).key() == program.key()


def exported(language, program):
    module = {}
    exec(to_python(language, program), module)
    return module["act"]


@pytest.mark.parametrize("text", ["x / x", "sqrt(x - 1.4)", "log(x - 4)", "log(x)", "exp(exp(x + 1000))", "sin(1e30)"])
def test_the_export_gives_the_engines_values_at_the_edges(text):
    assert exported(NUMBERS, parse(NUMBERS, {"out": text}))(x=0.0)["out"] == pytest.approx(value(text), rel=1e-5)


def test_the_export_agrees_on_random_programs():
    programs, case = some_programs(200), np.array([[0.3], [-1.2], [0.7], [2.0]], np.float32)
    close = 0
    for index in range(len(programs)):
        outputs = exported(LANGUAGE, programs[index])(x=0.3, y=-1.2, ball=Vec(0.7, 2.0))
        close += np.allclose([outputs["power"], *outputs["move"]], slowly(programs[index], case).ravel(), 1e-3, 1e-3)
    assert close >= 190  # double and single precision part ways where a program is ill-conditioned


def test_an_export_without_vectors_needs_nothing_installed():
    source = to_python(NUMBERS, parse(NUMBERS, {"out": "sqrt(x / y) + min(x, y)"})) + "\nprint(act(x=-8, y=2))"
    assert subprocess.check_output([sys.executable, "-S", "-I", "-c", source], text=True).strip() == "{'out': -6.0}"


def test_dot_has_an_edge_into_every_node():
    program = some_programs(5)[3]
    assert to_dot(LANGUAGE, program).count("->") == len(program.symbols)
