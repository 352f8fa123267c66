import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr

from arena.coevolution.probes import SITUATIONS, describe, draw_probes
from arena.gp.growing import random_programs
from arena.gp.machine import run_programs
from arena.lanes.memory import PlainMemory
from arena.matches.rules.engine import engine_of
from arena.surrogate.forecasting import Forecaster, Played
from arena.surrogate.likeness import GRAIN, distances, first_of_each, worth_trying


def rows(rng, count, width=6):
    return rng.integers(-GRAIN, GRAIN + 1, (count, width)).astype(np.float32)


def test_distances_are_root_mean_squares():
    first = rows(np.random.default_rng(0), 30, 256)
    np.testing.assert_allclose(distances(first, first), cdist(first, first) / GRAIN / 16, rtol=1e-6)


def test_repeats_are_found():
    assert first_of_each(np.array([[1, 2], [0.0, 2], [1, 2], [-0.0, 2], [2, 1]])).tolist() == [0, 1, 4]


def test_bold_children_compete_only_with_each_other():
    novelty = np.concatenate([np.zeros(10), np.linspace(0.05, 1, 100)])
    order = worth_trying(-novelty, novelty)  # near copies look best, as they do in a real run
    assert order[:5].tolist() == [10, 28, 46, 64, 82] and set(order[-10:]) == set(range(10))


@pytest.mark.parametrize("roles", [1, 2])
def test_ratings_recover_a_hidden_strength_whoever_was_met(roles):
    rng, forecaster = np.random.default_rng(1), Forecaster(roles, 128, 0.5, 0.55, False)
    for generation in range(6):  # more than it can remember
        first, second = rows(rng, 64), rows(rng, 64)
        lead = first[:, 0] - second[:, roles - 1] + rng.normal(0, 5, 64)
        results = lead[:, None] * [1, -1]
        if generation:
            rated = [forecaster.rate(0, first), forecaster.rate(roles - 1, second)]
            forecaster.calibrate(forecaster.forecast(rated, np.arange(64).repeat(2).reshape(-1, 2), rng)[0], results)
        forecaster.remember(Played(first, second, results, (results > 0) * 1.0))
    new, pairs = rows(rng, 200), np.arange(200).reshape(-1, 2)
    rated = [forecaster.rate(role, new) for role in range(roles)]
    assert all(spearmanr(terms[:, role], new[:, role])[0] > 0.9 for role, (terms, _) in enumerate(rated))
    results, success = forecaster.stand_ins(forecaster.forecast(rated, pairs, rng)[0])
    true = (new[::2, 0] - new[1::2, roles - 1])[:, None] * [1, -1]
    assert np.abs(results - true).mean() < 0.4 * np.abs(true).mean()
    clear = np.abs(true) > 10  # twice the noise of a match
    assert np.mean((success[clear] > 0.5) == (true[clear] > 0)) > 0.95


def test_results_that_overflowed_do_not_spread():
    rng, forecaster = np.random.default_rng(2), Forecaster(1, 64, 0.5, 0.55, False)
    results = rng.normal(size=(40, 2))
    results[:3] = [[np.nan, np.nan], [np.inf, -np.inf], [1, np.nan]]
    forecaster.remember(Played(rows(rng, 40), rows(rng, 40), results, rng.random((40, 2))))
    margins, _ = forecaster.forecast([forecaster.rate(0, rows(rng, 8))], np.arange(8).reshape(4, 2), rng)
    assert np.isfinite(forecaster.stand_ins(margins)).all()


@pytest.mark.parametrize("game", ["predator-prey", "connect-four"])
def test_a_description_is_what_the_rules_would_be_given(game):
    engine, rng = engine_of(game, {}), np.random.default_rng(3)
    seat = engine.seats[len(engine.roles) - 1]  # it has one player
    programs = [random_programs(own.language, 6, (1, 3), 30, rng) for own in engine.seats]
    probes = draw_probes(engine, [own[0] for own in programs], 4, rng)[-1]
    assert probes.shape == (seat.input_count, SITUATIONS, seat.options)
    assert np.unique(probes, axis=1).shape[1] > SITUATIONS // 2
    described = describe(engine, len(engine.roles) - 1, programs[-1], probes).reshape(6, -1, SITUATIONS)
    for situation in range(0, SITUATIONS, 5):
        senses = probes[:, situation]
        for row, outputs in zip(described, run_programs(seat.language, programs[-1], senses)):
            memory = PlainMemory(np.vstack([senses, outputs]).reshape(-1, 1).view(np.int32))
            (action,) = vars(seat.read_actions(memory)[0]).values()
            expected = np.eye(seat.options)[action] if seat.role.options else np.array(list(action))
            np.testing.assert_allclose(row[:, situation] / GRAIN, expected, atol=0.51 / GRAIN)
