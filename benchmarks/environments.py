"""The environments beside their peers on predator-prey, in world steps a second of CPU time.

python benchmarks/environments.py [--alone]    (--alone leaves out JaxMARL, and so installs nothing)

Actions are drawn before the clock starts. Arena's figures include its resets, and JaxMARL's have none.
"""

import sys
import time

import peer
from mpe2.simple_tag import simple_tag
from peers.stopwatch import best_of_three

import arena

WORLDS, STEPS = 1024, 2000


def vector_rate(**arguments):
    env = arena.vector_env("predator-prey", WORLDS, autoreset_mode="NextStep", **arguments)
    actions = [env.action_space.sample() for _ in range(50)]

    def play():
        env.reset(seed=1)
        for step in range(STEPS):
            env.step(actions[step % len(actions)])

    played = STEPS - STEPS // (arena.load_game("predator-prey").steps + 1)  # a step that only resets plays nothing
    return WORLDS * played / best_of_three(play, clock=time.process_time)[0]


def parallel_rate(env):
    actions = [{agent: env.action_space(agent).sample() for agent in env.possible_agents} for _ in range(STEPS)]

    def play():
        env.reset(seed=1)
        for action in actions:
            if not env.agents:
                env.reset()
            env.step(action)

    return STEPS / best_of_three(play, clock=time.process_time)[0]


def row(work, rate, rival="", rival_rate=None):
    figures = f"{rival_rate:,.0f} | {rate / rival_rate:.1f}×" if rival_rate else " | "
    print(f"| {work} | {rate:,.0f} | {rival} | {figures} |", flush=True)


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    jaxmarl = None if "--alone" in sys.argv else peer.measure("jaxmarl_tag", "--cpu-time")["steps_per_second"]
    print("| Work | Arena | Peer | Peer's rate | Ratio |\n|---|---|---|---|---|")
    row(f"`vector_env`, {WORLDS:,} worlds, all four players learning", vector_rate(), "JaxMARL", jaxmarl)
    row("the same against the strategy `dodger`", vector_rate(opponent="dodger"))
    mpe2 = parallel_rate(simple_tag.parallel_env(max_cycles=100, continuous_actions=True))
    row("`parallel_env`", parallel_rate(arena.parallel_env("predator-prey")), "mpe2", mpe2)
