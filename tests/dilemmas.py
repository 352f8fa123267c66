"""Games whose players want a high score, and do not care who is ahead."""

from pathlib import Path

DILEMMA = '''
"""A repeated prisoner's dilemma."""
from arena import Game, Role, option, where

class Dilemma(Game):
    mistakes: float = option(0.05)
    steps = 40

    def roles(self):
        scripts = {"kind": "1", "mean": "-1", "echo": "other", "grudge": "min(own, other)"}
        return [Role("player", {"give": float}, baselines={name: {"give": text} for name, text in scripts.items()})]

    def start(self, random):
        return {"moves": [1.0, 1.0], "earned": [0.0, 0.0]}

    def sense(self, state, side, player):
        return {"own": state["moves"][side], "other": state["moves"][1 - side]}

    def step(self, state, actions, random):
        gives = [(actions[side][0].give > 0) ^ random.chance(self.mistakes) for side in (0, 1)]
        for side in (0, 1):
            state["moves"][side] = where(gives[side], 1.0, -1.0)
            state["earned"][side] += where(gives[1 - side], where(gives[side], 3, 5), where(gives[side], 0, 1))
        return state

    def score(self, state):
        return [earned / self.steps for earned in state["earned"]]
'''

SIGNAL = '''
"""One sees a number and the other must name it."""
from arena import Game, Role

class Signal(Game):
    steps = 2

    def roles(self):
        return [
            Role("sender", {"say": float}, baselines={"honest": {"say": "secret"}, "liar": {"say": "-secret"}}),
            Role("receiver", {"guess": float}, baselines={"trusting": {"guess": "heard"}, "deaf": {"guess": "0"}}),
        ]

    def start(self, random):
        return {"secret": random.uniform(-1, 1), "heard": 0.0, "guess": 0.0}

    def sense(self, state, side, player):
        return {"heard": state["heard"]} if side else {"secret": state["secret"]}

    def step(self, state, actions, random):
        return state | {"heard": actions[0][0].say, "guess": actions[1][0].guess}

    def score(self, state):
        miss = abs(state["guess"] - state["secret"])
        return -miss, -miss
'''


def write(folder: Path, name: str, source: str, more: str = "") -> Path:
    """`more` is added to the end of the game's class."""
    path = folder / f"{name}.py"
    path.write_text(f"{source}\n    {more}\n")
    return path
