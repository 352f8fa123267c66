"""Which settings a game's run gets: those given, over the game's own, over the defaults."""

from pathlib import Path

import pytest
from game_files import UNCOMPILED, own_settings, sumo

import arena
from arena.evolution.game_settings import game_settings
from arena.matches.rules.engine import engine_of


def chosen(folder, own, *changes, **given):
    return game_settings(engine_of(sumo(folder, own_settings(own), *changes)), given)


@pytest.mark.parametrize(
    ("own", "given", "expected"),
    [
        ({}, {}, (48, 2, 3000, None)),
        ({"population": 10, "generations": 5}, {}, (10, 2, None, 5)),
        ({"sharing": True}, {"generations": 7, "episodes": 6}, (48, 6, None, 7)),
        ({}, {"surrogate": True}, (48, 2, 3000, None)),
    ],
)
def test_an_uncompiled_game_gets_small_defaults(tmp_path, own, given, expected):
    settings = chosen(tmp_path, own, UNCOMPILED, **given)
    assert (settings.population, settings.episodes, settings.budget, settings.generations) == expected


def test_a_description_lists_the_small_defaults(tmp_path):
    text = " ".join(arena.describe(sumo(tmp_path, own_settings({"archive": 3}), UNCOMPILED)).split())
    usual, plain = text.split("## Settings")[1].split("--method plain")
    assert "| `budget` | 3000 |" in usual and "archive" not in usual
    assert "| `budget` | 3000 |" in plain and "| `archive` | 3 |" in plain


def test_the_new_game_needs_no_settings(tmp_path):
    assert "## Settings" not in arena.describe(sumo(tmp_path))


def test_a_table_under_plain_counts_for_that_method_alone(tmp_path):
    own = {"budget": 900, "episodes": 3, "Plain": {"Generations": 5, "population": 10}}
    path = sumo(tmp_path, own_settings(own))
    hybrid, plain = (game_settings(engine_of(path), given) for given in ({}, {"method": "Plain"}))
    assert (hybrid.method, hybrid.budget, hybrid.generations, hybrid.episodes) == ("hybrid", 900, None, 3)
    assert (plain.method, plain.budget, plain.generations, plain.episodes) == ("plain", None, 5, 3)
    assert plain.population == 10 != hybrid.population


@pytest.mark.parametrize(
    ("own", "given", "method"),
    [
        ({}, {}, "hybrid"),
        ({}, {"archive": 0}, "plain"),
        ({}, {"surrogate": "yes"}, "plain"),
        ({}, {"surrogate": "no", "sharing": False, "functions": None}, "hybrid"),
        ({"archive": 3, "sharing": True}, {}, "hybrid"),
        ({"surrogate": True}, {}, "plain"),
        ({"surrogate": True}, {"surrogate": False}, "hybrid"),
        ({"functions": "+ unit"}, {}, "plain"),
        ({"method": "plain"}, {}, "plain"),
        ({"method": "plain"}, {"method": "hybrid"}, "hybrid"),
    ],
)
def test_the_method_is_hybrid_unless_plain_is_named_or_needed(tmp_path, own, given, method):
    assert chosen(tmp_path, own, **given).method == method


def test_a_setting_of_the_plain_method_says_that_it_chose_it_or_is_refused(cli):
    flags = "evolve", "soccer", "--set", "steps=2", "--population", 4, "--generations", 1, "--archive", 1
    assert "uses --method plain, as only it has archive" in cli(*flags).err
    assert "only it has" not in cli(*flags, "--method", "plain").err
    refused = cli(*flags, "--method", "hybrid")
    assert refused.code == 2 and "Only the plain method has archive" in refused.err


@pytest.mark.parametrize(("word", "islands", "population"), [("false", 4, 200), ("no", 4, 200), ("true", 1, 128)])
def test_surrogate_may_be_a_word(tmp_path, word, islands, population):
    settings = chosen(tmp_path, {"Islands": 4, "population": "200"}, Surrogate=word, method="plain")
    assert (settings.islands, settings.population) == (islands, population)


def test_a_given_length_replaces_the_game_s_however_either_is_spelt(tmp_path):
    settings = chosen(tmp_path, {"Budget": 500, "max-nodes": 9}, GENERATIONS=3, max_nodes=11)
    assert (settings.budget, settings.generations, settings.max_nodes) == (None, 3, 11)


@pytest.mark.parametrize("given", [{}, {"opponents": 3}, {"surrogate": True}])
def test_opponents_or_a_surrogate_replace_a_game_s_knock_out(tmp_path, given):
    topology = chosen(tmp_path, {"topology": "single-elimination"}, **given).topology
    assert topology == ("k-random" if given else "single-elimination")


def test_a_settings_file_spells_options_as_set_does(cli, tmp_path):
    path = sumo(tmp_path, ("    view = (", "    ring_size: float = option(1.0)\n    view = ("))
    Path("settings.toml").write_text("population = 4\ngenerations = 1\n[Options]\nring-size = 2\n")
    assert arena.evolve(path, config="settings.toml", threads=1).champions["wrestler"].options["ring_size"] == 2


def test_settings_that_are_no_dict_are_the_game_s_fault(tmp_path):
    with pytest.raises(arena.GameError):
        chosen(tmp_path, 5)


@pytest.mark.parametrize("method", ["hybrid", "plain"])
def test_a_run_that_ended_on_its_game_s_budget_can_be_lengthened(cli, tmp_path, method):
    path = sumo(tmp_path, own_settings({"method": method, "population": 8, "budget": 200}))
    total = cli("evolve", path, "--seed", 1, "--threads", 1, "--out", "run", "--json").json["generations"] + 3
    assert "already spent" in cli("resume", "run", "--budget", 100).err
    longer = arena.resume("run", generations=total, threads=1)
    assert longer.generations == total and longer.all_matches > 200
    assert longer.champions == arena.evolve(path, generations=total, seed=1, threads=1).champions
