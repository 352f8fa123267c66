import tomllib

import numpy as np
import pytest
from trees import LANGUAGE, some_programs

import arena
from arena.gp.machine import run_programs
from arena.gp.parsing import parse
from arena.gp.printing import to_lines
from arena.gp.programs import Programs
from arena.gp.simplifying import simplified


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("x * (1 + 2)", "x * 3"),
        ("x if 1 > 2 else y", "y"),
        ("x if 3 > 2 else y", "x"),
        ("x if x + y > x + y else y", "y"),
        ("y if x > 0 else y", "y"),
        ("max(abs(abs(x)), abs(x)) * (3 - 2) - 0", "abs(x)"),
        ("dot(ball, 2 * left((1, 3)))", "dot(ball, vec(-6, 2))"),
        ("(x, y).y", "y"),
        ("x - x + 0 * y + 3e30 * 3e30", "x - x + 0 * y + 3e+30 * 3e+30"),
    ],
)
def test_only_what_cannot_matter_goes(long, short):
    program = simplified(LANGUAGE, parse(LANGUAGE, {"power": long, "move": "ball"}))
    assert to_lines(LANGUAGE, program)["power"] == short


def test_random_programs_keep_their_results():
    programs, rng = some_programs(300), np.random.default_rng(0)
    short = Programs.of(simplified(LANGUAGE, programs[index]) for index in range(len(programs)))
    cases = np.hstack([rng.normal(size=(4, 20)), rng.choice([0, 1, -3e38, np.inf, np.nan], (4, 40))])
    np.testing.assert_array_equal(*(run_programs(LANGUAGE, group, cases) for group in (short, programs)))
    assert len(short.symbols) < len(programs.symbols)


def test_show_simplifies_what_evolved_and_not_what_was_written():
    written = arena.Strategy(game="grid-soccer", program={"move": "forward * (1 + 1)"})
    evolved = written.model_copy(update={"senses": ["forward"]})
    shown = arena.show(written), arena.show(evolved), arena.show(evolved, raw=True)
    moves = [tomllib.loads(text)["program"]["move"] for text in shown]
    assert moves == ["forward * (1 + 1)", "forward * 2", "forward * (1 + 1)"]
