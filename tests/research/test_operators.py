"""A user's own selection, variation and fitness."""

import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from pins import runs

import arena
from arena import ArenaError

KINDS = {
    "one role": runs.evolve,
    "two roles": partial(runs.evolve, True),
    "islands": partial(runs.evolve, population=32, islands=2),
    "screened game": partial(runs.evolve, opponents=4, **runs.SCREENED),
    "table": runs.fit,
    "classes": partial(runs.fit, True),
    "formula": partial(runs.formula, "quintic"),
}
SMALL = {"generations": 4, "seed": 1, "threads": 1}


@pytest.fixture
def lexicase():
    from lexicase import lexicase

    return lexicase


def test_lexicase_is_short_and_chooses_specialists(lexicase):
    assert len(Path(lexicase.__code__.co_filename).read_text(encoding="utf-8").splitlines()) < 30
    results = np.array([[9, 0], [0, 9], [6, 6], *[[0, 0]] * 4])
    population = arena.Population(results, results.mean(axis=1), case_results=lambda members: members)
    assert set(lexicase(population, 50, np.random.default_rng(0))) == {0, 1}


@pytest.mark.parametrize("kind", KINDS)
def test_lexicase_changes_every_kind_of_run_and_resumes(kind, lexicase):
    whole = runs.summary(KINDS[kind](select=lexicase, out="whole", **SMALL))
    assert whole["log"] != runs.summary(KINDS[kind](out="usual", **SMALL))["log"]
    KINDS[kind](select=lexicase, out="parts", **SMALL | {"generations": 2})
    assert runs.summary(arena.resume("parts", generations=4, select=lexicase)) == whole


def test_results_are_each_member_s_errors():
    def fitness(population):
        np.testing.assert_allclose(population.results.mean(axis=1), population.fitness, rtol=1e-5)
        assert population.results.shape == (30, 50)
        return population.fitness

    assert runs.formula("quintic", fitness=fitness, **SMALL).curve == runs.formula("quintic", **SMALL).curve


def test_results_in_a_game_cost_matches_only_when_read_and_within_the_budget():
    def spent(read, **limit):
        def fitness(population):
            return population.fitness + (0 * population.results.sum(axis=1) if read else 0)

        return runs.evolve(True, fitness=fitness, seed=1, **limit)

    usual = runs.evolve(True, generations=4, seed=1).matches
    assert spent(False, generations=4).matches == usual
    assert spent(True, generations=4).matches == usual + 2 * 16 * (1 + 2 + 3 + 4)
    assert all(budget / 2 < spent(True, budget=budget).all_matches <= budget for budget in (500, 777, 2000))


def test_own_fitness_steers_and_the_champion_is_by_the_usual_measure():
    fewest = arena.solve(np.sum, bits=30, fitness=lambda population: -population.fitness, generations=30, seed=1)
    history = fewest.history
    assert history["mean"].iloc[-1] < 5 and fewest.best == history["generation_best"].max() > 15


def test_own_variation_of_bits_and_of_text():
    def set_first_zero(population, parent, mate, rng):
        child = population.members[parent].copy()
        child[child.argmin()] = True
        return child

    assert arena.solve(np.sum, bits=9, density=0, vary=set_first_zero, generations=6, seed=1).solution == "111110000"
    exact = runs.formula("quintic", vary=lambda *_: {"result": "x * (x * x - 1) * (x * x - 1)"}, **SMALL)
    assert exact.best < 1e-6
    too_long = runs.formula("quintic", vary=lambda *_: {"result": "x" + " + x" * 30}, **SMALL)
    assert too_long.history.mean_nodes.max() <= 20


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"select": lambda population, count, rng: [len(population)] * count}, "each from 0 to 29"),
        ({"select": lambda population, count, rng: [-1] * count}, "each from 0 to 29"),
        ({"select": lambda population, count, rng: [0.0] * count}, "indices"),
        ({"select": lambda population, count, rng: [0]}, "60 indices"),
        ({"select": 3}, "should be a function"),
        ({"fitness": lambda population: 1.0}, "a number for each of the 30"),
        ({"vary": lambda *_: None}, "a whole program"),
        ({"vary": lambda *_: ([1], [0.0])}, "a whole program"),
        ({"vary": lambda *_: ([999], [0.0])}, "a whole program"),
        ({"vary": lambda *_: ([0], [np.inf])}, "finite constants"),
        ({"vary": lambda *_: {"result": "x +"}}, "result"),
        ({"vary": lambda *_: {"result": 3}}, "a formula for each output"),
        ({"select": print, "fitness": "host-parasite", "grid": True}, "among neighbours"),
    ],
)
def test_what_a_function_returns_is_checked(given, message):
    with pytest.raises(ArenaError, match=message):
        runs.formula("quintic", **given, **SMALL)


def test_bit_strings_have_no_cases(lexicase):
    with pytest.raises(ArenaError, match="no results by case"):
        arena.solve(np.sum, bits=8, select=lexicase)


def test_resuming_asks_for_the_same_functions_and_leaves_the_run_alone(cli, lexicase):
    runs.formula("quintic", select=lexicase, out="own", **SMALL)
    runs.formula("quintic", out="usual", **SMALL)
    before = {path: path.read_bytes() for path in Path().glob("*/*.json*")}
    finished = cli("resume", "own", "--generations", 9)
    assert finished.code == 2 and "your own select" in finished.err
    with pytest.raises(ArenaError, match="without your own vary"):
        arena.resume("own", generations=9, select=lexicase, vary=print)
    with pytest.raises(ArenaError, match="without your own select"):
        arena.resume("usual", generations=9, select=lexicase)
    assert before == {path: path.read_bytes() for path in before}


def test_a_chosen_set_of_primitives():
    seen = set()

    def collect(generation):
        for index in range(16):
            seen.update(re.findall(r"\w+\(|\bif\b|[*/]| - |\.[xy]", generation.populations[0].text(index)["move"]))

    runs.evolve(functions=["+", "unit"], callback=collect, **SMALL)
    assert seen == {"unit("}
    with pytest.raises(ArenaError, match="Did you mean 'unit'"):
        runs.evolve(functions="+ unti", **SMALL)
