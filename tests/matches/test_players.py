import numpy as np
import pytest
from game_files import piles

from arena import GameError
from arena.gp.parsing import parse
from arena.matches.players import Player, SteeredPlayer
from arena.matches.rules.engine import engine_of
from arena.matches.runner import Runner
from arena.matches.stepping.episode import Episode

CHASE = {"move": "ball * 8", "kick": "goal + noise_vector"}


class Chaser(Player):
    """CHASE, in Python."""

    def act(self, view):
        view.actions["move"][:] = view.senses["ball"] * 8
        view.actions["kick"][:] = view.senses["goal"] + view.senses["noise_vector"]


class Tiring(Chaser):
    """It remembers how long it has run."""

    def reset(self, view):
        self.steps = 0

    def act(self, view):
        super().act(view)
        self.steps += 1
        view.actions["move"] *= self.steps < 20


class TakesMost(Player):
    def act(self, view):
        view.actions["take"][:] = view.legal * np.arange(3)


@pytest.fixture(scope="module")
def soccer():
    return engine_of("soccer", {"steps": 60})


def program(engine, lines):
    return parse(engine.seats[0].language, lines)


def assert_same(results, first, second):
    for field in (results.scores, results.fitness, results.wins, results.steps):
        np.testing.assert_allclose(field[first], field[second], rtol=1e-12)


def test_a_python_player_scores_what_the_same_strategy_scores_on_the_compiled_loop(soccer):
    rival = program(soccer, {"move": "ball + noise_vector", "kick": "goal"})
    runner = Runner(soccer, [[Chaser(), program(soccer, CHASE), rival]], threads=2)
    results = runner.play([(0, 2), (1, 2), (2, 0), (2, 1), (0, 0), (1, 1)], 3, 21)
    for match in (0, 2, 4):
        assert_same(results, match, match + 1)
    assert results.fitness[0].tolist() != results.fitness[4].tolist()


def test_a_player_is_reset_for_each_batch_and_has_its_own_memory_in_each_seat(soccer):
    runner = Runner(soccer, [[Tiring(), Tiring(), Chaser()]])
    assert_same(runner.play([(0, 0), (0, 1)], 1, 4), 0, 1)
    whole = runner.play([(0, 2), (2, 2)], 1, 18)
    assert whole.fitness[0, 0] != whole.fitness[1, 0]
    scores = []
    for index in range(18):
        episode = Episode(soccer, [Tiring(), Chaser()], 1, index)
        while not episode.over:
            episode.advance()
        scores.append(episode.scores[episode.rotation])
    assert np.mean(scores) == whole.scores[0, 0] != 0


def test_a_python_player_makes_a_choice_in_an_uncompiled_game(tmp_path):
    engine = engine_of(piles(tmp_path))
    rivals = [TakesMost(), program(engine, {"take": "-left"}), program(engine, {"take": "noise"})]
    results = Runner(engine, [rivals]).play([(0, 2), (1, 2)], 2, 12)
    assert_same(results, 0, 1)
    assert 0 < results.wins[0, 0] < 12


def test_a_steered_players_mates_act_wherever_it_has_not(soccer):
    still = program(soccer, {"move": "(0.5, 0)", "kick": "(0, 0)"})
    episode = Episode(soccer, [SteeredPlayer(mates=still), still], 1, index=1)
    episode.steer(1, 2, {"move": (-1e99, 0.25)})  # in this episode the first of the line-up is on side 1
    assert [tuple(episode.actions(1, player)["move"]) for player in range(3)] == [(0.5, 0), (0.5, 0), (-1, 0.25)]
    episode.advance()
    assert tuple(episode.actions(1, 2)["move"]) == (0.5, 0)
    with pytest.raises(TypeError, match="side 0 is not"):
        episode.steer(0, 0, {"move": (0, 0)})


def test_a_view_says_which_episodes_are_alive(soccer):
    seen = []

    class Counting(Player):
        def act(self, view):
            seen.append(int(view.alive.sum()))

    Runner(soccer, [[Counting(), Chaser()]]).play([(0, 1)], 1, 19)
    assert seen == [16] * 60 + [3] * 60


@pytest.mark.parametrize("compiled", [True, False])
def test_each_match_has_the_set_of_starts_that_it_is_given(compiled, soccer, tmp_path):
    engine = soccer if compiled else engine_of(piles(tmp_path))
    lines, in_python = (CHASE, Chaser()) if compiled else ({"take": "-left"}, TakesMost())
    runner = Runner(engine, [[program(engine, lines), in_python]])
    results = runner.play([(0, 0)] * 4 + [(1, 0)], 5, 19, starts=[2, 0, 1, 2, 2])
    assert_same(results, 0, 3)
    assert_same(results, 0, 4)
    assert results.fitness[1].tolist() == runner.play([(0, 0)], 5, 19).fitness[0].tolist()
    assert results.fitness[2].tolist() == runner.play([(0, 0)], 5, 19, starts=[1]).fitness[0].tolist()
    assert len({(*results.fitness[match], results.steps[match]) for match in range(3)}) == 3
    for starts in ([-1], [0, 0]):
        with pytest.raises(IndexError, match="set of starts"):
            runner.play([(0, 0)], 5, 19, starts=starts)


DOUBLING = """
from arena import Game, Role, where

class Doubling(Game):
    steps = 40

    def roles(self):
        return [Role("player", {"double": float})]

    def start(self, random):
        return [1]

    def step(self, state, actions, random):
        return [where(actions[0][0].double > 0, state[0] * 2, state[0])]

    def score(self, state):
        return state[0], 0
"""


def test_an_overflow_is_refused_for_any_player_and_spoils_no_later_match(tmp_path):
    (tmp_path / "doubling.py").write_text(DOUBLING)
    engine = engine_of(tmp_path / "doubling.py")
    never, always = (program(engine, {"double": line}) for line in ("-1", "1"))
    runner = Runner(engine, [[never, always, SteeredPlayer(always)]])
    for doubler in (1, 2):
        with pytest.raises(GameError, match="outgrows 32 bits"):
            runner.play([(doubler, 0)], 1, 1)
        assert runner.play([(0, 0)], 1, 1).scores.tolist() == [[1, 0]]
