"""Compiled rules mean what their Python means, or are refused at the author's line."""

import random
import threading

import pytest
from races import assert_means_its_python, race, scores

import arena
from arena.game.loader import built_in_games, load_afresh
from arena.matches.rules import kernels as rules
from arena.matches.rules.audit import audit
from arena.matches.rules.engine import Engine, engine_for

SCOUT = "@dataclass\nclass Scout(Unit):\n    speed = 3\n    def heal(self, amount): self.hp += 2 * amount"
MIXED = {"top": SCOUT, "start": "s.units[1] = Scout()"}

WORKS = {
    "pick": "pick(units, i).hp += 1",
    "best": "best(units, lambda u: -u.hp).hp += i",
    "where": "where(i == 0, units[0], units[2]).at += Vec(1, 0)",
    "nested": "u = pick(units, i)\nu.armour.plates += 1\nu.bag[1] += j\nu.marks['won'] += 2\nu.heal(3)",
    "pick of a pick": "pick([pick(units, i), pick(units, j), units[0]], s.clock % 3).hp += 1",
    "read after write": "u = pick(units, i)\nunits[1].hp += 4\npick(units, j).hp *= 2\ns.total += u.worth",
    "swap": "a, b = pick(units, i), pick(units, j)\na.hp, b.hp = b.hp + 1, a.hp",
    "swap of lists": "a, b = pick(units, i), pick(units, j)\na.bag, b.bag = b.bag, a.bag\nunits[0].bag[0] += 1",
    "queue": "bag = pick(units, i).bag\nbag.pop(0)\nbag.append(j)\nbag.reverse()\nbag[:2] = bag[1::-1]",
    "list sums": "u = pick(units, i)\nu.bag = [j] + u.bag[1:]\ns.total += sum(u.bag + u.bag * 2) + sum([1] + u.bag)",
    "in a tuple": "u, n = pick([(u, k) for k, u in enumerate(units)], i)\nu.hp += n",
    "board": "pick(s.boards, i % 2)[j] += 1\nwhere(j > 0, *s.boards)[0] += s.boards[1][i]",
    "copies": (
        "for twin in (copy.copy, copy.deepcopy, dataclasses.replace):\n    twin(pick(units, i)).hp += 9\n"
        "pick(units, i).bag.copy()[0] = 7\ncopy.deepcopy(s).boards[0][i] = 5\npick(s.boards, j).copy()[0] = 3"
    ),
    "is on objects": "u = best(units, lambda u: u.hp)\nfor v in units:\n    v.hp += where(v is not u, i, 0)",
    "is on a flag": "s.total += where((i == 1) is True, 1, 0) + 2 * ((j == 1) is False) + (i is None)",
    "isinstance": "if isinstance(i, int) and type(i > 0) is bool and not isinstance(s.total, int):\n    s.total += i",
    "two classes": {"step": "u = pick(units, i)\nu.hp += u.speed + isinstance(u, Scout)", **MIXED},
    "captain": {"start": "s.x = s.units[1]", "step": "s.x.hp += i\ns.x.bag[0] += 1"},
    "one board twice": {"start": "s.boards = [Grid(3)] * 2", "step": "s.boards[0][i] += 1"},
    "one unit thrice": {
        "start": "s.units = [Unit()] * 3",
        "step": "units[0].hp += i\nunits[1] = where(j > 1, Unit(), units[1])",
    },
    "kept target": {"start": "s.x = Unit()", "step": "s.x.hp += 1\ns.x = where(j > 0, pick(units, i), s.x)"},
    "shared later": {"start": "s.x = [0, 0, 0]", "step": "s.x[0] += 1\ns.x = units[2].bag"},
    "tiny": {"start": "s.x = 6.6e-30", "step": "s.total += i * s.x * 1e30"},
    "large bound": "s.total += where((i < 3_000_000_000) & (i > -(10**12)), i, 0)",
    "long shift": "s.total += (1000 >> 20 * i) + (i >> 40) + (1 << 20 * j & 0xFFFFFF)",
    "hash": {"start": "s.x = 7", "step": "s.x = (s.x * 1103515245 + 12345 + i) % 2**31\ns.total += s.x >> 20"},
    "unmasked hash": {"start": "s.x = 7", "step": "s.x = s.x * 1664525 + 1013904223\ns.total += s.x >> 16 & 255"},
    "xorshift": {
        "start": "s.x = 0x9E3779B9",
        "step": "s.x ^= s.x << 13 & 0xFFFFFFFF\ns.x ^= s.x >> 17\ns.x ^= s.x << 5 & 0xFFFFFFFF\ns.total += s.x & 15",
    },
    "32 cells": (
        "s.x |= 1 << 29 + i\ns.x &= ~(1 << 29 + j) | -(s.clock & 1)\n"
        "s.total += count_bits(s.x & s.x - 1) + (s.x >> 31 & 1) + (s.x != 0) + (s.x == 0xE0000000)"
    ),
    "overflow not taken": {"start": "s.x = 1", "step": "s.x = where(s.x < 10**6, s.x * 2000, s.x // 7)\ns.total = s.x"},
    "large and sound": {"start": "s.x = 1", "step": "s.x *= 1 + i\ns.total = s.x", "steps": 18},
    "whole-number tests": "s.total += all_of([i, 2]) + any_of([j, 0])",
    "not": "s.total += where(~(i == 0) & ~(j == 0), 1, 0) + ~(len(units) == 2) + ~i",
    "own fixed generator": "s.total += i * chance.Random(4).random()",
    "cache": {"top": "TABLE = {}", "step": "s.total += i * TABLE.setdefault('k', 3)"},
    "try and undo": {"sense": "s.units[0].hp += 1\ns.units[0].hp -= 1", "step": "s.total += i"},
}


