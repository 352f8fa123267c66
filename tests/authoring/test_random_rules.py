"""Rules made at random, compiled and as plain Python."""

import random

import numpy as np
import pytest
from races import assert_means_its_python

from arena.lanes.maths import count_bits
from arena.lanes.operations import INT
from arena.lanes.overflow import INT32, UNSIGNED, WRONG
from arena.lanes.structures import where
from arena.lanes.value import Value


def filled(rng, grammar, symbol, depth):
    """Text from a grammar in which each symbol lists its two simplest forms first."""
    text = rng.choice(grammar[symbol] if depth > 0 else grammar[symbol][:2])
    for name in grammar:
        while name in text:
            text = text.replace(name, filled(rng, grammar, name, depth - 1), 1)
    return text


RULES = {
    "RULE": [
        *("UNIT.hp = NUMBER % 64", "UNIT.bag[1] = NUMBER % 64", "UNIT.armour.plates += FLAG", "UNIT.heal(1)"),
        *("u = UNIT", "s.x = UNIT", "units[1] = UNIT", "UNIT.bag = UNIT.bag", "UNIT.armour = Armour(NUMBER % 8)"),
        *("pick(s.boards, FLAG)[NUMBER] += 1", "s.boards[0] = where(FLAG, *s.boards)", "s.total += NUMBER"),
    ],
    "UNIT": ["u", "s.x", "units[0]", "pick(units, i)", "where(FLAG, UNIT, UNIT)", "best(units, lambda v: v.bag[1])"],
    "NUMBER": ["i", "j", "UNIT.hp", "UNIT.bag[1]", "s.boards[0][j]", "(NUMBER - NUMBER)", "where(FLAG, NUMBER, 3)"],
    "FLAG": ["(i > 0)", "(j == 1)", "(~FLAG)", "(NUMBER < NUMBER)", "(FLAG | FLAG)", "(UNIT is UNIT)"],
}


@pytest.mark.parametrize("seed", range(12))
def test_random_rules_play_alike(seed, tmp_path):
    rng = random.Random(seed)
    step = "\n".join(["u = pick(units, j)", *(filled(rng, RULES, "RULE", 3) for _ in range(6))])
    assert_means_its_python(tmp_path, step=step, start=rng.choice(["s.x = Unit()", "s.x = s.units[2]"]))


SUMS = {
    "WHOLE": [
        *("a", "b", "(WHOLE + WHOLE)", "(WHOLE - WHOLE)", "(WHOLE * WHOLE)", "(WHOLE & WHOLE)", "(WHOLE | WHOLE)"),
        *("(WHOLE ^ WHOLE)", "(WHOLE << n)", "(WHOLE >> n)", "(WHOLE >> 16)", "(WHOLE << 8)", "(WHOLE & 0xFFFF)"),
        *("(WHOLE & 0xFFFFFFFF)", "(WHOLE + 2**31)", "(1 << n)", "(~WHOLE)", "(-WHOLE)", "abs(WHOLE)", "(WHOLE // 7)"),
        *("(WHOLE % 1000)", "(WHOLE % 2**32)", "(WHOLE // (b | 1))", "where(TEST, WHOLE, WHOLE)", "(TEST + WHOLE)"),
        "count_bits(WHOLE & 0xFFFFFFFF)",
    ],
    "TEST": [
        "(a < b)",
        "(n > 9)",
        "(WHOLE == WHOLE)",
        "(WHOLE != 0)",
        "(WHOLE <= WHOLE)",
        "(TEST & TEST)",
        "(TEST | TEST)",
    ],
}
EDGES = [0, 1, -1, 2, 3, 255, -256, 2**15, 2**16, 46_341, 2**30, 2**31 - 1, -(2**31), 0x55555555]


@pytest.mark.parametrize("seed", range(4))
def test_a_whole_number_is_pythons_as_far_as_its_doubt_allows(seed):
    rng, sure = random.Random(seed), []
    for _ in range(250):
        formula = compile(text := filled(rng, SUMS, "WHOLE", 3), "formula", "eval")
        columns = {name: rng.choices(EDGES, k=24) for name in "ab"} | {"n": rng.choices(range(40), k=24)}
        lanes = {name: Value.of(x).tracked(rng.choice([INT32, (min(x), max(x))]), None) for name, x in columns.items()}
        result = eval(formula, {"where": where, "count_bits": count_bits} | lanes)
        levels = np.broadcast_to(result.doubt.level.data if result.doubt else 0, 24).tolist()
        assert result.kind == INT
        for lane, (bits, level) in enumerate(zip(result.data.tolist(), levels)):
            exact = eval(formula, {"where": where, "count_bits": count_bits} | {k: x[lane] for k, x in columns.items()})
            assert result.bounds[0] <= bits <= result.bounds[1], text
            if level <= UNSIGNED:
                assert exact == bits + level * 2**32, text
            else:
                assert level <= result.doubt.ceiling, text
                assert (exact - bits) % 2 ** (WRONG - level) == 0, text
            sure.append(level == 0)
    assert np.mean(sure) > 0.5
