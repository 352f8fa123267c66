"""Connect Four: drop discs into seven columns, and be the first with four in a line."""

from dataclasses import dataclass
from functools import reduce
from operator import and_, or_

from arena import (
    Actions,
    Box,
    Choice,
    Disc,
    Flag,
    Game,
    Number,
    Random,
    Role,
    Shape,
    Text,
    count_bits,
    option,
    pick,
    where,
)

COLUMNS, ROWS = 7, 6
UP, ACROSS = 1, ROWS + 1  # bits between neighbours; a spare bit tops each column, so no line wraps round
SPLIT = 4 * ACROSS
WORD = (1 << SPLIT) - 1
# Each line of four through a cell, as the offsets of its other three cells.
LINES = [
    [stride * place for place in range(first, first + 4) if place]
    for stride in (UP, ACROSS, ACROSS - UP, ACROSS + UP)
    for first in range(-3, 1)
]
OFFSETS = sorted({offset for line in LINES for offset in line})


@dataclass(frozen=True)
class Cells:
    """A set of cells, a bit for each. Whole numbers have 32 bits, so four columns go in one and three in another."""

    left: Number = 0
    right: Number = 0

    def __and__(self, other: "Cells") -> "Cells":
        return Cells(self.left & other.left, self.right & other.right)

    def __or__(self, other: "Cells") -> "Cells":
        return Cells(self.left | other.left, self.right | other.right)

    def __sub__(self, other: "Cells") -> "Cells":
        return Cells(self.left & ~other.left, self.right & ~other.right)

    def at(self, offset: int) -> "Cells":
        """The cells that have one of these at `offset` from them, and some off the board, which `&` must remove."""
        if offset > 0:
            return Cells(self.left >> offset | self.right << (SPLIT - offset) & WORD, self.right >> offset)
        return Cells(self.left << -offset & WORD, self.right << -offset & WORD | self.left >> (SPLIT + offset))

    def around(self) -> dict[int, "Cells"]:
        return {offset: self.at(offset) for offset in OFFSETS}

    def upwards(self) -> "Cells":
        """These cells and all above them."""
        return (self | Cells(SPARE.left - self.left, SPARE.right - self.right)) & BOARD

    def count(self) -> Number:
        return count_bits(self.left) + count_bits(self.right)

    def any(self) -> Flag:
        return (self.left | self.right) != 0


def cells(columns: range | list[int], rows: range | list[int]) -> Cells:
    right, left = divmod(sum(1 << (column * ACROSS + row) for column in columns for row in rows), 1 << SPLIT)
    return Cells(left, right)


BOARD, FLOOR, SPARE, ODD_ROWS = (cells(range(COLUMNS), rows) for rows in (range(ROWS), [0], [ROWS], [0, 2, 4]))
IN_COLUMN = [cells([column], range(ROWS)) for column in range(COLUMNS)]


def playable(filled: Cells) -> Cells:
    return Cells(filled.left + FLOOR.left, filled.right + FLOOR.right) & BOARD


def threats(discs: Cells, empty: Cells) -> Cells:
    """The empty cells that would complete a four."""
    near = discs.around()
    return reduce(or_, (near[a] & near[b] & near[c] for a, b, c in LINES)) & empty


def forks(discs: Cells, empty: Cells, moves: Cells) -> Cells:
    """The moves that would leave two wins at once, or one with another right above it."""
    near, standing = discs.around(), threats(discs, empty)

    def threatens(offset: int) -> Cells:
        pairs = [[near[other] for other in line if other != offset] for line in LINES if offset in line]
        return reduce(or_, (a & b for a, b in pairs), standing.at(offset))

    once = twice = Cells()
    for offset in [UP, *(offset for offset in OFFSETS if abs(offset) > 3)]:
        forcing = threatens(offset) & (BOARD if offset == UP else moves).at(offset)
        twice |= forcing & (once | threatens(offset + UP) & BOARD.at(offset + UP))
        once |= forcing
    return twice & moves


