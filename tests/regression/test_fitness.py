import numpy as np
import pytest

from arena.gp.parsing import parse
from arena.gp.programs import Programs
from arena.regression.cases import Cases
from arena.regression.fitness.host_parasite import local_winners, neighbourhoods
from arena.regression.functions import language_of
from arena.regression.search import EVALUATORS
from arena.regression.settings import SolveSettings

LANGUAGE = language_of(["x"], 1, "+ - * /")
X = np.array([[0, 1, 2, 3]], np.float32)
SQUARES = Cases(X, X[0] ** 2)
ILL_IF_ODD = Cases(X, X[0] % 2, np.array([[0, 1], [5, 0]]))


def contest(texts, cases=SQUARES, follow_costs=True, **settings):
    chosen = SolveSettings(**{"population": len(texts), "error": "absolute", "tolerance": 0.5, "seed": 0} | settings)
    population = Programs.of(parse(LANGUAGE, {"result": text}) for text in texts)
    evaluator = EVALUATORS[chosen.fitness](language=LANGUAGE, cases=cases, settings=chosen, follow_costs=follow_costs)
    return evaluator, [population]


# On 0, 1, 4, 9 the errors of x are 0, 0, 2, 6, and those of 4 * x - 3 are 3, 0, 1, 0.
RIVALS = ["x", "4 * x - 3"]


@pytest.mark.parametrize(("error", "totals"), [("absolute", [8, 4]), ("squared", [40, 10]), ("hits", [2, 2])])
def test_objective(error, totals):
    evaluator, populations = contest(RIVALS, error=error)
    assert (-4 * evaluator.evaluate(populations, 1)[0]).tolist() == totals


@pytest.mark.parametrize(
    ("fitness", "weights"),
    [
        # Weighted errors of the two: 8 and 4; 12 and 12, and the smaller wins; 28 and 14.
        ("csaw", [[3, 1, 3, 1], [3, 1, 5, 3], [5, 1, 7, 3]]),
        # 8 and 4; 12 and 24; 92 and 28.
        ("psaw", [[7, 1, 3, 1], [7, 1, 7, 13], [13, 1, 9, 13]]),
    ],
)
def test_saw_weights_worked_out(fitness, weights):
    evaluator, populations = contest(RIVALS, fitness=fitness, interval=2, increment=2)
    seen = []
    for generation in range(1, 7):
        evaluator.evaluate(populations, generation)
        seen.append(evaluator.state.weights.tolist())
    assert seen == [[1, 1, 1, 1], weights[0], weights[0], weights[1], weights[1], weights[2]]
    # The champion is the better without weights, whichever they favour.
    assert evaluator.state.champion[0].key() == populations[0][1].key() and evaluator.state.champion_error == 1


def test_errors_within_the_tolerance_gain_no_weight():
    evaluator, populations = contest(RIVALS, fitness="csaw", interval=1, tolerance=1)
    evaluator.evaluate(populations, 1)
    assert evaluator.state.weights.tolist() == [2, 1, 1, 1]


@pytest.mark.parametrize(("follow_costs", "weights"), [(True, [1, 6, 2, 1]), (False, [1, 2, 2, 1])])
def test_saw_follows_costs(follow_costs, weights):
    # x > 1.5 misses one illness, which costs 5, and raises one false alarm.
    evaluator, populations = contest(
        ["x - 1.5"] * 2, ILL_IF_ODD, follow_costs, fitness="csaw", interval=1, error="hits"
    )
    evaluator.evaluate(populations, 1)
    assert evaluator.state.weights.tolist() == weights and evaluator.state.champion_error == 6 / 4


def test_competitive_fitness_favours_the_only_solver_of_a_case():
    # Each solves one case, so objective fitness is level. Three solve the same one.
    evaluator, populations = contest(["0", "0", "0", "9"], fitness="competitive", topology="round-robin")
    assert evaluator.evaluate(populations, 1)[0] == pytest.approx([1 / 3, 1 / 3, 1 / 3, 1])


def test_competitive_fitness_counts_cases_at_their_cost():
    evaluator, populations = contest(["1", "-1"], ILL_IF_ODD, fitness="competitive", error="hits")
    assert evaluator.evaluate(populations, 1)[0].tolist() == [10, 2]


def test_parasites_gain_where_hosts_fail():
    evaluator, populations = contest(RIVALS, fitness="host-parasite", topology="round-robin", error="hits", subset=2)
    hosts, parasites = evaluator.evaluate([*populations, np.array([[1, 1], [2, 3]])], 1)
    assert hosts.tolist() == [-0.5, -0.25] and parasites[0] == 0 < parasites[1]


def test_on_a_grid_parents_are_neighbours():
    around = neighbourhoods(47)
    assert all(
        len(set(cells)) == 9 and all(cell in around[other] for other in cells) for cell, cells in enumerate(around)
    )
    winners = local_winners(np.where(np.arange(47) == 20, 1.0, np.nan), 200, np.random.default_rng(0))
    assert set(np.flatnonzero(winners == 20)) == set(around[20])
