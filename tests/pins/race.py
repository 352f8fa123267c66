"""The game of the pinned runs. It stays as it is, so that they do not depend on the built-in games."""

from dataclasses import dataclass

from arena import Game, Number, Role, Vec, option


@dataclass
class State:
    flag: Vec
    places: list[Vec]
    points: list[Number]


class Race(Game):
    """Two runners score for staying near a flag that drifts."""

    uneven: bool = option(False, "give the second side a role of its own, which is slower")
    steps = 6

    def roles(self):
        scripts = {"direct": {"move": "flag"}}
        names = ["hare", "tortoise"] if self.uneven else ["runner"]
        return [Role(name, {"move": Vec}, baselines=scripts) for name in names]

    def start(self, random):
        spots = [Vec(random.uniform(-1, 1), random.uniform(-1, 1)) for _ in range(3)]
        return State(spots[0], spots[1:], [0.0, 0.0])

    def sense(self, state, side, player):
        here = state.places[side]
        return {"flag": state.flag - here, "rival": state.places[1 - side] - here, "points": state.points[side]}

    def step(self, state, actions, random):
        speeds = (0.4, 0.1 if self.uneven else 0.4)
        flag = state.flag + Vec(random.uniform(-0.1, 0.1), random.uniform(-0.1, 0.1))
        places = [state.places[side] + actions[side][0].move * speeds[side] for side in (0, 1)]
        gaps = [flag - place for place in places]
        points = [state.points[side] - abs(gaps[side].x) - abs(gaps[side].y) for side in (0, 1)]
        return State(flag, places, points)

    def score(self, state):
        lead = state.points[0] - state.points[1]
        return lead, -lead
