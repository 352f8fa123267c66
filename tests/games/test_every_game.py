"""Every file in games/ is enrolled here by being there."""

import pytest
from regenerate import generated, on_disk

import arena
from arena.authoring.checking import describe
from arena.game.loader import built_in_games
from arena.tournament.lineups import lineup

STALE = "If the change is meant, run: python tests/regenerate.py"
every_game = pytest.mark.parametrize("game", built_in_games())


@every_game
def test_the_checker_finds_nothing(game):
    assert arena.check(game, seed=1, threads=1).problems == []


@every_game
def test_the_playthrough_and_the_page_are_current(game):
    for path, content in generated(game).items():
        assert path.exists(), STALE
        assert path.read_text(encoding="utf-8") == content, STALE


@every_game
def test_every_sense_action_and_option_has_a_meaning(game):
    rows = [line for line in describe(game).splitlines() if line.startswith("| `")]
    assert rows
    assert [row for row in rows if not row.split("|")[-2].strip()] == []


@every_game
def test_each_role_ships_a_champion_that_beats_random_and_there_is_a_replay(game, tmp_path):
    (listed,) = (info for info in arena.games() if info.name == game)
    for side, names in enumerate(listed.strategies.values()):
        (champion,) = (name for name in names if "champion" in name)
        pairs = [
            lineup(side, mine=own, theirs="random", sides=arena.load_game(game).sides) for own in (champion, "random")
        ]
        scores = [arena.play(game, *pair, seed=1).scores for pair in pairs]
        assert scores[0][side] > scores[1][side]
    arena.watch(f"{game}-final", export=tmp_path / "end.png", width=160)
    assert (tmp_path / "end.png").stat().st_size > 1000


def test_nothing_is_left_of_a_removed_game():
    assert {path.stem for path in on_disk()} == set(built_in_games()), STALE
