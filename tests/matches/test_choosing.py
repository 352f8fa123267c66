import numpy as np

from arena.lanes.value import Value
from arena.matches.rules.choosing import best_legal, merits


def test_plain_numbers_lanes_and_arrays_take_the_first_of_the_best_legal_options():
    rng = np.random.default_rng(1)
    ratings = rng.choice(np.array([np.nan, -np.inf, -1, 0, 2, np.inf], np.float32), (4, 300))
    legal = rng.random(ratings.shape) < 0.6
    expected = []
    for rated, allowed in zip(np.nan_to_num(ratings, nan=-9, neginf=-9).T, legal.T):
        expected.append(max(np.flatnonzero(allowed), key=rated.__getitem__, default=0))
    assert list(map(best_legal, ratings.T.tolist(), legal.T.tolist())) == expected
    assert best_legal([*map(Value.of, ratings)], [*map(Value.of, legal)]).data.tolist() == expected
    assert merits(ratings, legal).argmax(axis=0).tolist() == expected
