import copy

import numpy as np
import pytest
from game_files import piles
from memory_games import PlainTurns, Turns

import arena
from arena.adapters.worlds import SteppedWorlds

pytest.importorskip("gymnasium")


def some_net(env):
    """A policy that uses every number of an observation. Its whole-number weights keep rounding out of the test."""
    rng, space = np.random.default_rng(0), env.single_action_space
    numbers = len(env.action_names())
    options = 0 if space.shape else (space["choice"] if numbers else space).n
    weights = rng.integers(-3, 4, (len(env.observation_names()), numbers + options))

    def policy(seen):
        if not options:
            return (seen[..., None] * weights).sum(axis=1)
        outputs = (seen["observation"][..., None] * weights).sum(axis=1)
        mask = seen["choice_mask" if numbers else "action_mask"]
        choices = np.where(mask, outputs[:, numbers:], -np.inf).argmax(axis=1)
        return {"choice": choices, "numbers": outputs[:, :numbers] / 9} if numbers else choices

    return policy


def first_scores(env, policy, seed):
    seen, _ = env.reset(seed=seed)
    scores = np.full(env.num_envs, np.nan)
    while np.isnan(scores).any():
        seen, *_, infos = env.step(policy(seen))
        if "score" in infos:
            scores = np.where(np.isnan(scores) & infos["_score"], infos["score"], scores)
    return scores


@pytest.mark.parametrize(
    ("game", "side"),
    [("soccer", None), ("predator-prey", 1), ("connect-four", None), (Turns, None), (PlainTurns, None)],
)
def test_a_net_plays_as_a_bot_just_as_it_did_in_the_environment(game, side):
    env = arena.vector_env(game, 10, opponent="random", side=side)
    policy, seat = some_net(env), side or 0
    lineup = [arena.net_bot(game, policy, role=env.roles[0]), "random"]
    played = arena.play(game, *lineup[:: 1 - 2 * seat], episodes=10, seed=3, threads=1)
    scores = first_scores(env, policy, seed=3)
    assert scores.mean() == pytest.approx(played.scores[seat], abs=1e-6)
    assert len(set(scores)) > 1


def test_a_net_may_rate_the_options_and_an_illegal_index_gives_way():
    def scores(policy):
        return arena.play("connect-four", arena.net_bot("connect-four", policy), "random", seed=1, episodes=32).scores

    leftmost = scores(lambda seen: seen["action_mask"].argmax(axis=1))
    assert scores(lambda seen: np.tile(-np.arange(7.0), (len(seen["action_mask"]), 1))) == leftmost
    assert scores(lambda seen: np.zeros(len(seen["action_mask"]), int)) == leftmost


def test_a_net_bots_misuse_is_explained():
    with pytest.raises(arena.ArenaError, match="role='predator' or role='prey'"):
        arena.net_bot("predator-prey", np.tanh)
    with pytest.raises(arena.ArenaError, match=r"numbers of shape \(\d+, 2\)"):
        arena.play("predator-prey", arena.net_bot("predator-prey", np.tanh, role="predator"), "random")


class Cycler:
    """It remembers its moves and uses chance, so it shows any slip in restarting or in waiting."""

    moves = 0

    def choose(self, legal):
        self.moves += 1
        free = np.flatnonzero(legal)
        return {"column": free[(self.moves + np.random.randint(2)) % len(free)]}  # noqa: NPY002


class Leftmost:
    def act_batch(self, legal):
        return {"column": legal.argmax(axis=1)}


def steps_of(env, count=25):
    actions = np.random.default_rng(0).integers(7, size=(count, env.num_envs))
    return [env.step(row) for row in actions]


@pytest.mark.parametrize(("bot", "worlds"), [(Cycler, 70), (Leftmost, 20)])
def test_a_bot_in_many_compiled_worlds_plays_as_it_does_in_each_alone(bot, worlds, monkeypatch):
    together = arena.vector_env("connect-four", worlds, opponent=bot)
    monkeypatch.setattr("arena.adapters.learners.CompiledWorlds", SteppedWorlds)
    apart = arena.vector_env("connect-four", 4, opponent=bot)
    together.reset(seed=[*range(worlds - 4), 1, 2, 3, 4])
    apart.reset(seed=[1, 2, 3, 4])
    for actions in np.random.default_rng(0).integers(7, size=(25, worlds)):
        seen, expected = together.step(actions)[0], apart.step(actions[-4:])[0]
        np.testing.assert_equal(seen["observation"][-4:], expected["observation"])


def test_a_batch_bot_gets_all_the_worlds_in_one_call():
    sizes = []

    class Fleer:
        def act_batch(self, predator):
            sizes.append(len(predator))
            return {"move": -predator}

    env = arena.vector_env("predator-prey", 100, opponent=Fleer)
    env.reset(seed=1)
    env.step(env.action_space.sample())
    assert (sizes, set(env.roles)) == ([100], {"predator"})


def test_a_team_of_a_bot_and_strategies_plays_as_it_does_in_a_match():
    team = arena.Team("keeper", lambda ball, goal: {"move": ball, "kick": goal}, "random")
    env = arena.vector_env("soccer", 18, opponent=team)
    policy = some_net(env)
    played = arena.play("soccer", arena.net_bot("soccer", policy), team, episodes=18, seed=3)
    assert first_scores(env, policy, seed=3).mean() == pytest.approx(played.scores[0])
    assert played.scores[0] != 0


def test_a_copy_has_a_bot_of_its_own():
    env = arena.vector_env("connect-four", 3, opponent=Cycler)
    env.reset(seed=1)
    steps_of(env, 2)
    np.testing.assert_equal(steps_of(copy.deepcopy(env)), steps_of(env))


def test_a_bot_is_an_opponent_in_parallel_env(tmp_path):
    pytest.importorskip("pettingzoo")
    env = arena.parallel_env(piles(tmp_path, ("5 + random.integer(8)", "4")), opponent=lambda left: {"take": -left})
    env.reset(seed=1)
    env.step({"player_0": 0})
    assert env.step({})[4]["player_0"]["winner"] == 1
