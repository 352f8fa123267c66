"""One-step games whose senses, actions and score are given as text. Each side answers a random target."""

import arena
from arena.coevolution.hybrid.search import START_GENERATIONS

TUNED = START_GENERATIONS + 6
"""The generations in which a hybrid run goes through all its stages."""

GUESS = """
from dataclasses import dataclass
from arena import Choice, Disc, Game, Role, Vec, where

def cube(a):
    return a * a * a

def mirrored(a: Vec) -> Vec:
    return Vec(a.y, a.x)

@dataclass
class State:
    target: Vec
    points: list

class Guess(Game):
    compiled = {compiled}
    steps = 1
    primitives = [{primitives}]

    def roles(self):
        return [Role(name, dict({actions})) for name in {roles}]

    def start(self, random):
        return State(Vec(random.uniform(-1, 1), random.uniform(-1, 1)), [0.0, 0.0])

    def sense(self, state, side, player):
        target = state.target
        return dict({senses})

    def step(self, state, actions, random):
        target = state.target
        for side in (0, 1):
            mine, theirs = actions[side][0], actions[1 - side][0]
            state.points[side] += {gain}
        return state

    def score(self, state):
        return state.points

    def draw(self, state):
        return [Disc(state.target, 0.1, 0)]
"""
USUAL = {
    "senses": "target=target, x=target.x",
    "actions": "aim=Vec",
    "gain": "-(mine.aim - 0.6 * target.left() - Vec(0.2, 0)).length()",
    "roles": ["player"],
    "primitives": "",
    "compiled": True,
}


def guess(folder, **parts):
    path = folder / "guess.py"
    path.write_text(GUESS.format(**USUAL | parts), encoding="utf-8")
    return path


def hybrid_run(game, **settings):
    length = {} if {"budget", "time"} & settings.keys() else {"generations": TUNED}
    return arena.evolve(game, **{"method": "hybrid", "population": 48, "seed": 1, "threads": 1} | length | settings)
