"""Python bots in this process: what they are given, what they may return, and that they replay."""

import random

import numpy as np
import pytest
from hands import write_game

import arena
from arena import ArenaError, Vec
from arena.matches.competitors import find_competitor, roles_of
from arena.matches.rules.engine import engine_of
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.episode import Episode
from arena.matches.stepwise import play_match, play_matches
from arena.matches.teams import Team


@pytest.fixture(scope="module", params=[True, False], ids=["compiled", "uncompiled"])
def hands(request, tmp_path_factory):
    return write_game(tmp_path_factory.mktemp("game"), request.param)


def outcome(*arguments, **settings):
    played = arena.play(*arguments, **{"seed": 3} | settings)
    return played.wins, played.scores


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize("game, name", [("connect-four", "champion"), ("grid-soccer", "random"), ("soccer", "chaser")])
def test_an_exported_strategy_plays_as_the_strategy_does(game, name, tmp_path):
    bot = written(tmp_path / "exported.py", arena.show(name, game=game, format="python"))
    options = {"steps": 40} if game == "soccer" else {}  # too short for double precision to tell
    wins, scores = outcome(game, name, "random", options=options)
    assert outcome(game, bot, "random", options=options) == (wins, pytest.approx(scores, abs=1e-3))


def test_an_exported_strategy_with_memory_plays_as_the_strategy_does(tmp_path):
    program = {"column": "wins * 9 + 2 * (centre - last) * (centre - last) + noise / 8", "last": "centre"}
    strategy = arena.Strategy(game="connect-four", memory={"last": 0}, program=program)
    bot = written(tmp_path / "exported.py", arena.show(strategy, format="python"))
    assert outcome("connect-four", bot, "random", episodes=40) == outcome(
        "connect-four", strategy, "random", episodes=40
    )


def test_a_bot_says_or_shows_its_role(tmp_path):
    engine = engine_of("predator-prey")
    bot = written(tmp_path / "prey.py", arena.show("random", game="predator-prey", role="prey", format="python"))
    both = written(tmp_path / "both.py", arena.show("random", game="predator-prey", format="python"))
    assert (roles_of(bot, engine), roles_of(both, engine)) == (["prey"], ["predator", "prey"])
    assert arena.cross_play("predator-prey", bot, "random", episodes=2).rows == ["prey"]
    with pytest.raises(ArenaError, match="does not play predator"):
        arena.play("predator-prey", bot, "random")


def test_each_player_gets_a_new_bot_each_episode():
    made = []

    class Bot:
        def __init__(self):
            self.steps = []
            made.append(self)

        def act(self, step, ball):
            self.steps.append(step)
            assert isinstance(ball, Vec)
            return dict.fromkeys(actions, (0, 0)) | numbers

    role = engine_of("soccer").roles[0]
    actions, numbers = role.actions, {name: 0 for name, kind in role.actions.items() if kind is float}
    arena.play("soccer", Bot, "random", episodes=18, options={"steps": 40}, seed=1)
    assert sorted(bot.player for bot in made) == sorted([*range(role.players)] * 18)
    assert all(bot.steps == list(range(len(bot.steps))) for bot in made)


def test_a_bot_is_asked_only_on_its_turns_and_sees_the_board():
    seen = []

    def choose(board, legal, first, filled, height):
        discs = np.array(board)
        assert discs.sum() == (0 if first == 1 else -1) and np.abs(discs).sum() == round(filled * 42)
        assert legal == [column[-1] == 0 for column in board]
        assert [round(5 * h) for h in height] == np.abs(discs).sum(axis=1).tolist()
        seen.append(first)
        return {"column": legal.index(True)}

    def act_batch(board, legal, active):
        assert board.shape == (len(active), 7, 6) and ((board[:, :, -1] == 0) == legal)[active].all()
        return {"column": legal.argmax(axis=1)}

    leftmost = outcome("connect-four", arena.Strategy(game="connect-four", program={"column": "0"}), "random")
    assert outcome("connect-four", choose, "random") == outcome("connect-four", act_batch, "random") == leftmost
    assert set(seen) == {1, -1}


def by_python():
    return {"hand": random.uniform(-1, 1)}


def by_numpy():
    return {"hand": np.random.normal()}  # noqa: NPY002


def by_seed(seed):
    return {"hand": random.Random(seed).uniform(-1, 1)}


class BatchByNumpy:
    def act_batch(self, active):
        return {"hand": np.random.uniform(-1, 1, len(active))}  # noqa: NPY002


@pytest.mark.parametrize("bot", [by_python, by_numpy, by_seed, BatchByNumpy])
def test_chance_is_seeded_episode_by_episode_and_leaves_the_callers_alone(bot, hands):
    engine = engine_of(hands, {"ladder": True})
    lineup = [find_competitor(name, engine, "hand").compile(engine) for name in (bot, "stone")]
    np.random.normal()  # noqa: NPY002  (leaves a spare draw)
    before = random.getstate(), repr(np.random.get_state())  # noqa: NPY002
    (together,) = play_matches(engine, [lineup], [episode_starts(5, 20, rotations=2)])
    assert (random.getstate(), repr(np.random.get_state())) == before  # noqa: NPY002
    alone = []
    for index in range(20):
        episode = Episode(engine, lineup, 5, index)
        episode.advance()
        alone.append(episode.scores[episode.rotation])
    assert alone == pytest.approx(together[0].tolist()) and len(set(alone)) > 10


