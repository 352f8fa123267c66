"""pyoperon on a table. Arguments: MODE TABLE.npz THREADS [SEED [TUNING]]; the table holds arrays X and y.

speed   1,000 trees for 20 generations over + - * /, on every row: seconds, and the mean size of the trees.
fit     1,000 trees of up to 50 nodes for 300 generations: seconds, and R2 on every fourth row (3, 7, 11, ...),
        which is held out.
TUNING is the number of Levenberg-Marquardt steps on each tree's constants: 0, as in pyoperon, unless given.
"""

import json
import sys
from statistics import mean

import numpy as np
from pyoperon.sklearn import SymbolicRegressor
from stopwatch import best_of_three


def run(X, y, generations: int, **settings) -> SymbolicRegressor:
    # By default a run also ends after a million evaluations, which tuning would reach early.
    return SymbolicRegressor(population_size=1000, generations=generations, max_evaluations=10**9, **settings).fit(X, y)


def mean_nodes(model: SymbolicRegressor) -> float:
    return mean(individual.Genotype.Length for individual in model.individuals_)


def speed(X, y, **settings) -> dict:
    settings |= {"max_length": 50, "initialization_max_length": 50}
    seconds, model = best_of_three(lambda: run(X, y, 20, **settings))
    # Sizes drift, and only the last population is kept, so shorter runs of the same seed sample the earlier ones.
    sizes = [mean_nodes(run(X, y, generations, **settings)) for generations in (2, 6, 10, 14, 18)]
    return {"seconds": seconds, "mean_nodes": mean(sizes), "final_mean_nodes": mean_nodes(model), "rows": len(y)}


def fit(X, y, **settings) -> dict:
    held_out = np.arange(len(y)) % 4 == 3
    train = X[~held_out], y[~held_out]
    seconds, model = best_of_three(
        lambda: run(*train, 300, max_length=50, **settings), warm_up=lambda: run(*train, 2, **settings)
    )
    test_r2 = model.score(X[held_out], y[held_out])
    return {"seconds": seconds, "test_r2": test_r2, "train_r2": model.score(*train), "rows": len(y)}


def main(mode: str, path: str, threads: str, seed: str = "0", tuning: str = "0") -> dict:
    with np.load(path) as table:
        X, y = table["X"], table["y"]
    settings = {"n_threads": int(threads), "random_state": int(seed), "optimizer_iterations": int(tuning)}
    return {"speed": speed, "fit": fit}[mode](X, y, **settings) | {"threads": int(threads)}


if __name__ == "__main__":
    if not 4 <= len(sys.argv) <= 6 or sys.argv[1] not in ("speed", "fit"):
        sys.exit(__doc__)
    print(json.dumps(main(*sys.argv[1:])))