@pytest.mark.parametrize("name", WORKS)
def test_a_natural_spelling_plays_as_plain_python_does(name, tmp_path):
    parts = WORKS[name]
    assert_means_its_python(tmp_path, **(parts if isinstance(parts, dict) else {"step": parts}))


@pytest.mark.parametrize("compiled", [True, False])
def test_tilde_is_not(compiled, tmp_path):
    step = "units[:] = [Unit(bag=[0, 0, 0]) for _ in units]\ns.total += where(~(s.clock == 0), 1, 0) + 10 * ~(1 == 2)"
    assert scores(race(tmp_path, step, compiled=compiled))[0] == 5 + 60


@pytest.mark.parametrize(
    ("start", "step"),
    [
        ("s.x = 1.0", "s.x *= 0.01\ns.total += 1 + s.x + Vec(s.x, 0).unit().x"),
        ("s.x = np.cos(1.0)", "s.total += (s.x * i > 0.1) + (s.x * j > 0.1)"),
        ("s.x = 0.0", "s.x = np.float32(0.1) * i + np.float32(0.7) * j\ns.total += s.x"),
        ("s.x = 0.0", "s.total += where(i > 0, 1 / i, 0) + j // i"),
    ],
    ids=["fading", "NumPy's flags", "NumPy's decimals", "division by zero"],
)
def test_what_plain_numbers_do_otherwise_by_design_is_no_difference(start, step, tmp_path):
    assert scores(race(tmp_path, step, start, steps=30))[0] > 20


def test_rounding_at_a_threshold_is_no_difference(tmp_path):
    step = "s.x += 0.1\ns.total += (s.x >= 0.8) + s.x // 0.1 + (3 * 0.1 * i > 0.3) + floor(s.x * 10) + (s.x**3 < 0.027)"
    assert scores(race(tmp_path, step, "s.x = 0.0", steps=30))[0] > 0


