"""Programs as weighted sums, against the NumPy evaluator."""

import numpy as np
import pytest
from trees import LANGUAGE

from arena.gp import primitives as known
from arena.gp.evaluate import evaluate, evaluate_programs
from arena.gp.growing import random_programs
from arena.gp.language import Language
from arena.gp.parsing import parse
from arena.gp.primitives import PRIMITIVES, Primitive
from arena.gp.programs import Programs
from arena.gp.sums import Algebra, every_term, rounded, sum_at, with_sum, with_weights
from arena.lanes.value import Value
from arena.lanes.vec import Vec

CASES = np.random.default_rng(0).uniform(-2, 2, (4, 24)).astype(np.float32)
WHOLE_CASES = np.indices((3, 3, 3, 3), np.float32).reshape(4, -1) - 1


def squared(a):
    return a * a


def stretched(a: Vec, factor) -> Vec:
    return Vec(a.x * factor, a.y + 1)


def language_of(primitives):
    return Language(LANGUAGE.inputs, LANGUAGE.outputs, primitives)


LANGUAGES = {
    "usual": language_of(PRIMITIVES),
    "every primitive": LANGUAGE,
    "own primitives": language_of([*PRIMITIVES, Primitive.of(squared, weight=3), Primitive.of(stretched, weight=3)]),
    "products and units": LANGUAGE.using(["+", "-", "*", "unit", "length", "abs", "dot", "cross", "vec", ".x"]),
    "nested cases": LANGUAGE.using(["+", "-", "if"]),
}
# Where these arguments are near 0, rounding may rightly change the result.
JUMPS = {known.divide: 1, known.vector_divide: 1, known.vector_unit: 0, known.logarithm: 0, known.square_root: 0}


def values(language, program, cases=CASES):
    return evaluate_programs(language, Programs.of([program]), cases)[0]


def well_conditioned(language, program):
    """The cases in which no node is large, no test is close and no function is near a jump."""
    x, y, *ball = map(Value.of, CASES)
    nodes, sound = {}, np.ones(CASES.shape[1], bool)
    evaluate(language, program, {"x": x, "y": y, "ball": Vec(*ball)}, nodes)

    def size(value):
        return np.abs((value.length() if isinstance(value, Vec) else value).data)

    def branch(position, primitive, arguments):
        nonlocal sound
        sound = sound & (size(nodes[position]) < 30)
        if primitive.name == "if":
            sound = sound & (size(arguments[0] - arguments[1]) > 0.01)
        if primitive.function in JUMPS:
            sound = sound & (size(arguments[JUMPS[primitive.function]]) > 0.05)
        return nodes[position]

    language.fold(program, lambda position, _: nodes[position], branch)
    return sound


def programs_of(language, count=200):
    programs = random_programs(language, count, (1, 5), 80, np.random.default_rng(1))
    return [programs[index] for index in range(count)]


def parsed(power="0", move="ball"):
    return parse(LANGUAGE, {"power": power, "move": move})


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_the_sums_of_a_program_keep_its_values(language):
    algebra, programs, compared = Algebra(language), programs_of(language), 0
    for program in programs:
        sound = well_conditioned(language, program)
        again = algebra.to_program(algebra.to_sums(program))
        np.testing.assert_allclose(values(language, again)[:, sound], values(language, program)[:, sound], atol=2e-3)
        compared += sound.sum()
    assert compared > 0.4 * len(programs) * CASES.shape[1]


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_tidying_keeps_the_values_after_weights_have_changed(language):
    algebra, rng, compared = Algebra(language), np.random.default_rng(2), 0
    for program in programs_of(language, 100):
        sums = algebra.to_sums(program)
        sums = with_weights(sums, {path: float(rng.choice([0, 1, -1, 0.5, -1.7, 2])) for path, _ in every_term(sums)})
        untidy, tidy = algebra.to_program(sums), algebra.tidy(sums)
        sound = well_conditioned(language, untidy)
        after = values(language, algebra.to_program(tidy))
        np.testing.assert_allclose(after[:, sound], values(language, untidy)[:, sound], atol=2e-3)
        assert all(term.weight for _, term in every_term(tidy))
        assert algebra.tidy(tidy) == tidy
        compared += sound.sum()
    assert compared > 500


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_tidying_twice_is_tidying_once(language):
    algebra = Algebra(language)
    for program in programs_of(language, 600):
        sums = algebra.to_sums(program)
        assert algebra.tidy(sums) == sums


