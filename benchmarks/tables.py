"""Formulas on tables against pyoperon and logistic regression, as ratios taken in one run on one core.

    python benchmarks/tables.py DATA [speed] [fit] [classes] [costs] [large]

DATA has the folders regression/ and classification/, with the public tables named below. The default is every part.
"""

import argparse
import logging
import multiprocessing
import sys
import tempfile
from pathlib import Path
from statistics import mean

import numpy as np
import pandas as pd
from peer import measure
from peers.stopwatch import best_of_three
from sklearn.datasets import load_diabetes, make_friedman1
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import arena
from arena.tables.columns import Columns
from arena.tables.reading import read_table

REGRESSIONS = {"yacht_hydrodynamics.data": None, "winequality-white.csv": "quality", "auto_mpg.csv": "mpg"}
CLASSIFICATIONS = {"heart.csv": "Class", "australian.csv": "class", "pima.csv": "Outcome", "penguins.csv": "species"}


def frame_of(X, y) -> pd.DataFrame:
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def numbers_of(frame: pd.DataFrame, target: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The features that Arena would make, so that a peer is given the same."""
    inputs = frame.drop(columns=(target := target or frame.columns[-1]))
    return Columns.learn(inputs)[0].encode(inputs)[0].T, frame[target].to_numpy()


def operon(mode: str, X, y, seed: int = 0) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder, "table.npz"), X=X, y=y.astype(float))
        return measure("operon_regression", mode, path, 1, seed)


def speed(_: Path) -> None:
    """A whole call of arena.fit: one scaled tree over + - * /, 1,000 trees for 20 generations."""
    settings = {"terms": 1, "functions": "+ - * /", "population": 1000, "max_nodes": 50, "initial_depth": 8}
    settings |= {"size_penalty": 0, "parsimony": 0, "hoist_mutation": 0, "tuning": False, "holdout": 0, "threads": 1}
    for rows in (50, 1000, 10_000):
        X, y = make_friedman1(rows, 5, random_state=0)
        peer, frame = operon("speed", X, y), frame_of(X, y)

        def run(seed: int, generations: int = 20, frame: pd.DataFrame = frame):
            return arena.fit(frame, seed=seed, generations=generations, **settings)

        # Sizes drift by chance, so take the seed whose trees are nearest the peer's in size, and no smaller.
        sizes = {seed: mean(run(seed, last).mean_nodes for last in (2, 6, 10, 14, 18)) for seed in range(6)}
        seed = min(sizes, key=lambda seed: (sizes[seed] < peer["mean_nodes"], abs(sizes[seed] - peer["mean_nodes"])))
        seconds = best_of_three(lambda seed=seed: run(seed))[0]
        print(
            f"{rows:>6,} rows: {seconds:.3f} s at {sizes[seed]:.0f} nodes, pyoperon {peer['seconds']:.3f} s at "
            f"{peer['mean_nodes']:.0f}: {peer['seconds'] / seconds:.1f}x (target 2)"
        )


def fit(data: Path) -> None:
    """Defaults on both sides. Each quarter of the rows is held out in turn, as one alone is largely luck."""
    tables = {name: numbers_of(read_table(data / "regression" / name).frame, y) for name, y in REGRESSIONS.items()}
    tables |= {"diabetes": load_diabetes(return_X_y=True, scaled=False)}
    tables |= {"friedman1": make_friedman1(1000, noise=1, random_state=0)}
    for name, (X, y) in tables.items():
        quarters = np.array([_both_fits(np.roll(X, turn, axis=0), np.roll(y, turn), turn) for turn in range(4)])
        r2, seconds, their_r2, theirs = quarters.mean(axis=0)
        print(
            f"{name}: test R² {r2:.4f} in {seconds:.2f} s, pyoperon {their_r2:.4f} in {theirs:.2f} s: "
            f"{theirs / seconds:.1f}x (target 2), and ahead on {(quarters[:, 0] > quarters[:, 2]).sum()} quarters of 4"
        )


def _both_fits(X, y, seed: int) -> tuple[float, float, float, float]:
    """Our test R² and seconds on every fourth row, and then pyoperon's."""
    frame, held = frame_of(X, y), np.arange(len(y)) % 4 == 3
    given = {"test": frame[held], "task": "regression", "seed": seed, "threads": 1}
    seconds, ours = best_of_three(
        lambda: arena.fit(frame[~held], **given), lambda: arena.fit(frame[~held], generations=2, **given)
    )
    peer = operon("fit", X, y, seed)
    return ours.test.r2, seconds, peer["test_r2"], peer["seconds"]


def folds(frame: pd.DataFrame, target: str) -> list:
    return list(RepeatedStratifiedKFold(n_splits=10, n_repeats=3, random_state=0).split(frame, frame[target]))


def cross_validated(frame: pd.DataFrame, target: str, **settings) -> list:
    return [
        arena.fit(frame.iloc[train], test=frame.iloc[test], target=target, seed=seed, threads=1, **settings)
        for seed, (train, test) in enumerate(folds(frame, target))
    ]


def classes(data: Path) -> None:
    for name, target in CLASSIFICATIONS.items():
        frame = read_table(data / "classification" / name).frame
        (X, y), logistic = numbers_of(frame, target), make_pipeline(StandardScaler(), LogisticRegression())
        theirs = mean(logistic.fit(X[a], y[a]).score(X[b], y[b]) for a, b in folds(frame, target))
        ours = mean(result.test.accuracy for result in cross_validated(frame, target))
        print(f"{name}: {ours:.1%}, logistic regression {theirs:.1%}: {100 * (ours - theirs):+.1f} points (target -2)")


def costs(data: Path) -> None:
    frame = read_table(data / "classification" / "heart.csv").frame
    aware, plain = (
        cross_validated(frame, "Class", fitness="csaw", cost=["2:1=5"], follow_costs=follow) for follow in (True, False)
    )
    cost, plain_cost = (mean(result.test.cost for result in results) for results in (aware, plain))
    always = mean(result.baseline.cost for result in aware)
    print(
        f"heart, cost a row: cost-aware SAW {cost:.3f}, plain CSAW {plain_cost:.3f}, always ill {always:.3f}: "
        f"{cost / plain_cost:.2f} and {cost / always:.2f} of them (target under 1)"
    )


def _write_large(path: Path, rows: int) -> None:
    frame_of(*make_friedman1(rows, 20, noise=1, random_state=0)).to_csv(path, index=False, float_format="%.5f")


def _fit_large(path: Path) -> tuple[float, float]:
    import resource

    with threadpool_limits(1):
        seconds = arena.fit(path, target="y", seed=0, generations=10, threads=1).seconds
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def large(_: Path) -> None:
    """From a CSV file, for 10 generations, each size in a new process. It needs the `resource` module of Unix."""
    results = {}
    with tempfile.TemporaryDirectory() as folder, multiprocessing.get_context("spawn").Pool(1, None, (), 1) as pool:
        for rows in (100_000, 1_000_000):
            pool.apply(_write_large, (path := Path(folder, "large.csv"), rows))
            results[rows] = seconds, megabytes = pool.apply(_fit_large, (path,))
            print(f"{rows:,} rows by 20 columns: {seconds:.1f} s, peak {megabytes:.0f} MB (target 1,000)")
    print(f"Ten times the rows take {results[1_000_000][0] / results[100_000][0]:.1f}x the time (target 10)")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (large, speed, fit, classes, costs)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", choices=[*parts, "all"], default="all")
    given = parser.parse_args()
    logging.getLogger("arena").setLevel(logging.ERROR)
    with threadpool_limits(1):
        for name in parts if "all" in given.parts else given.parts:
            parts[name](given.data)
