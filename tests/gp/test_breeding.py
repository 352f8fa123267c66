from itertools import permutations

import numpy as np
import pytest
from trees import LANGUAGE, some_programs

from arena import ArenaError
from arena.evolution.population import Population, ranking
from arena.evolution.selection import DoubleTournament
from arena.evolution.settings import TreeSettings
from arena.evolution.trees import tree_ga
from arena.gp.language import CONSTANT, Language
from arena.gp.packing import pack_programs, unpack_programs
from arena.gp.primitives import NUMBER, VECTOR
from arena.gp.variation import Rates, vary


def bred(ga, population, fitness, rng):
    ga.tell(population, fitness)
    return ga.ask(rng)


def assert_well_typed(language, programs):
    assert len(unpack_programs(language, pack_programs(language, programs))) == len(programs)


@pytest.mark.parametrize("operator", Rates._fields)
def test_each_operator_changes_programs_as_it_says(operator):
    rng, parents = np.random.default_rng(0), some_programs(500)
    rates = Rates(*(name == operator for name in Rates._fields))
    children = vary(LANGUAGE, parents, np.arange(500), rng.permutation(500), 0, rates, 120, rng)
    assert_well_typed(LANGUAGE, children)
    assert children.sizes.max() <= 120
    assert sum(children[i].key() != parents[i].key() for i in range(500)) > 300
    growth = children.sizes - parents.sizes
    if operator in ("point", "constant"):
        changed = (children.symbols != parents.symbols) | (children.constants != parents.constants)
        assert np.add.reduceat(changed, parents.starts[:-1]).max() == 1
        assert operator == "point" or (children.symbols[changed] == CONSTANT).all()
    else:
        one_direction = {"hoist": (False, True), "graft": (True, False), "blend": (True, False)}
        assert (growth.max() > 0, growth.min() < 0) == one_direction.get(operator, (True, True))


@pytest.mark.parametrize("inputs", [{}, {"x": NUMBER}, {"v": VECTOR}])
@pytest.mark.parametrize("cap", [1, 3, 30])
def test_poor_languages_give_valid_trees_and_the_cap_holds_under_flat_fitness(inputs, cap):
    language, rng = Language(inputs, {"out": NUMBER}), np.random.default_rng(0)
    ga = tree_ga(language, TreeSettings(max_nodes=cap, parsimony=0, hoist_mutation=0, blend_mutation=0.3), 40)
    population = ga.ask(rng)
    for _ in range(200):
        population = bred(ga, population, np.zeros(40), rng)
        assert population.sizes.max() <= cap
    assert_well_typed(language, population)


def test_parsimony_presses_against_bloat():
    def size_after_drift(parsimony):
        ga, rng = tree_ga(LANGUAGE, TreeSettings(parsimony=parsimony), 200), np.random.default_rng(0)
        population = ga.ask(rng)
        for _ in range(100):
            population = bred(ga, population, rng.random(200), rng)
        return population.sizes.mean()

    assert size_after_drift(0.3) < 0.6 * size_after_drift(0)


@pytest.mark.parametrize("fitness", list(permutations([5, np.nan, 1])))
def test_nan_is_the_worst_in_selection_and_elitism(fitness):
    fitness, sizes, rng = np.array(fitness), np.ones(3, int), np.random.default_rng(0)
    np.testing.assert_array_equal(fitness[ranking(fitness, sizes, 3)], [5, 1, np.nan])
    assert set(fitness[DoubleTournament(60, 0.0)(Population(sizes, fitness), 50, rng)]) == {5}
    population = some_programs(3)
    children = bred(tree_ga(LANGUAGE, TreeSettings(elites=1), 3), population, fitness, rng)
    assert children[0].key() == population[np.nanargmax(fitness)].key()


def test_islands_keep_their_own_best_and_breed_from_their_own():
    population, fitness = some_programs(50), np.arange(50.0)
    copying = TreeSettings(
        elites=4, **{name: 0 for name in TreeSettings.model_fields if "mutation" in name}, crossover=0
    )
    children = bred(tree_ga(LANGUAGE, copying, 50, islands=3), population, fitness, np.random.default_rng(0))
    keys = [program.key() for program in population]
    assert [children[i].key() for i in range(4)] == [keys[i] for i in (48, 49, 47, 45)]
    assert all(children[i].key() in keys[i % 3 :: 3] for i in range(50))
    one_island = bred(
        tree_ga(LANGUAGE, copying, 31, islands=3), population.take(range(31)), fitness[:31], np.random.default_rng(0)
    )
    assert [one_island[i].key() for i in range(4)] == [keys[i] for i in (30, 29, 28, 27)]


def test_tournaments_are_won_as_often_as_theory_says():
    chosen = DoubleTournament(3, 0.0)(Population(np.ones(10), np.arange(10.0)), 100_000, np.random.default_rng(0))
    np.testing.assert_allclose(np.bincount(chosen) / 100_000, np.diff((np.arange(11) / 10) ** 3), atol=0.005)


def test_packed_programs_survive_a_new_sense_and_name_a_lost_one():
    programs = some_programs(20)
    packed = pack_programs(LANGUAGE, programs)
    richer = Language({"new": NUMBER} | LANGUAGE.inputs, LANGUAGE.outputs, LANGUAGE.primitives)
    unpacked = unpack_programs(richer, packed)
    assert (richer.symbol_names[unpacked.symbols] == LANGUAGE.symbol_names[programs.symbols]).all()
    with pytest.raises(ArenaError, match="the vector ball"):
        unpack_programs(Language({"x": NUMBER, "y": NUMBER}, LANGUAGE.outputs), packed)
    with pytest.raises(ValueError, match="does not fit"):
        unpack_programs(LANGUAGE, packed | {"symbols": programs.symbols[::-1]})
