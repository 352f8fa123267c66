"""An art auction: two collectors with fixed purses bid for a series of paintings."""

from dataclasses import dataclass

from arena import Box, Disc, Game, Role, Text, clip, pick, where

SCHOOLS = 3
PURSE = 10.0
COLOURS = ("#e05a7a", "#6fcf8f", "#b58cf0")


@dataclass
class Collector:
    cash: float
    owned: list[int]  # the paintings of each school
    worth: float = 0.0
    last_bid: float = 0.0


@dataclass
class Lot:
    school: int
    quality: float
    tastes: list[float]  # how much each collector likes it, which the other cannot see


@dataclass
class State:
    collectors: list[Collector]
    lot: Lot
    sold: int = 0


def new_lot(random):
    return Lot(random.integer(SCHOOLS), random.uniform(0.2, 1), [random.uniform(0.6, 1.4) for _ in range(2)])


def book_value(lot, collector):
    """Each painting of a school makes the next one worth more."""
    return lot.quality * (1 + 0.4 * pick(collector.owned, lot.school))


class Auction(Game):
    """Both hand in a sealed bid for each painting. The higher bidder pays its own bid, and a coin settles a tie.

    A painting is worth more to a collector who likes it, or who owns others of its school. Cash left at the end counts
    for a quarter of its face value, and the richer collector wins.
    """

    steps = 18
    pace = 1
    view = (-3, -1.5, 3, 1.5)

    def roles(self):
        actions = {
            "bid": float,  # 1 bids three coins, and 0 or less nothing; never more than I have
        }
        baselines = {
            "even": {"bid": "0.37"},
            "valuer": {"bid": "0.35 * value"},
            "pacer": {"bid": "0.12 * (value + rival_value) * cash / (left + 0.05) + 0.1 * value"},
        }
        return [Role("collector", actions, baselines=baselines)]

    def start(self, random):
        return State([Collector(PURSE, [0] * SCHOOLS) for _ in range(2)], new_lot(random))

    def sense(self, state, side, player):
        me, rival, lot = state.collectors[side], state.collectors[1 - side], state.lot
        return {
            "value": book_value(lot, me) * lot.tastes[side],  # what this painting is worth to me
            "rival_value": book_value(lot, rival),  # what it is worth to the rival, taste aside
            "cash": me.cash / PURSE,  # the share of my purse that is left
            "rival_cash": rival.cash / PURSE,  # and of the rival's
            "rival_bid": rival.last_bid / 3,  # the rival's last bid
            "left": 1 - state.sold / self.steps,  # the share of the paintings still unsold, this one included
        }

    def step(self, state, actions, random):
        lot = state.lot
        bids = [clip(3 * action.bid, 0, collector.cash) for (action,), collector in zip(actions, state.collectors)]
        buyer = where(bids[0] == bids[1], random.integer(2), where(bids[0] > bids[1], 0, 1))
        for side, collector in enumerate(state.collectors):
            buys = buyer == side
            collector.worth += where(buys, book_value(lot, collector) * lot.tastes[side], 0.0)
            collector.cash -= where(buys, bids[side], 0.0)
            collector.owned = [count + (buys & (lot.school == school)) for school, count in enumerate(collector.owned)]
            collector.last_bid = bids[side]
        state.lot = new_lot(random)
        state.sold += 1
        return state

    def score(self, state):
        first, second = (collector.worth + 0.25 * collector.cash for collector in state.collectors)
        return first - second, second - first

    def draw(self, state):
        shapes = [Box((0, 0), (0.4 + state.lot.quality, 0.4 + state.lot.quality), COLOURS[state.lot.school])]
        for side, (collector, x) in enumerate(zip(state.collectors, (-2, 2))):
            shapes.append(Text((x, 1), f"{collector.cash:.1f} coins", 0.25, side))
            for school, count in enumerate(collector.owned):
                shapes += [Disc((x - 0.8 + 0.2 * n, 0.3 - 0.4 * school), 0.08, COLOURS[school]) for n in range(count)]
        return shapes
