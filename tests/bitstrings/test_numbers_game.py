import numpy as np
import pytest

import arena
from arena.bitstrings.numbers_game import NumbersGame
from arena.store.runs import Run


def history(folder, key, **given):
    """Shape (generations, populations)."""
    arena.solve("numbers", out=folder, overwrite=True, **given)
    return np.array([[side[key] for side in record["populations"]] for record in Run(folder).records()])


@pytest.mark.parametrize(("gap", "result"), [("largest", [1, 0]), ("smallest", [0, 1])])
def test_the_gap_picks_the_deciding_dimension(gap, result):
    first, second = np.array([[1, 1, 1, 0, 0, 1], [0, 0, 0, 0, 1, 1]], bool)[:, None]
    assert NumbersGame(6, 2, gap)(first, second).tolist() == [result]
    assert NumbersGame(6, 2, gap)(first, first).tolist() == [[0, 0]]


@pytest.mark.parametrize(
    ("given", "low", "high"),
    [({}, 98, 100), ({"dimensions": 10}, 80, 88), ({"dimensions": 2, "gap": "smallest"}, 45, 78)],
)
def test_progress_focusing_and_relativism(tmp_path, given, low, high):
    assert low < np.mean([history(tmp_path, "mean_ones", seed=seed, **given)[299:] for seed in range(3)]) < high


def test_one_shared_opponent_loses_the_gradient(tmp_path):
    alone = history(tmp_path, "fitness_ties", seed=1, opponents=1, shared_opponents=True)
    many = history(tmp_path, "fitness_ties", seed=1)
    assert (alone == 1).mean() > 0.3 > 0.02 > (many == 1).mean()


@pytest.mark.parametrize(
    ("topology", "matches"),
    [("single-elimination", (11, 44)), ("round-robin", (66, 144)), ("random-pairing", (6, 12)), ("k-random", (18, 36))],
)
@pytest.mark.parametrize("populations", [1, 2])
def test_a_users_match_under_every_topology(topology, matches, populations):
    given = {"bits": 16, "population": 12, "opponents": 3, "topology": topology, "populations": populations, "seed": 1}
    lead = arena.solve(lambda first, second: first.sum() - second.sum(), generations=40, **given)
    assert lead.evaluations == 40 * matches[populations - 1] and lead.solution.count("1") >= 12
    scores = arena.solve(lambda first, second: (-first.sum(), -second.sum()), budget=lead.evaluations + 1, **given)
    assert scores.generations == 40 and scores.solution.count("1") <= 4
