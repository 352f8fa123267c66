from math import ceil

import numpy as np
import pytest
from trees import LANGUAGE, some_programs

from arena.coevolution.opponents import PastChampions
from arena.tournament.archive import CAPACITY, Archive
from arena.tournament.sharing import shared_credit
from arena.tournament.topologies import Topology

SIZES = [2, 3, 4, 5, 7, 8, 33]


def higher_index_wins(pairs):
    return np.stack([pairs[:, 0] - pairs[:, 1], pairs[:, 1] - pairs[:, 0]], axis=1).astype(float)


def run(name, sizes, opponents=1, play=higher_index_wins, seed=0):
    topology = Topology(name, sizes, opponents)
    outcome = topology.run(play, np.random.default_rng(seed))
    assert len(outcome.pairs) == topology.matches
    return outcome


@pytest.mark.parametrize("n", SIZES)
def test_match_counts(n):
    k = min(3, n - 1)
    counts = {
        "single-elimination": (n - 1, 4 * (n - 1)),
        "round-robin": (n * (n - 1) // 2, n * n),
        "random-pairing": (ceil(n / 2), n),
        "k-random": (ceil(n * k / 2), n * k),
    }
    for name, expected in counts.items():
        assert (len(run(name, [n], k).pairs), len(run(name, [n, n], k).pairs)) == expected


@pytest.mark.parametrize("n", SIZES)
def test_k_random_gives_everyone_k_distinct_others(n):
    for k in range(1, n + 2):
        pairs, each = run("k-random", [n], k, seed=k).pairs, min(k, n - 1)
        assert len({frozenset(pair) for pair in pairs.tolist() if pair[0] != pair[1]}) == len(pairs)
        assert sorted(np.bincount(pairs.ravel(), minlength=n)) == [each] * (n - 1) + [each + n * each % 2]


@pytest.mark.parametrize("sizes", [(7, 7), (33, 5), (5, 33), (2, 3), (12, 8)])
def test_the_larger_population_plays_k_and_the_smaller_shares_evenly(sizes):
    larger = int(np.argmax(sizes))
    for k in range(1, min(sizes) + 2):
        pairs = run("k-random", sizes, k, seed=k).pairs
        assert len(set(map(tuple, pairs.tolist()))) == len(pairs)
        assert set(np.bincount(pairs[:, larger], minlength=max(sizes))) == {min(k, min(sizes))}
        assert np.ptp(np.bincount(pairs[:, 1 - larger], minlength=min(sizes))) <= 1


def test_fitness_is_the_mean_result():
    np.testing.assert_allclose(run("round-robin", [5]).fitness[0], [-2.5, -1.25, 0, 1.25, 2.5])
    first, second = run("round-robin", [2, 3]).fitness
    assert (first.tolist(), second.tolist()) == ([-1, 0], [-0.5, 0.5, 1.5])


@pytest.mark.parametrize("n", SIZES)
def test_a_knock_out_has_its_byes_in_round_one_and_the_best_on_top(n):
    outcome = run("single-elimination", [n])
    levels = (n - 1).bit_length()
    assert [len(round_.winners) for round_ in outcome.rounds[1:]] == [2**i for i in reversed(range(levels - 1))]
    assert np.flatnonzero(outcome.fitness[0] == levels).tolist() == [n - 1]


def test_rivals_of_one_role_meet_the_same_opponent():
    outcome = run("single-elimination", [5, 8])
    assert [fitness.argmax() for fitness in outcome.fitness] == [4, 7]
    assert (outcome.pairs[:8:2, 1] == outcome.pairs[1:8:2, 1]).all()
    assert (outcome.pairs[8::2, 0] == outcome.pairs[9::2, 0]).all()


def test_ties_and_byes_favour_nobody():
    def level(pairs):
        return np.zeros(pairs.shape)

    winners = [run("single-elimination", [3], play=level, seed=seed).fitness[0].argmax() for seed in range(600)]
    assert np.bincount(winners).min() > 160


def test_the_archive_stays_bounded_and_keeps_every_era():
    archive = Archive()
    for generation in range(1, 2001):
        archive, _ = archive.with_champion(generation)
    assert len(archive) == CAPACITY
    assert archive.generations[[0, -1]].tolist() == [1, 2000]
    assert np.diff(archive.generations).max() < 90


def test_the_unbeaten_are_met_more_often():
    archive, rng = Archive(np.arange(3), np.array([1.0, 0.0, 1.0])), np.random.default_rng(0)
    pools = [PastChampions(LANGUAGE, 1, some_programs(3), None, favour, archive) for favour in (True, False)]
    shares = [np.mean([pool.draw(rng) == 1 for _ in range(500)]) for pool in pools]
    assert shares == pytest.approx([0.96, 1 / 3], abs=0.06)


def test_a_rare_win_is_worth_more():
    credit = shared_credit(np.array([0, 0, 0, 1, 1, 1, 2]), np.array([1.0, 1, 1, 1, 0, 0, 0]))
    assert credit.tolist() == [1, 1, 1, 3, 0, 0, 0]
