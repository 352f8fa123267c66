import numpy as np
import pytest
from sklearn.svm import SVC, LinearSVC

from arena.evolution.state import restore, to_arrays
from arena.surrogate import ensemble as ensembles
from arena.surrogate.ensemble import Ensemble
from arena.surrogate.guarded import RECENT_AUDITS, Doubt, Surrogate
from arena.surrogate.ranking import Ranker
from arena.surrogate.screening import Screen


def batch(seed, rows=60):
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(rows, 4))
    return features, features @ rng.normal(size=4) > 0.2


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("votes", [False, True])
@pytest.mark.parametrize("alpha", [0, 0.7, 1])
def test_margins_are_the_damped_mean_of_scikit_learns(kernel, votes, alpha):
    ensemble, probes, expected = Ensemble(alpha, kernel, votes), batch(9)[0], 0
    for seed in range(3):
        features, labels = batch(seed)
        ensemble.learn(features, labels)
        svm = SVC(gamma=1 / features.var(axis=0).sum()) if kernel == "rbf" else LinearSVC(dual=False, tol=1e-3)
        margins = svm.set_params(random_state=0).fit(features, labels).decision_function(probes)
        expected = alpha * expected + (np.sign(margins) if votes else margins)
    assert ensemble.margins(probes) == pytest.approx(expected / (1 + alpha + alpha**2))
    copy = Ensemble(alpha, kernel, votes)
    restore(copy, to_arrays(ensemble))
    assert np.array_equal(copy.margins(probes), ensemble.margins(probes))


@pytest.mark.parametrize(("alpha", "members"), [(0, 1), (0.5, 7), (1, 10)])
def test_the_ensemble_is_bounded(monkeypatch, alpha, members):
    monkeypatch.setattr(ensembles, "MAX_MEMBERS", 10)
    ensemble = Ensemble(alpha)
    for seed in range(12):
        ensemble.learn(*batch(seed))
    assert len(ensemble.members) == members


@pytest.mark.parametrize("rare", [False, True])
def test_thinning_the_rows_keeps_a_rare_label(monkeypatch, rare):
    monkeypatch.setattr(ensembles, "MAX_ROWS", 10)
    ensemble = Ensemble(0, "rbf")
    ensemble.learn(batch(0, 500)[0], (np.arange(500) == 77) == rare)
    assert 2 <= len(ensemble.members[0].support) <= 10


def test_each_doubt_is_told_once_and_trust_returns(caplog):
    surrogate, rng = Surrogate(Ensemble(0.9), 0.55), np.random.default_rng(0)
    features, labels = batch(0, RECENT_AUDITS)
    for step, doubt in [
        (lambda: surrogate.learn(features[:5], labels[:5]), Doubt.TOO_LITTLE_DATA),
        (lambda: surrogate.learn(features, labels | True), Doubt.ONE_CLASS),
        (lambda: surrogate.learn(features, labels), Doubt.NONE),
        (lambda: surrogate.audit(features, ~labels, rng), Doubt.INACCURATE),
        (lambda: surrogate.audit(features, labels, rng), Doubt.NONE),
    ]:
        step()
        assert surrogate.doubt == doubt and surrogate.consult(2) == surrogate.consult(3) == (doubt == Doubt.NONE)
    assert len(caplog.records) == 3
    assert (surrogate.payoff(1).fallbacks, surrogate.payoff(1).accuracy) == (6, 0.5)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_ranker_orders_unseen_individuals_from_a_bounded_window(kernel):
    rng = np.random.default_rng(0)
    seen, first, second = rng.normal(size=(3, 200, 3))
    ranker = Ranker(0.9, kernel, votes=False, min_accuracy=0, coin=False, window=100)
    ranker.remember(seen, seen.sum(axis=1))
    assert ranker.relearn(rng) and len(ranker.examples) == 100
    assert np.mean((ranker.leads(first, second, rng) > 0) == ((first - second).sum(axis=1) > 0)) > 0.9


def test_a_screen_climbs_to_a_cliff_and_not_over_it():
    def fitness(rows):
        load = rows.sum(axis=1)
        return np.where(load > 0.5, -load, 20 + rows @ [3, 2, 1])

    rng = np.random.default_rng(0)
    seen, candidates = rng.normal(size=(2, 400, 3))
    screen = Screen(0.9, "linear", min_accuracy=0, coin=False)
    screen.remember(seen, fitness(seen))
    assert screen.relearn(rng)
    promise = screen.promise(candidates, seen[np.argsort(-fitness(seen))[:15]], rng)
    assert np.median(fitness(candidates)[np.argsort(-promise)[:20]]) > np.quantile(fitness(candidates), 0.9)
