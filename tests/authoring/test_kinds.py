"""The games that `arena new-game --kind` writes."""

import pytest

import arena
from arena.authoring.template import KINDS


@pytest.mark.parametrize("kind", ["board", "crowd"])
def test_each_is_sound_and_its_script_beats_random(kind, tmp_path):
    game = arena.new_game(tmp_path / "mine", kind)
    assert arena.check(game, seed=1, threads=1).problems == []
    scores = arena.play(game, "random", *KINDS[kind].opponents, seed=1).scores
    assert scores[0] < scores[1]


def test_an_unknown_kind_writes_nothing(tmp_path):
    with pytest.raises(arena.ArenaError, match="board"):
        arena.new_game(tmp_path / "mine", "bored")
    assert not list(tmp_path.iterdir())
