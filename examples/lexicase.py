"""Lexicase selection (Spector, 2012), with the slack for continuous results of La Cava, Spector and Danai (2016).

Give it as `select=lexicase` to `arena.evolve`, `arena.fit` or `arena.solve`.
"""

import numpy as np


def lexicase(population, count, rng):
    """Each parent is what is left after keeping the best on one case after another, in a random order."""
    results = population.results
    slack = np.median(np.abs(results - np.median(results, axis=0)), axis=0)
    # Members with equal results would pass every case together, so they compete as one.
    rows, row_of_member = np.unique(results, axis=0, return_inverse=True)
    parents = []
    for _ in range(count):
        left = np.arange(len(rows))
        for case in rng.permutation(rows.shape[1]):
            marks = rows[left, case]
            left = left[marks >= marks.max() - slack[case]]
            if len(left) == 1:
                break
        parents.append(rng.choice(np.flatnonzero(row_of_member == rng.choice(left))))
    return parents
