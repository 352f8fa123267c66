"""The compiled paths against slow, obvious ones."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from arena.gp.evaluate import evaluate
from arena.gp.growing import random_programs
from arena.gp.parsing import parse
from arena.gp.programs import Programs
from arena.lanes.value import Value
from arena.regression.algebra import Algebra, Unit
from arena.regression.cases import Cases, even_costs
from arena.regression.formulas import work_out
from arena.regression.functions import FUNCTIONS, language_of
from arena.regression.polishing import without_poles
from arena.regression.runner import CaseRunner
from arena.regression.tuning import tuned

LANGUAGE = language_of(["a", "b"], 3, " ".join(FUNCTIONS))


def inputs(rows, seed=0):
    return np.random.default_rng(seed).uniform([[-2], [0.5]], 2, (2, rows)).astype(np.float32)


def programs(*texts):
    return Programs.of(parse(LANGUAGE, dict(zip(LANGUAGE.outputs, text.split(";")))) for text in texts)


def outputs(program, x):
    values = evaluate(LANGUAGE, program, {"a": Value.of(x[0]), "b": Value.of(x[1])}).values()
    return np.array([np.broadcast_to(value.data, x[0].shape) for value in values], float)


def least_squares(columns, y):
    design = np.column_stack([np.ones(len(y)), *columns])
    return design @ np.linalg.lstsq(design, y, rcond=1e-6)[0]


def answers(runner, population):
    return np.hstack([some for _, some in runner.answers(population)])


@pytest.mark.parametrize("rows", [5, 64, 65, 2500])
def test_scaled_errors_and_answers_are_those_of_least_squares(rows):
    x = inputs(rows)
    y = np.sin(3 * x[0]) + x[1]
    population = programs("a; b; a * b", "a; a; 1", "a / b; exp(a); sqrt(b)", "1; 2; 3")
    runner = CaseRunner(LANGUAGE, Cases(x, y), True, 1)
    wanted = np.array([least_squares(outputs(population[i], x), y) for i in range(4)])
    np.testing.assert_allclose(answers(runner, population), wanted, atol=0.01)
    np.testing.assert_allclose(runner.squared_errors(population)[0], ((wanted - y) ** 2).mean(axis=1), atol=0.002)


def test_classes_are_those_of_discriminant_analysis():
    x = inputs(900)
    y = np.digitize(x[0] + x[1] ** 2 + np.random.default_rng(1).normal(0, 0.7, 900), [0.5, 2, 3])
    population = programs("a; b; b * b")
    columns = outputs(population[0], x).T
    runner = CaseRunner(LANGUAGE, Cases(x, y.astype(np.float32), even_costs(4)), True, 1)
    assert (
        answers(runner, population)[0] == LinearDiscriminantAnalysis().fit(columns, y).predict(columns)
    ).mean() > 0.96


def test_rounding_explains_nothing():
    rng, x = np.random.default_rng(2), inputs(300)
    y, constants = rng.normal(size=300).astype(np.float32), rng.uniform(-3, 3, (1500, 3)).round(3)
    population = programs(*(f"{p}; {q} + 1e-7 * a; {r}" for p, q, r in constants))
    assert CaseRunner(LANGUAGE, Cases(x, y), True, 1).squared_errors(population)[0].min() > 0.999 * y.var()


def test_poles_and_overflows_get_no_weight():
    x = inputs(50)
    runner = CaseRunner(LANGUAGE, Cases(x, 1 / x[0]), True, 1)
    population = programs("1 / a; log(a); tanh(exp(exp(1000 * b)) * 1e30)")
    assert not runner.readouts(population)[0, 0, 1:].any()
    assert runner.squared_errors(population)[0][0] == pytest.approx((1 / x[0]).var())


@pytest.mark.parametrize("costs", [None, even_costs(2)])
def test_an_overflow_is_the_worst_answer_of_a_plain_tree(costs):
    language, cases = language_of(["a", "b"], 1, "+ - *"), Cases(inputs(9), np.ones(9, np.float32), costs)
    texts = ["-1000", "b * 1e30 * 1e30", "b * 1e30 * 1e30 - b * 1e30 * 1e30"]
    population = Programs.of(parse(language, {"result": text}) for text in texts)
    errors = cases.errors(answers(CaseRunner(language, cases, False, 1), population))
    assert (errors[1:] >= errors[0]).all() and errors[0].all()


def test_bounds_hold_on_unseen_cases():
    population, unseen = random_programs(LANGUAGE, 150, (1, 4), 60, np.random.default_rng(3)), inputs(300, 1)
    ranges = CaseRunner(LANGUAGE, Cases(inputs(100), np.zeros(100, np.float32)), True, 1).bounds.ranges(population)
    assert 0.3 < np.isfinite(ranges).mean() < 0.95
    for index, bounds in enumerate(ranges):
        for (low, high), values in zip(bounds, outputs(population[index], unseen)):
            slack = 1e-4 * (1 + high - low + abs(high))
            assert np.isinf(high) or low - slack <= values.min() <= values.max() <= high + slack


@pytest.mark.parametrize("expand", [False, True])
def test_the_products_in_users_units_span_the_trees(expand):
    x, units = inputs(200), [Unit(0, 1000.0, False), Unit(1.7e9, 10.0, False)]
    values = {name: row.astype(float) * unit.scale + unit.origin for name, row, unit in zip("ab", x, units)}
    runner = CaseRunner(LANGUAGE, Cases(x, x[0]), True, 1)
    population = random_programs(LANGUAGE, 80, (1, 3), 40, np.random.default_rng(4))
    for index in range(len(population)):
        program = without_poles(runner, population[index])
        columns = [work_out(text, values) for text in Algebra(LANGUAGE, units, expand).products(program)]
        for tree in outputs(program, x):
            fitted = least_squares([column / (np.abs(column).max() or 1) for column in columns], tree)
            assert np.median(np.abs(fitted - tree)) <= 2e-3 * (np.abs(tree).max() + 0.01)


def test_tuning_finds_a_constant():
    x = inputs(100)
    runner = CaseRunner(LANGUAGE, Cases(x, 3 * np.sin(2.5 * x[0]) + x[1]), True, 1)
    program, spent = tuned(runner, programs("sin(2.2 * a); b; b")[0])
    assert program.constants.max() == pytest.approx(2.5, abs=1e-4) and 0 < spent <= 200