LARGE = "outgrows 32 bits"
REFUSED = {  # the faulty line is marked with `#!`
    "is": ("if (i > 0) is True: s.total += 1  #!", {}, "cannot branch"),
    "is a number": ("s.total += i is j  #!", {}, "Write == for `is`"),
    "match": ("match i > 0:  #!\n    case True: s.total += 1", {}, "`match` cannot"),
    "match a class": ("match (i, 1):  #!\n    case (int(), _): s.total += 1", {}, "`match` cannot"),
    "tripling": ("s.x *= 3  #!\ns.total = s.x * 1.0", {"start": "s.x = 1", "steps": 25}, LARGE),
    "late": ("s.x += 1_000_000  #!\ns.total = s.x > 0", {"steps": 3000}, LARGE),
    "rare": ("s.total += where(s.clock + i == 900, s.clock**4, 0)  #!", {"steps": 900}, LARGE),
    "large sum": ("s.total += i + 3_000_000_000  #!", {}, LARGE),
    "larger constant": ("s.total += where(i > 0, 10**10, 0)  #!", {}, LARGE),
    "shift": ("s.total += 1 << 20 * i  #!", {}, LARGE),
    "36 cells": ("s.x |= 1 << 33 + i  #!\ns.total = count_bits(s.x)", {}, LARGE),
    "wraps to zero": ("s.x *= 256  #!\ns.total += s.x == 0", {"start": "s.x = 1"}, LARGE),
    "remainder": ("s.x = s.x * s.x % 1_000_000_007  #!", {"start": "s.x = 3"}, LARGE),
    "on a board": ("s.boards[0][i] = s.boards[0][i] * 50_000 + 1  #!", {}, LARGE),
    "in a sense": ("s.x += 30_000", {"sense": "return dict(square=s.x * s.x)  #!"}, LARGE),
    "generator": ("s.total += RNG.normal()  #!", {"top": "RNG = np.random.default_rng(1)"}, "change RNG"),
    "its method": ("s.total += roll()  #!", {"top": "roll = chance.Random().random"}, "not deterministic"),
    "rare draw": ("if chance.random() < 1e-9: s.total += 1  #!", {}, "Python's global"),
    "renamed draw": ("if luck() > 2: s.total += 1  #!", {"top": "from numpy.random import rand as luck"}, "NumPy's"),
    "clock": ("s.total += where(s.clock > 99, time.time_ns() % 10**6, 0)  #!", {}, "not deterministic"),
    "counter": ("self.n += 1  #!", {"start": "self.n = 0"}, "change self.n"),
    "class counter": ("Unit.speed += 1  #!", {}, "change Unit.speed"),
    "iterator": ("if next(N) > 99: s.total += 1  #!", {"top": "N = itertools.count()"}, "change N"),
    "default": ("tick()", {"top": "def tick(n=[0]):\n    n[0] += 1  #!"}, "all episodes share"),
    "value on self": ("s.total += self.luck", {"start": "self.luck = random.uniform()  #!"}, "change self.luck"),
    "write to a constant": ("pick(ALL, i).hp += 1  #!", {"top": "ALL = [Unit(), Unit()]"}, "change ALL"),
    "methods differ": ("pick(units, i).heal(1)  #!", MIXED, "differs between the classes"),
    "text": ("if str(i) == '1': s.total += 1  #!", {}, "in plain Python"),
    "except": ("try:\n    s.total += 1 if i else 2  #!\nexcept TypeError:\n    pass", {}, "in plain Python"),
    "too small": ("s.total += i * s.x * 1e30 * 1e20  #!", {"start": "s.x = 1e-50"}, "in plain Python"),
    "fades too far": ("s.x *= 0.01\ns.total += s.x > 0  #!", {"start": "s.x = 1.0", "steps": 30}, "1.2e-38"),
    "grows too far": ("s.x *= 1000  #!\ns.total = s.x / 1e30 / 1e30", {"start": "s.x = 1.0", "steps": 20}, "3.4e38"),
    "flag in a number": ("s.total += ~s.x  #!\ns.x = i > 0", {}, "in plain Python"),
    "sense changes the state": ("pass", {"sense": "s.total += 1  #!"}, "in plain Python"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_mean_its_python_is_refused_at_its_line(name, tmp_path):
    step, parts, words = REFUSED[name]
    with pytest.raises(arena.GameError) as raised:
        scores(race(tmp_path, step, **parts))
    assert words in str(raised.value)
    assert "#!" in str(raised.value)


def test_a_place_must_keep_its_class(tmp_path):
    with pytest.raises(arena.GameError, match=r"(?s)units: list.*must keep its class"):
        scores(race(tmp_path, "units[0] = where(i > 0, Scout(), units[0])", top=SCOUT))


@pytest.mark.parametrize("name", ["tripling", "counter"])
def test_every_command_refuses(name, cli, tmp_path):
    step, parts, words = REFUSED[name]
    path = race(tmp_path, step, **parts)
    for command in (["play", path, "random", "random"], ["evolve", path, "--generations", 1, "--population", 4]):
        finished = cli(*command)
        assert (finished.code, words in finished.err) == (2, True)
    assert words in arena.check(path, threads=1).problems[0]
    with pytest.raises(arena.GameError, match=words):
        env = arena.parallel_env(path)
        env.reset(seed=1)
        while env.agents:
            env.step(dict.fromkeys(env.agents, 0))


def test_another_threads_draws_are_not_the_games(tmp_path):
    stop = threading.Event()

    def draw():
        while not stop.wait(0.0005):
            random.random()

    thread = threading.Thread(target=draw)
    thread.start()
    try:
        assert arena.evolve(race(tmp_path, "s.total += i"), generations=1, population=4, threads=1).generations == 1
    finally:
        stop.set()
        thread.join()


def test_a_game_without_a_file_is_treated_alike():
    class Flip(arena.Game):
        compiled, steps = False, 1

        def roles(self):
            return [arena.Role("player", {"move": float})]

        def start(self, random):
            return [0]

        def step(self, state, actions, random):
            return [arena.where(~(state[0] == 0), 1, 5)]

        def score(self, state):
            return state[0], state[0]

    assert arena.play(Flip(), "random", "random", episodes=2, threads=1).scores == (5, 5)


@pytest.mark.parametrize("name", built_in_games())
def test_a_built_in_game_passes_what_it_is_spared(name, monkeypatch):
    monkeypatch.setattr(rules, "is_built_in", lambda _: False)
    game = load_afresh(arena.load_game(name))
    audit(Engine(game))
    assert engine_for(game).guarded
    played = arena.play(game, *["random"] * game.sides, episodes=32, seed=1, threads=1)
    assert sum(played.wins) + played.draws == 32


@pytest.mark.parametrize(
    ("primitives", "words"),
    [
        ("lambda a: a * a", "Define it with `def`"),
        ("functools.partial(minimum, 1)", "Define it with `def`"),
        ("times(2), times(3)", "already a primitive scaled()"),
        ("abs", "already a primitive abs()"),
    ],
)
def test_a_primitive_needs_a_name_of_its_own(primitives, words, tmp_path):
    top = "import functools\ndef abs(a): return a\ndef times(n):\n    def scaled(a): return a * n\n    return scaled"
    path = race(tmp_path, "pass", top=top)
    path.write_text(path.read_text().replace("    steps =", f"    primitives = [{primitives}]\n    steps ="))
    with pytest.raises(arena.GameError) as raised:
        arena.evolve(path)
    assert words in str(raised.value)
    assert "primitives = [" in str(raised.value)


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(("rating", "taken"), [("is_a", 0), ("is_b", 1), ("option", 2), ("-abs(option - 1)", 1)])
def test_options_can_be_told_apart_without_sense_option(rating, taken, compiled, tmp_path):
    path = race(tmp_path, "s.boards[0][0] += i", compiled=compiled)
    strategy = arena.Strategy(game=arena.load_game(path).name, role="one", program={"move": rating})
    assert arena.play(path, strategy, "random", episodes=2, threads=1).scores[1] == 6 * taken
