"""A seed gives the results that it has always given, whether or not the run is stopped on the way."""

import json

import pytest
from pins import runs

import arena

PINNED = json.loads(runs.VALUES.read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("arena.sweeps.sweeping.write_sweep_page", lambda swept: None)  # it is slow to draw


def stop_after_three(progress):
    if progress.generation == 3:
        raise KeyboardInterrupt


@pytest.mark.parametrize("name", runs.RUNS)
def test_a_run_whole_and_resumed(name):
    whole = runs.summary(runs.begin(name))
    with pytest.raises(KeyboardInterrupt):
        runs.begin(name, progress=stop_after_three)
    assert runs.summary(arena.resume("run", problem=runs.PROBLEMS.get(name), threads=1)) == whole
    if "surrogate" in name and runs.arithmetic() != PINNED["arithmetic"]:
        pytest.skip("this processor or library rounds an SVM's weights differently")
    assert whole == PINNED[name]


@pytest.mark.parametrize("name", runs.OTHERS)
def test_budgets_leagues_and_sweeps(name):
    assert runs.rounded(runs.OTHERS[name]()) == PINNED[name]
