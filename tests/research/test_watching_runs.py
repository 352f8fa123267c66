"""Callbacks, histories, time limits and a result's display."""

import itertools
import pickle
from functools import partial

import pandas as pd
import pytest
from pins import runs

import arena
from arena.evolution import loop

KINDS = {
    "game": partial(runs.evolve, True),
    "table": runs.fit,
    "formula": partial(runs.formula, "quintic"),
    "knapsack": partial(runs.knapsack, surrogate=True),
    "numbers": partial(arena.solve, "numbers"),
}
kinds = pytest.mark.parametrize("kind", KINDS)


@kinds
def test_a_callback_sees_each_generation_and_ends_the_run_as_a_limit_would(kind):
    seen = []

    def until_three(generation):
        seen.append((generation.number, generation.record["generation"], len(generation.populations[0].fitness) > 1))
        return generation.number == 3

    stopped = KINDS[kind](generations=9, seed=1, callback=until_three, out="stopped")
    assert seen == [(number, number, True) for number in (1, 2, 3)]
    assert runs.summary(stopped) == runs.summary(KINDS[kind](generations=3, seed=1, out="short"))
    assert arena.resume("stopped").generations == 9


def test_a_callback_cannot_spend_matches():
    with pytest.raises(arena.ArenaError, match="no results by case"):
        runs.evolve(generations=1, callback=lambda generation: generation.populations[0].results)


@kinds
def test_the_history_is_the_same_in_memory_on_disk_and_after_resuming(kind):
    history = KINDS[kind](generations=4, seed=1).history
    KINDS[kind](generations=2, seed=1, out="run")
    pd.testing.assert_frame_equal(arena.resume("run", generations=4).history, history)
    pd.testing.assert_frame_equal(arena.history("run"), history)
    rows = 2 if kind in ("game", "numbers") else 1
    assert history.generation.tolist() == [number for number in (1, 2, 3, 4) for _ in range(rows)]


@kinds
def test_time_is_a_limit_of_every_run(kind, monkeypatch):
    clock = itertools.count(step=1000)  # every generation seems to take this long
    monkeypatch.setattr(loop, "time", type("Clock", (), {"perf_counter": clock.__next__}))
    assert KINDS[kind](time=2500, seed=1).generations == 2  # a third would end too late
    assert KINDS[kind](time=1e-9, seed=1, out="run").generations == 1
    assert arena.resume("run", time=5000).generations > 1


def test_a_result_is_displayed_with_users_text_as_text():
    table = pd.DataFrame({"x": range(20), "<b>y": [3 * x for x in range(20)]})
    fitted = arena.fit(table, population=10, generations=2, seed=1)
    assert "&lt;b&gt;y" in fitted._repr_html_() and fitted.formula in fitted._repr_html_()
    assert "Champion tortoise" in runs.evolve(True, generations=1)._repr_html_()
    solved = runs.knapsack(generations=1)
    assert solved.solution in solved._repr_html_() and "_records" not in repr(solved)


def test_a_result_s_history_stays_its_own(tmp_path, monkeypatch):
    first = pickle.loads(pickle.dumps(runs.knapsack(generations=2, seed=1, out="run")))
    arena.resume("run", generations=5)
    monkeypatch.chdir(tmp_path / "run")
    assert len(first.history) == 2
    monkeypatch.chdir(tmp_path)
    runs.knapsack(generations=5, seed=2, out="run", overwrite=True)
    with pytest.raises(arena.ArenaError, match="overwritten"):
        _ = first.history
