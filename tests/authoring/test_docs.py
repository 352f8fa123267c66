import inspect
import re
import shlex
from pathlib import Path

import pytest

import arena
from arena.game.shapes import COLOURS

DOCS = Path(__file__).resolve().parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.S | re.M)


def test_the_tutorial_builds_a_game_whose_champion_beats_its_baseline(cli, tmp_path):
    source = "\n".join(blocks("adding-a-game.md", "python"))
    assert len(source.splitlines()) < 150
    (tmp_path / "cycles.py").write_text(source, encoding="utf-8")
    for command in "".join(blocks("adding-a-game.md", "sh")).splitlines():
        finished = cli(*shlex.split(command)[1:])
        assert finished.code == 0, finished
    champion, baseline = arena.play("cycles.py", "runs/cycles", "careful", episodes=200, seed=2).wins
    assert champion > baseline


def test_the_pettingzoo_example_plays_to_the_end():
    pytest.importorskip("pettingzoo")
    variables = {}
    exec(blocks("pettingzoo.md", "python")[0], variables)
    assert variables["truncations"] == {"team_0": True, "team_1": True, "team_2": True}


def test_the_vocabulary_has_every_name():
    names = set(arena.__all__) - {"ArenaError", "GameError"}
    for owner in (arena.Game, arena.Vec, arena.Random, arena.Policy):
        names |= {name for name, member in vars(owner).items() if inspect.isfunction(member) and name[0] != "_"}
    code = " ".join(re.findall("`(.+?)`", (DOCS / "vocabulary.md").read_text(encoding="utf-8")))
    assert "where" in names
    assert names | set(COLOURS) <= set(re.findall(r"\w+", code))
