"""Four predators try to surround a prey on a grid whose edges join up."""

from dataclasses import dataclass
from itertools import combinations

from arena import (
    Actions,
    Box,
    Choice,
    Disc,
    Flag,
    Game,
    Line,
    Number,
    Random,
    Role,
    Shape,
    Vec,
    any_of,
    maximum,
    minimum,
    option,
    pick,
    where,
    wrap,
)

MOVES = {"stay": Vec(0, 0), "up": Vec(0, 1), "down": Vec(0, -1), "left": Vec(-1, 0), "right": Vec(1, 0)}
STEPS = list(MOVES.values())
SIDES = STEPS[1:]
CORNERS = [Vec(0, 0), Vec(1, 1), Vec(0, 1), Vec(1, 0)]


@dataclass
class State:
    predators: list[Vec]
    prey: Vec
    heading: Vec  # the prey's last step
    held: Number = 0  # how many of the four cells beside the prey hold a predator
    slack: Number = 0  # the free cells beside the prey, added up over the steps
    spread: Number = 0  # the predators' distances from the prey, likewise


def walk(offset: Vec) -> Number:
    """The steps that it takes to cover an offset."""
    return abs(offset.x) + abs(offset.y)


class Pursuit(Game):
    """Four predators win by standing on all four sides of the prey, which wins by staying free. After Haynes and Sen.

    All move at once, one cell up, down, left or right, and whoever leaves by one edge comes back by the opposite one.
    Any who would share a cell, or pass through each other, are bumped back. The prey now and then has to rest.
    The predators score the share of the prey's sides that they hold, averaged over the episode, with a capture
    counting in full for the time that is left. The prey scores the rest.
    """

    size: int = option(30, "the cells along each edge", 6, 100)
    rest: float = option(0.1, "the chance that the prey cannot move on a step", 0, 1)
    steps: int = option(100, "the length of an episode")

    pace = 8
    settings = {"plain": {"budget": 200_000, "population": 128}}

    def __init__(self, **options: object) -> None:
        super().__init__(**options)
        self.view = (-1, -1, self.size, self.size)

    def roles(self) -> list[Role]:
        actions = {
            "move": Choice(*MOVES),  # a step to the next cell, or none
        }
        return [Role("predator", actions, players=4), Role("prey", actions)]

    def start(self, random: Random) -> State:
        """The prey starts in the middle, and one predator anywhere in each quarter around it."""
        half = self.size // 2
        room = self.size - half - 1
        predators = [corner * (half + 1) + Vec(random.integer(room), random.integer(room)) for corner in CORNERS]
        return State(predators, Vec(half, half), pick(SIDES, random.integer(4)))

    def wrapped(self, cell: Vec) -> Vec:
        return Vec(wrap(cell.x, self.size), wrap(cell.y, self.size))

    def offset(self, start: Vec, end: Vec) -> Vec:
        """The shortest way from one cell to another."""
        middle = Vec(self.size // 2, self.size // 2)
        return self.wrapped(end - start + middle) - middle

    def sense(self, state: State, side: int, player: int) -> dict[str, Number]:
        offsets = [self.offset(state.prey, predator) for predator in state.predators]
        distances = [walk(offset) for offset in offsets]
        if side == 1:
            return {
                "danger": 1 / minimum(*distances),  # 1 over the steps to the nearest predator
                "held": state.held / 4,  # the share of my sides that predators hold
            }
        return {
            "distance": distances[player] / 4,  # my steps to the prey, over 4
            "in_front": offsets[player].dot(state.heading) / 4,  # how far I am ahead of the prey on its course, over 4
            "rank": sum(other < distances[player] for other in distances) / 3,  # the share of my mates that are nearer
            "straggler": maximum(*distances) / 4,  # the steps to the prey of the furthest of us, over 4
            "held": state.held / 4,  # the share of the prey's sides that we hold
        }

    def sense_option(self, state: State, side: int, player: int, option: int) -> dict[str, Number]:
        offsets = [self.offset(state.prey, predator) for predator in state.predators]
        if side == 1:
            return self.sense_escape(offsets, state.heading, STEPS[option])
        return self.sense_chase(offsets, state.heading, STEPS[option], player)

    def sense_chase(self, offsets: list[Vec], heading: Vec, step: Vec, player: int) -> dict[str, Number]:
        me, mates = offsets[player], offsets[:player] + offsets[player + 1 :]
        there = me + step

        def gain(cell: Vec) -> Number:
            return walk(me - cell) - walk(there - cell)

        def longer_way(offset: Vec) -> Number:
            return maximum(abs(offset.x), abs(offset.y))

        posts = self.share_sides(offsets)
        return {
            "closes": gain(Vec(0, 0)),  # 1 for a step towards the prey, -1 for one away
            "squares": longer_way(me) - longer_way(there),  # likewise, along the axis on which I am further off
            "flanks": gain(posts[player]),  # likewise, towards the side of the prey that falls to me
            "leads": gain(posts[player] + heading),  # likewise, to where that side will be if the prey runs on
            "cuts_off": abs(me.cross(heading)) - abs(there.cross(heading)),  # likewise, towards the prey's line
            "follows": step.dot(heading),  # 1 for a step the way that the prey is going, -1 for one against it
            "pounces": there == Vec(0, 0),  # 1 if it aims at the prey's own cell
            "mate": 1 / (1 + minimum(*(walk(mate - there) for mate in mates))),  # 1 on a mate's cell, less further off
        }

    def share_sides(self, offsets: list[Vec]) -> list[Vec]:
        """A side of the prey for each predator. Any two swap if that suits where they stand."""
        posts = list(SIDES)
        for a, b in [*combinations(range(4), 2)] * 2:
            swap = (offsets[a] - offsets[b]).dot(posts[a] - posts[b]) < 0
            posts[a], posts[b] = where(swap, (posts[b], posts[a]), (posts[a], posts[b]))
        return posts

    def sense_escape(self, offsets: list[Vec], heading: Vec, step: Vec) -> dict[str, Number]:
        before, after = [walk(offset) for offset in offsets], [walk(offset - step) for offset in offsets]
        in_the_way = [(offset.dot(step) > 0) & (abs(offset.cross(step)) <= offset.dot(step)) for offset in offsets]
        return {
            "flees": minimum(*after) - minimum(*before),  # 1 for a step away from the nearest predator, -1 towards
            "outruns": (sum(after) - sum(before)) / 4,  # the same, averaged over all four
            "crowd": sum(1 / (1 + steps) for steps in after),  # how near they all are afterwards: 1 / (1 + steps) each
            "blocked": any_of(steps == 0 for steps in after),  # 1 if a predator stands there
            "contested": sum(steps == 1 for steps in after),  # how many predators could step there too
            "ambush": sum(way / steps for way, steps in zip(in_the_way, before)),  # 1 / steps for each that lies ahead
            "straight": step.dot(heading),  # 1 for running on, -1 for turning back
            "stays": walk(step) == 0,  # 1 for staying put
        }

    def step(self, state: State, actions: Actions, random: Random) -> State:
        steps = [pick(STEPS, player.move) for side in actions for player in side]
        steps[-1] = where(random.chance(self.rest), Vec(0, 0), steps[-1])
        *predators, prey = self.bump([*state.predators, state.prey], steps)
        heading = where(prey == state.prey, state.heading, steps[-1])
        distances = [walk(self.offset(prey, predator)) for predator in predators]
        held = sum(distance == 1 for distance in distances)
        return State(predators, prey, heading, held, state.slack + 4 - held, state.spread + sum(distances))

    def bump(self, cells: list[Vec], steps: list[Vec]) -> list[Vec]:
        """Where everyone ends up."""
        ends = [self.wrapped(cell + step) for cell, step in zip(cells, steps)]
        for _ in cells[1:]:  # one who is bumped back may bump the next in a queue
            bumped = [False] * len(cells)
            for a, b in combinations(range(len(cells)), 2):
                clash = (ends[a] == ends[b]) | ((ends[a] == cells[b]) & (ends[b] == cells[a]))
                bumped[a], bumped[b] = bumped[a] | clash, bumped[b] | clash
            ends = [where(back, cell, end) for back, cell, end in zip(bumped, cells, ends)]
        return ends

    def over(self, state: State) -> Flag:
        return state.held == 4

    def score(self, state: State) -> tuple[Number, Number]:
        free = state.slack / (4 * self.steps)
        return 1 - free, free

    def scoreboard(self, state: State) -> tuple[Number, Number]:
        return state.held, 0

    def scoreboard_text(self, state: State) -> str:
        return f"held {state.held} of 4"

    def lead(self, state: State) -> Number:
        return where(self.over(state), 1, -1)

    def shaping(self, state: State) -> tuple[Number, Number]:
        """Staying near the prey comes before touching it, and a late capture still counts for much."""
        bonus = 0.5 * self.over(state) - state.spread / (4 * self.steps * self.size)
        return bonus, -bonus

    def draw(self, state: State) -> list[Shape]:
        middle, far = (self.size - 1) / 2, self.size - 0.5
        shapes: list[Shape] = [Box((middle, middle), (self.size, self.size), "field")]
        for edge in (cell - 0.5 for cell in range(1, self.size)):
            shapes.append(Line((edge, -0.5), (edge, far), width=0.04, opacity=0.2))
            shapes.append(Line((-0.5, edge), (far, edge), width=0.04, opacity=0.2))
        shapes += [Box(self.wrapped(state.prey + side), (1, 1), "accent", opacity=0.3) for side in SIDES]
        shapes += [Disc(cell, 0.45, 0, player=(0, i)) for i, cell in enumerate(state.predators)]
        return [*shapes, Disc(state.prey, 0.45, 1, player=(1, 0))]
