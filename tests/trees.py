"""A small language, and ways to run its programs, for the tests of arena.gp."""

import numpy as np

from arena import Vec
from arena.gp.evaluate import evaluate
from arena.gp.growing import random_programs
from arena.gp.language import Language
from arena.gp.primitives import NUMBER, PRIMITIVES, VECTOR, Primitive
from arena.lanes.value import Value

EVERY_PRIMITIVE = [Primitive(p.name, p.function, p.arguments, p.result, 1) for p in PRIMITIVES]
LANGUAGE = Language({"x": NUMBER, "y": NUMBER, "ball": VECTOR}, {"power": NUMBER, "move": VECTOR}, EVERY_PRIMITIVE)
NUMBERS = Language({"x": NUMBER, "y": NUMBER}, {"out": NUMBER})


def some_programs(count, seed=0, language=LANGUAGE):
    return random_programs(language, count, (0, 6), 120, np.random.default_rng(seed))


def slowly(program, cases):
    """The (3, cases) outputs of a program of LANGUAGE on (4, cases) inputs, node by node on NumPy."""
    x, y, *ball = map(Value.of, cases)
    outputs = evaluate(LANGUAGE, program, {"x": x, "y": y, "ball": Vec(*ball)})
    return np.array([np.broadcast_to(part.data, cases.shape[1]) for part in (outputs["power"], *outputs["move"])])
