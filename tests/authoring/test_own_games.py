"""Users' game files, compiled or not, in each command."""

import shutil
import sys

import pytest
from game_files import UNCOMPILED, added_at_top, edit, piles, sumo

import arena
from arena.coevolution.hybrid.search import START_GENERATIONS

QUICK = ("--seed", 1, "--population", 16, "--generations", 3, "--threads", 1)
MIDPOINT = "def midpoint(a: Vec, b: Vec) -> Vec:\n    return (a + b) * 0.5\n"


def with_primitive(source):
    listed = ("    view = (", "    primitives = [midpoint]\n    view = (")
    return added_at_top(source), listed, ("unit(rival)", "midpoint(rival, centre)")


def history(run, total):
    return [arena.show(f"{run}@{generation}") for generation in range(total - 3, total + 1)], arena.show(run)


def test_the_new_game_evolves_better_play_at_once(cli):
    assert "arena check air-hockey.py" in cli("new-game", "air-hockey").out
    assert cli("evolve", "air-hockey.py", "--seed", 1, "--generations", 12, "--threads", 1, "--out", "run").code == 0
    for opponent in ("random", "squatter"):
        assert arena.play("air-hockey.py", "run", opponent, episodes=100, seed=2).wins[0] >= 80


@pytest.mark.parametrize("name", ["2048", "state", "my_game.py", "new folder/ring", "игра"])
def test_any_sensible_name_gives_a_game(name, tmp_path):
    assert arena.load_game(arena.new_game(tmp_path / name)).roles()[0].name == "wrestler"


@pytest.mark.parametrize("name", ["", "a b", "soccer", "random", "x" * 300])
def test_a_name_that_would_give_trouble_is_refused(name, cli, tmp_path):
    assert cli("new-game", name).code == 2
    assert list(tmp_path.iterdir()) == []


def test_new_game_never_overwrites(cli, tmp_path):
    (tmp_path / "mine.py").write_text("my work")
    assert cli("new-game", "mine").code == 2
    assert (tmp_path / "mine.py").read_text() == "my work"


def test_a_game_in_any_folder_brings_its_own_primitive(cli, tmp_path):
    path = sumo(tmp_path / "some where", *with_primitive(MIDPOINT))
    assert cli("evolve", path, *QUICK, "--out", "run").code == 0
    assert cli("resume", "run", "--generations", 4, "--json").json["generations"] == 4
    assert cli("play", path, "run", "charger", "--json").json["episodes"] == 16
    assert "def midpoint" in cli("show", "charger", "--game", path, "--format", "python").out
    assert "`midpoint(a, b)`" in cli("games", path).out


def test_a_primitive_with_if_plays_as_its_traceable_twin_does(tmp_path):
    branching = MIDPOINT.replace("    return", "    if a.x != a.x:\n        return b\n    return")
    games = [sumo(tmp_path / f"{i}", UNCOMPILED, *with_primitive(s)) for i, s in enumerate([MIDPOINT, branching])]
    first, second = (arena.play(game, "charger", "squatter", episodes=6, seed=1, threads=1) for game in games)
    assert first == second
    with pytest.raises(arena.GameError, match=r"(?s)if a.x != a.x.*where\(test"):
        arena.play(sumo(tmp_path, *with_primitive(branching)), "charger", "random")


def test_an_uncompiled_game_plays_by_its_rules(tmp_path):
    path = piles(tmp_path, ("5 + random.integer(8)", "9"))
    assert arena.play(path, "perfect", "perfect", episodes=2).wins == (1, 1)  # whoever begins wins
    assert arena.play(path, "perfect", "random", episodes=40, seed=1).wins[0] >= 35
    assert "def remainder" in arena.show("perfect", game=path, format="python")


@pytest.mark.parametrize(("method", "total"), [("plain", 4), ("hybrid", START_GENERATIONS + 1)])
def test_workers_change_nothing_and_a_rule_that_raises_loses_no_run(cli, tmp_path, method, total):
    trap = "        assert not Path(__file__).with_name('trap').exists(), 'sprung'\n"
    path = piles(tmp_path, ("        side = self.turn(state)\n", f"        side = self.turn(state)\n{trap}"))
    settings = {"method": method, "generations": total, "episodes": 1, "seed": 1}
    arena.evolve(path, threads=1, out="whole", **settings)

    def spring(progress):
        if progress.generation == total - 1:
            (tmp_path / "trap").touch()

    with pytest.raises(arena.GameError) as raised:
        arena.evolve(path, threads=2, out="broken", progress=spring, **settings)
    assert "in step" in str(raised.value)
    assert "AssertionError: sprung" in str(raised.value)
    assert "joblib" not in str(raised.value)
    edit(path, (trap, ""))
    assert cli("resume", "broken", "--game", path, "--threads", 2, "--json").json["generations"] == total
    assert history("broken", total) == history("whole", total)


def test_a_champion_is_told_how_its_game_has_changed(cli, tmp_path):
    path = sumo(tmp_path)
    evolved = arena.evolve(path, seed=1, population=8, generations=1, threads=1).champions["wrestler"]
    evolved.model_copy(update={"program": {"push": "centre * room"}}).save("champion.toml")
    edit(path, ("option(0.9,", "option(0.5,"))
    assert "bounce was 0.9 and is now 0.5" in cli("play", path, "champion.toml", "random").err
    edit(path, ('"room"', '"space"'))
    refused = cli("play", path, "champion.toml", "random")
    assert refused.code == 2
    assert "no longer has room" in refused.err


def test_a_description_takes_meanings_from_comments(cli, tmp_path):
    two_roles = ('[Role("wrestler", actions, baselines=baselines)]', '[Role("big", actions), Role("small", actions)]')
    senses = """        if side == 1:
            return {"rival": rival} | {f"ray_{i}": me.x * i for i in (1, 2)}  # seen from | the centre
        return {
"""
    text = cli("games", sumo(tmp_path, two_roles, ("        return {\n", senses)), "--set", "bounce=0.25").out
    big, small = (" ".join(part.split()) for part in text.split("## Role: ")[1:])
    assert "| `rival` | vector | from me to my rival |" in big
    assert "| `push` | vector | the way to accelerate" in small
    assert r"| `rival` | vector | seen from \| the centre |" in small
    assert r"| `ray_2` | number | seen from \| the centre |" in small
    assert "| `bounce` | 0.25 | 0 to 1 | how springy a collision is |" in " ".join(text.split())


def test_a_run_carries_the_modules_beside_its_game(tmp_path, monkeypatch):
    path = sumo(home := tmp_path / "home", added_at_top("from ring_parts.sizes import WIDTH"))
    (home / "ring_parts").mkdir()
    (home / "ring_parts" / "sizes.py").write_text("from ring_units import METRE as WIDTH")
    (home / "ring_parts" / "draft.py").write_text("not Python at all")
    (home / "ring_units.py").write_text("METRE = 1")
    (home / "diary.py").write_text("private = True")
    arena.evolve(path, seed=1, population=4, generations=1, threads=1, out=tmp_path / "run")
    shutil.rmtree(home)
    for name in ("ring_parts", "ring_parts.sizes", "ring_units"):  # as in another process
        monkeypatch.delitem(sys.modules, name)
    assert arena.resume(tmp_path / "run", generations=2, threads=1).generations == 2
    assert not (tmp_path / "run" / "game" / "diary.py").exists()
