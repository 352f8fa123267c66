"""Four snakes race for apples on one small board, and try to box each other in."""

from dataclasses import dataclass
from itertools import pairwise, product

from arena import (
    Actions,
    Box,
    Choice,
    Disc,
    Flag,
    Game,
    Grid,
    Line,
    Number,
    Random,
    Role,
    Shape,
    Text,
    Vec,
    any_of,
    best,
    minimum,
    option,
    pick,
    sign,
    where,
)

SNAKES, APPLES, FIRST_LENGTH = 4, 3, 4
REACH = 7  # cells run from -REACH to REACH, so (0, 0) is the centre
CORNER = Vec(REACH, REACH)
SIGHT = 4


@dataclass
class Snake:
    head: Vec
    heading: Vec
    length: Number = FIRST_LENGTH  # that it has, or is growing to
    tail: Number = 1  # the age at which it entered the last cell of its body
    age: Number = 1  # one more than the steps that it has survived
    alive: Flag = True


@dataclass
class State:
    snakes: list[Snake]
    apples: list[Vec]
    # Bodies never move. Each cell says which snake last entered it and at what age, as age * SNAKES + side.
    tracks: Grid


def distance(a: Vec, b: Vec) -> Number:
    return abs(a.x - b.x) + abs(a.y - b.y)


def turned(heading: Vec) -> list[Vec]:
    """The heading after each option."""
    return [heading, heading.left(), -heading.left()]


def rivals_of(state: State, side: int) -> list[Snake]:
    return state.snakes[:side] + state.snakes[side + 1 :]


def random_cell(random: Random) -> Vec:
    """Not beside a wall."""
    return Vec(random.integer(2 * REACH - 1), random.integer(2 * REACH - 1)) - Vec(REACH - 1, REACH - 1)


def is_blocked(state: State, cell: Vec) -> Flag:
    """By a wall, or by a living snake whose tail has not yet passed."""
    age, side = divmod(state.tracks[cell + CORNER], SNAKES)
    owner = pick(state.snakes, side)
    in_body = owner.alive & (age >= owner.tail)
    return in_body | (abs(cell.x) > REACH) | (abs(cell.y) > REACH)


def free_run(state: State, cell: Vec, way: Vec) -> Number:
    """The share of the next SIGHT cells that are free, counting up to the first that is not."""
    clear, count = True, 0
    for steps in range(1, SIGHT + 1):
        clear = where(is_blocked(state, cell + way * steps), False, clear)
        count += clear
    return count / SIGHT