def open_lines(cell: Cells, discs: Cells, rivals: Cells) -> tuple[Number, Number]:
    """How many lines through a cell are free of `rivals`, and how many of those hold some of `discs`."""
    free, near = (BOARD - rivals).around(), discs.around()
    lines = [reduce(and_, (free[offset] for offset in line)) for line in LINES]
    begun = [clear & (near[a] | near[b] | near[c]) for clear, (a, b, c) in zip(lines, LINES)]
    return sum((line & cell).any() for line in lines), sum((line & cell).any() for line in begun)


@dataclass
class State:
    mine: Cells  # the discs of the side to move
    theirs: Cells
    last: Cells  # the disc just played
    moves: Number = 0
    winner: Number = 0  # 1 for side 0 and -1 for side 1


class ConnectFour(Game):
    """The sides take turns to drop a disc into one of seven columns, six cells high. Four in a line, in any direction,
    wins, and a full board is a draw. These are the rules of `connect_four` in OpenSpiel.

    A *threat* is an empty cell that would complete a four. As the board fills, the first player tends to get the odd
    rows and the second the even ones, so a threat is *good* if it is on its owner's rows with no rival threat below.
    Senses describe the position for the side to move.
    """

    opening: int = option(4, "random moves made before the strategies take over", 0, 6)

    steps = COLUMNS * ROWS
    view = (-0.9, -1.3, COLUMNS - 0.1, ROWS + 0.7)
    pace = 2
    settings = {"plain": {"budget": 350_000, "population": 256, "opponents": 4, "archive": 0}}

    def roles(self) -> list[Role]:
        actions = {
            "column": Choice(*range(1, COLUMNS + 1)),  # the column to drop a disc into, from the left
        }
        return [Role("player", actions)]

    def start(self, random: Random) -> State:
        state = State(Cells(), Cells(), Cells())
        for _ in range(self.opening):
            state = self.drop(state, random.integer(COLUMNS))
        return state

    def turn(self, state: State) -> Number:
        return state.moves & 1

    def legal(self, state: State, side: int, player: int, option: int) -> Flag:
        return (IN_COLUMN[option] - state.mine - state.theirs).any()

    def sense(self, state: State, side: int, player: int) -> dict[str, Number]:
        return {
            "first": 1 - 2 * self.turn(state),  # 1 if I am the first player, else -1
            "filled": state.moves / self.steps,  # the share of the board that is full
        }

    def sense_option(self, state: State, side: int, player: int, option: int) -> dict[str, Number]:
        filled = state.mine | state.theirs
        cell, empty = playable(filled) & IN_COLUMN[option], BOARD - filled
        had, theirs = threats(state.mine, empty), threats(state.theirs, empty)
        mine, moves = threats(state.mine | cell, empty - cell), playable(filled | cell)
        forced = mine & moves
        # Their replies that do not lose at once.
        replies = where(forced.count() > 1, Cells(), where(forced.any(), forced, moves) - mine.at(UP))
        loses = (theirs & moves).any()
        my_rows = where(self.turn(state) == 0, ODD_ROWS, BOARD - ODD_ROWS)
        good = (mine & my_rows) - (theirs - cell).upwards().at(-UP)
        their_good = theirs - cell - my_rows - mine.upwards().at(-UP)
        lines, twos = open_lines(cell, state.mine, state.theirs)
        their_lines, their_twos = open_lines(cell, state.theirs, state.mine)
        _, twos_above = open_lines(cell.at(-UP) & BOARD, state.theirs, state.mine | cell)
        return {
            "wins": (had & cell).any(),  # 1 if this move completes my four
            "blocks": (theirs & cell).any(),  # 1 if it fills a threat of theirs
            "loses": loses,  # 1 if they could then complete a four
            "traps": where(loses | replies.any(), False, moves.any()),  # 1 if no reply could stop my four
            "trapped": (forks(state.theirs, empty, moves) & replies).any(),  # 1 if they could then trap me
            "forces": forced.any(),  # 1 if they must then block
            "wastes": (had.at(UP) & cell).any(),  # 1 if it lets them fill a threat of mine just above
            "threats": (mine - moves).count(),  # my threats afterwards that they cannot fill at once
            "good_threats": (good - moves).count(),  # how many of those are good
            "their_good_threats": their_good.count(),  # their good threats afterwards
            "stacked": (mine & mine.at(UP)).count(),  # my threats afterwards with another right above
            "lines": lines / 4,  # lines of four through the cell that I could still complete, over 4
            "twos": twos / 4,  # those that already hold a disc of mine, over 4
            "their_lines": their_lines / 4,  # lines through the cell that they could still complete, over 4
            "their_twos": their_twos / 4,  # those that already hold a disc of theirs, over 4
            "opens": twos_above / 4,  # their_twos of the cell above, which this move opens to them
            "my_row": where((cell & my_rows).any(), 1, -1),  # 1 if the cell is on one of my rows, else -1
            "height": (filled & IN_COLUMN[option]).count() / (ROWS - 1),  # 0 on the bottom row and 1 on the top
            "centre": 1 - abs(option - 3) / 3,  # 1 in the middle column and 0 at the edges
        }

    def sense_for_bots(self, state: State, side: int, player: int) -> dict[str, list[list[int]]]:
        """A Python bot may also take `board`, in which `board[column][row]` is 1 for its own disc, -1 for a rival's and
        0 for none. Columns count from the left and rows from the bottom, both from 0.
        """
        mine, theirs = (discs.right << SPLIT | discs.left for discs in (state.mine, state.theirs))
        bits = [range(column * ACROSS, column * ACROSS + ROWS) for column in range(COLUMNS)]
        return {"board": [[(mine >> bit & 1) - (theirs >> bit & 1) for bit in column] for column in bits]}

    def step(self, state: State, actions: Actions, random: Random) -> State:
        return self.drop(state, actions[0][0].column + actions[1][0].column)  # the side that waits gives 0

    def drop(self, state: State, column: Number) -> State:
        cell = playable(state.mine | state.theirs) & pick(IN_COLUMN, column)
        winner = where(threats(state.mine, cell).any(), 1 - 2 * self.turn(state), 0)
        return State(state.theirs, state.mine | cell, cell, state.moves + 1, winner)

    def over(self, state: State) -> Flag:
        return (state.winner != 0) | (state.moves == self.steps)

    def score(self, state: State) -> tuple[Number, Number]:
        return state.winner, -state.winner

    def scoreboard(self, state: State) -> tuple[Number, Number]:
        return state.winner > 0, state.winner < 0

    def shaping(self, state: State) -> tuple[Number, Number]:
        """A quick win is worth more, and a slow loss costs less."""
        bonus = 0.5 * state.winner * (1 - state.moves / self.steps)
        return bonus, -bonus

    def draw(self, state: State) -> list[Shape]:
        turn, middle = self.turn(state), (ROWS - 1) / 2
        fours = threats(state.theirs, state.theirs)
        shapes: list[Shape] = [Box((3, middle), (COLUMNS + 0.3, ROWS + 0.3), "wall")]
        rings = []  # on the last disc and on a winning line
        for column in range(COLUMNS):
            shapes.append(Box((column, middle), (1, ROWS), "wall", option=column))
            shapes.append(Text((column, -0.98), str(column + 1), 0.36))
            for row in range(ROWS):
                cell = cells([column], [row])
                owner = turn if (cell & state.mine).any() else 1 - turn if (cell & state.theirs).any() else "field"
                shapes.append(Disc((column, row), 0.41, owner, option=column))
                if (cell & (fours | state.last)).any():
                    rings.append(Disc((column, row), 0.2, "ball", outline=0.07, option=column))
        if not self.over(state):
            shapes.append(Disc((3, ROWS + 0.17), 0.3, turn, player=(turn, 0)))
        return [*shapes, *rings]
