"""A seed gives one hybrid run, however it is computed and wherever it is stopped."""

import os
import subprocess
import sys

import pytest
from guesses import TUNED, hybrid_run
from PIL import Image

import arena
from arena.coevolution.hybrid.search import START_GENERATIONS
from arena.matches.strategies.game_runs import GameRun

SMALL = {"method": "hybrid", "options": {"steps": 12}, "population": 48, "episodes": 4, "seed": 1}


def outcome(result):
    return result.champions, result.all_matches, result.steps, list(GameRun(result.folder).records())


@pytest.mark.parametrize("name", ["soccer", "predator-prey", "grid-soccer"])
def test_threads_and_stops_change_nothing(tmp_path, name):
    whole = outcome(hybrid_run(name, out=tmp_path / "whole", **SMALL))
    for stop, threads in [(START_GENERATIONS // 2, 1), (START_GENERATIONS + 2, 2)]:
        hybrid_run(name, generations=stop, out=tmp_path / str(stop), threads=threads, **SMALL)
        assert outcome(arena.resume(tmp_path / str(stop), generations=TUNED, threads=threads)) == whole


@pytest.mark.parametrize("against", [[], ["random"]])
def test_a_run_may_be_stopped_after_every_generation(tmp_path, game, against):
    total = START_GENERATIONS + 7
    whole = outcome(hybrid_run(game, generations=total, against=against, out=tmp_path / "whole"))
    hybrid_run(game, generations=START_GENERATIONS - 1, against=against, out=tmp_path / "parts")
    for stop in range(START_GENERATIONS, total + 1):
        parts = arena.resume(tmp_path / "parts", generations=stop, threads=1)
    assert outcome(parts) == whole
    assert outcome(arena.resume(tmp_path / "parts", threads=1)) == whole


def test_another_seed_gives_another_champion(game):
    assert hybrid_run(game, seed=1).champions != hybrid_run(game, seed=2).champions


def test_the_order_of_python_s_sets_changes_nothing():
    settings = SMALL | {"generations": TUNED, "threads": 1}
    script = f"import arena; print(arena.evolve('soccer', **{settings}).champions)"
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    there = subprocess.check_output([sys.executable, "-c", script], text=True, env=environment)
    assert there.strip() == str(arena.evolve("soccer", **settings).champions)


def test_a_generation_s_champion_is_the_program_in_the_log(tmp_path, game):
    role = next(iter(hybrid_run(game, out=tmp_path / "run").champions))
    records = list(GameRun(tmp_path / "run").records())
    for generation in (1, START_GENERATIONS, TUNED):
        shown = arena.show(f"{tmp_path / 'run'}@{generation}", role=role, raw=True)
        assert all(line in shown for line in records[generation - 1]["roles"][role]["program"].values())


def test_a_tuned_run_can_be_reported_and_watched(tmp_path, game):
    hybrid_run(game, out=tmp_path / "run")
    assert "<svg" in arena.report(tmp_path / "run", samples=4, episodes=2, threads=1).page.read_text(encoding="utf-8")
    rows = (tmp_path / "run" / "report" / "generations.csv").read_text(encoding="utf-8-sig").splitlines()
    assert len(rows) > TUNED and "nan" not in rows[-1].lower()
    arena.watch(tmp_path / "run", export=tmp_path / "run.png", width=320, seed=1, threads=1)
    with Image.open(tmp_path / "run.png") as picture:
        assert len(picture.getcolors(10**6)) > 10
