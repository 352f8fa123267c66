"""The evolution strategy that tunes numbers."""

import numpy as np
import pytest

from arena.evolution.weights import EvolutionStrategy, decorrelating, draw_offsets

BEST = np.array([1.0, -2.0, 0.5, 3.0])


def quadratic(members, rng):
    return -np.square(members - BEST).sum(axis=1)


def tuned(fitness, steps=200, shrink=0.0, start=(0.0, 0.0, 0.0, 0.0)):
    rng = np.random.default_rng(0)
    strategy = EvolutionStrategy(np.array(start), 0.3 * np.eye(4), 16, 1.0, np.full(4, shrink))
    for _ in range(steps):
        members = strategy.ask(rng)
        strategy.tell(members, fitness(members, rng))
    return strategy.state


def test_it_finds_the_top_of_a_noisy_quadratic():
    state = tuned(lambda members, rng: quadratic(members, rng) + rng.normal(0, 2, len(members)), steps=400)
    assert np.abs(state.average - BEST).max() < 0.1
    assert np.linalg.norm(state.average - BEST) < np.linalg.norm(state.centre - BEST)


def test_luck_that_a_pair_shares_and_the_units_of_fitness_change_nothing():
    luck = np.random.default_rng(1).normal(0, 100, 16).repeat(2)
    lucky = tuned(lambda members, rng: 1e-6 * (quadratic(members, rng) + luck), steps=10)
    np.testing.assert_allclose(lucky.centre, tuned(quadratic, steps=10).centre, rtol=1e-6)


def test_trials_come_in_mirrored_pairs():
    members = EvolutionStrategy(BEST, np.eye(4), 5, 1.0, np.zeros(4)).ask(np.random.default_rng(0))
    np.testing.assert_allclose((members[::2] + members[1::2]) / 2, np.tile(BEST, (5, 1)))
    assert len(np.unique(members, axis=0)) == 10


@pytest.mark.parametrize("level", [0.0, 7.0, np.nan, np.inf, -np.inf])
def test_fitness_that_tells_nothing_moves_nothing(level):
    state = tuned(lambda members, rng: np.full(len(members), level), steps=3, start=BEST)
    assert state.centre.tolist() == state.average.tolist() == BEST.tolist()


@pytest.mark.parametrize("overflow", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("level", [-5.0, 0.0, 5.0])
def test_an_overflow_is_worse_than_any_number(level, overflow):
    state = tuned(lambda members, rng: np.where(members[:, 0] > 0, overflow, level), steps=5)
    assert np.isfinite(state.centre).all() and state.centre[0] < -0.2


def test_shrinking_holds_idle_numbers_near_0_and_lets_the_others_move():
    def first_alone(members, rng):
        return -np.square(members[:, 0] - 3) + rng.normal(0, 1, len(members))

    first, *idle = tuned(first_alone, shrink=0.03, start=(0.0, 1.0, -1.0, 2.0)).average
    assert first > 2.5 and np.abs(idle).max() < 0.2


def test_offsets_have_the_covariance_of_their_spread():
    spread = np.array([[1.0, 0.5, 0.0], [0.0, 2.0, -1.0], [0.0, 0.0, 0.1]])
    offsets = draw_offsets(spread, 40_000, np.random.default_rng(0))
    np.testing.assert_allclose(offsets.mean(axis=0), 0, atol=0.03)
    np.testing.assert_allclose(np.cov(offsets.T), spread @ spread.T, rtol=0.03, atol=0.02)


@pytest.mark.parametrize("size", [1, 2, 7, 40])
def test_decorrelating_inverts_cholesky_s_factor(size):
    effects = np.random.default_rng(size).normal(size=(size, 2 * size))
    correlations = effects @ effects.T + 0.1 * np.eye(size)
    given = correlations.copy()
    spread = decorrelating(correlations)
    np.testing.assert_allclose(spread, np.linalg.inv(np.linalg.cholesky(correlations)).T, atol=1e-10)
    np.testing.assert_array_equal(correlations, given)
