"""DEAP trees driving mpe2's simple_tag, three against one: world steps a second in a whole small run.

A strategy is two trees, one for each axis of its move, shared by the team. Rivals are paired at random.
"""

import json
import random
from statistics import mean

import numpy as np
from deap import gp
from deap_trees import breed, primitives, random_tree
from mpe2.simple_tag.simple_tag import raw_env
from stopwatch import best_of_three

POPULATION = 24
GENERATIONS = 5
EPISODE_STEPS = 25
PREDATOR, PREY = "adversary_0", "agent_0"


def play(env, predator, prey, seed: int) -> tuple[float, float]:
    """Both teams' rewards over one episode. The environment is used bare, without its checking wrappers."""
    env.reset(seed=seed)
    predator_reward = prey_reward = 0.0
    for _ in range(EPISODE_STEPS):
        for agent in env.possible_agents:
            senses = env.observe(agent).tolist()
            x, y = (min(1.0, max(-1.0, axis(*senses))) for axis in (prey if agent == PREY else predator))
            env.step(np.array([0, max(-x, 0), max(x, 0), max(-y, 0), max(y, 0)], np.float32))
        predator_reward += env.rewards[PREDATOR]
        prey_reward += env.rewards[PREY]
    return predator_reward, prey_reward


def evolve(generations: int) -> float:
    """Run the coevolution and return the mean nodes of a strategy that played."""
    random.seed(0)  # DEAP draws from the global generator and takes no other
    env = raw_env(max_cycles=EPISODE_STEPS, continuous_actions=True)
    known = [primitives(env.observation_space(agent).shape[0]) for agent in (PREDATOR, PREY)]
    # trees[role][axis][individual]. Selection leaves the order random, so equal indices are a random pairing.
    trees = [[[random_tree(role) for _ in range(POPULATION)] for _ in "xy"] for role in known]
    sizes = []
    for generation in range(generations):
        for index in range(POPULATION):
            rivals = [[axis[index] for axis in role] for role in trees]
            programs = [[gp.compile(tree, role) for tree in rival] for rival, role in zip(rivals, known)]
            for rival, reward in zip(rivals, play(env, *programs, seed=generation)):
                sizes.append(sum(map(len, rival)))
                for tree in rival:
                    tree.fitness.values = (reward,)
        trees = [[breed(axis, role) for axis in axes] for axes, role in zip(trees, known)]
    return mean(sizes)


if __name__ == "__main__":
    seconds, nodes = best_of_three(lambda: evolve(GENERATIONS), warm_up=lambda: evolve(1))
    print(json.dumps({"steps_per_second": GENERATIONS * POPULATION * EPISODE_STEPS / seconds, "mean_nodes": nodes}))
