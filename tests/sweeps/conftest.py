import csv
import sys

import pytest

GAME = '''
from dataclasses import dataclass
from pathlib import Path

import guessing_hooks
from arena import Game, Number, Role, option, sign

SLOPE = float((Path(__file__).parent / "slope.txt").read_text())


@dataclass
class State:
    x: Number
    misses: list[Number]


class Guessing(Game):
    """The nearer guess at a line wins."""

    fault: str = option("", "how a run goes wrong")
    hint: bool = option(False, "a further sense")
    steps = 1

    def roles(self):
        return [Role("guesser", {"guess": float}, baselines={"zero": {"guess": "0"}})]

    def start(self, random):
        return State(random.uniform(-1, 1), [0.0, 0.0])

    def sense(self, state, side, player):
        return {"x": state.x} | ({"hint": SLOPE * state.x} if self.hint else {})

    def step(self, state, actions, random):
        state.misses = [abs(actions[side][0].guess - SLOPE * state.x) for side in (0, 1)]
        return state

    def score(self, state):
        lead = sign(state.misses[1] - state.misses[0])
        return lead, -lead

    def draw(self, state):
        return []

    def measures(self, policy):
        guessing_hooks.at_the_end_of_a_run(self.fault)
        return {"slope": SLOPE, "mark": guessing_hooks.MARK}
'''
HOOKS = """
import os, time
from pathlib import Path

MARK = 1


def at_the_end_of_a_run(fault):
    if fault == "raise":
        raise RuntimeError("out of cheese")
    if fault == "die":
        os._exit(1)
    if flag := os.environ.get(f"STALL{fault}"):
        Path(flag).write_text(str(os.getpid()))
        time.sleep(600)
"""
HEAD = 'game = "guessing.py"\nfiles = ["slope.txt"]\nbudget = 300\npopulation = 12\narchive = 0\n'


@pytest.fixture(scope="session")
def write_game():
    """Writes a game that imports a neighbour and reads a file, and returns the start of a sweep file for it."""

    def write(folder):
        folder.mkdir(exist_ok=True)
        for name, text in (("guessing.py", GAME), ("guessing_hooks.py", HOOKS), ("slope.txt", "0.7")):
            (folder / name).write_text(text)
        return HEAD

    return write


@pytest.fixture(scope="session")
def game_head(write_game, tmp_path_factory):
    """The start of a sweep file for one copy of that game, which so compiles once."""
    folder = tmp_path_factory.mktemp("game")
    return write_game(folder).replace("guessing.py", (folder / "guessing.py").as_posix())


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "guessing_hooks", raising=False)  # another test's copy
    monkeypatch.chdir(tmp_path)

    def write_sweep(text, name="study.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write_sweep


@pytest.fixture(scope="session")
def rows_in():
    """The rows of a folder's runs.csv, without their timings."""

    def read(folder):
        with (folder / "runs.csv").open(encoding="utf-8", newline="") as file:
            return [{key: cell for key, cell in row.items() if key != "seconds"} for row in csv.DictReader(file)]

    return read


@pytest.fixture
def no_page(monkeypatch):
    """Drawing the charts takes longer than these tiny sweeps do."""
    monkeypatch.setattr("arena.sweeps.sweeping.write_sweep_page", lambda swept: None)
