"""A small seeded run of every kind, and what is pinned of each.

When a change is meant to alter results, write the values again: python tests/pins/runs.py
"""

import json
import zlib
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import arena

GAME, VALUES = Path(__file__).resolve().with_name("race.py"), Path(__file__).resolve().with_name("values.json")
GENERATIONS = 8
TOPOLOGIES = ("single-elimination", "round-robin", "random-pairing", "k-random")
FITNESSES = ("objective", "csaw", "psaw", "competitive", "host-parasite")
X = np.arange(-8, 8) / 4


def evolve(uneven=False, **settings):
    small = {"method": "plain", "population": 16, "episodes": 4, "max_nodes": 20, "elites": 2}
    return arena.evolve(GAME, options={"uneven": uneven}, **small | settings)


def fit(classes=False, **settings):
    a, b, c, noise = np.random.default_rng(0).integers(-20, 20, (4, 60)) / 8
    y = a * b + c * c + noise / 2  # the error of an exact fit would be all rounding
    table = pd.DataFrame({"a": a, "b": b, "c": c, "y": np.where(y > 2, "high", "low") if classes else y})
    return arena.fit(table, **{"population": 30, "terms": 3, "max_nodes": 20} | settings)


def formula(problem, **settings):
    return arena.solve(problem, **{"population": 30, "max_nodes": 20, "tolerance": 0.05} | settings)


def knapsack(**settings):
    items = " ".join(map(str, np.random.default_rng(0).integers(1, 99, 80)))
    Path("items.txt").write_text(f"40 600 {items}")
    return arena.solve("knapsack", instance="items.txt", **settings)


def alternation(bits):
    return bits[::2].sum() - bits[1::2].sum()


def duel(first, second):
    return first[:10].sum() - second[5:].sum()


OWN_PROBLEMS = {
    "objective": arena.Problem({"x": X}, objective=lambda outputs: -np.abs(outputs - X * X).max()),
    "match": arena.Problem({"x": X}, match=lambda a, b: (np.abs(a - X * X) < np.abs(b - X * X)).sum() - 8),
}
SCREENED = {"surrogate": True, "surplus": 3}
RUNS = {
    **{f"one role, {name}": partial(evolve, topology=name) for name in TOPOLOGIES},
    **{f"two roles, {name}": partial(evolve, True, topology=name) for name in TOPOLOGIES},
    "no archive": partial(evolve, archive=0),
    "uniform archive": partial(evolve, True, archive=3, archive_choice="uniform"),
    "one role, sharing": partial(evolve, sharing=True),
    "two roles, sharing": partial(evolve, True, sharing=True, second_population=9),
    "balance": partial(evolve, True, balance=True, start=["direct"], episodes=1, population=4),
    "islands": partial(evolve, population=40, islands=2, elites=3, blend_mutation=0.2),
    "start": partial(evolve, start=["direct", "random"]),
    "one role, surrogate": partial(evolve, opponents=4, **SCREENED),
    "two roles, surrogate": partial(evolve, True, opponents=2, archive=1, **SCREENED),
    "knock-out, surrogate": partial(evolve, topology="single-elimination", population=32, **SCREENED),
    "game, coin": partial(evolve, opponents=4, predictor="coin", **SCREENED),
    **{f"fit, {name}": partial(fit, fitness=name, interval=2 if "saw" in name else 5) for name in FITNESSES},
    "fit, classes": partial(fit, True),
    "fit, costs": partial(fit, True, fitness="csaw", cost=["high:low=3"], follow_costs=False),
    "fit, surrogate": partial(fit, **SCREENED),
    "quintic": partial(formula, "quintic"),
    "sextic, scaled": partial(formula, "sextic", scaling=True, size_penalty=1),
    "spirals": partial(formula, "spirals", fitness="competitive", topology="single-elimination"),
    "quintic, grid": partial(formula, "quintic", fitness="host-parasite", grid=True),
    "quintic, surrogate": partial(formula, "quintic", fitness="host-parasite", **SCREENED),
    **{f"formula of an own {name}": partial(formula, problem) for name, problem in OWN_PROBLEMS.items()},
    "knapsack": knapsack,
    "knapsack, proportionate": partial(knapsack, selection="proportionate", elites=3),
    **{
        f"knapsack, {variant} surrogate": partial(knapsack, surrogate=True, variant=variant, relearn=2)
        for variant in ("screened", "mixed", "alternating")
    },
    "knapsack, rbf surrogate": partial(knapsack, surrogate=True, kernel="rbf"),
    "knapsack, coin": partial(knapsack, surrogate=True, predictor="coin"),
    "numbers": partial(arena.solve, "numbers", mutation=0.05),
    "numbers, shared opponents": partial(arena.solve, "numbers", shared_opponents=True, dimensions=2, mutation=0.05),
    "bits of an own objective": partial(arena.solve, alternation, bits=20),
    "bits of an own match": partial(arena.solve, duel, bits=20, topology="single-elimination"),
}
"""Each takes the settings that they share, and can be stopped and resumed."""
PROBLEMS = {f"formula of an own {name}": problem for name, problem in OWN_PROBLEMS.items()}
PROBLEMS |= {"bits of an own objective": alternation, "bits of an own match": duel}
"""What resuming must be given again."""


