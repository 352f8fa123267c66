"""A small language, and ways to run its programs, for the tests of arena.gp."""

import numpy as np

from arena.gp.evaluate import evaluate_programs
from arena.gp.growing import random_programs
from arena.gp.language import Language
from arena.gp.primitives import NUMBER, PRIMITIVES, VECTOR, Primitive
from arena.gp.programs import Programs

EVERY_PRIMITIVE = [Primitive(p.name, p.function, p.arguments, p.result, 1) for p in PRIMITIVES]
LANGUAGE = Language({"x": NUMBER, "y": NUMBER, "ball": VECTOR}, {"power": NUMBER, "move": VECTOR}, EVERY_PRIMITIVE)
NUMBERS = Language({"x": NUMBER, "y": NUMBER}, {"out": NUMBER})


def some_programs(count, seed=0, language=LANGUAGE):
    return random_programs(language, count, (0, 6), 120, np.random.default_rng(seed))


def slowly(program, cases):
    """The (3, cases) outputs of a program of LANGUAGE on (4, cases) inputs, node by node on NumPy."""
    return evaluate_programs(LANGUAGE, Programs.of([program]), cases)[0]
