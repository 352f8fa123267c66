import numpy as np
import pytest
from mpe2.simple_tag import simple_tag

import arena
from arena.matches.rules.engine import engine_of
from arena.matches.stepping.episode import Episode
from arena.matches.strategies.finding import find_strategy


@pytest.mark.parametrize(("predators", "prey", "obstacles"), [(3, 1, 2), (2, 2, 3), (1, 1, 0)])
def test_every_step_agrees_with_mpe2(predators, prey, obstacles):
    engine = engine_of("predator-prey", {"predators": predators, "prey": prey, "obstacles": obstacles})
    env = simple_tag.parallel_env(
        num_good=prey, num_adversaries=predators, num_obstacles=obstacles, max_cycles=10**6, continuous_actions=True
    )
    env.reset(seed=0)
    world, tagged, fined = env.unwrapped.world, 0, 0
    players = [(0, i) for i in range(predators)] + [(1, i) for i in range(prey)]
    for seed, quarry in enumerate(["fleer", "random", "random", "dodger"]):
        programs = [find_strategy(n, engine, r.name).compile(engine) for n, r in zip(["pack", quarry], engine.roles)]
        episode = Episode(engine, programs, seed)
        while not episode.over:
            state, before = episode.state, np.array(episode.scores)
            for landmark, place in zip(world.landmarks, state.obstacles):
                landmark.state.p_pos = np.array([*place])
            actions = {}
            for agent, (side, player) in zip(world.agents, players):
                body, (x, y) = state.teams[side][player], episode.actions(side, player)["move"]
                agent.state.p_pos, agent.state.p_vel = np.array([*body.position]), np.array([*body.velocity])
                actions[agent.name] = np.maximum([0, -x, x, -y, y], 0).astype(np.float32)
            rewards = list(env.step(actions)[1].values())
            episode.advance()
            for agent, (side, player) in zip(world.agents, players):
                body = episode.state.teams[side][player]
                np.testing.assert_allclose([*body.position], agent.state.p_pos, atol=2e-5)
                np.testing.assert_allclose([*body.velocity], agent.state.p_vel, atol=2e-5)
            np.testing.assert_allclose(episode.scores - before, [rewards[0], sum(rewards[predators:])], atol=1e-3)
            tagged += rewards[0] > 0
            fined += sum(rewards[predators:]) < -rewards[0]
    assert tagged > 10 and fined > 10


def test_the_best_scripted_pair_is_about_even():
    assert arena.play("predator-prey", "pack", "dodger", episodes=2000, seed=1).wins[0] == pytest.approx(1000, abs=120)


def test_the_scripted_strategies_go_from_naive_to_strong():
    def scores(predator, prey):
        return arena.play("predator-prey", predator, prey, episodes=256, seed=1).scores

    hunts = [scores(name, "dodger")[0] for name in ("random", "chaser", "interceptor", "pack")]
    escapes = [scores("pack", name)[1] for name in ("random", "fleer", "circler", "dodger")]
    assert hunts == sorted(hunts) and escapes == sorted(escapes)