def begin(name, generations=GENERATIONS, **more):
    return RUNS[name](generations=generations, seed=1, threads=1, out="run", overwrite=True, **more)


def league():
    champion = evolve(generations=3, seed=1, threads=1).champions["runner"]
    standings = arena.league(GAME, ["direct", "random", champion], seed=1, threads=1).standings
    return {standing.name: [standing.wins, standing.draws, standing.losses] for standing in standings}


def sweep(text):
    Path("study.toml").write_text(f"seeds = 2\npopulation = [8, 12]\nbudget = 200\n{text}")
    swept = arena.sweep("study.toml", workers=1, out="sweep", overwrite=True)
    return [[trial.figures["quality"], trial.record.spent, crc(list(trial.curves.values()))] for trial in swept.runs]


OTHERS = {
    "game on a budget": lambda: summary(evolve(True, budget=700, seed=2, threads=1, out="run", overwrite=True)),
    "knapsack on a budget": lambda: summary(knapsack(budget=300, seed=2, out="run", overwrite=True)),
    "league": league,
    "sweep of a game": partial(
        sweep, f"game = {json.dumps(str(GAME))}\nmethod = 'plain'\nepisodes = 4\nstart = 'random'"
    ),
    "sweep of a formula": partial(sweep, "problem = 'quintic'"),
    "sweep of a knapsack": partial(sweep, "problem = 'knapsack'\ninstance = { items = 30, capacity = 0.3 }"),
    "sweep of a table": partial(sweep, "table = 'sklearn:iris'"),
}


def rounded(value):
    """To five digits, since the last bits of a sum or a logarithm depend on the processor."""
    return json.loads(json.dumps(value), parse_float=lambda text: float(f"{float(text):.5g}") + 0.0)


def crc(value):
    return zlib.crc32(json.dumps(rounded(value), sort_keys=True).encode())


def summary(result):
    """The result, and a digest of the whole log."""
    lines = (result.folder / "generations.jsonl").read_text(encoding="utf-8").splitlines()
    pinned = {"log": crc([json.loads(line) | {"checksum": None} for line in lines])}
    for name in ("generations", "matches", "all_matches", "steps", "evaluations", "mean_nodes", "best", "solution"):
        if hasattr(result, name):
            pinned[name] = getattr(result, name)
    if hasattr(result, "champions"):
        pinned["champions"] = {role: champion.program for role, champion in result.champions.items()}
    else:
        pinned["curve"] = crc(result.curve)
    if hasattr(result, "train"):
        pinned["quality"] = round(result.train.quality, 3)
    if stats := result.surrogate:
        pinned["surrogate"] = [stats.saved, stats.screened, stats.audited, stats.accuracy, stats.fallbacks]
    return rounded(pinned)


def arithmetic():
    """A digest of what SVMs rest on and what processors round differently: NumPy's `exp`, and BLAS."""
    from sklearn.svm import LinearSVC

    rows = np.random.default_rng(0).normal(size=(200, 40))
    weights = LinearSVC(dual=False).fit(rows, rows[:, 0] > rows[:, 1] ** 2).coef_
    parts = np.exp(rows.astype(np.float32)), np.log(np.abs(rows)), rows @ rows[0], weights
    return zlib.crc32(b"".join(part.tobytes() for part in parts))


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        values = {"arithmetic": arithmetic()} | {name: summary(begin(name)) for name in RUNS}
        values |= {name: rounded(run()) for name, run in OTHERS.items()}
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in values.items())
    VALUES.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
