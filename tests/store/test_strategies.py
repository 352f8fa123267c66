import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import arena
from arena import ArenaError, Strategy

STUDENT = """\
format = 1
game = "soccer"
role = "team"

[program]
move = "ball + 0.3 * ball_velocity if nearest > 0 else own_goal"
kick = "unit(goal)"
"""


@pytest.mark.parametrize(
    "saved",
    [
        STUDENT.encode(),
        STUDENT.replace("\n", "\r\n").encode("utf-8-sig"),
        STUDENT.replace('role = "team"\n', "").replace("soccer", "Soccer").encode(),
    ],
)
def test_a_students_file_plays_however_it_was_saved(tmp_path, saved):
    (file := tmp_path / "mine.toml").write_bytes(saved)
    result = arena.play("soccer", file, "random", seed=0)
    assert result.names[0] == "mine" and result.wins[0] > 5 * result.wins[1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 3", "Upgrade Arena"),
        ("format = 1", "", "format = 1"),
        ("[program]", "[programme]", "Did you mean 'program'"),
        ('"soccer"', '"pursuit"', "for pursuit, not for soccer"),
        ('"team"', '"teem"', "Did you mean 'team'"),
        ('"unit(goal)"', '"unit(goal)', "not valid TOML.*line 7"),
        ('"unit(goal)"', "[1, 2]", "program.kick"),
        ("own_goal", "owngoal", "Did you mean 'own_goal'"),
        pytest.param("[program]", "#" * 1_100_000, "limit of 1,000,000 bytes", id="large"),
        pytest.param('"unit(goal)"', "[" * 5000, "nested too deeply", id="deep"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(tmp_path, old, new, message):
    (file := tmp_path / "mine.toml").write_text(STUDENT.replace(old, new))
    with pytest.raises(ArenaError, match=message):
        arena.play("soccer", file, "random")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(STUDENT)), st.integers(0, 5), st.binary(max_size=4))
def test_a_damaged_file_plays_or_is_refused(tmp_path, at, cut, patch):
    (file := tmp_path / "mine.toml").write_bytes(STUDENT.encode()[:at] + patch + STUDENT.encode()[at + cut :])
    try:
        assert arena.play("soccer", file, "random", episodes=1, seed=0).episodes == 1
    except ArenaError as error:
        assert "mine" in str(error) or "soccer" in str(error)


def test_a_champion_is_saved_shown_and_read_back_whole(cli, tmp_path):
    champion = arena.evolve("soccer", population=8, generations=3, seed=0, out="run").champions["team"]
    (file := tmp_path / "copy.toml").write_text(cli("show", "run", "--raw").out)
    assert Strategy.read(file).model_dump() == champion.model_dump()
    assert cli("show", "run@2", "--format", "dot").out.startswith("digraph")
    assert "def act(" in cli("show", file, "--format", "python").out
    assert "no generation 4" in cli("show", "run@4").err


def test_an_ambiguous_name_asks_for_the_game_and_shows_each_role(cli):
    assert "--game" in cli("show", "chaser").err
    assert cli("show", "random", "--game", "predator-prey").out.count("[program]") == 2
    assert "noise_vector" in cli("show", "random", "--game", "predator-prey", "--role", "prey").out
    assert "meeting" in cli("show", "tactician", "--game", "soccer").out


def test_games_lists_roles_and_at_least_three_scripted_strategies(cli):
    listed = {game["name"]: game for game in cli("games", "--json").json}
    assert listed["predator-prey"]["roles"] == ["predator", "prey"]
    for game in listed.values():
        for names in game["strategies"].values():
            assert "random" in names
            assert len([name for name in names if name != "random" and "champion" not in name]) >= 3


def test_a_strategy_in_a_notebook_is_its_program_as_text():
    markup = "<i>x</i>"
    lines = {"move": "ball if ball.x<goal.x else goal", markup: markup}
    page = Strategy(game=markup, role=markup, about=markup, name=markup, program=lines)._repr_html_()
    assert "<i>" not in page and page.count("&lt;i&gt;x&lt;/i&gt;") == 6
    assert "move = ball if ball.x&lt;goal.x else goal" in page
