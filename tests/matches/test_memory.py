import pickle
import re
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from memory_games import Glimpse, PlainTurns, Turns, strategy

import arena
from arena import ArenaError, Strategy
from arena.gp.growing import random_programs
from arena.gp.memory import count_registers, trees_of
from arena.gp.programs import Programs
from arena.matches.measuring import measure
from arena.matches.players import SteeredPlayer
from arena.matches.rules.engine import engine_of
from arena.matches.rules.starts import episode_starts
from arena.matches.runner import Runner
from arena.matches.stepping.episode import Episode
from arena.matches.stepping.steppers import NumpyStepper, stepper_for

GLIMPSE, TURNS = engine_of(Glimpse), engine_of(Turns)
KEEPER = strategy(GLIMPSE.game, {"seen": 0}, seen="seen + goal", move="seen")
IDLE = strategy(TURNS.game, take="0", say="0")
TALKER = strategy(
    TURNS.game,
    {"last": 2, "drift": [0.5, -0.25]},
    drift="0.5 * drift + wind * worth",
    take="-abs(worth - last - wind.x)",
    say="0.1 * drift.x + 0.01 * last",
    next_last="worth + secret",
)


def remembered(one, side=0, player=0, engine=TURNS):
    """What the player holds at each step, with an idle strategy on the other side."""
    programs = [one.compile(engine), strategy(engine.game, **IDLE.program).compile(engine)]
    episode, held = Episode(engine, programs, seed=1, index=side), []
    while not episode.over:
        held.append(episode.memory(side, player, one.memory))
        episode.advance()
    return held


def test_memory_starts_afresh_in_every_episode_of_every_match():
    table = arena.cross_play(Glimpse, [KEEPER, KEEPER], [KEEPER, "random"], episodes=70, seed=1, threads=1)
    assert table.scores[..., 0] == pytest.approx(np.ones((2, 2)))


@pytest.mark.parametrize("side", [0, 1])
def test_only_the_side_to_move_writes(side):
    spy = strategy(TURNS.game, {"spied": 0, "n": 0}, spied="spied + secret", n="n + 1", take="0", say="0")
    held = remembered(spy, side)
    assert [step["spied"] for step in held] == [0] * 8
    assert [step["n"] for step in held] == [[0, 1, 1, 2, 2, 3, 3, 4], [0, 0, 1, 1, 2, 2, 3, 3]][side]


def test_each_player_keeps_what_it_wrote_for_the_option_that_it_took():
    greedy = strategy(TURNS.game, {"took": -1}, took="worth", take="worth", say="0")
    assert [step["took"] for step in remembered(greedy, player=0)[::2]] == [-1, 3, 3, 2]
    assert [step["took"] for step in remembered(greedy, player=1)[::2]] == [-1, 3, 2, 3]


def test_a_write_shows_in_later_lines_but_a_next_line_waits_for_the_next_step():
    one = strategy(TURNS.game, {"a": 1, "b": 2, "c": 0}, next_a="b", b="a", c="10 * a + b", take="0", say="0")
    assert remembered(one)[:2] == [{"a": 1, "b": 2, "c": 0}, {"a": 2, "b": 1, "c": 11}]


def test_a_register_stays_finite():
    lines = {"nan": "3e38 * 9 - 3e38 * 9", "big": "big * -1e30", "tiny": "tiny * 1e-20", "v": "vec(nan, 3e38 * 9)"}
    one = strategy(TURNS.game, {"nan": 1, "big": 1, "tiny": 1, "v": [0, 0]}, **lines, take="0", say="0")
    held = remembered(one)[1]
    assert (held["nan"], held["big"], held["tiny"], *held["v"]) == (0, -1e6, 0, 0, 1e6)


def test_every_way_of_playing_agrees():
    wide = TURNS.with_memory(2)
    grown = random_programs(wide.language("side"), 3, (2, 4), 120, np.random.default_rng(0))
    programs = [*(grown[index] for index in range(3)), TALKER.compile(TURNS), IDLE.compile(TURNS)]
    pairs = [(0, 1), (2, 3), (3, 4), (4, 0)]
    compiled = Runner(TURNS, [programs]).play(pairs, 5, 4).scores
    assert Runner(engine_of(PlainTurns), [programs]).play(pairs, 5, 4).scores == pytest.approx(compiled, abs=1e-4)
    starts = episode_starts(5, 4, rotations=2)
    for (a, b), scores in zip(pairs, compiled):
        lineup = [programs[a], programs[b]]
        on_numpy = NumpyStepper(TURNS, lineup).play(starts)
        assert np.array_equal(on_numpy, stepper_for(TURNS, [SteeredPlayer(p) for p in lineup]).play(starts))
        assert on_numpy[:2].mean(axis=1) == pytest.approx(scores, abs=1e-5)


