"""What a Python programmer writes on a first try: it works, or the error leads to the fix."""

import subprocess
import sys

import numpy as np
import pytest
from game_files import UNCOMPILED, added_at_top, added_rule, piles, sumo

import arena
from arena.lanes.value import Value

VIEW = "    view = ("


def in_class(line):
    return VIEW, f"    {line}\n{VIEW}"


def rule(line, fix):
    return [added_rule(line)], [line, fix]


def primitive(header, *words):
    return [added_at_top(f"{header}\n    return v.left()\n"), in_class("primitives = [swerve]")], list(words)


MISTAKES = {
    "while": rule("while state.ring > 2: pass", "a for loop of fixed length"),
    "count": rule("[state.ring].count(1)", "sum(x == a for x in items)"),
    "random.choice": rule("random.choice([1, 2])", "pick(items, random.integer(len(items)))"),
    "random.randint": rule("random.randint(1, 2)", "integer"),
    "part of a Vec": rule("state.positions[0].x = 0", "Make a new one"),
    "Vec method": rule("state.positions[0].normalized()", "unit"),
    "Vec order": rule("state.positions[0] > 1", "v.limited(longest)"),
    "Vec index": rule("state.positions[0][1]", "v.x and v.y"),
    "Vec and pair": rule("state.positions[0] + (1, 0)", "Vec(x, y)"),
    "action by key": rule("actions[0][0]['push']", "actions[side][player].name"),
    "misspelt action": rule("actions[0][0].puhs", "Did you mean 'push'"),
    "misspelt field": rule("state.rnig = 0.5", "no field of State, so it would be lost"),
    "untyped option": ([in_class("grip = option(0.5)")], ["grip = option(0.5)", "grip: float = option(...)"]),
    "bool action": ([('"push": Vec', '"push": bool')], ["the action 'push'", "For yes or no"]),
    "bare baseline": ([("baselines=baselines", "baselines={'a': 'rival'}")], ["{'simple': {'push': 'FORMULA'}}"]),
    "sense of two words": ([('"room":', '"my room":')], ['"my room":', "identifier"]),
    "one number for a point": ([("Disc((0, 0), 1,", "Disc(0.25, 1,")], ["centre=0.25", "(x, y) pair"]),
    "untyped argument": primitive("def swerve(v):", "return v.left()", "def f(v: Vec)"),
    "untyped result": primitive("def swerve(v: Vec):", "swerve()", "-> Vec"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_the_error_leads_to_the_fix(mistake, tmp_path):
    changes, words = MISTAKES[mistake]
    found = "\n".join(arena.check(sumo(tmp_path, *changes), seed=1, threads=1).problems)
    assert [word for word in words if word not in found] == [], found
    assert "<string>" not in found


def test_an_uncompiled_games_primitive_needs_its_result_annotated_too(tmp_path):
    changes, _ = primitive("def swerve(v: Vec):")
    path = sumo(tmp_path, *changes, UNCOMPILED, ("unit(rival)", "rival * swerve(rival)"))
    assert "-> Vec" in arena.check(path, seed=1, threads=1).problems[0]


def test_a_list_is_not_taken_for_a_single_option(tmp_path):
    path = piles(tmp_path, ("Choice(1, 2, 3)", "Choice([1, 2, 3])"))
    assert "Choice(*options)" in arena.check(path, seed=1, threads=1).problems[0]


def test_a_cached_property_is_no_stray_field(tmp_path):
    cached = "class State:\n    @cached_property\n    def half(self):\n        return self.ring / 2\n\n"
    changes = added_at_top("from functools import cached_property"), ("class State:\n", cached)
    assert arena.check(sumo(tmp_path, *changes, added_rule("state.half")), seed=1, threads=1).problems == []


def test_a_game_with_no_baselines_is_sound(tmp_path):
    assert arena.check(sumo(tmp_path, (", baselines=baselines", "")), seed=1, threads=1).problems == []


def test_divmod_agrees_with_python():
    numbers = [-7, -1, 1, 5, 35]
    for divide in (lambda x: divmod(x, 6), lambda x: divmod(20, x)):
        parts = [part.data for part in divide(Value.of(numbers))]
        assert np.array_equal(np.transpose(parts), [divide(x) for x in numbers])


@pytest.mark.parametrize("in_step", ["0", "random.normal()"])
def test_a_game_without_chance_gets_a_note(in_step, tmp_path):
    path = tmp_path / "tug.py"
    path.write_text(f"""
from arena import *
class Tug(Game):
    steps = 3
    def roles(self): return [Role("puller", {{"pull": float}})]
    def start(self, random): return [0.0]
    def step(self, state, actions, random): return [state[0] + actions[0][0].pull - actions[1][0].pull + {in_step}]
    def score(self, state): return state[0], -state[0]
""")
    checked = arena.check(path, seed=1, threads=1)
    assert checked.problems == []
    assert any("no chance" in note for note in checked.notes) == (in_step == "0")


def test_a_star_import_gives_the_vocabulary_and_nothing_heavy():
    code = "from arena import *; import sys; Game, Grid, where, Disc, GameError; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "sklearn", "pygame", "matplotlib", "arena.api"} & set(loaded)
    assert "evolve" in dir(arena)
