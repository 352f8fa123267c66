import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from guesses import TUNED

import arena
from arena import ArenaError
from arena.coevolution.fitness import MatchResults, fitness_from
from arena.matches.strategies.game_runs import GameRun

SHORT = {"options": {"steps": 20}, "seed": 1}
PLAIN = SHORT | {"method": "plain"}


@pytest.mark.parametrize("population", [2, 3, 5, 7, 33])
@pytest.mark.parametrize("game", ["soccer", "predator-prey"])
def test_every_topology_plays_its_count(game, population):
    n, k = population, min(3, population - (game == "soccer"))
    counts = {
        "single-elimination": (n - 1, 4 * (n - 1)),
        "round-robin": (n * (n - 1) // 2, n * n),
        "random-pairing": ((n + 1) // 2, n),
        "k-random": ((n * k + 1) // 2, n * k),
    }
    for topology, count in counts.items():
        settings = {"topology": topology, "opponents": 3, "population": n, "generations": 3, "episodes": 5}
        result = arena.evolve(game, archive=0, **settings, **PLAIN)
        assert result.matches == 3 * count[game != "soccer"] < result.all_matches
        assert result.steps == result.matches * 5 * 20
        assert arena.evolve(game, archive=2, sharing=True, **settings, **PLAIN).matches > result.matches


def test_unequal_populations():
    settings = {"population": 9, "second_population": 4, "opponents": 3, "archive": 1, "generations": 2}
    assert arena.evolve("predator-prey", **settings, **PLAIN).matches == 2 * 9 * 3 + 9 + 4


@pytest.mark.parametrize(
    "settings", [{"method": "plain", "generations": 8}, {"method": "hybrid", "generations": TUNED, "episodes": 2}]
)
@pytest.mark.parametrize("game", ["soccer", "predator-prey"])
def test_one_seed_gives_one_result_and_leaves_global_chance_alone(game, settings):
    def champions(threads, global_seed, seed=1):
        random.seed(global_seed)
        np.random.seed(global_seed)  # noqa: NPY002
        result = arena.evolve(game, options={"steps": 40}, population=40, seed=seed, threads=threads, **settings)
        assert random.random() == random.Random(global_seed).random()
        assert np.random.rand() == np.random.RandomState(global_seed).rand()  # noqa: NPY002
        return result.champions

    assert champions(1, 10) == champions(2, 20) != champions(2, 20, seed=2)


@pytest.mark.parametrize("budget", [60, 333, 2000, 7001])
@pytest.mark.parametrize("game", ["soccer", "predator-prey"])
def test_a_budget_is_used_and_never_exceeded(game, budget):
    result = arena.evolve(game, population=6, opponents=2, archive=1, budget=budget, **PLAIN)
    assert 0.97 * budget - 30 < result.all_matches <= budget


@pytest.mark.parametrize(("method", "generations"), [("plain", 40), ("hybrid", TUNED - 2)])
def test_a_short_run_learns_to_beat_the_chaser(method, generations):
    champion = arena.evolve("soccer", method=method, population=128, generations=generations, seed=0).champions["team"]
    wins = arena.play("soccer", champion, "chaser", episodes=200, seed=0).wins
    assert wins[0] > 2 * wins[1]


@pytest.mark.parametrize("method", ["hybrid", "plain"])
def test_a_run_can_start_from_given_strategies(method):
    settings = {"method": method, "population": 8, "generations": 1, "seed": 0}
    champion = arena.evolve("soccer", start=["tactician"], **settings).champions["team"]
    assert arena.play("soccer", champion, "tactician", seed=0).scores == (0, 0)


def test_the_play_off_passes_over_a_weak_last_generation(tmp_path):
    settings = {"population": 8, "generations": 60, "elites": 0, "tournament": 1, "seed": 0}  # drift, not selection
    arena.evolve("soccer", method="plain", start=["tactician"], out=tmp_path, **settings)
    assert arena.play("soccer", tmp_path, f"{tmp_path}@60", seed=0).wins[0] >= 14


@pytest.mark.parametrize("sharing", [False, True])
def test_an_overflow_never_scores_well(sharing):
    results = np.array([[np.inf, 0], [5, 1], [np.nan, 0]])
    meetings = MatchResults(np.array([[0, 1], [2, 3], [4, 5]]), results, results, np.tile([1.0, 0], (3, 1)))
    assert np.nanargmax(fitness_from(meetings, [6], sharing, None)[0]) == 2


def test_flags_override_the_file_which_overrides_the_defaults(cli):
    text = 'method = "plain"\nPopulation = 6\ngenerations = 9\nmax-nodes = 12\ntopology = "Round Robin"\n'
    text += "[options]\nsteps = 10\n"
    Path("settings.toml").write_text(text)
    result = cli("evolve", "soccer", "--config", "settings.toml", "--generations", 2, "--archive", 0, "--json").json
    assert (result["generations"], result["matches"], result["steps"]) == (2, 30, 30 * 16 * 10)
    assert result["mean_nodes"] <= 12 and Path(result["champions"]["team"]).is_file()
    assert GameRun(result["folder"]).description["settings"]["seed"] == result["seed"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("populaton = 5", "no key 'populaton'. Did you mean 'population'"),
        ("population = 1", "greater than or equal to 2"),
        ('topology = "swiss"', "k-random"),
        ("budget = 3", "One generation needs a budget of"),
        ("max_nodes = 1", "at least 2"),
        ('topology = "round-robin"\npopulation = 100000', "limit"),
        ("population = ", "not valid TOML"),
    ],
)
@pytest.mark.parametrize("method", ["hybrid", "plain"])
def test_bad_settings_are_refused_before_anything_is_written(cli, line, message, method):
    Path("settings.toml").write_text(line)
    result = cli("evolve", "soccer", "--config", "settings.toml", "--method", method)
    assert result.code == 2 and result.err.startswith("Error: ") and message in result.err
    assert [path.name for path in Path().iterdir()] == ["settings.toml"]


def test_earlier_results_are_never_overwritten_unasked(tmp_path):
    def evolve(out, **more):
        return arena.evolve("soccer", population=4, out=tmp_path / out, **SHORT | {"generations": 3} | more)

    evolve("run")
    (tmp_path / "run" / "notes.txt").write_text("mine")
    with pytest.raises(ArenaError, match="--overwrite"):
        evolve("run")
    with pytest.raises(ArenaError, match="other files"):
        evolve(".", overwrite=True)
    evolve("run", overwrite=True, generations=2)
    assert GameRun(tmp_path / "run").generations == 2 and (tmp_path / "run" / "notes.txt").exists()


def test_evolving_imports_no_pygame_and_help_no_numpy():
    script = """
import sys, arena.cli
assert "numpy" not in sys.modules
arena.evolve("soccer", population=4, generations=1)
print(sorted({"pygame", "sklearn", "matplotlib", "pandas"} & sys.modules.keys()))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_rules_whose_global_draws_would_be_frozen_are_refused(cli):
    source = arena.load_game("soccer").source.replace(b"random.uniform(-0.3, 0.3)", b"__import__('random').random()")
    Path("frozen.py").write_bytes(source)
    assert "global `random`" in cli("evolve", "frozen.py").err
