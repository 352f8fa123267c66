from itertools import pairwise
from types import SimpleNamespace

import pytest

import arena
from arena import Random, Vec


def after(steps, ball, velocity, kick=(0, 0), striker=None):
    """A one-a-side state, in plain numbers, in which both players stand still."""
    game = arena.load_game("soccer", players=1)
    state = game.start(Random((1, 2), 0))
    state.ball.position, state.ball.velocity = Vec(ball[0] * game.end, ball[1] * game.edge), Vec(*velocity)
    for team, y in zip(state.teams, (0.3, 0.4)):
        team[0].position = Vec(-0.3, y)
    if striker is not None:
        state.teams[striker][0].position = state.ball.position + Vec(0, 0.07)
    action = [SimpleNamespace(move=Vec(0, 0), kick=Vec(*kick))]
    for step in range(steps):
        state = game.step(state, [action, action], Random((1, 2), step))
    return state


@pytest.mark.parametrize(("direction", "goals"), [(1, [1, 0]), (-1, [0, 1])])
def test_a_goal_counts_once_and_brings_a_kick_off(direction, goals):
    state = after(5, (0.95 * direction, 0), (direction, 0))
    assert state.goals == goals
    assert state.ball.position.x == pytest.approx(0.15 * direction)
    assert [team[0].position for team in state.teams] == [team[0] for team in state.spots]


def test_the_ball_bounces_off_the_walls():
    wide, high = after(4, (0.95, -0.8), (1, 0)), after(4, (0.5, 0.9), (0, 1))
    assert wide.goals == [0, 0] and wide.ball.velocity.x < -0.5 and high.ball.velocity.y < -0.5


def test_a_kick_needs_reach_and_goes_the_way_the_team_faces():
    speeds = [after(1, (0.2, -0.5), (0, 0), (1, 0), striker).ball.velocity.x for striker in (None, 0, 1)]
    assert speeds == pytest.approx([0, 1.6, -1.6], abs=0.15)


def test_it_rewards_more_than_chasing_the_ball():
    for weaker, stronger in pairwise(["random", "chaser", "keeper", "tactician"]):
        wins = arena.play("soccer", stronger, weaker, episodes=1024, seed=0).wins
        assert wins[0] > 1.2 * wins[1]


@pytest.mark.parametrize("players", [1, 2, 11])
def test_any_team_size_plays(players):
    wins = arena.play("soccer", "tactician", "random", options={"players": players}, seed=0).wins
    assert wins[0] >= 12 and wins[1] == 0
