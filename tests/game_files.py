"""Game files for tests: the new-game template with some of its text changed, and an uncompiled game."""

import arena

UNCOMPILED = ("    view = (-1.15", "    compiled = False\n    view = (-1.15")
LAST_RULE = "        state.ring -= 0.9 / self.steps\n"


def added_rule(*lines):
    return LAST_RULE, LAST_RULE + "".join(f"        {line}\n" for line in lines)


def own_settings(settings):
    return "    view = (-1.15", f"    settings = {settings!r}\n    view = (-1.15"


def added_at_top(text):
    return "RADIUS, THRUST", f"{text}\nRADIUS, THRUST"


def edit(path, *changes):
    text = path.read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new, 1)
    path.write_text(text, encoding="utf-8")
    return path


def sumo(folder, *changes):
    return edit(arena.new_game(folder / "sumo"), *changes)


PILES = '''"""Take stones from a pile; whoever takes the last one wins."""

import math
from collections import Counter
from pathlib import Path

from arena import Choice, Game, Role, Text, Vec


def remainder(a, b):
    """What is left of a after dividing by b."""
    if not math.isfinite(a) or not math.isfinite(b) or abs(b) < 1:
        return 0
    return math.fmod(a, b)


class Table:
    def __init__(self, stones):
        self.stones, self.takers, self.taken = list(range(stones)), [], Counter()


class Piles(Game):
    compiled = False
    steps = 20
    primitives = [remainder]
    settings = {"population": 6, "generations": 4, "episodes": 2, "plain": {"archive": 1, "playoff": 2}}

    def roles(self):
        return [Role("player", {"take": Choice(1, 2, 3)}, baselines={"perfect": {"take": "-remainder(left, 4)"}})]

    def start(self, random):
        return Table(5 + random.integer(8))

    def turn(self, state):
        return len(state.takers) % 2

    def legal(self, state, side, player, option):
        return option < len(state.stones)

    def sense_option(self, state, side, player, option):
        return {"left": len(state.stones) - option - 1}  # the stones that would be left

    def step(self, state, actions, random):
        side = self.turn(state)
        goal = len(state.stones) - 1 - actions[side][0].take
        while len(state.stones) > goal:
            state.stones.pop()
            state.taken[side] += 1
        state.takers.append(side)
        return state

    def over(self, state):
        return not state.stones

    def score(self, state):
        return [int(not state.stones and state.takers[-1] == side) for side in (0, 1)]

    def draw(self, state):
        return [Text((0, 0), "o" * len(state.stones))]
'''


def piles(folder, *changes):
    path = folder / "piles.py"
    path.write_text(PILES, encoding="utf-8")
    return edit(path, *changes)
