from itertools import permutations
from math import comb

import numpy as np
import pytest

from arena.tournament.cycles import Cycle, Cycles, find_cycles


def ring(size, won=16, lost=0):
    """Each entrant beats the next."""
    links = np.roll(np.eye(size, dtype=int), 1, axis=1)
    return won * links + lost * links.T


def without_draws(wins, **options):
    return find_cycles(wins, np.zeros_like(wins), **options)


def slow_cycles(margins, length):
    closest = {
        path: min(margins[a, b] for a, b in zip(path, path[1:] + path[:1]))
        for path in permutations(range(len(margins)), length)
        if path[0] == min(path)
    }
    return {path: margin for path, margin in closest.items() if margin > 0}


def test_rock_paper_and_scissors_are_one_cycle():
    assert without_draws(ring(3)) == Cycles(1, (Cycle((0, 1, 2), 1.0),))
    assert without_draws(ring(3).T).strongest[0].entrants == (0, 2, 1)


def test_matching_pennies_is_a_cycle_of_four():
    assert without_draws(ring(4)) == Cycles(1, (Cycle((0, 1, 2, 3), 1.0),))


@pytest.mark.parametrize(("won", "lost", "count"), [(6, 0, 1), (5, 0, 0), (13, 3, 1), (12, 4, 0), (550, 450, 1)])
def test_only_clear_results_count(won, lost, count):
    assert without_draws(ring(3, won, lost)).count == count


@pytest.mark.parametrize(("won", "count"), [(14, 1), (13, 0)])
def test_a_large_league_asks_for_clearer_results(won, count):
    wins = np.full((100, 100), 8)
    wins[:3, :3] = ring(3, won, 16 - won)
    assert without_draws(wins).count == count


def test_draws_narrow_the_margin():
    assert find_cycles(ring(3, 8), np.full((3, 3), 8)).strongest[0].margin == 0.5


@pytest.mark.parametrize("size", [0, 1, 2, 20])
def test_pecking_orders_and_draws_have_no_cycles(size):
    everyone = np.full((size, size), 16)
    assert without_draws(np.triu(everyone)) == Cycles(0, ())
    assert find_cycles(0 * everyone, everyone) == Cycles(0, ())


def test_luck_seldom_makes_a_cycle_among_equals():
    rng = np.random.default_rng(0)
    alarms = 0
    for _ in range(100):
        won = rng.binomial(200, 0.5, (80, 80))
        alarms += without_draws(np.triu(won, 1) + np.triu(200 - won, 1).T).count > 0
    assert alarms <= 8


@pytest.mark.parametrize("length", [3, 4])
@pytest.mark.parametrize("seed", range(10))
def test_count_and_strongest_agree_with_trying_every_path(length, seed):
    rng = np.random.default_rng(seed)
    role = np.arange(10) % 2
    met = np.triu(rng.random((10, 10)) < 0.9, 1) & ((length == 3) | (role != role[:, None]))
    won = rng.choice([0, 10, 20, 30, 50, 70, 80, 90, 100], (10, 10))  # level, or clear beyond doubt
    wins = won * met + ((100 - won) * met).T
    expected = slow_cycles((wins - wins.T) / 100, length)
    for limit in (0, 1, 4, 1000):
        found = without_draws(wins, limit=limit)
        assert found.count == len(expected)
        assert [cycle.margin for cycle in found.strongest] == sorted(expected.values(), reverse=True)[:limit]
        assert all(expected[cycle.entrants] == cycle.margin for cycle in found.strongest)
        assert len(set(found.strongest)) == len(found.strongest)


def test_millions_of_cycles_are_counted_exactly():
    size = 801
    ahead = (np.arange(size) - np.arange(size)[:, None]) % size
    found = without_draws(16 * (ahead <= size // 2))
    # A triple is a cycle unless one of its entrants beats both others.
    assert found.count == comb(size, 3) - size * comb(size // 2, 2)
    assert len(found.strongest) == 5
