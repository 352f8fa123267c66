import numpy as np
import pytest
from trees import LANGUAGE, some_programs

from arena.gp.language import Language
from arena.gp.layout import WIDTH, laid_out
from arena.gp.machine import run_programs
from arena.gp.parsing import parse
from arena.gp.primitives import NUMBER
from arena.gp.programs import Programs
from arena.gp.simplifying import simplified


def text_of(power="x", move="ball"):
    return laid_out(LANGUAGE, simplified(LANGUAGE, parse(LANGUAGE, {"power": power, "move": move})))


@pytest.mark.parametrize(
    ("evolved", "shown"),
    [
        ("x + -0.2 * y + -3", "x - 0.2 * y - 3"),
        ("-0.2 * x + 0.7 * y + 2 * abs(x)", "0.7 * y - 0.2 * x + 2 * abs(x)"),
        ("1 * x + -1 * y", "x - y"),
        ("-1 * x - -2", "-x + 2"),
        ("0 if x > 0.3 else y", "y if x <= 0.3 else 0"),
        ("y if -1 * x > 0.3 else 2", "y if x < -0.3 else 2"),
    ],
)
def test_signs_and_tests_are_put_as_a_person_would(evolved, shown):
    assert text_of(evolved)["power"] == shown


def test_cases_have_lines_and_names_of_their_own():
    move = "ball + (2 * ball + left(ball) if x > 0.5 else unit(ball)) + (vec(0, 0) if ball.y > 2 else -3 * ball)"
    assert text_of(move=move) == {
        "power": "x",
        "move_if_x": "2 * ball + left(ball)",
        "move_by_x": "move_if_x if x > 0.5 else unit(ball)",
        "nothing": "vec(0, 0)",
        "move_if_ball_y_low": "-3 * ball if ball.y <= 2 else nothing",
        "move": "ball + move_by_x + move_if_ball_y_low",
    }


def test_a_name_never_hides_a_sense():
    language = Language(dict.fromkeys(["x", "out_if_x"], NUMBER), {"out": NUMBER})
    program = parse(language, {"out": "(1 if x > 0 else 0) + (2 if x > 0.5 else 0) + out_if_x"})
    assert laid_out(language, program)["out"] == "out_if_x_2 + out_if_x_3 + out_if_x"


@pytest.mark.parametrize("terms", [30, 98, 150])
def test_long_sums_are_wrapped_and_read_back(terms):
    lines = {f"s{n}": f"s{n - 1} + {n} * sin(x)" if n else "y" for n in range(terms)}
    program = parse(LANGUAGE, lines | {"power": f"s{terms - 1}", "move": "ball"})
    text = laid_out(LANGUAGE, program)
    assert parse(LANGUAGE, text).key() == program.key()
    assert max(len(row) for line in text.values() for row in line.splitlines()) <= WIDTH + 2


def test_random_programs_read_back_and_play_with_the_same_bits():
    programs, rng, shown = some_programs(400), np.random.default_rng(0), []
    for index in range(len(programs)):
        program = programs[index]
        program.constants[program.symbols == 0] = rng.choice([0, 1, -1, 0.5, -0.3, 2], (program.symbols == 0).sum())
        assert parse(LANGUAGE, laid_out(LANGUAGE, program)).key() == program.key()
        shown.append((program, parse(LANGUAGE, laid_out(LANGUAGE, simplified(LANGUAGE, program)))))
        assert simplified(LANGUAGE, shown[-1][1]).key() == shown[-1][1].key()
    cases = np.hstack([rng.normal(size=(4, 20)), rng.choice([0, -0.0, 1, -3e38, np.inf, np.nan], (4, 60))])
    before, after = (run_programs(LANGUAGE, Programs.of(group), cases) for group in zip(*shown))
    np.testing.assert_array_equal(before, after)
    assert (np.signbit(before) == np.signbit(after))[~np.isnan(before)].all()
