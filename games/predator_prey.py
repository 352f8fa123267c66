"""Predators chase faster prey among obstacles. The motion and rewards are those of simple_tag in mpe2."""

from dataclasses import dataclass
from itertools import combinations, product

from arena import (
    Actions,
    Box,
    Disc,
    Game,
    Number,
    Random,
    Role,
    Shape,
    Vec,
    best,
    exp,
    maximum,
    minimum,
    nearest,
    option,
    softplus,
    where,
)

TICK, DAMPING = 0.1, 0.25
STIFFNESS, SOFTNESS = 100.0, 0.001
OBSTACLE_RADIUS = 0.2
TAG_REWARD = 10
# For predators, then prey.
RADIUS = (0.075, 0.05)
THRUST = (3.0, 4.0)
TOP_SPEED = (1.0, 1.3)


@dataclass
class Body:
    position: Vec
    velocity: Vec


@dataclass
class State:
    teams: list[list[Body]]
    obstacles: list[Vec]
    tags: Number = 0
    fines: Number = 0.0
    distance: Number = 0.0  # from each predator to its nearest prey, added up over the steps


def push(a: Vec, b: Vec, reach: float) -> Vec:
    """The force on a body at `a` from one at `b`, which it touches at `reach`."""
    distance = (a - b).length()
    depth = softplus((reach - distance) * (1 / SOFTNESS))
    return (a - b) * (STIFFNESS * SOFTNESS * depth / maximum(distance, 1e-12))


def inverse(v: Vec) -> Vec:
    """The same direction, and the longer the shorter `v` is. It lets a strategy mind near things most."""
    return v * (0.25 / (v.dot(v) + 0.01))


def centre(team: list[Body]) -> Vec:
    return sum((body.position for body in team), Vec(0, 0)) * (1 / len(team))


def fine(coordinate: Number) -> Number:
    """There are no walls. Prey pay at every step for being near the edge or past it."""
    out = abs(coordinate)
    return where(out < 1, maximum(out - 0.9, 0) * 10, minimum(exp(2 * out - 2), 10))


class PredatorPrey(Game):
    """Every step that a predator touches a prey is a tag: 10 points to the predators, and 10 off the prey.

    Prey also lose points near and beyond the edge of the field. The predators win an episode with at least
    `tags_to_win` tags, and the prey win otherwise.
    """

    predators: int = option(3, "how many predators", 1, 16)
    prey: int = option(1, "how many prey", 1, 16)
    obstacles: int = option(2, "how many obstacles", 0, 16)
    steps: int = option(100, "the length of an episode")
    tags_to_win: int = option(5, "the tags that the predators need; at 5 the best scripted pair is even", 1)

    view = (-1.25, -1.25, 1.25, 1.25)
    pace = 12
    primitives = (inverse,)
    settings = {"plain": {"budget": 1_200_000, "archive_choice": "uniform", "crossover": 0.45, "blend_mutation": 0.25}}

    def roles(self) -> list[Role]:
        actions = {
            "move": Vec,  # the thrust along each axis
        }
        return [Role("predator", actions, self.predators), Role("prey", actions, self.prey)]

    def start(self, random: Random) -> State:
        teams = [[Body(random.vec(), Vec(0, 0)) for _ in range(count)] for count in (self.predators, self.prey)]
        return State(teams, [random.vec(0.9) for _ in range(self.obstacles)])

    def sense(self, state: State, side: int, player: int) -> dict[str, Number]:
        me, team, others = state.teams[side][player], state.teams[side], state.teams[1 - side]
        mates = [body.position for body in team if body is not me]

        def range_to(body: Body) -> Number:
            return (body.position - me.position).length()

        rival = best(others, lambda body: -range_to(body))
        shared = {
            "position": me.position,  # from the centre of the field to me
            "velocity": me.velocity,  # my velocity
            "obstacle": nearest(place - me.position for place in state.obstacles),  # to the nearest obstacle
        }
        if side == 0:
            return shared | {
                "prey": rival.position - me.position,  # to the nearest prey
                "prey_velocity": rival.velocity,  # that prey's velocity
                "mate": nearest(mate - me.position for mate in mates),  # to the nearest other predator
                "pack": centre(team) - me.position,  # to the predators' centre
                "number": player - (len(team) - 1) / 2,  # my place in the team: -1, 0 or 1 in a team of three
            }
        runner_up = best(others, lambda body: where(range_to(body) > range_to(rival), -range_to(body), -1e9))
        return shared | {
            "predator": rival.position - me.position,  # to the nearest predator
            "predator_velocity": rival.velocity,  # that predator's velocity
            "second": runner_up.position - me.position,  # to the second nearest predator
            "pack": centre(others) - me.position,
        }

    def step(self, state: State, actions: Actions, random: Random) -> State:
        sides = [side for side, team in enumerate(state.teams) for _ in team]
        bodies = [*state.teams[0], *state.teams[1]]
        forces = [action.move * THRUST[side] for side, action in zip(sides, [*actions[0], *actions[1]])]
        for a, b in combinations(range(len(bodies)), 2):
            force = push(bodies[a].position, bodies[b].position, RADIUS[sides[a]] + RADIUS[sides[b]])
            forces[a] += force
            forces[b] -= force
        for side, body, force in zip(sides, bodies, forces):
            for place in state.obstacles:
                force += push(body.position, place, RADIUS[side] + OBSTACLE_RADIUS)
            body.position += body.velocity * TICK
            body.velocity = (body.velocity * (1 - DAMPING) + force * TICK).limited(TOP_SPEED[side])

        predators, prey = ([body.position for body in team] for team in state.teams)
        state.tags += sum((a - b).length() < sum(RADIUS) for a, b in product(predators, prey))
        state.fines += sum(fine(place.x) + fine(place.y) for place in prey)
        state.distance += sum(minimum(*((a - b).length() for b in prey)) for a in predators)
        return state

    def score(self, state: State) -> tuple[Number, Number]:
        return TAG_REWARD * state.tags, -TAG_REWARD * state.tags - state.fines

    def scoreboard(self, state: State) -> tuple[Number, Number]:
        return state.tags, 0

    def scoreboard_text(self, state: State) -> str:
        return f"tags {state.tags} of {self.tags_to_win}"

    def shaping(self, state: State) -> tuple[Number, Number]:
        """Predators that have yet to tag anything are told apart by how close they keep."""
        return -10 * state.distance / (self.steps * self.predators), 0

    def lead(self, state: State) -> Number:
        return state.tags - self.tags_to_win + 0.5

    def draw(self, state: State) -> list[Shape]:
        shapes: list[Shape] = [Box((0, 0), (2.5, 2.5), "stripe"), Box((0, 0), (2, 2), "field")]
        shapes.append(Box((0, 0), (2, 2), "line", outline=0.008))
        shapes += [Disc(place, OBSTACLE_RADIUS, "wall") for place in state.obstacles]
        for predator, prey in product(*state.teams):
            if (predator.position - prey.position).length() < sum(RADIUS):
                shapes.append(Disc(prey.position, 0.13, "accent", opacity=0.5))
        for side, team in enumerate(state.teams):
            shapes += [Disc(body.position, RADIUS[side], side, player=(side, i)) for i, body in enumerate(team)]
        return shapes
