from itertools import product

import numpy as np
import pytest
from scipy import stats

from arena.bitstrings.knapsack import parse_knapsack
from arena.sweeps.knapsacks import DrawnInstance, optimum
from arena.sweeps.results import mean_curve, mean_of_snapshots
from arena.sweeps.statistics import compare, estimate, holm

rng = np.random.default_rng(0)
A, B, C = (dict(enumerate(rng.normal(mean, 1, 12).round(1).tolist())) for mean in (0, 0.5, 3))


def test_an_interval_is_students():
    values = list(A.values())
    assert (estimate(A).low, estimate(A).high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_a_count_of_successes_keeps_an_interval_when_all_succeed():
    all_ten = estimate(dict.fromkeys(range(10), 1))
    assert (all_ten.low, all_ten.high) == pytest.approx((10 / (10 + 1.96**2), 1), abs=1e-4)


def test_the_effect_size_is_the_share_of_pairs_won():
    pairs = [(a > b) + (a == b) / 2 for a, b in product(A.values(), B.values())]
    (comparison,) = compare({"a": A, "b": B}, None, paired=False)
    assert comparison.effect == pytest.approx(np.mean(pairs))
    assert comparison.p == stats.mannwhitneyu(list(A.values()), list(B.values())).pvalue
    assert comparison.low < comparison.difference < comparison.high


def test_holm_steps_down_and_never_reorders():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_a_control_is_compared_with_each_other_treatment():
    comparisons = compare({"a": A, "b": B, "c": C}, "b", paired=False)
    assert [(c.first, c.second, c.significant) for c in comparisons] == [("a", "b", False), ("c", "b", True)]
    assert comparisons[1].corrected_p == 2 * comparisons[1].p


def test_pairing_finds_a_small_steady_gain_though_a_run_is_missing():
    samples = {"a": A, "better": {seed: A[seed] + 0.01 * seed for seed in list(A)[1:]}}
    assert [compare(samples, None, paired)[0].significant for paired in (False, True)] == [False, True]
    assert compare(samples, "a", paired=True)[0].effect == 1


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("sample", [{1: 0.5}, {1: 0.5, 2: 0.5}, {1: np.inf, 2: 1.0}])
def test_degenerate_samples_show_no_difference(sample, paired):
    (comparison,) = compare({"a": sample, "b": sample}, None, paired)
    assert (comparison.corrected_p, comparison.effect) == (1, 0.5)


def test_a_mean_curve_holds_each_value_until_the_next():
    curve = mean_curve([[(10, 1.0), (30, 3.0)], [(20, 5.0), (40, 7.0)]])
    assert curve[:, :2].tolist() == [[20, 3], [30, 4], [40, 5]]


def test_snapshots_at_unlike_moments_end_on_the_mean_of_the_champions():
    curve = mean_of_snapshots([[(10, 0.0), (30, 2.0)], [(20, 5.0), (40, 8.0)]])
    assert curve[:, :2].tolist() == [[20, 3], [40, 5]]


@pytest.mark.parametrize("correlation", ["none", "weak", "strong"])
def test_the_optimum_is_the_best_of_all_packings(correlation):
    knapsack = parse_knapsack(DrawnInstance(items=10, capacity=0.4, correlation=correlation).text(), "drawn")
    assert optimum(knapsack) == knapsack(np.array(list(product((0, 1), repeat=10)))).max()


def test_intervals_of_shares_stay_from_0_to_1():
    high, low = {1: 1.0, 2: 0.9, 3: 0.6}, {1: 0.0, 2: 0.1, 3: 0.4}
    assert (estimate(high, share=True).low, estimate(high, share=True).high) == (estimate(high).low, 1)
    assert (estimate(low, share=True).low, estimate(low, share=True).high) == (0, estimate(low).high)
    assert compare({"high": high, "low": low}, None, paired=False, share=True)[0].high == 1
    for mean in (mean_curve, mean_of_snapshots):
        assert mean([[(10, 0.0)], [(10, 1.0)]], share=True).tolist() == [[10, 0.5, 0, 1]]