class Drifter:
    """Remembers, in arrays with a row for each player."""

    def act_batch(self, ball_position, position, noise):
        self.drift = 0.9 * getattr(self, "drift", 0) + noise / 10
        return {"run": ball_position[:, 0] - position[:, 0] + self.drift, "jump": noise > 0.5}


@pytest.mark.parametrize("seat", [0, 1])
def test_matches_that_share_a_wide_batch_end_as_they_do_alone(seat):
    engine = engine_of("volleyball", {"steps": 300, "points": 2})
    remembering = arena.Strategy(
        game="volleyball", memory={"m": 0}, program={"run": "m", "jump": "noise", "m": "landing"}
    )
    bot, *rivals = (find_competitor(one, engine, "player").compile(engine) for one in (Drifter, "random", remembering))
    lineups = [[bot, rival][:: 1 - 2 * seat] for rival in rivals * 2]
    starts = [episode_starts(seed, episodes, rotations=2) for seed, episodes in enumerate((3, 16, 37, 1))]
    for lineup, own, together in zip(lineups, starts, play_matches(engine, lineups, starts)):
        assert np.array_equal(together, play_match(engine, lineup, own))


def test_many_matches_call_a_batch_bot_once_a_step():
    rows = []

    def act_batch(ball):
        rows.append(ball.shape)
        return {"run": 0, "jump": 0}

    arena.cross_play("volleyball", ["random"] * 9, act_batch, options={"steps": 300, "points": 2})
    assert set(rows) == {(9 * 16, 2)} and len(rows) <= 300


@pytest.mark.parametrize(
    "source, message",
    [
        ("def act():\n    x = 1\n    return x / 0", r"(?s)step 1 of episode 1. Line 3 of bad.py raised ZeroDiv.*x / 0"),
        ("def act(:", "Line 1 of bad.py has a syntax error"),
        ("import sys\ndef act():\n    sys.exit()", r"Line 3 of bad.py called exit\(\)"),
        ("def play(): pass", "neither a function act"),
        ("def act(centr): pass", "Did you mean 'centre'"),
        ("def act(senses): pass", r"Write \*\*senses"),
        ("\ndef act(): return 3", r"(?s)Return a dict of actions.*line 2"),
        ("def act(): return {}", "no 'column'"),
        ("def act(): return {'colum': 1}", "Did you mean 'column'"),
        ("def act(): return {'column': '1'}", "define choose"),
        ("def choose(): return {'column': 7}", "from 0 to 6"),
        ("def choose(): return {'column': '1'}", "column '1' .index 0., which is not legal"),
        ("def act_batch(): return {'column': 0}", "not legal"),
        ("def act_batch(): return {'column': [1, 2]}", r"of shape \(16,\) or \(16, 7\)"),
    ],
)
def test_a_faulty_bot_is_told_its_own_line(source, message, tmp_path):
    with pytest.raises(ArenaError, match=message) as caught:
        arena.play("connect-four", written(tmp_path / "bad.py", source), "random", seed=1)
    assert "calling.py" not in str(caught.value)


def test_a_bot_may_print_and_import_its_neighbours(cli, hands, tmp_path):
    written(tmp_path / "hand_of_mine.py", "HAND = 0")
    written(
        tmp_path / "loud.py", "from hand_of_mine import HAND\ndef act():\n    print('hm')\n    return {'hand': HAND}"
    )
    finished = cli("play", hands, tmp_path / "loud.py", "stone", "--json")
    assert finished.json["wins"] == [16, 0] and "hm" in finished.err


def test_a_team_gives_each_player_to_its_member(cli, tmp_path):
    engine = engine_of("soccer")
    bot = written(tmp_path / "bot.py", arena.show("chaser", game="soccer", format="python"))
    names = ["keeper", bot, "random"][: engine.roles[0].players]
    team = find_competitor(Team(*names), engine, engine.roles[0].name)

    def first_actions(name):
        players = [find_competitor(one, engine, team.role).compile(engine) for one in (name, "random")]
        episode = Episode(engine, players, 1)
        return [
            np.hstack([list(x) if type(x) is Vec else x for x in episode.actions(0, p).values()])
            for p in range(len(names))
        ]

    for player, name in enumerate(names):
        assert first_actions(team)[player] == pytest.approx(first_actions(name)[player], abs=1e-5)
    typed = "+".join(map(str, names))
    assert cli("play", "soccer", typed, "random", "--episodes", "2", "--json").json["names"][0] == team.name
    assert cli("watch", "soccer", typed, bot, "--export", "seen.png", "--seconds", "0.1").code == 0
    assert "but needs" in cli("play", "soccer", typed + "+keeper+keeper", "random").err


def test_a_team_of_strategies_stays_a_strategy():
    engine = engine_of("soccer")
    team = "+".join(["chaser"] * engine.roles[0].players)
    assert isinstance(find_competitor(team, engine, engine.roles[0].name), arena.Strategy)
    assert outcome("soccer", team, "keeper") == outcome("soccer", "chaser", "keeper")


def test_the_inspector_shows_a_bots_senses_and_a_strategys_program():
    from arena.viewer.inspector import Inspector
    from arena.viewer.playback import Timeline
    from arena.viewer.shows import MatchShow

    team = Team("keeper", lambda ball: {"move": ball, "kick": ball}, "chaser")
    timeline = Timeline(MatchShow(engine_of("soccer"), (team, "random"), 1, None).entries(1)[0])
    titles = [[section.title for section in Inspector(0, 0, player).sections(timeline, 0)] for player in (0, 1)]
    assert "Program" in titles[0] and titles[1] == ["Does", "Senses"]
