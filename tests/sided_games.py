"""Game files for tests, with other numbers of sides than two."""

AUCTION = '''
"""Each side bids for a prize. The nearer to its worth, about twice the hint, the better."""
from dataclasses import dataclass
from arena import *

@dataclass
class State:
    worth: Number
    hints: list
    totals: list

class Auction(Game):
    sides: int = option(3, "how many bid", 1, 8)
    own_roles: bool = option(False, "whether each side has a role")
    steps = 6

    def roles(self):
        baselines = {"hinted": {"bid": "hint"}, "low": {"bid": "-0.5"}}
        names = [f"bidder{side}" for side in range(self.sides)] if self.own_roles else ["bidder"]
        return [Role(name, {"bid": float}, baselines=baselines) for name in names]

    def start(self, random):
        return self.dealt([0.0] * self.sides, random)

    def dealt(self, totals, random):
        worth = random.uniform(-0.8, 0.8)
        return State(worth, [worth / 2 + random.uniform(-0.02, 0.02) for _ in totals], totals)

    def sense(self, state, side, player):
        return {"hint": state.hints[side]}

    def step(self, state, actions, random):
        misses = [abs(side[0].bid - state.worth) for side in actions]
        mean = sum(misses) / self.sides if self.sides > 1 else 0
        return self.dealt([total + mean - miss for total, miss in zip(state.totals, misses)], random)

    def score(self, state):
        return state.totals

    def draw(self, state):
        return [Disc((hint, side / 5 - 0.7), 0.08, side, player=(side, 0)) for side, hint in enumerate(state.hints)]
'''

CARDS = '''
"""Three players take turns to play a low card or a high one, and the highest card takes the trick."""
from dataclasses import dataclass
from arena import *

@dataclass
class State:
    hands: list
    table: list
    tricks: list
    mover: Number = 0

class Cards(Game):
    sides = 3
    steps = 9
    pace = 2

    def roles(self):
        return [Role("player", {"card": Choice("first", "second", "third")}, baselines={"high": {"card": "rank"}})]

    def start(self, random):
        return State([[1 + random.integer(9) for _ in range(3)] for _ in range(3)], [0] * 3, [0] * 3)

    def turn(self, state):
        return state.mover

    def legal(self, state, side, player, option):
        return state.hands[side][option] > 0

    def sense_option(self, state, side, player, option):
        card = state.hands[side][option]
        return {"rank": card / 9, "leads": card > maximum(*state.table)}

    def step(self, state, actions, random):
        for side, hand in enumerate(state.hands):
            for place, card in enumerate(hand):
                played = (state.mover == side) & (actions[side][0].card == place)
                state.table[side], hand[place] = where(played, card, state.table[side]), where(played, 0, card)
        full, top = state.mover == 2, maximum(*state.table)
        state.tricks = [count + (full & (card == top)) for count, card in zip(state.tricks, state.table)]
        state.table = [where(full, 0, card) for card in state.table]
        state.mover = (state.mover + 1) % 3
        return state

    def score(self, state):
        return [3 * count - sum(state.tricks) for count in state.tricks]

    def scoreboard(self, state):
        return state.tricks

    def draw(self, state):
        cards = [(side, place, card) for side, hand in enumerate(state.hands) for place, card in enumerate(hand)]
        return [Text((place / 2 - 0.5, side / 2 - 0.5), card, 0.2, side, option=place) for side, place, card in cards]
'''

SHAPES = {
    "one side": {"sides": 1},
    "free-for-all": {"sides": 3},
    "three roles": {"sides": 3, "own_roles": True},
}
"""Options of the auction."""


def auction(folder, *changes):
    return _written(folder / "auction.py", AUCTION, changes)


def cards(folder, *changes):
    return _written(folder / "cards.py", CARDS, changes)


def _written(path, text, changes):
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new, 1)
    path.write_text(text, encoding="utf-8")
    return path
