"""Which settings a game's run gets: those given, over the game's own, over the defaults."""

from pathlib import Path

import pytest
from game_files import UNCOMPILED, sumo

import arena
from arena.evolution.game_settings import game_settings
from arena.matches.engine import engine_of

TEMPLATE_S = '{"population": 128, "generations": 60}'


def chosen(folder, own, *changes, **given):
    return game_settings(engine_of(sumo(folder, (TEMPLATE_S, repr(own)), *changes)), given)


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
    text = " ".join(arena.describe(sumo(tmp_path, (TEMPLATE_S, '{"archive": 3}'), UNCOMPILED)).split())
    assert "| `budget` | 3000 |" in text and "| `archive` | 3 |" in text


@pytest.mark.parametrize(("word", "islands", "population"), [("false", 4, 200), ("no", 4, 200), ("true", 1, 128)])
def test_surrogate_may_be_a_word(tmp_path, word, islands, population):
    settings = chosen(tmp_path, {"Islands": 4, "population": "200"}, Surrogate=word)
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


def test_a_run_that_ended_on_its_game_s_budget_can_be_lengthened(cli, tmp_path):
    path = sumo(tmp_path, (TEMPLATE_S, '{"population": 8, "budget": 200}'))
    total = cli("evolve", path, "--seed", 1, "--threads", 1, "--out", "run", "--json").json["generations"] + 3
    assert "already spent" in cli("resume", "run", "--budget", 100).err
    longer = arena.resume("run", generations=total, threads=1)
    assert longer.generations == total and longer.all_matches > 200
    assert longer.champions == arena.evolve(path, generations=total, seed=1, threads=1).champions
