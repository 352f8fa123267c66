from itertools import combinations

import numpy as np
import pytest

from arena.tournament.groups import GroupTopology

NAMES = ["random-pairing", "k-random", "round-robin", "single-elimination"]


def run(name, size, populations, sides, by_score=False):
    """A member's result is its own index."""
    topology = GroupTopology(name, [size] * populations, 3, sides, by_score)
    return topology, topology.run(lambda lineups: lineups.astype(float), np.random.default_rng(1))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("populations", "sides"), [(1, 1), (1, 3), (1, 8), (3, 3), (5, 5)])
@pytest.mark.parametrize("size", [2, 7, 12])
def test_everyone_plays_the_count_is_exact_and_the_best_comes_first(name, size, populations, sides):
    topology, outcome = run(name, size, populations, sides)
    assert outcome.pairs.shape == (topology.matches, sides)
    for population, fitness in enumerate(outcome.fitness):
        assert set((outcome.pairs if populations == 1 else outcome.pairs[:, population]).flat) == set(range(size))
        assert fitness.argmax() == size - 1


def test_in_a_round_robin_every_two_meet():
    lineups = run("round-robin", 9, 1, 4)[1].pairs
    assert sorted(map(tuple, np.sort(lineups[:, :2]).tolist())) == list(combinations(range(9), 2))
    lineups = run("round-robin", 6, 4, 4)[1].pairs
    assert all(len(np.unique(lineups[:, two], axis=0)) == 36 for two in combinations(range(4), 2))


@pytest.mark.parametrize(("populations", "by_score"), [(3, False), (1, True)])
def test_rivals_that_must_not_meet_have_the_same_opponents(populations, by_score):
    topology, outcome = run("single-elimination", 8, populations, 3, by_score)
    lineups = outcome.pairs
    assert len(lineups) == topology.matches
    assert ((lineups[::2] != lineups[1::2]).sum(axis=1) == 1).all()
