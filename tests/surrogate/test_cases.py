import numpy as np
import pandas as pd
import pytest

import arena
from arena import ArenaError
from arena.regression.problems import Problem
from arena.store.runs import Run

SMALL = {"seed": 1, "population": 60, "surrogate": True, "surplus": 3}
FITNESSES = ["objective", "csaw", "psaw", "competitive", "host-parasite"]


def table(classes=False):
    frame = pd.DataFrame(np.random.default_rng(0).uniform(-2, 2, (200, 3)), columns=["a", "b", "c"])
    y = frame.a * frame.b + np.sin(2 * frame.c)
    return frame.assign(y=np.where(y > 1, "high", np.where(y < -1, "low", "middling")) if classes else y)


def outcome(result):
    payoff = result.surrogate
    return result.curve, payoff.screened, payoff.audited, payoff.accuracy, list(Run(result.folder).records())


def test_screening_beats_plain_evolution_with_twice_the_evaluations_and_a_coin():
    def median(**settings):
        return np.median([arena.solve("quintic", seed=seed, population=200, **settings).best for seed in range(7)])

    controls = median(budget=6000), median(budget=3000, surrogate=True, predictor="coin")
    assert median(budget=3000, surrogate=True) < min(controls)


@pytest.mark.parametrize("fitness", FITNESSES)
def test_three_and_four_generations_of_a_problem_equal_seven(tmp_path, fitness):
    whole = arena.solve("quintic", generations=7, fitness=fitness, tolerance=0.05, out=tmp_path / "whole", **SMALL)
    arena.solve("quintic", generations=3, fitness=fitness, tolerance=0.05, out=tmp_path / "parts", **SMALL)
    assert whole.surrogate.screened > 0 and whole.evaluations == 7 * 60
    assert outcome(arena.resume(tmp_path / "parts", generations=7)) == outcome(whole)


@pytest.mark.parametrize("classes", [False, True])
def test_one_and_four_generations_of_a_fit_equal_five(tmp_path, classes):
    whole = arena.fit(table(classes), generations=5, out=tmp_path / "whole", threads=1, **SMALL)
    arena.fit(table(classes), generations=1, out=tmp_path / "parts", threads=2, **SMALL)
    resumed = arena.resume(tmp_path / "parts", generations=5, threads=2)
    assert whole.surrogate.screened == 4 * 120 and whole.surrogate.accuracy > 0.6
    assert (resumed.formula, outcome(resumed)) == (whole.formula, outcome(whole))


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({"population": 5}, "too little data"), ({"error": "hits", "tolerance": 1e15}, "all alike")],
)
def test_it_is_set_aside_when_it_cannot_learn(settings, reason, caplog):
    payoff = arena.solve("quintic", generations=4, **SMALL | settings).surrogate
    assert (payoff.screened, payoff.fallbacks) == (0, 3) and caplog.text.count(reason) == 1


def test_with_no_surplus_it_is_plain_evolution():
    idle = arena.solve("quintic", generations=6, **SMALL | {"surplus": 1})
    assert idle.curve == arena.solve("quintic", generations=6, seed=1, population=60).curve


def test_what_it_cannot_screen_is_refused():
    with pytest.raises(ArenaError, match="grid"):
        arena.solve("quintic", fitness="host-parasite", grid=True, **SMALL)
    with pytest.raises(ArenaError, match="your own functions"):
        arena.solve(Problem({"x": np.arange(9.0)}, objective=np.sum), **SMALL)


def test_output_and_report_say_whether_it_paid(cli):
    table().to_csv("table.csv", index=False)
    flags = "--surrogate", "--generations", 3, "--population", 60, "--seed", 1
    assert "screened out 600" in cli("fit", "table.csv", *flags).out
    assert cli("solve", "quintic", *flags, "--json").json["surrogate"]["screened"] == 600
    assert cli("fit", "table.csv", *flags, "--out", "run", "--json").json["surrogate"]["audited"] > 0
    assert "Did the surrogate pay?" in arena.report("run").page.read_text(encoding="utf-8")
