import random
import threading

import numpy as np
import pytest
from game_files import LAST_RULE, UNCOMPILED, added_at_top, added_rule, edit, own_settings, piles, sumo

import arena
from arena.authoring.checks import watchdog

IMPORTS = added_at_top("import math, time, random as chance\nimport numpy as np\nfrom arena import sqrt\nCALLS = [0]")
SCORE = "lead = self.is_out(state, 1) - self.is_out(state, 0)"
OVER = "return self.is_out(state, 0) | self.is_out(state, 1)"
ROOM = "state.ring - me.length(),"
STEPS = '    steps: int = option(150, "the longest that an episode lasts")\n'


def rule(line, *words):
    """A faulty line at the end of step(). The problem must quote it."""
    return [added_rule(line)], [line, *words]


def swap(old, new, *words):
    return [(old, new)], list(words)


FAULTS = {
    "if": rule("if state.ring < 0.5: pass", "where(test, a, b)"),
    "min": rule("state.ring = min(state.ring, 0.9)", "minimum(a, b)"),
    "math.sqrt": rule("state.ring = math.sqrt(state.ring)", "from arena"),
    "global random": rule("state.ring -= chance.random() / 1000", "Python's global `random`", "frozen"),
    "numpy random": rule("state.ring -= np.random.rand() / 1000", "NumPy's global `random`"),
    "unseeded generator": rule("state.ring -= np.random.default_rng().random() / 1000", "not deterministic"),
    "clock": rule("state.ring -= time.perf_counter() % 0.001", "not deterministic"),
    "count on self": rule("self.count = getattr(self, 'count', 0) + 1", "self.count", "Keep it in the state"),
    "value on self": rule("self.last = state.ring", "self.last"),
    "module variable": rule("CALLS[0] += 1", "CALLS[0]"),
    "generator on self": (
        [("    view = (", "    dice = chance.Random(1)\n    view = ("), added_rule("self.dice.random()")],
        ["self.dice.random()", "all episodes share"],
    ),
    "drawn at import": (
        [added_at_top("LUCK = chance.random()"), (LAST_RULE, LAST_RULE.replace("0.9", "LUCK"))],
        ["not det"],
    ),
    "root of a negative": rule("state.ring += 0 * sqrt(state.ring - 0.9)", "state.ring is nan"),
    "zero action": rule("state.velocities[0] += push / push.length() * 1e-9", "v.unit()", "actions"),
    "one spot": rule("state.ring += 1e-9 / (state.positions[0] - state.positions[1]).length()", "one spot"),
    "sense on one spot": swap(
        '"rival": rival - me', '"rival": (rival - me) / (rival - me).length()', "'rival'", "spot"
    ),
    "infinite score": swap(SCORE, f"{SCORE} + 1 / (state.ring * 0)", "def score", "infinite"),
    "never ends": ([(STEPS, ""), (OVER, "return False")], ["never ends", "def over", "steps = 200"]),
    "looks inside a value": swap(
        *added_rule("state.ring -= 0.001 * ('traced' in repr(state.ring))"), "disagree about state.ring"
    ),
    "side bias": swap(SCORE, f"{SCORE} + 0.1 + self.is_out(state, 0)", "biased to side 0"),
    "stronger side": swap("* THRUST", "* THRUST * (1 + side)", "biased"),
    "constant sense": swap(ROOM, "state.ring * 0,", "'room'", '"room": state.ring * 0', "never varied"),
    "all draws": swap(SCORE, "lead = 0", "draws", "def score"),
    "draw raises": swap("Disc((0, 0), 1,", "Disc((0, 0), state.size,", "AttributeError", "state.size"),
    "colour": swap('"stripe"', '"strip"', "not 'strip'", "def draw"),
    "NaN shape": swap("Disc((0, 0), 1,", "Disc((0, 0), math.nan,", "the radius of a Disc is NaN"),
    "view": swap("(-1.15, -1.15, 1.15, 1.15)", "(5, 5, 9, 9)", "nothing is in view"),
    "syntax": swap("class State:", "class State", "SyntaxError", "class State"),
    "exit": rule("raise SystemExit(0)"),
    "no state": swap(f"{LAST_RULE}        return state", LAST_RULE, "def step", "must return the state"),
    "one score": swap("return lead, -lead", "return lead", "def score", "two numbers"),
    "text sense": swap(ROOM, "'wide',", "\"room\": 'wide'", "must be a number or a Vec"),
    "growing state": swap(LAST_RULE, "        state.positions.append(Vec(0, 0))\n", "positions: list", "one shape"),
    "baseline": swap("unit(rival)", "unit(rivl)", '"charger"', "Did you mean 'rival'"),
    "settings": swap(*own_settings({"populaton": 8}), "populaton", "settings = {"),
    "plain settings": swap(*own_settings({"plain": {"archiv": 8}}), "archiv", "settings = {"),
}