@pytest.mark.parametrize(
    ("written", "tidied"),
    [
        ("x + 2 * x - y + y", "3 * x"),
        ("x * y + y * x", "2 * (x * y)"),
        ("(2 * x) * (4 * y)", "8 * (x * y)"),
        ("abs(-2 * abs(x))", "2 * abs(x)"),
        ("x if 2 > 1 else y", "x"),
        ("x if y > y else 2", "2"),
        ("x if y > 0 else x", "x"),
        ("x if 2 * y > 1 else 0", "x if y > 0.5 else 0"),
        ("(x if y > 0 else 1) + 2 * (x if y > 0 else y)", "3 * x if y > 0 else 1 + 2 * y"),
        ("(x if y > 0 else 0) + (0 if y > 0 else x)", "x"),
        ("(x if y > 0 else 1) - (x if y > 0 else 1)", "0"),
        ("dot(ball, ball - ball)", "0"),
        ("unit(-4 * ball).x", "-1 * unit(ball).x"),
        ("length(-2 * ball)", "2 * length(ball)"),
    ],
)
def test_like_terms_are_collected_and_ties_fall_the_same_way(written, tidied):
    algebra = Algebra(LANGUAGE)
    program = algebra.to_program(algebra.to_sums(parsed(written)))
    assert [part.tolist() for part in program] == [part.tolist() for part in parsed(tidied)]
    before = values(LANGUAGE, parsed(written), WHOLE_CASES)
    np.testing.assert_allclose(values(LANGUAGE, program, WHOLE_CASES), before, rtol=1e-6)


def test_a_template_s_positions_hold_the_free_weights():
    algebra, rng = Algebra(LANGUAGES["usual"]), np.random.default_rng(3)
    for program in programs_of(algebra.language, 60):
        sums = algebra.to_sums(program)
        free = [path for path, _ in every_term(sums) if rng.random() < 0.6]
        template, positions = algebra.to_template(sums, free)
        weights = rng.uniform(-1, 1, len(free))
        template.constants[positions] = weights
        changed = algebra.to_program(with_weights(sums, dict(zip(free, weights))))
        np.testing.assert_array_equal(values(algebra.language, template), values(algebra.language, changed))


def test_a_path_leads_to_the_sum_that_was_put_there():
    algebra = Algebra(LANGUAGE)
    sums, (new, _) = algebra.to_sums(parsed("x + (y if x > 1 else 2)")), algebra.to_sums(parsed("3 * x"))
    changed = with_sum(sums, (0, 1, 3), new)
    assert sum_at(changed, (0, 1, 3)) == new
    assert changed == algebra.to_sums(parsed("x + (y if x > 1 else 3 * x)"))


def test_rounding_reaches_every_weight():
    algebra = Algebra(LANGUAGE)
    sums = rounded(algebra.to_sums(parsed("1234 * min(x, 0.05678 * y)", "-0.999 * ball")), 2)
    assert sorted(term.weight for _, term in every_term(sums)) == [-1, 0.057, 1, 1200]


@pytest.mark.parametrize("factor", ["3e38", "1e-38"])
def test_weights_past_the_range_of_numbers_leave_a_program_that_can_be_stored(factor):
    algebra, nested = Algebra(LANGUAGE), "x"
    for _ in range(12):
        nested = f"{factor} * ({nested})"
    for text in (nested, f"{nested} - {nested}", f"abs({nested} + y)", f"x if {nested} > 1 else y"):
        sums = algebra.to_sums(parsed(text))
        assert np.isfinite(algebra.to_program(sums).constants).all()
