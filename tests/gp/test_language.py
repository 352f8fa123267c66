import numpy as np
import pytest

from arena import ArenaError
from arena.gp.growing import random_programs
from arena.gp.language import Language
from arena.gp.primitives import NUMBER, VECTOR
from arena.gp.variation import Rates, vary

LANGUAGE = Language({"speed": NUMBER, "ball": VECTOR}, {"move": VECTOR, "kick": NUMBER})


@pytest.mark.parametrize("names", [{"+", "*", "unit"}, {"sin"}, {"if", "rotate"}, {"if", "*"}, set()])
def test_evolution_draws_just_the_chosen_primitives(names):
    language, rng = LANGUAGE.using(names), np.random.default_rng(1)
    programs = random_programs(language, 200, (1, 4), 40, rng)
    for _ in range(5):
        programs = vary(language, programs, *rng.integers(200, size=(2, 200)), 0, Rates(*[1] * 7), 40, rng)
    used = filter(None, map(LANGUAGE.primitive, np.unique(programs.symbols)))
    assert {primitive.name for primitive in used} == names


def test_an_unknown_primitive_gets_a_suggestion():
    with pytest.raises(ArenaError, match="Did you mean 'unit'"):
        LANGUAGE.using(["+", "units"])
