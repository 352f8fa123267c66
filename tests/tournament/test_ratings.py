import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression

from arena.errors import ArenaError
from arena.tournament.ratings import ELO_PER_LOGIT, MAX_ENTRANTS, PRIOR_SPREAD, connected_groups, rate, share_interval

SIZE = 12
ROW, COLUMN = np.indices((SIZE, SIZE))
SCHEDULES = {
    "round robin": ROW < COLUMN,
    "two roles": (ROW < 5) & (COLUMN >= 5),
    "sparse": np.isin(COLUMN - ROW, (1, 4)),
    "disconnected": (ROW < COLUMN) & (ROW % 2 == COLUMN % 2),
}


def simulate(rng, schedule, spread=200, episodes=16, drawn=0.0):
    """True ratings, wins and draws. Level rivals draw the share `drawn` of their episodes."""
    truth = rng.normal(0, spread, len(schedule))
    expected = 1 / (1 + 10 ** ((truth - truth[:, None]) / 400))
    draw = 2 * drawn * np.minimum(expected, 1 - expected)
    chances = np.stack([expected - draw / 2, draw, 1 - expected - draw / 2], axis=-1)
    won, level, lost = np.moveaxis(rng.multinomial(episodes * schedule, chances), -1, 0)
    return 1500 + truth - truth.mean(), won + lost.T, level + level.T


def without_draws(wins):
    return rate(wins, np.zeros_like(wins))


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("spread", [200, 1500])
def test_fit_agrees_with_logistic_regression(schedule, spread):
    _, wins, draws = simulate(np.random.default_rng(1), SCHEDULES[schedule], spread, drawn=0.3)
    pairs = np.eye(SIZE)[ROW.ravel()] - np.eye(SIZE)[COLUMN.ravel()]
    oracle = LogisticRegression(C=(PRIOR_SPREAD / ELO_PER_LOGIT) ** 2, fit_intercept=False, tol=1e-10, max_iter=10_000)
    # Every episode appears from both ends, at half weight.
    weights = np.tile((wins + draws / 2).ravel() / 2, 2)
    oracle.fit(np.vstack([pairs, -pairs]), np.repeat([1, 0], SIZE**2), sample_weight=weights)
    assert rate(wins, draws).rating == pytest.approx(1500 + ELO_PER_LOGIT * oracle.coef_[0], abs=0.1)


@pytest.mark.parametrize("schedule", ["round robin", "two roles", "sparse"])
@pytest.mark.parametrize(("spread", "drawn"), [(150, 0), (150, 0.6), (400, 0)])
def test_intervals_cover_the_truth_about_95_times_in_100(schedule, spread, drawn):
    rng = np.random.default_rng(2)
    covered = []
    for _ in range(200):
        truth, wins, draws = simulate(rng, SCHEDULES[schedule], spread, drawn=drawn)
        ratings = rate(wins, draws)
        covered.append((ratings.low <= truth) & (truth <= ratings.high))
    assert 0.93 < np.mean(covered) < 0.98


def test_odds_of_ten_to_one_are_400_points():
    assert without_draws([[0, 100_000], [10_000, 0]]).rating == pytest.approx([1700, 1300], abs=0.01)


def test_rock_paper_and_scissors_are_equal():
    assert without_draws(16 * np.roll(np.eye(3), 1, axis=1)).rating.tolist() == [1500] * 3


def test_nothing_but_draws_is_level_but_not_certain():
    ratings = rate(np.zeros((4, 4)), np.full((4, 4), 16))
    assert ratings.rating.tolist() == [1500] * 4
    assert np.all((ratings.low < 1495) & (ratings.high > 1505))


@pytest.mark.parametrize("episodes", [16, 1000, 10**7])
def test_an_unbeaten_entrant_is_finite_and_clearly_ahead(episodes):
    ratings = without_draws([[0, episodes], [0, 0]])
    assert 1500 < ratings.low[0] < ratings.rating[0] < ratings.high[0] < 5000
    assert ratings.high[0] - ratings.rating[0] > ratings.rating[0] - ratings.low[0]


def test_a_strict_pecking_order_is_kept():
    ratings = without_draws(1000 * np.triu(np.ones((60, 60))))
    assert np.all(np.diff(ratings.rating) < 0)
    assert np.all((ratings.low < ratings.rating) & (ratings.rating < ratings.high))


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_the_order_of_entrants_changes_nothing(schedule):
    rng = np.random.default_rng(3)
    _, wins, draws = simulate(rng, SCHEDULES[schedule], 600, drawn=0.3)
    order = rng.permutation(SIZE)
    plain, shuffled = rate(wins, draws), rate(wins[order][:, order], draws[order][:, order])
    for field in ("rating", "low", "high"):
        assert getattr(shuffled, field) == pytest.approx(getattr(plain, field)[order], abs=1e-5)


def test_groups_that_never_met_cannot_be_told_apart():
    _, wins, draws = simulate(np.random.default_rng(4), SCHEDULES["disconnected"], episodes=1000)
    ratings = rate(wins, draws)
    assert ratings.rating[::2].mean() == pytest.approx(1500)
    assert np.all(ratings.high - ratings.low > 800)


def test_leagues_of_none_and_one_and_an_entrant_who_never_played():
    assert without_draws(np.zeros((0, 0))).rating.size == 0
    assert without_draws([[3]]).rating.tolist() == [1500]
    ratings = without_draws([[0, 12, 0], [4, 0, 0], [0, 0, 0]])
    assert ratings.rating[2] == 1500
    assert np.argmax(ratings.high - ratings.low) == 2


def test_self_play_is_ignored_and_the_tables_are_left_alone():
    wins = np.array([[9.0, 12], [4, 2]])
    assert without_draws(wins).rating.tolist() == without_draws([[0, 12], [4, 0]]).rating.tolist()
    assert wins[0, 0] == 9


@pytest.mark.parametrize(
    ("wins", "draws", "message"),
    [
        (np.zeros((2, 3)), np.zeros((2, 3)), "square"),
        (np.zeros((2, 2)), np.zeros((3, 3)), "one size"),
        ([[0, -1], [0, 0]], np.zeros((2, 2)), "at least 0"),
        ([[0, np.nan], [0, 0]], np.zeros((2, 2)), "finite"),
        (np.zeros((2, 2)), [[0, 1], [0, 0]], "both entrants"),
        (*[np.broadcast_to(0, (MAX_ENTRANTS + 1,) * 2)] * 2, "At most 5,000"),
    ],
)
def test_bad_tables_are_refused(wins, draws, message):
    with pytest.raises(ArenaError, match=message):
        rate(wins, draws)


def test_groups_are_joined_by_chains_of_matches():
    met = np.zeros((6, 6), bool)
    met[[0, 4, 1], [4, 2, 5]] = True
    assert connected_groups(met | met.T).tolist() == [0, 1, 0, 2, 0, 1]


@pytest.mark.parametrize("wins", [0, 3, 16])
def test_the_interval_of_a_share_is_wilsons(wins):
    assert share_interval(wins / 16, 16) == pytest.approx(tuple(binomtest(wins, 16).proportion_ci(method="wilson")))
