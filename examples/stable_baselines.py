"""Stable-Baselines3 learns to chase the scripted prey `fleer`, and its net then plays a match.

pip install stable-baselines3
python examples/stable_baselines.py
"""

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

import arena

GAME, OPPONENT, STEPS = "predator-prey", "fleer", 600_000


class ForStableBaselines(VecEnv):
    """Stable-Baselines3 has a vector interface of its own. It needs an environment that resets in the same step."""

    def __init__(self, env: gymnasium.vector.VectorEnv) -> None:
        self.env = env
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self):
        observations, _ = self.env.reset(seed=self._seeds[0])
        self._reset_seeds()
        return observations

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, terminated, truncated, infos = self.env.step(self.actions)
        ended = terminated | truncated
        by_row = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(ended):
            by_row[row] = {"terminal_observation": infos["final_obs"][row], "TimeLimit.truncated": truncated[row]}
        return observations, rewards, ended, by_row

    def close(self):
        self.env.close()

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name, value, indices=None):
        setattr(self.env, attr_name, value)

    def env_method(self, method_name, *args, indices=None, **kwargs):
        return [getattr(self.env, method_name)(*args, **kwargs)] * len(self._get_indices(indices))

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False for _ in self._get_indices(indices)]


def main():
    torch.set_num_threads(1)
    env = arena.vector_env(GAME, 64, opponent=OPPONENT, shaping=True, autoreset_mode="SameStep")
    scaled = VecNormalize(ForStableBaselines(env), norm_obs=False)  # the net sees the senses as a bot will
    model = PPO("MlpPolicy", scaled, n_steps=64, batch_size=1024, n_epochs=4, learning_rate=1e-3, seed=1, device="cpu")
    bot = arena.net_bot(GAME, lambda seen: model.predict(seen, deterministic=True)[0], role="predator")

    def report(name, predators):
        match = arena.play(GAME, predators, OPPONENT, episodes=256, seed=1000)
        print(f"{name}: a mean score of {match.scores[0]:.1f}, and {match.wins[0]} wins in {match.episodes} episodes")

    report("before training", bot)
    model.learn(STEPS)
    report(f"after {STEPS:,} steps", bot)
    report("the scripted chaser", "chaser")


if __name__ == "__main__":
    main()
