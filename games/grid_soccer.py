"""One against one on a small grid, where the best play is to be unpredictable."""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product

import numpy as np

from arena import (
    Actions,
    Box,
    Choice,
    Disc,
    Flag,
    Game,
    Line,
    Number,
    Policy,
    Random,
    Role,
    Shape,
    Vec,
    clip,
    option,
    pick,
    where,
)

WIDTH, HEIGHT = 5, 4
MOVES = {"up": Vec(0, 1), "down": Vec(0, -1), "left": Vec(-1, 0), "right": Vec(1, 0), "stay": Vec(0, 0)}
STEPS = list(MOVES.values())
FACING = (1, -1)  # side 0 attacks to the right
SPOTS = [Vec(1, 1), Vec(3, 2)]
DISCOUNT = 0.9


@dataclass
class State:
    players: list[Vec]
    ball: Vec
    holder: Number = 0  # 1 if side 0 has the ball, -1 if side 1 has, and 0 while it is loose
    winner: Number = 0  # likewise
    worth: Number = 1 / DISCOUNT  # what a goal on the step just played counts for


def distance(a: Vec, b: Vec) -> Number:
    return abs(a.x - b.x) + abs(a.y - b.y)


def on_wing(cell: Vec) -> Flag:
    """Whether a cell is outside the two rows that lead into the goals."""
    return (cell.y < 1) | (cell.y > 2)


def on_pitch(cell: Vec) -> Vec:
    return Vec(clip(cell.x, 0, WIDTH - 1), clip(cell.y, 0, HEIGHT - 1))


def scores(state: State, side: int, target: Vec) -> Flag:
    return (state.holder == FACING[side]) & (target.x == (WIDTH, -1)[side]) & (target.y >= 1) & (target.y <= 2)


def move(state: State, side: int, step: Vec) -> State:
    me, other, facing = state.players[side], state.players[1 - side], FACING[side]
    target = on_pitch(me + step)
    bumps, has_ball = target == other, state.holder == facing
    players = list(state.players)
    players[side] = where(bumps, me, target)
    holder = where(has_ball & bumps, -facing, where((state.holder == 0) & (target == state.ball), facing, state.holder))
    winner = where(scores(state, side, me + step), facing, state.winner)
    return State(players, where(has_ball, target, state.ball), holder, winner, state.worth)


def resolve(state: State, steps: list[Vec], first: Flag) -> State:
    """Both moves, with that of side 0 first if `first` holds."""
    one, two = (move(move(state, side, steps[side]), 1 - side, steps[1 - side]) for side in (0, 1))
    return where(first, one, two)


