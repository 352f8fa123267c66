"""PPO in self-play through `arena.vector_env`, with a net for each role, on one thread.

    torch_ppo.py GAME CPU_SECONDS SEED FOLDER

It writes the nets to FOLDER as bots, after each quarter of its time: self-play can cycle, so the last may not be best.
Importing and compiling are not counted. The settings are the usual ones for continuous actions, with large batches,
which get the most from a CPU.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from gymnasium.wrappers.utils import RunningMeanStd
from torch import nn

import arena

WORLDS, HORIZON = 64, 128
HIDDEN = 64
LEARNING_RATE = 3e-4  # falls to 0 as the time runs out
EPOCHS, MINIBATCH = 4, 1024
DISCOUNT, GAE_LAMBDA = 0.99, 0.95
CLIP, VALUE_WEIGHT, ENTROPY_WEIGHT, MAX_GRADIENT = 0.2, 0.5, 0.001, 0.5
MOST_DEVIATIONS = 10
CHECKPOINTS = 4

BOT = '''"""A net that PPO trained in self-play. It takes its policy's mean action."""

from pathlib import Path

import numpy as np

import arena

net = dict(np.load(Path(__file__).with_suffix(".npz")))


def policy(seen):
    values = np.clip((seen - net["mean"]) / net["deviation"], -{limit}, {limit})
    for layer in (0, 2):
        values = np.tanh(values @ net[f"{{layer}}.weight"].T + net[f"{{layer}}.bias"])
    return values @ net["4.weight"].T + net["4.bias"]


