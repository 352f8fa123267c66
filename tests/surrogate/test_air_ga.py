import zlib

import numpy as np
import pytest

import arena
from arena.bitstrings.air_ga import AirGA
from arena.bitstrings.ga import bit_ga
from arena.bitstrings.objective import ObjectiveEvaluator
from arena.bitstrings.settings import BitSettings
from arena.evolution.loop import Loop
from arena.evolution.objectives import as_objective
from arena.evolution.search import PopulationSearch
from arena.store.runs import Run

WORTH = np.random.default_rng(0).normal(size=80)
variants = pytest.mark.parametrize("variant", ["screened", "mixed", "alternating"])


def worth(bits):
    return bits @ WORTH


def solve(objective=worth, **given):
    return arena.solve(objective, **{"bits": 80, "seed": 1, "surrogate": True} | given)


def air_search(settings):
    ga, evaluator = bit_ga(settings), ObjectiveEvaluator(as_objective(worth), settings)
    return PopulationSearch([ga], evaluator, settings.seed, AirGA(ga, evaluator, settings))


@variants
def test_evaluating_everyone_is_the_plain_ga(variant):
    assert solve(variant=variant, real=30, generations=20).curve == solve(surrogate=False, generations=20).curve


@pytest.mark.parametrize("variant", ["mixed", "alternating"])
def test_the_air_ga_itself_becomes_the_plain_ga(variant):
    settings = BitSettings(bits=80, seed=1, variant=variant, real=30, generations=20)
    search = air_search(settings)
    Loop(search, settings).evolve()
    assert tuple(map(tuple, search.evaluator.state.champion.curve)) == solve(surrogate=False, generations=20).curve


@variants
@pytest.mark.parametrize("population", [2, 3, 7, 33])
def test_the_best_is_real_and_the_budget_holds(variant, population):
    real = []

    def objective(bits):
        real.append(worth(bits))
        return real[-1]

    solved = solve(objective, variant=variant, population=population, real=1 + population // 3, budget=150)
    assert solved.evaluations == len(real) <= 150
    assert solved.best == max(real) == worth(np.array(list(solved.solution), int))


@pytest.mark.parametrize(
    ("variant", "spent"), [("screened", [10] * 6), ("mixed", [10] * 6), ("alternating", [0, 0, 30, 0, 0, 30])]
)
def test_real_evaluations_in_each_generation(tmp_path, variant, spent):
    solve(variant=variant, real=10, elites=0, generations=7, out=tmp_path)
    assert np.diff([0] + [r["evaluations"] for r in Run(tmp_path).records()]).tolist() == [30, *spent]


def test_the_papers_svms_come_every_t_generations_from_new_individuals_only():
    settings = BitSettings(bits=80, seed=1, variant="mixed", real=10, relearn=3, generations=8)
    search, sizes = air_search(settings), []
    Loop(search, settings).evolve(
        lambda _: sizes.append((len(search.surrogate.model.ensemble.members), len(search.surrogate.model.fitness)))
    )
    assert sizes == [(1, 0), (1, 10), (1, 20), (2, 0), (2, 10), (2, 20), (3, 0), (3, 10)]


@variants
@pytest.mark.parametrize("given", [{}, {"kernel": "rbf"}, {"predictor": "coin"}])
def test_resuming_changes_nothing(tmp_path, variant, given):
    before = np.random.get_state()[1].copy(), np.random.get_state()[2]  # noqa: NPY002
    whole = solve(variant=variant, generations=14, out=tmp_path / "whole", **given)
    solve(variant=variant, generations=6, out=tmp_path / "parts", **given)
    run = Run(tmp_path / "parts")
    resumed = arena.resume(run.folder, generations=14, problem=worth)
    assert resumed.curve == whole.curve and list(run.records()) == list(Run(tmp_path / "whole").records())
    assert Run(run.folder).description["surrogate"]["accuracy"] == whole.surrogate.accuracy
    np.testing.assert_equal(np.random.get_state()[1:3], before)  # noqa: NPY002


@variants
def test_flat_fitness_falls_back_to_real_evaluations(caplog, variant):
    payoff = solve(lambda bits: 1, variant=variant, generations=10).surrogate
    assert (payoff.saved, payoff.screened, payoff.fallbacks) == (0, 0, 9) and "all alike" in caplog.text


@variants
def test_what_cannot_be_learnt_falls_back(caplog, variant):
    solved = solve(lambda bits: zlib.crc32(np.packbits(bits)), variant=variant, generations=80)
    assert solved.surrogate.fallbacks > 15 and "audited predictions" in caplog.text
    assert solved.surrogate.accuracy == pytest.approx(0.5, abs=0.1)


@variants
def test_a_tiny_space_is_used_up_and_the_run_ends(variant):
    solved = solve(lambda bits: bits.sum(), bits=4, variant=variant, budget=1_000)
    assert solved.best == 4 and solved.evaluations <= 16


def test_screening_beats_the_controls_with_half_their_evaluations(tmp_path):
    instance = tmp_path / "items"
    instance.write_text(f"150 1500 {' '.join(map(str, np.random.default_rng(3).integers(1, 1001, 300)))}")

    def quality(**given):
        return np.mean([arena.solve("knapsack", instance=instance, seed=seed, **given).best for seed in range(4)])

    controls = [{}, {"population": 15}, {"surrogate": True, "predictor": "coin", "surplus": 2}]
    assert quality(budget=2_000, surrogate=True) > max(quality(budget=4_000, **control) for control in controls)


@variants
@pytest.mark.parametrize("failure", [np.nan, -np.inf, -1e300])
def test_failed_evaluations_are_learnt_as_the_worst(variant, failure):
    solved = solve(lambda bits: failure if bits[0] else worth(bits), variant=variant, generations=12)
    assert solved.solution[0] == "0" and solved.surrogate.accuracy > 0.5