class GridSoccer(Game):
    """Two players on a pitch of five cells by four choose their moves at once, and a coin decides whose is made first.

    The first to reach the ball picks it up. Nobody can enter the other's cell, and a player who tries to with the ball
    hands it over. Carrying the ball off the far end, from one of the two middle rows, wins. These are the rules of
    `markov_soccer` in OpenSpiel.

    Any fixed plan can be read and beaten, so a strong strategy uses `noise`. The measure `exploitability` is what a
    perfect opponent who knows the strategy wins on average, with a goal worth a tenth less for each step that it takes.
    It is 0 for perfect play, 0.624 for random play, and at least 0.1476 without noise. It is exact for a strategy
    without noise; otherwise a fixed sample of 60 evenly spread draws stands for each option's noise.
    """

    steps: int = option(30, "the steps after which an episode is a draw")

    view = (-1.5, -0.8, WIDTH + 0.5, HEIGHT - 0.2)
    pace = 3
    settings = {"plain": {"budget": 1_500_000, "opponents": 4, "archive": 12, "sharing": True, "max_nodes": 60}}

    def roles(self) -> list[Role]:
        actions = {
            "move": Choice(*MOVES),  # a step to the next cell, or none
        }
        return [Role("player", actions)]

    def start(self, random: Random) -> State:
        return State(list(SPOTS), Vec(2, 1 + random.integer(2)))

    def sense(self, state: State, side: int, player: int) -> dict[str, Number]:
        me, other, facing = state.players[side], state.players[1 - side], FACING[side]
        return {
            "possession": state.holder * facing,  # 1 if I have the ball, -1 if they have, and 0 while it is loose
            "upfield": (me.x - 2) * facing,  # my column, from -2 at my goal to 2 at theirs
            "ahead": (other.x - me.x) * facing,  # how many columns they are in front of me; negative if behind
            "aside": abs(other.y - me.y),  # how many rows lie between us
        }

    def sense_option(self, state: State, side: int, player: int, option: int) -> dict[str, Number]:
        me, other, facing = state.players[side], state.players[1 - side], FACING[side]
        target = on_pitch(me + STEPS[option])
        bumps, goal = target == other, scores(state, side, me + STEPS[option])
        there = where(bumps, me, target)
        post = on_pitch(other - Vec(facing, 0))
        return {
            "forward": (there.x - me.x) * facing + goal,  # 1 for a step towards their goal or into it, -1 for one back
            "fetches": distance(me, state.ball) - distance(target, state.ball),  # 1 towards the ball, -1 away from it
            "lines_up": abs(other.y - me.y) - abs(other.y - there.y),  # 1 towards their row, -1 away from it
            "guards": distance(me, post) - distance(there, post),  # 1 towards the cell in front of them, -1 away
            "wing": on_wing(there),  # 1 if it ends on the top or bottom row, from which nobody can score
            "bumps": bumps,  # 1 if it aims at the cell where they stand
            "contested": distance(target, other) == 1,  # 1 if it aims at a cell that they could step into first
            "stays": where(goal, False, target == me),  # 1 if it goes nowhere
        }

    def step(self, state: State, actions: Actions, random: Random) -> State:
        state = resolve(state, [pick(STEPS, side[0].move) for side in actions], random.chance(0.5))
        state.worth *= DISCOUNT
        return state

    def over(self, state: State) -> Flag:
        return state.winner != 0

    def score(self, state: State) -> tuple[Number, Number]:
        return state.winner, -state.winner

    def scoreboard(self, state: State) -> tuple[Number, Number]:
        return state.winner > 0, state.winner < 0

    def shaping(self, state: State) -> tuple[Number, Number]:
        """Fitness is the discounted goal. Holding the ball at a draw counts a little, for the first generations."""
        bonus = where(state.winner == 0, 0.5 * state.worth * state.holder, state.winner * (state.worth - 1))
        return bonus, -bonus

    @cached_property
    def positions(self) -> list[State]:
        """Every position that can arise, with the two starts first."""
        cells = [Vec(x, y) for x in range(WIDTH) for y in range(HEIGHT)]
        pairs = sorted(map(list, permutations(cells, 2)), key=lambda pair: pair != SPOTS)
        loose = [State(pair, ball) for pair in pairs for ball in (Vec(2, 1), Vec(2, 2)) if ball not in pair]
        return loose + [State(pair, pair[side], FACING[side]) for pair in pairs for side in (0, 1)]

    @cached_property
    def outcomes(self) -> tuple[np.ndarray, np.ndarray]:
        """The winner and the next position, by [side 0's move, side 1's move, coin, position]."""

        def key(state: State) -> tuple[np.ndarray, ...]:
            numbers = [*state.players[0], *state.players[1], state.ball.y, state.holder]
            return tuple(number.data for number in numbers)

        now = Policy.stack(self.positions)
        index = np.zeros([WIDTH] * 6, int)
        index[key(now)] = range(len(self.positions))
        after = [resolve(now, [a, b], first) for a, b, first in product(STEPS, STEPS, (True, False))]
        shape = (len(STEPS), len(STEPS), 2, -1)
        return np.reshape([s.winner.data for s in after], shape), np.reshape([index[key(s)] for s in after], shape)

    def measures(self, policy: Policy) -> dict[str, float]:
        chances = [policy.chances(self.positions, side) for side in (0, 1)]
        return {"exploitability": (self.best_response(chances[0], 0) + self.best_response(chances[1], 1)) / 2}

    def best_response(self, chances: np.ndarray, side: int) -> float:
        """What the best reply wins from a side that moves with these chances, by value iteration."""
        winner, following = (table.swapaxes(0, side) for table in self.outcomes)
        weights = chances.T[:, None, None] / 2
        goals = (weights * winner).sum(axis=(0, 2)) * -FACING[side]
        carried = DISCOUNT * weights * (winner == 0)
        values = np.zeros(len(chances))
        for _ in range(130):  # which leaves an error of about a millionth
            values = (goals + np.einsum("mrcp,mrcp->rp", carried, values[following])).max(axis=0)
        return values[:2].mean()

    def draw(self, state: State) -> list[Shape]:
        shapes: list[Shape] = [
            Box((x, y), (1, 1), "stripe" if (x + y) % 2 else "field") for x in range(WIDTH) for y in range(HEIGHT)
        ]
        shapes += [Box((x, 1.5), (0.8, 2), side, opacity=0.45) for side, x in enumerate((-0.9, WIDTH - 0.1))]
        shapes += [
            Box((2, 1.5), (WIDTH, HEIGHT), "line", outline=0.03),
            Line((2, -0.5), (2, HEIGHT - 0.5), width=0.03),
            Disc((2, 1.5), 0.8, "line", outline=0.03),
        ]
        run_in = Vec(0.8 * state.winner, 0)  # the scorer is shown inside the goal
        for side, cell in enumerate(state.players):
            shapes.append(Disc(cell + run_in * (state.winner == FACING[side]), 0.3, side, player=(side, 0)))
        return [*shapes, Disc(state.ball + run_in + Vec(0.28, 0) * state.holder, 0.14, "ball", trail=True)]
