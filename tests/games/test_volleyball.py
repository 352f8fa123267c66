from itertools import pairwise
from types import SimpleNamespace

import pytest

import arena
from arena import Random, Vec

GAME = arena.load_game("volleyball")


def rally(ball, velocity):
    """A state in plain numbers, with the players at -12 and 12 and the ball in flight."""
    state = GAME.start(Random((1, 2), 0))
    state.ball.position, state.ball.velocity, state.wait = Vec(*ball), Vec(*velocity), 0
    return state


def after(steps, state, run=0, jump=0):
    action = [SimpleNamespace(run=run, jump=jump)]
    for step in range(steps):
        state = GAME.step(state, [action, action], Random((1, 2), step))
    return state


@pytest.mark.parametrize(("x", "points"), [(-6, [0, 1]), (6, [1, 0])])
def test_a_ball_on_the_ground_gives_a_point_and_a_serve_that_waits_a_second(x, points):
    state = after(31, rally((x, 2.1), (0, -5)))
    assert state.points == points and state.ball.position == Vec(0, 12)
    assert after(1, state).ball.position.y > 12


def test_a_wide_miss_costs_more_fitness_than_a_near_one():
    near, wide = (GAME.shaping(after(1, rally((x, 2.1), (0, -5)))) for x in (-9, -3))
    assert near == pytest.approx((-1 / 16, 1 / 16)) and wide == pytest.approx((-3 / 16, 3 / 16))


@pytest.mark.parametrize(("run", "from_net"), [(1, 2), (0.04, 2), (0.02, 12), (-0.02, 12), (-0.04, 22.5)])
def test_players_run_at_full_speed_or_not_at_all_and_keep_to_their_halves(run, from_net):
    state = after(20, GAME.start(Random((1, 2), 0)), run=run)
    assert [body.position.x for body in state.players] == [-from_net, from_net]
    assert [body.velocity.x for body in state.players] == [0, 0]


def test_a_jump_cannot_be_repeated_in_the_air():
    state = GAME.start(Random((1, 2), 0))
    heights = [after(1, state, jump=1).players[0].position.y for _ in range(29)]
    assert max(heights) == pytest.approx(4.83, abs=0.01) and heights[-1] == 1.5


@pytest.mark.parametrize("way", [1, -1])
def test_the_walls_and_the_net_turn_the_ball_back_unless_it_clears_them(way):
    wall, net, over = (after(1, rally((x * way, y), (15 * way, 0))) for x, y in ((23.3, 9), (-1.2, 2.6), (-1.2, 5)))
    assert [state.ball.velocity.x * way for state in (wall, net, over)] == [-15, -15, 15]


def test_a_player_who_jumps_into_the_ball_speeds_it_up():
    standing, jumping = (after(1, rally((-12, 3.6), (0, -5)), jump=jump).ball.velocity for jump in (0, 1))
    assert tuple(standing) == pytest.approx((0, 5.98)) and tuple(jumping) == pytest.approx((0, 5.98 + 2 * 13.5))


@pytest.mark.parametrize(("ball", "velocity"), [((5, 5), (-9, 12)), ((-20, 6), (-10, 8)), ((3, 8), (2, -3))])
def test_the_forecast_is_where_and_when_the_ball_comes_down(ball, velocity):
    state, steps = rally(ball, velocity), 0
    senses = GAME.sense(state, 0, 0)
    while state.ball.position.y > 3.5:
        state, steps = after(1, state), steps + 1
    assert senses["landing"] == pytest.approx((state.ball.position.x + 12) / 10, abs=0.05)
    assert senses["time"] == pytest.approx(steps / 30, abs=0.04)
    assert senses["mine"] == (1 if state.ball.position.x < 0 else -1)


def test_both_sides_sense_a_mirrored_court_alike():
    left, right = (after(3, rally((7 * way, 9), (4 * way, 6)), run=1, jump=1) for way in (1, -1))
    assert GAME.sense(left, 0, 0) == GAME.sense(right, 1, 0)


def test_the_episode_ends_at_the_winning_point():
    played = arena.play("volleyball", "spiker", "random", options={"points": 1}, episodes=64, seed=0)
    assert played.draws == 0 and played.scores[0] == (played.wins[0] - played.wins[1]) / 64


def test_each_scripted_strategy_beats_the_one_before():
    for weaker, stronger in pairwise(["random", "follower", "jumper", "returner", "spiker"]):
        wins = arena.play("volleyball", stronger, weaker, episodes=256, seed=0).wins
        assert wins[0] > 1.2 * wins[1]
