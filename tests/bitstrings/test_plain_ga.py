import numpy as np
import pytest

import arena
from arena.bitstrings import cache as bit_memory
from arena.bitstrings.ga import bit_ga
from arena.bitstrings.settings import BitSettings
from arena.errors import ArenaError
from arena.store.runs import Run


def ones(bits):
    return bits.sum()


@pytest.mark.parametrize("population", [2, 3, 7, 33])
def test_each_string_is_paid_for_once_and_within_the_budget(population):
    seen = []

    def objective(bits):
        seen.append(tuple(bits))
        return bits.sum()

    solved = arena.solve(objective, bits=40, population=population, budget=200, seed=1)
    assert 200 - population < solved.evaluations == len(seen) == len(set(seen)) <= 200
    so_far = np.maximum.accumulate(np.sum(seen, axis=1))
    assert solved.curve == tuple((i + 1, so_far[i]) for i in np.flatnonzero(np.diff(so_far, prepend=-1)))
    assert solved.best == so_far[-1] == solved.solution.count("1")


def test_a_budget_that_cannot_be_spent_still_ends(caplog):
    assert arena.solve(ones, bits=3, budget=10_000, seed=1).evaluations == 8
    assert "below its budget" in caplog.text


def test_a_full_memory_begins_afresh(monkeypatch):
    monkeypatch.setattr(bit_memory, "CAPACITY", 50)
    solved = arena.solve(ones, bits=20, budget=1_000, seed=1)
    assert solved.best == 20 and solved.evaluations <= 1_000


@pytest.mark.parametrize("selection", ["tournament", "proportionate"])
def test_nan_is_the_worst(selection):
    solved = arena.solve(lambda bits: np.nan if bits[0] else bits.sum(), bits=8, selection=selection, seed=1)
    assert (solved.best, solved.solution) == (7, "01111111")


def test_children_mix_evenly_and_flip_one_bit_on_average():
    def ones_of_children(**settings):
        parents, rng = arena.Population(np.array([[False] * 50, [True] * 50]), np.zeros(2)), np.random.default_rng(1)
        first, second = np.repeat([0, 1], 4000).reshape(2, -1)
        return bit_ga(BitSettings(bits=50, **settings)).vary(parents, first[:0], first, second, rng).sum(axis=1)

    mixed, flipped = ones_of_children(mutation=0), ones_of_children(crossover=0)
    assert (mixed.mean(), mixed.var(), flipped.mean()) == pytest.approx((25, 12.5, 1), rel=0.07)


@pytest.mark.parametrize("problem", ["knapsack", "numbers", ones])
def test_resuming_changes_nothing(tmp_path, problem):
    instance = tmp_path / "items"
    instance.write_text(f"30 400 {' '.join(map(str, np.random.default_rng(0).integers(1, 99, 60)))}")
    given = {"seed": 1, "bits": 30, "instance": instance if problem == "knapsack" else None}
    whole = arena.solve(problem, generations=10, out=tmp_path / "whole", **given)
    arena.solve(problem, generations=4, out=tmp_path / "parts", **given)
    instance.unlink()
    run = Run(tmp_path / "parts")
    function = problem if callable(problem) else None
    resumed = arena.resume(run.folder, generations=10, problem=function)
    assert (resumed.curve, resumed.solution) == (whole.curve, whole.solution)
    assert list(run.records()) == list(Run(tmp_path / "whole").records())


def test_a_run_of_a_function_needs_it_again(tmp_path):
    arena.solve(ones, bits=8, generations=2, out=tmp_path)
    with pytest.raises(ArenaError, match="give the function again"):
        arena.resume(tmp_path)


@pytest.mark.parametrize(
    ("problem", "given", "message"),
    [
        ("knapsack", {}, "--instance"),
        ("knapsack", {"instance": "no-such-file"}, "Cannot read"),
        ("number", {}, "Did you mean 'numbers'"),
        ("numbers", {"dimensions": 3}, "equal dimensions"),
        ("numbers", {"surrogate": True}, "needs an objective"),
        ("numbers", {"populaton": 3}, "Did you mean 'population'"),
        ("numbers", {"shared_opponents": True, "topology": "round-robin"}, "k-random only"),
        (ones, {}, "bits=100"),
        (ones, {"bits": 8, "budget": 5}, "budget of 30"),
        (ones, {"bits": 100_000, "population": 1_000}, "at most"),
        (ones, {"bits": 8, "real": 31}, "more than the population"),
        (lambda: 1, {"bits": 8}, "function of one bit string"),
        (lambda bits: None, {"bits": 8}, "returned None"),
        (lambda bits: bits, {"bits": 8}, "one number"),
        (lambda first, second: "1", {"bits": 8}, "lead"),
    ],
)
def test_bad_input_is_refused(problem, given, message):
    with pytest.raises(ArenaError, match=message):
        arena.solve(problem, **given)


def test_settings_that_do_nothing_are_pointed_out(caplog):
    arena.solve(ones, bits=8, generations=1, alpha=0.5, topology="round-robin", opponents=15)
    assert [record.message.split("'")[1] for record in caplog.records] == ["topology", "alpha"]