UNCOMPILED_FAULTS = {
    "global random": rule("state.ring -= chance.random() / 1000", "Python's global `random`"),
    "seldom random": swap(*added_rule("if state.ring < 0.8: chance.random()"), "global `random`"),
    "count on self": rule("self.count = getattr(self, 'count', 0) + 1", "self.count"),
    "clock": rule("state.ring -= time.perf_counter() % 0.001", "not deterministic"),
    "one spot": rule("state.ring += 1e-9 / (state.positions[0] - state.positions[1]).length()", "one spot"),
    "NaN": swap(LAST_RULE, "        state.ring *= math.nan\n", "state.ring is nan"),
}


def problems(path, **more):
    return "\n".join(arena.check(path, seed=1, threads=1, **more).problems)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_at_its_line_with_the_fix(fault, tmp_path):
    changes, words = FAULTS[fault]
    found = problems(sumo(tmp_path, IMPORTS, *changes))
    assert [word for word in words if word not in found] == [], found
    assert "arena/matches" not in found.replace("\\", "/")


@pytest.mark.parametrize("fault", UNCOMPILED_FAULTS)
def test_faults_are_found_in_uncompiled_games(fault, tmp_path):
    changes, words = UNCOMPILED_FAULTS[fault]
    found = problems(sumo(tmp_path, IMPORTS, UNCOMPILED, *changes))
    assert [word for word in words if word not in found] == [], found


@pytest.mark.parametrize("changes", [[UNCOMPILED], []], ids=["uncompiled", "compiled"])
def test_a_rule_that_loops_for_ever_is_stopped(changes, tmp_path, monkeypatch):
    monkeypatch.setattr(watchdog, "RULE_SECONDS", 0.5)
    threads = threading.active_count()
    found = problems(sumo(tmp_path, *changes, added_rule("while RADIUS: abs(RADIUS)")))
    assert "step() never ends" in found
    assert "while RADIUS" in found
    assert threading.active_count() <= threads


def test_checking_leaves_the_global_generators_alone(tmp_path):
    before = random.getstate(), np.random.get_state()[1].tobytes()  # noqa: NPY002
    assert problems(sumo(tmp_path, IMPORTS, added_rule("chance.random(), np.random.rand()")))
    assert before == (random.getstate(), np.random.get_state()[1].tobytes())  # noqa: NPY002


def test_a_first_move_advantage_and_a_cache_are_no_problems(tmp_path):
    cache = (
        "        side = self.turn(state)\n",
        "        side = SIDES.setdefault(len(state.takers), self.turn(state))\n",
    )
    path = piles(
        tmp_path, ("5 + random.integer(8)", "2 + random.integer(2)"), ("class Table", "SIDES = {}\nclass Table"), cache
    )
    assert problems(path) == ""


def test_a_sense_idled_by_an_option_is_only_a_note():
    checked = arena.check("predator-prey", options={"obstacles": 0, "steps": 20}, seed=1, threads=1)
    assert checked.problems == []
    assert "'obstacle'" in checked.notes[0]


def test_exit_codes(cli, tmp_path):
    path = sumo(tmp_path)
    sound = cli("check", "sumo.py", "charger", "--seed", 3, "--threads", 1, "--json").json
    assert (sound["problems"], sound["measures"], sound["seed"]) == ([], {}, 3)
    assert sound["steps_per_second"] > 0
    for bad_input in (["absent.py"], ["socer"], ["sumo.py", "absent.toml"], ["sumo.py", "--set", "bounce=7"]):
        assert cli("check", *bad_input).code == 2
    edit(path, added_rule("1 / 0"))
    broken = cli("check", "sumo.py")
    assert broken.code == 1
    assert "ZeroDivisionError" in broken.out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('format = 1\ngame = "sumo"\n[program]\npush = "rivl"', "Did you mean 'rival'"),
        ('format = 1\ngame = "soccer"\n[program]\npush = "rival"', "a strategy for soccer"),
        ("[program", "not valid TOML"),
    ],
)
def test_a_faulty_strategy_is_a_problem(text, words, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    assert words in problems("grid-soccer" if text == "[program" else sumo(tmp_path), strategy=tmp_path / "mine.toml")


def test_a_games_measures_are_printed(cli, tmp_path):
    sumo(
        tmp_path, ("    def draw(", "    def measures(self, policy):\n        return {'grace': 0.25}\n\n    def draw(")
    )
    assert "grace: 0.25" in cli("check", "sumo.py", "charger").out