Bot = arena.net_bot({game!r}, policy, role={role!r})
'''


def two_layers(inputs, outputs, last_gain):
    layers = [nn.Linear(inputs, HIDDEN), nn.Linear(HIDDEN, HIDDEN), nn.Linear(HIDDEN, outputs)]
    for layer, gain in zip(layers, (2**0.5, 2**0.5, last_gain)):
        nn.init.orthogonal_(layer.weight, gain)
        nn.init.zeros_(layer.bias)
    return nn.Sequential(layers[0], nn.Tanh(), layers[1], nn.Tanh(), layers[2])


def tensor(array):
    return torch.as_tensor(array, dtype=torch.float32)


class Learner(nn.Module):
    """One role's actor and critic, which all its players share. Observations and rewards are normalised."""

    def __init__(self, env, role):
        super().__init__()
        self.role, self.rows = role, np.flatnonzero(env.roles == role)
        self.inputs, self.outputs = len(env.observation_names(role)), len(env.action_names(role))
        self.actor, self.critic = two_layers(self.inputs, self.outputs, 0.01), two_layers(self.inputs, 1, 1)
        self.log_deviation = nn.Parameter(torch.zeros(self.outputs))
        self.optimizer = torch.optim.Adam(self.parameters(), LEARNING_RATE, eps=1e-5, fused=True)
        self.observed, self.returned = RunningMeanStd(shape=(self.inputs,)), RunningMeanStd()
        self.returns = np.zeros(len(self.rows))
        self.choices, self.outcomes = [], []

    @property
    def deviation(self):
        return np.sqrt(self.observed.var + 1e-8)

    def normalised(self, seen):
        values = (seen[:, : self.inputs] - self.observed.mean) / self.deviation
        return tensor(values.clip(-MOST_DEVIATIONS, MOST_DEVIATIONS))

    def policy(self, seen):
        return torch.distributions.Normal(self.actor(seen), self.log_deviation.exp(), validate_args=False)

    @torch.no_grad()
    def value(self, seen):
        return self.critic(self.normalised(seen))[:, 0]

    @torch.no_grad()
    def act(self, observations):
        self.observed.update(observations[self.rows, : self.inputs])
        seen = self.normalised(observations[self.rows])
        policy = self.policy(seen)
        actions = policy.sample()
        self.choices.append((seen, actions, policy.log_prob(actions).sum(1), self.critic(seen)[:, 0]))
        return actions.numpy()

    def note(self, rewards, terminated, truncated, infos):
        rewards, cut, ended = rewards[self.rows], truncated[self.rows], (terminated | truncated)[self.rows]
        self.returns = self.returns * DISCOUNT + rewards
        self.returned.update(self.returns)
        self.returns[ended] = 0
        scaled = tensor((rewards / np.sqrt(self.returned.var + 1e-8)).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS))
        if cut.any():  # the players do not see the clock, so they value an episode as if it went on
            scaled[cut] += DISCOUNT * self.value(np.stack(infos["final_obs"][self.rows[cut]]))
        self.outcomes.append((scaled, tensor(~ended)))

    def advantages(self, values, observations):
        """Generalised advantage estimation."""
        advantages, following, running = torch.empty_like(values), self.value(observations[self.rows]), 0
        for step, (rewards, goes_on) in reversed(list(enumerate(self.outcomes))):
            surprise = rewards + DISCOUNT * goes_on * following - values[step]
            advantages[step] = running = surprise + DISCOUNT * GAE_LAMBDA * goes_on * running
            following = values[step]
        return advantages

    def learn(self, observations, time_left):
        seen, actions, log_chances, values = map(torch.stack, zip(*self.choices))
        advantages = self.advantages(values, observations)
        samples = [each.flatten(0, 1) for each in (seen, actions, log_chances, advantages, advantages + values)]
        self.choices, self.outcomes = [], []
        self.optimizer.param_groups[0]["lr"] = LEARNING_RATE * time_left
        for _ in range(EPOCHS):
            for batch in torch.randperm(values.numel()).split(MINIBATCH):
                self.optimizer.zero_grad()
                self.loss(*(each[batch] for each in samples)).backward()
                nn.utils.clip_grad_norm_(self.parameters(), MAX_GRADIENT, foreach=True)
                self.optimizer.step()

    def loss(self, seen, actions, old_log_chances, advantages, returns):
        policy = self.policy(seen)
        ratio = (policy.log_prob(actions).sum(1) - old_log_chances).exp()
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        gain = torch.minimum(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages).mean()
        value_error = (self.critic(seen)[:, 0] - returns).square().mean()
        return VALUE_WEIGHT * value_error - gain - ENTROPY_WEIGHT * policy.entropy().sum(1).mean()

    def save(self, game, path):
        weights = {name: values.numpy() for name, values in self.actor.state_dict().items()}
        np.savez(path.with_suffix(".npz"), mean=self.observed.mean, deviation=self.deviation, **weights)
        path.write_text(BOT.format(game=game, role=self.role, limit=MOST_DEVIATIONS), encoding="utf-8")
        return str(path)


def train(game, seconds, seed, folder):
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    env = arena.vector_env(game, WORLDS, shaping=True, autoreset_mode="SameStep")  # evolution gets the shaping too
    learners = [Learner(env, role) for role in dict.fromkeys(env.roles.tolist())]
    actions = np.zeros(env.action_space.shape, np.float32)
    env.reset(seed=seed)
    observations, *_ = env.step(actions)
    began, steps, bots = time.process_time(), 0, []
    for checkpoint in range(1, CHECKPOINTS + 1):
        while (used := time.process_time() - began) < seconds * checkpoint / CHECKPOINTS:
            for _ in range(HORIZON):
                for learner in learners:
                    actions[learner.rows, : learner.outputs] = learner.act(observations)
                observations, *outcome = env.step(actions)
                for learner in learners:
                    learner.note(*outcome)
            for learner in learners:
                learner.learn(observations, time_left=1 - used / seconds)
            steps += WORLDS * HORIZON
        bots += [learner.save(game, folder / f"ppo-{learner.role}-{checkpoint}.py") for learner in learners]
    return {"bots": bots, "world_steps": steps, "cpu_seconds": time.process_time() - began}


if __name__ == "__main__":
    game, seconds, seed, folder = sys.argv[1:]
    print(json.dumps(train(game, float(seconds), int(seed), Path(folder))))