def test_a_match_does_not_depend_on_the_memory_of_other_entrants():
    alone = arena.cross_play(Turns, ["random"], ["random", IDLE], seed=3)
    together = arena.cross_play(Turns, ["random", TALKER], ["random", IDLE, TALKER], seed=3)
    assert np.array_equal(alone.scores[0], together.scores[0, :2])
    assert tuple(together.scores[1, 0]) == arena.play(Turns, TALKER, "random", seed=3).scores
    assert TURNS.with_memory_for([Programs.of([IDLE.compile(TURNS)])]) is TURNS


def test_trees_are_counted_and_split():
    language = TURNS.with_memory(2).language("side")
    programs = random_programs(language, 30, (0, 4), 120, np.random.default_rng(0))
    assert set(count_registers(TURNS.language("side"), programs)) == {4}
    for index in range(len(programs)):
        sizes = language.fold(programs[index], lambda *_: 1, lambda _, __, below: 1 + sum(below))
        assert [len(tree.symbols) for tree in trees_of(language, programs[index])] == list(sizes.values())


def test_a_copy_of_an_episode_has_its_own_memory():
    episode = Episode(TURNS, [TALKER.compile(TURNS)] * 2, seed=1)
    episode.advance()
    copied = deepcopy(episode)
    for one in (episode, copied):
        while not one.over:
            one.advance()
    assert copied.scores == episode.scores
    assert pickle.loads(pickle.dumps(engine_of("pursuit").with_memory(1))).memory == 1


def test_players_of_a_mixed_team_do_what_they_would_in_their_own_teams():
    other = strategy(TURNS.game, {"n": 0}, n="n + 0.1", take="noise", say="n")

    def actions(one, player):
        episode, done = Episode(TURNS, [one.compile(TURNS), IDLE.compile(TURNS)], seed=2), []
        while not episode.over:
            done.append(episode.actions(0, player))
            episode.advance()
        return done

    for members in ([TALKER, other], [other, IDLE]):
        team = Strategy.team(members)
        assert [actions(team, player) for player in (0, 1)] == [actions(members[0], 0), actions(members[1], 1)]
        assert actions(team, 1) != actions(members[0], 1)


def test_measures_decline_for_memory_but_not_for_a_mixed_team():
    assert measure(TURNS, "side", TALKER.compile(TURNS)) == {}
    assert any("uses memory" in note for note in arena.check(Turns, TALKER, seed=1).notes)
    team = Strategy.team([IDLE, strategy(TURNS.game, take="worth", say="0")])
    assert measure(TURNS, "side", team.compile(TURNS)) == {"c 0": 0, "c 1": 1}


@pytest.mark.parametrize("game", [Turns, None])
@pytest.mark.parametrize("one", [TALKER, Strategy.team([IDLE, TALKER])])
def test_the_export_plays_the_same(one, game):
    exec(arena.show(one, format="python", game=game), module := {})
    bots = [module["Bot"](), module["Bot"]()]
    episode = Episode(TURNS, [one.compile(TURNS), IDLE.compile(TURNS)], seed=4)
    while not episode.over:
        for player, bot in enumerate(bots if episode.turn == 0 else []):
            bot.player = player
            for option, legal in enumerate(episode.legal(0, player)):
                answer, outputs = (
                    bot.act(**episode.senses(0, player, option), legal=legal),
                    episode.outputs(0, player, option),
                )
                assert answer == pytest.approx({name: outputs[name] for name in ("take", "say")}, abs=1e-5)
            bot.chose(episode.actions(0, player)["take"])
        episode.advance()


@pytest.mark.parametrize("game", [Glimpse, None])
def test_the_export_of_a_game_without_a_choice_needs_only_act(game):
    exec(arena.show(KEEPER, format="python", game=game), module := {})
    bot = module["Bot"]()
    assert [bot.act(goal=goal) for goal in (-1, 0, 0)] == [{"move": -1}] * 3
    assert module["Bot"]().act(goal=0) == {"move": 0}


def test_files_need_the_new_format_only_for_what_is_new(tmp_path):
    for one, number in [(IDLE, 1), (TALKER, 2), (Strategy.team([IDLE, TALKER]), 2)]:
        one.save(tmp_path / "one.toml")
        assert arena.show(tmp_path / "one.toml", game=Turns).startswith(f"format = {number}\n")
        assert Strategy.read(tmp_path / "one.toml").compile(TURNS).key() == one.compile(TURNS).key()
    assert "cylinder" in arena.show(TALKER, format="dot") and "last starts at 2" in TALKER._repr_html_()


