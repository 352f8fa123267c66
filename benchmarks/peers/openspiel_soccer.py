"""OpenSpiel's markov_soccer from Python: world steps a second, with both players' observations.

There is no policy: moves and chance outcomes are drawn before the clock starts. A step is one joint move and the
coin flip that orders it.
"""

import json
import random

import pyspiel
from stopwatch import best_of_three

STEPS = 100_000


def play(game, turns) -> None:
    start = game.new_initial_state()
    starts = [start.child(outcome) for outcome in start.legal_actions()]
    state = starts[0].clone()
    for moves, coin in turns:
        state.observation_tensor(0)
        state.observation_tensor(1)
        state.apply_actions(moves)
        state.apply_action(coin)
        if state.is_terminal():
            state.returns()
            state = starts[coin].clone()


if __name__ == "__main__":
    rng = random.Random(0)
    game = pyspiel.load_game("markov_soccer")
    turns = [(rng.choices(range(game.num_distinct_actions()), k=2), rng.randrange(2)) for _ in range(STEPS)]
    seconds, _ = best_of_three(lambda: play(game, turns))
    print(json.dumps({"steps_per_second": STEPS / seconds}))