class Snakes(Game):
    """Four snakes move at once on a board of 15 cells by 15. At each step a snake goes straight on, or turns.

    An apple makes a snake longer, and another appears at random. A snake that runs into a wall or any snake's body is
    out, and leaves the board. When two heads meet in one cell, only a longer snake survives.

    The last snake alive wins. Snakes that are still alive when time runs out, or that go out together, rank by length.
    """

    steps: int = option(200, "the longest that an episode lasts")
    growth: int = option(3, "the cells that an apple adds", 0, 20)

    sides = SNAKES
    view = (-REACH - 1, -REACH - 1, REACH + 1, REACH + 1)
    pace = 8
    settings = {"budget": 80_000}

    def roles(self) -> list[Role]:
        actions = {
            "move": Choice("straight", "left", "right"),  # the way to go, as the snake sees it
        }
        return [Role("snake", actions)]

    def start(self, random: Random) -> State:
        """The snakes start a quarter turn apart."""
        head, heading = Vec(2 + random.integer(4), 2 + random.integer(4)), Vec(-1, 0)
        state = State([], [random_cell(random) for _ in range(APPLES)], Grid(2 * REACH + 1, 2 * REACH + 1))
        for side in range(SNAKES):
            state.snakes.append(Snake(head, heading))
            state.tracks[head + CORNER] = SNAKES + side
            head, heading = head.left(), heading.left()
        return state

    def sense(self, state: State, side: int, player: int) -> dict[str, Number]:
        me, rivals = state.snakes[side], rivals_of(state, side)
        longest = best(rivals, lambda rival: rival.length * rival.alive)
        return {
            "size": me.length / 20,  # my length, in twenties
            "lead": (me.length - longest.length) / 10,  # how much longer I am than my longest rival, in tens
            "rivals": sum(rival.alive for rival in rivals) / 3,  # the share of my rivals that are still alive
        }

    def sense_option(self, state: State, side: int, player: int, option: int) -> dict[str, Number]:
        me, rivals = state.snakes[side], rivals_of(state, side)
        way = turned(me.heading)[option]
        cell = me.head + way
        beside = [free_run(state, cell, way.left()), free_run(state, cell, -way.left())]
        apple = best(state.apples, lambda apple: -distance(me.head, apple))
        near = best(rivals, lambda rival: where(rival.alive, -distance(me.head, rival.head), -99))
        contested = [rival.alive & (distance(cell, rival.head) == 1) for rival in rivals]
        longer = [rival.length >= me.length for rival in rivals]
        return {
            "blocked": is_blocked(state, cell),  # 1 if a wall or a snake is in that cell now
            "ahead": free_run(state, cell, way),  # the share of the four cells beyond it that are clear
            "room": (beside[0] + beside[1]) / 2,  # the same, to its left and right
            "narrow": minimum(*beside) == 0,  # 1 if it runs along a wall or a body
            "food": distance(me.head, apple) - distance(cell, apple),  # 1 towards the nearest apple, -1 away
            "eats": any_of(cell == apple for apple in state.apples),  # 1 if an apple is there
            "danger": any_of(a & b for a, b in zip(contested, longer)),  # 1 if a snake as long could meet me there
            "strike": any_of(a > b for a, b in zip(contested, longer)),  # 1 if a shorter one could
            "chase": distance(me.head, near.head) - distance(cell, near.head),  # 1 towards the nearest head, -1 away
            "outward": distance(cell, Vec(0, 0)) / REACH,  # how far it is from the centre: 0 there, 2 in a corner
        }

    def step(self, state: State, actions: Actions, random: Random) -> State:
        for snake, (action,) in zip(state.snakes, actions):
            snake.heading = pick(turned(snake.heading), action.move)
            snake.head += snake.heading * snake.alive
            snake.age += snake.alive
            snake.tail += snake.age - snake.tail >= snake.length  # it stays put while the snake grows

        # All crashes are judged before anyone leaves the board, so that no side is favoured.
        crashes = []
        for side, snake in enumerate(state.snakes):
            rivals = rivals_of(state, side)
            head_on = any_of(r.alive & (r.head == snake.head) & (r.length >= snake.length) for r in rivals)
            crashes.append(head_on | is_blocked(state, snake.head))

        for side, (snake, crash) in enumerate(zip(state.snakes, crashes)):
            snake.alive = where(crash, False, snake.alive)
            place = where(snake.alive, snake.head + CORNER, Vec(-1, -1))  # a write off the board does nothing
            state.tracks[place] = snake.age * SNAKES + side
            snake.length += self.growth * (snake.alive & any_of(snake.head == apple for apple in state.apples))
        for index, apple in enumerate(state.apples):
            eaten = any_of(snake.alive & (snake.head == apple) for snake in state.snakes)
            state.apples[index] = where(eaten, random_cell(random), apple)
        return state

    def over(self, state: State) -> Flag:
        return sum(snake.alive for snake in state.snakes) <= 1

    def score(self, state: State) -> list[Number]:
        """1 for each rival that ranks lower, and -1 for each that ranks higher: from 3 for a win to -3."""

        def against(me: Snake, rival: Snake) -> Number:
            outlived = (me.age + me.alive) - (rival.age + rival.alive)
            return sign(where(outlived != 0, outlived, me.length - rival.length))

        return [sum(against(me, rival) for rival in rivals_of(state, side)) for side, me in enumerate(state.snakes)]

    def scoreboard(self, state: State) -> list[Number]:
        return [snake.length * snake.alive for snake in state.snakes]

    def draw(self, state: State) -> list[Shape]:
        size, cells = 2 * REACH + 1, list(product(range(-REACH, REACH + 1), repeat=2))
        shapes: list[Shape] = [Box((0, 0), (size + 0.5, size + 0.5), "wall"), Box((0, 0), (size, size), "field")]
        shapes += [Box((x, y), (1, 1), "stripe") for x, y in cells if (x + y) % 2]
        shapes += [Text(s.head, "×", 1.3, side, opacity=0.6) for side, s in enumerate(state.snakes) if not s.alive]
        for apple in state.apples:
            shapes += [Disc(apple, 0.34, "#ff4a4a"), Line(apple + Vec(0, 0.3), apple + Vec(0.14, 0.46), "accent", 0.1)]
        tracks = sorted((divmod(state.tracks[x + REACH, y + REACH], SNAKES), (x, y)) for x, y in cells)
        for side, snake in enumerate(state.snakes):
            if not snake.alive:
                continue
            body = [cell for (age, owner), cell in tracks if owner == side and age >= snake.tail]
            for index, (start, end) in enumerate(pairwise(body)):
                width = min(0.3 + 0.08 * index, 0.7)  # thinner towards the tail
                shapes += [Disc(start, width / 2, side), Line(start, end, side, width)]
            shapes.append(Disc(snake.head, 0.47, side, player=(side, 0)))
        return shapes