LINES = '[program]\ntake = "0"\nsay = "0"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LINES + 'n = "n + 1"', r"put `n = 0` under a heading \[memory\]"),
        (LINES + "[memory]\nn = 0", "Nothing is written"),
        (LINES + 'n = "1"\nnext_n = "1"\n[memory]\nn = 0', "Keep one"),
        (LINES + 'n = "wind"\n[memory]\nn = 0', "In 'n'.* must be a number"),
        (LINES + '[memory]\nn = "n + 1"', "what the register starts at"),
        (LINES + "[memory]\nn = nan", "holds numbers from"),
        (LINES + "[memory]\nwind = 0", "needs another name"),
        (LINES + '[memory]\n"a b" = 0', "cannot name a register"),
        (LINES + "[memory]\n" + "".join(f"n{i} = 0\n" for i in range(33)), "limit of 32 number registers"),
        (LINES + '[players.3.program]\ntake = "0"\nsay = "0"', "has only 2"),
        (LINES + '[players.0.program]\ntake = "0"\nsay = "0"', "greater than or equal to 1"),
        (LINES + '[players.2.program]\ntake = "0"', "by player 2.*no line for 'say'"),
        (LINES + '[players.2]\ntake = "0"', r"\[players.1.program\]"),
        ('[players.1.program]\ntake = "0"\nsay = "0"', "no program for player 2"),
        ("", "'program' is missing"),
    ],
    ids=lambda text: text[-24:],
)
def test_faults_are_explained(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(f'format = 2\ngame = "{TURNS.game.name}"\n{text}\n')
    with pytest.raises(ArenaError, match=message):
        Strategy.read(tmp_path / "bad.toml").compile(TURNS)


def test_a_game_without_vectors_has_no_vector_registers():
    with pytest.raises(ArenaError, match="has no vectors"):
        strategy(GLIMPSE.game, {"v": [0, 0]}, v="v", move="0").compile(GLIMPSE)


def test_the_manuals_examples_play(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "strategies.md").read_text(encoding="utf-8")
    examples = re.findall(r"```toml\n(format = 2\n.*?)```", page, re.S)
    assert len(examples) == 2
    for text in examples:
        (tmp_path / "mine.toml").write_text(text)
        wins = arena.play("soccer", tmp_path / "mine.toml", "random", seed=1).wins
        assert wins[0] > wins[1]


def test_an_environments_opponent_remembers_within_each_episode():
    env = arena.parallel_env(Glimpse, opponent=KEEPER)
    for seed in range(4):
        (observation,) = env.reset(seed=seed)[0].values()
        goal = np.sign(np.ravel(observation)[0])
        while env.agents:
            *_, infos = env.step({agent: np.float32([0.9 * goal]) for agent in env.agents})
        assert [info["winner"] for info in infos.values()] == [1]  # by its last tenth


@pytest.mark.parametrize("game", [Turns, None])
def test_the_export_is_a_bot_with_the_same_results(tmp_path, game):
    for one in (TALKER, Strategy.team([IDLE, TALKER])):
        (tmp_path / "bot.py").write_text(arena.show(one, format="python", game=game))
        as_bot, as_strategy = (arena.play(Turns, a, TALKER, episodes=6, seed=1) for a in (tmp_path / "bot.py", one))
        assert as_bot.scores == pytest.approx(as_strategy.scores, abs=1e-4)


def test_a_league_keeps_memory_and_teams_in_its_entrants_files(tmp_path):
    entrants = [TALKER.model_copy(update={"name": "talker"}), Strategy.team([IDLE, TALKER], "mixed"), "random"]
    first = arena.league(Turns, entrants, seed=1, threads=1, out=tmp_path / "league")
    again = arena.league(Turns, sorted((tmp_path / "league" / "entrants").rglob("*.toml")), seed=1, threads=1)
    assert len(first.standings) == 3
    assert [(s.name, s.wins) for s in again.standings] == [(s.name, s.wins) for s in first.standings]


def test_a_stored_file_of_format_2_plays_as_it_did():
    samples = Path(__file__).parents[1] / "formats"
    played = arena.play(samples / "nudge.py", samples / "2" / "remembering.toml", "steady", episodes=4, seed=1)
    assert played.scores[0] == pytest.approx(0.16651, abs=1e-5)


def test_a_vector_environments_opponent_forgets_when_its_world_restarts():
    env, ends = arena.vector_env(Glimpse, 20, opponent=KEEPER), 0
    env.reset(seed=1)
    for _ in range(21):
        *_, info = env.step(np.zeros(env.action_space.shape, np.float32))
        if "winner" in info:
            ends += 1
            assert (info["winner"] == 1 - info["side"]).all()
    assert ends == 3


def test_a_strategy_remembers_beside_a_bot_in_one_team():
    def idle(**senses):
        return {"take": 0, "say": 0}

    teams = arena.Team(idle, TALKER), Strategy.team([IDLE, TALKER])
    with_bot, without = (arena.play(Turns, team, "random", episodes=6, seed=1).scores for team in teams)
    assert with_bot == pytest.approx(without)
