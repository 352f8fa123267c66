import numpy as np
import pytest
from pins import runs

import arena
from arena import ArenaError


def test_a_loop_on_bits_is_the_run_that_solve_makes():
    optimizer = arena.bit_optimizer(20, seed=1)
    for _ in range(6):
        optimizer.tell([runs.alternation(bits) for bits in optimizer.ask()])
    solved = arena.solve(runs.alternation, bits=20, generations=6, seed=1)
    assert "".join(map(str, optimizer.best)) == solved.solution


def test_a_loop_on_formulas_with_lexicase_finds_a_square():
    from lexicase import lexicase

    optimizer = arena.formula_optimizer(["x"], population=60, seed=1, select=lexicase)
    for _ in range(4):
        errors = np.array([np.abs(formula(x=runs.X) - runs.X**2) for formula in optimizer.ask()])
        optimizer.tell(-errors.mean(axis=1), -errors)
    assert optimizer.best(x=7) == 49


def test_a_loop_on_strategies_beats_its_opponent():
    optimizer = arena.strategy_optimizer(runs.GAME, population=24, seed=1)
    for generation in range(4):
        optimizer.tell(arena.cross_play(runs.GAME, optimizer.ask(), ["random"], seed=generation).scores[:, 0, 0])
    assert arena.play(runs.GAME, optimizer.best, "random", episodes=50, seed=9).wins[0] > 40


def test_slips_are_refused():
    optimizer = arena.bit_optimizer(4, population=3, seed=1)
    with pytest.raises(ArenaError, match="before each tell"):
        optimizer.tell([1, 2, 3])
    np.testing.assert_array_equal(optimizer.ask(), optimizer.ask())
    with pytest.raises(ArenaError, match="each of the 3"):
        optimizer.tell([1, 2])
    with pytest.raises(ArenaError, match="no setting 'surrogate'"):
        arena.formula_optimizer(["x"], surrogate=True)
    with pytest.raises(ArenaError, match="hare or tortoise"):
        arena.strategy_optimizer(runs.GAME, options={"uneven": True})
