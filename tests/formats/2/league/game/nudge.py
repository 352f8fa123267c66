"""The game of the samples. It stays as it is, so that they do not depend on the built-in games."""

from dataclasses import dataclass

from arena import Disc, Game, Number, Role, option


@dataclass
class State:
    puck: Number
    wind: Number


class Nudge(Game):
    """Each side pushes a puck away from its own end. A push counts for more when it matches the wind."""

    steps: int = option(6, "the length of an episode")

    view = (-1, -0.5, 1, 0.5)

    def roles(self):
        return [Role("pusher", {"push": float}, baselines={"steady": {"push": "0.5"}})]

    def start(self, random):
        return State(random.uniform(-0.1, 0.1), random.uniform(-1, 1))

    def sense(self, state, side, player):
        return {"puck": state.puck * (1 - 2 * side), "wind": state.wind}

    def step(self, state, actions, random):
        first, second = (abs(actions[side][0].push - state.wind) for side in (0, 1))
        return State(state.puck + 0.1 * (second - first), random.uniform(-1, 1))

    def score(self, state):
        return state.puck, -state.puck

    def draw(self, state):
        return [Disc((state.puck, 0), 0.1, 0)]
