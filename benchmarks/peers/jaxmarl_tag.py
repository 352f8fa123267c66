"""JaxMARL's simple_tag, three against one: bare world steps a second, at its best batch size.

There is no policy and no reset, and the actions are drawn before the clock starts. `--cpu-time` counts CPU time.
"""

import json
import sys
import time

import jax
from jaxmarl import make
from stopwatch import best_of_three

BATCHES = (8, 16, 32, 128, 1024)
EPISODE_STEPS = 25
WORLD_STEPS = 204_800
CLOCK = time.process_time if "--cpu-time" in sys.argv else time.perf_counter


def steps_per_second(batch: int) -> float:
    env = make("MPE_simple_tag_v3", action_type="Continuous")
    episodes = WORLD_STEPS // (EPISODE_STEPS * batch)
    key = jax.random.PRNGKey(0)
    keys = jax.random.split(key, batch)
    first_observations, start = jax.vmap(env.reset)(keys)
    moves = jax.random.uniform(key, (len(env.agents), episodes, EPISODE_STEPS, batch, 5))
    actions = dict(zip(env.agents, moves))

    def step(carry, action):
        observations, state, rewards, _, _ = jax.vmap(env.step_env)(keys, carry[1], action)
        # Observations are carried and rewards returned, or the compiler would drop them as unused.
        return (observations, state), rewards

    @jax.jit
    def play(carry, actions):
        return jax.lax.map(lambda episode: jax.lax.scan(step, carry, episode), actions)

    seconds, _ = best_of_three(lambda: jax.block_until_ready(play((first_observations, start), actions)), clock=CLOCK)
    return episodes * EPISODE_STEPS * batch / seconds


if __name__ == "__main__":
    jax.config.update("jax_platforms", "cpu")
    rates = {batch: steps_per_second(batch) for batch in BATCHES}
    best = max(rates, key=rates.get)
    print(json.dumps({"steps_per_second": rates[best], "batch": best, "by_batch": rates, "jax": jax.__version__}))
