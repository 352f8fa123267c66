"""Small games whose step is given as text, to be played both compiled and as plain Python."""

from textwrap import indent

import numpy as np

from arena.gp.parsing import parse
from arena.gp.programs import Programs
from arena.matches.rules.engine import engine_of
from arena.matches.runner import Runner

RACE = """
import copy, dataclasses, enum, itertools, time, random as chance
from dataclasses import dataclass, field
import numpy as np
from arena import *

@dataclass
class Armour:
    plates: int = 0

@dataclass
class Unit:
    hp: float = 0.0
    at: Vec = Vec(0, 0)
    bag: list = field(default_factory=lambda: [0, 1, 2])
    armour: Armour = field(default_factory=Armour)
    marks: dict = field(default_factory=lambda: dict(won=0, lost=1))
    speed = 1

    def heal(self, amount):
        self.hp += amount

    @property
    def worth(self):
        return self.hp + self.at.x + sum(x * (k + 2) for k, x in enumerate(self.bag)) + 5 * self.armour.plates

@dataclass
class State:
    units: list
    boards: list
    x: object = 0
    total: float = 0.0
    clock: int = 0

{top}

class Race(Game):
    compiled = {compiled}
    steps = {steps}
    def roles(self):
        return [Role(name, dict(move=Choice("a", "b", "c"))) for name in ("one", "two")]
    def start(self, random):
        s = State([Unit(random.integer(4) * 1.0) for _ in range(3)], [Grid(3), Grid(3)])
{start}
        return s
    def sense(self, s, side, player):
{sense}
        return dict(total=s.total)
    def step(self, s, actions, random):
        i, j, units = actions[0][0].move, random.integer(3), s.units
{step}
        s.clock += 1
        return s
    def score(self, s):
        units = sum((k + 1) * (u.worth + 3 * u.marks["won"]) for k, u in enumerate(s.units))
        return s.total + units, sum((k + 1) * x for k, x in enumerate([*s.boards[0], *s.boards[1]]))
"""


def race(folder, step, start="", top="", sense="", steps=6, compiled=True):
    path = folder / f"race_{compiled}.py"
    parts = {name: indent(text, " " * 8) for name, text in [("step", step), ("start", start), ("sense", sense)]}
    path.write_text(RACE.format(top=top, compiled=compiled, steps=steps, **parts))
    return path


def scores(path, episodes=8):
    """Both sides' mean scores under random play."""
    engine = engine_of(path)
    programs = [Programs.of([parse(seat.language, {"move": "noise"})]) for seat in engine.seats]
    return Runner(engine, programs).play([(0, 0)], 1, episodes).scores[0]


def assert_means_its_python(folder, **parts):
    compiled, plain = (scores(race(folder, compiled=flag, **parts)) for flag in (True, False))
    np.testing.assert_allclose(compiled, plain, rtol=1e-5, err_msg=str(parts))
    return compiled
