import numpy as np
import pytest

from arena.coevolution.report.ancestors import Ancestors
from arena.coevolution.report.diagnosis import spread_over
from arena.coevolution.report.notices import cycling, forgetting, lost_gradient


def ancestors_from(chances, rng, symmetric=True, episodes=64):
    wins = rng.binomial(episodes, chances)
    losses = episodes - wins
    if symmetric:
        wins, losses = np.tril(wins, -1) + np.tril(losses, -1).T, np.tril(losses, -1) + np.tril(wins, -1).T
    return Ancestors(np.arange(1, len(chances) + 1), wins, losses, episodes, symmetric)


def logistic(lead):
    return 1 / (1 + np.exp(-lead))


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("gain", [0, 6])
def test_luck_and_uneven_champions_raise_no_alarm(symmetric, gain):
    rng = np.random.default_rng(1)
    for _ in range(100):
        strength = gain * np.sqrt(np.linspace(0, 1, 60)) + rng.normal(0, 0.5, 60)
        ancestors = ancestors_from(logistic(strength[::2, None] - strength[::2]), rng, symmetric)
        assert not list(cycling(ancestors, ["a"] if symmetric else ["a", "b"]))
        success = rng.binomial(64, logistic(strength - gain / 2)) / 64
        assert not list(forgetting("it", {"baseline": (np.arange(60), success)}, 64))


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("healthy", [0, 20])
def test_cycling_is_noticed_even_after_steady_progress(symmetric, healthy):
    time = np.arange(30)
    strength, phase = np.minimum(time, healthy), np.maximum(time - healthy, 0) * 2 * np.pi / 3
    lead = strength[:, None] - strength + 3 * np.sin(phase[:, None] - phase)
    ancestors = ancestors_from(logistic(lead), np.random.default_rng(2), symmetric)
    (notice,) = cycling(ancestors, ["a"] if symmetric else ["a", "b"])
    assert notice.text.count("beats") == (3 if symmetric else 6)


def test_two_roles_that_chase_each_other_between_two_choices_are_cycling():
    hider, seeker = np.arange(30) // 2 % 2, (np.arange(30) + 1) // 2 % 2
    ancestors = ancestors_from(np.where(hider[:, None] == seeker, 0.1, 0.9), np.random.default_rng(3), False)
    (notice,) = cycling(ancestors, ["hider", "seeker"])
    assert notice.text.count("beats") == 4


def test_a_lasting_fall_is_forgetting_but_one_odd_champion_or_a_recovery_is_not():
    def noticed(*levels):
        success = np.concatenate([np.full(count, level) for count, level in levels])
        return [n.text for n in forgetting("it", {"chaser": (np.arange(len(success)) + 1, success)}, 64)]

    (text,) = noticed((20, 0.1), (20, 0.9), (20, 0.4))
    assert "Against chaser, it took 90% of the points" in text
    assert "40% near the end" in text
    assert not noticed((59, 0.9), (1, 0.0))
    assert not noticed((30, 0.2), (1, 1.0), (29, 0.2))
    assert not noticed((20, 0.9), (20, 0.1), (20, 0.9))


def test_lost_gradient_needs_a_stretch_of_ties_or_of_lost_episodes():
    ties, level = np.full(200, 0.1), np.full(200, 0.5)
    ties[:4] = ties[::9] = 1
    assert not list(lost_gradient("", ties, level))
    ties = np.where(np.arange(200) >= 150, 1, 0.1)
    assert ["In generations 151 to 200" in notice.text for notice in lost_gradient("", ties, level)] == [True]
    assert [notice.heading for notice in lost_gradient("prey", level, 1 - ties)] == [
        "The prey population was left behind"
    ]


def test_samples_are_distinct_and_reach_both_ends():
    for total in range(1, 200):
        for count in (2, 3, 8, 60):
            sample = spread_over(total, count)
            assert sample == sorted(set(sample))
            assert (sample[0], sample[-1], len(sample)) == (1, total, min(total, count))
