import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from game_files import piles, sumo

import arena
from arena.game.loader import built_in_games

pettingzoo_test = pytest.importorskip("pettingzoo.test")


def play_out(env, choose, seed):
    """Each agent's total reward, and the last step's terminations, truncations and infos."""
    observations, _ = env.reset(seed=seed)
    totals = dict.fromkeys(env.agents, 0.0)
    while env.agents:
        observations, rewards, *ending = env.step({agent: choose(agent, observations[agent]) for agent in env.agents})
        for agent, reward in rewards.items():
            assert env.observation_space(agent).contains(observations[agent])
            totals[agent] += reward
    return totals, *ending


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", built_in_games())
def test_pettingzoo_accepts_every_game(game):
    pettingzoo_test.parallel_api_test(arena.parallel_env(game), num_cycles=50)
    pettingzoo_test.parallel_seed_test(lambda: arena.parallel_env(game, opponent="random"), num_cycles=20)


@pytest.mark.parametrize("side", [0, 1])
def test_an_agent_that_reads_its_observation_beats_an_opponent(side, tmp_path):
    env = arena.parallel_env(sumo(tmp_path), opponent="random", side=side)
    (agent,) = env.possible_agents
    names = env.observation_names(agent)
    assert (agent, env.action_names(agent)) == (f"wrestler_{side}", ["push.x", "push.y"])
    centre, velocity = ([names.index(f"{name}.{part}") for part in "xy"] for name in ("centre", "velocity"))
    for seed in range(3):
        totals, terminated, truncated, infos = play_out(env, lambda _, seen: 4 * seen[centre] - seen[velocity], seed)
        assert (totals[agent], terminated[agent], truncated[agent], infos[agent]["winner"]) == (1, True, False, side)


def test_an_evolved_opponent_leaves_the_other_role_and_time_truncates():
    options = {"steps": 20, "obstacles": 0}
    evolved = arena.evolve("predator-prey", options=options, population=8, generations=1, seed=1, threads=1)
    env = arena.parallel_env("predator-prey", opponent=evolved.champions["predator"], options=options)
    _, terminated, truncated, _ = play_out(env, lambda *_: [np.nan, np.inf], seed=1)
    assert (terminated, truncated) == ({"prey_0": False}, {"prey_0": True})


def test_masks_follow_the_rules_of_an_uncompiled_game(tmp_path):
    env = arena.parallel_env(piles(tmp_path, ("5 + random.integer(8)", "5")))
    env.reset(seed=0)
    seen, _, _, _, infos = env.step({"player_0": 2})  # the side that waits needs no action
    assert seen["player_1"]["action_mask"].tolist() == [1, 1, 0]
    assert seen["player_1"]["observation"].tolist() == [1, 0, -1]
    assert [info["to_move"] for info in infos.values()] == [False, True]
    assert env.step({"player_1": 1})[1] == {"player_0": 0, "player_1": 1}


def test_a_choice_and_numbers_make_a_dict(tmp_path):
    env = arena.parallel_env(piles(tmp_path, ('{"take": Choice(1, 2, 3)}', '{"wave": Vec, "take": Choice(1, 2, 3)}')))
    assert list(env.action_space("player_0").keys()) == ["choice", "numbers"]
    pettingzoo_test.parallel_api_test(env)


def test_misuse_is_explained(monkeypatch):
    env = arena.parallel_env("grid-soccer", opponent="random")
    with pytest.raises(arena.ArenaError, match="reset"):
        env.step({})
    env.reset()
    for action in (None, 99, "up", [1, 2]):
        with pytest.raises(arena.ArenaError, match="needs an action in Discrete"):
            env.step({env.agents[0]: action})
    with pytest.raises(arena.ArenaError, match="A side is 0, 1"):
        arena.parallel_env("grid-soccer", opponent="random", side=2)
    monkeypatch.setattr("arena.adapters.environments.find_spec", lambda _: None)
    with pytest.raises(arena.ArenaError, match=r"pip install .*\[pettingzoo\]"):
        arena.parallel_env("grid-soccer")


def test_render_draws_the_present_step_and_plays_none():
    env = arena.parallel_env("soccer", opponent="chaser", options={"steps": 3}, render_mode="rgb_array")
    env.reset(seed=1)
    pictures = [env.render()]
    while env.agents:
        np.testing.assert_array_equal(env.render(), pictures[-1])
        env.step(dict.fromkeys(env.agents, np.ones(4)))
        pictures.append(env.render())
    assert (pictures[0].shape[1:], pictures[0].dtype) == ((640, 3), np.uint8)
    assert len({picture.tobytes() for picture in pictures}) == 4


def play_on(env, steps=12):
    """All that an environment gives for some steps of seeded actions, going on into new episodes."""
    seen = []
    for agent in env.possible_agents:
        env.action_space(agent).seed(1)
    for _ in range(steps):
        seen.append(env.step({a: env.action_space(a).sample() for a in env.agents}) if env.agents else env.reset())
    return seen


def under_way(game, tmp_path):
    game = {"piles": piles, "sumo": sumo}[game](tmp_path) if game in ("piles", "sumo") else game
    env = arena.parallel_env(game, opponent="random")
    env.reset(seed=1)
    play_on(env, 1)
    return env


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("game", ["soccer", "connect-four", "piles"])
def test_a_copy_made_in_mid_episode_plays_on_alike_and_apart(game, duplicate, tmp_path):
    env = under_way(game, tmp_path)
    twin = duplicate(env)
    np.testing.assert_array_equal(twin.render(), env.render())
    expected = play_on(env)
    del env
    np.testing.assert_equal(play_on(duplicate(twin)), expected)
    np.testing.assert_equal(play_on(twin), expected)


def test_an_environment_is_copied_before_its_first_reset():
    env = arena.parallel_env("grid-soccer")
    np.testing.assert_equal(pickle.loads(pickle.dumps(env)).reset(seed=2), env.reset(seed=2))


def test_a_pickle_plays_on_in_another_process_without_the_games_file(tmp_path):
    envs = [under_way(game, tmp_path) for game in ("piles", "sumo")]
    (tmp_path / "envs").write_bytes(pickle.dumps(envs))
    for path in tmp_path.glob("*.py"):
        path.unlink()
    actions = [{agent: env.action_space(agent).sample() for agent in env.agents} for env in envs]
    code = (
        "import pickle, sys; envs, actions = pickle.load(open('envs', 'rb')), pickle.load(sys.stdin.buffer);"
        "pickle.dump([env.step(action) for env, action in zip(envs, actions)], sys.stdout.buffer)"
    )
    command = [sys.executable, "-c", code]
    output = subprocess.run(command, input=pickle.dumps(actions), cwd=tmp_path, stdout=subprocess.PIPE, check=True)
    np.testing.assert_equal(pickle.loads(output.stdout), [env.step(action) for env, action in zip(envs, actions)])


def test_an_environment_is_pickled_after_its_game_has_been_checked(tmp_path):
    env = under_way("piles", tmp_path)
    arena.check(piles(tmp_path))
    np.testing.assert_equal(play_on(pickle.loads(pickle.dumps(env))), play_on(env))
