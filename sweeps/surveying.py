"""A one-move game with a dial for noise, so fast that thousands of runs fit in minutes."""

from dataclasses import dataclass

from arena import Actions, Disc, Game, Number, Random, Role, Shape, floor, minimum, option, sign, sin, where


@dataclass
class State:
    x: Number
    y: Number
    luck: Number
    misses: list[Number]


class Surveying(Game):
    """Both sides guess the height of a hidden landscape at one random spot, and the nearer guess wins."""

    noise: float = option(0.0, "the chance that an episode goes to the worse guess", 0, 0.5)

    steps = 1

    def roles(self) -> list[Role]:
        return [Role("surveyor", {"guess": float}, baselines={"flat": {"guess": "0"}, "bowl": {"guess": "x * x"}})]

    def start(self, random: Random) -> State:
        return State(random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(0, 1), [0.0, 0.0])

    def sense(self, state: State, side: int, player: int) -> dict[str, Number]:
        return {"x": state.x, "y": state.y}

    def step(self, state: State, actions: Actions, random: Random) -> State:
        x, y = state.x, state.y
        height = 0.5 * x * x + 0.3 * y * sin(3 * x) - 0.3 * y * y * y
        state.misses = [abs(actions[side][0].guess - height) for side in (0, 1)]
        return state

    def score(self, state: State) -> tuple[Number, Number]:
        # A generation's matches share their random draws. Stirring in the guesses gives each pairing its own luck,
        # or more opponents could not average the noise away.
        stirred = state.luck + 997 * minimum(state.misses[0] + state.misses[1], 8)
        upset = stirred - floor(stirred) < self.noise
        lead = sign(state.misses[1] - state.misses[0]) * where(upset, -1, 1)
        return lead, -lead

    def draw(self, state: State) -> list[Shape]:
        return [Disc((state.x, state.y), 0.02 + state.misses[side], side, outline=0.01) for side in (0, 1)]
