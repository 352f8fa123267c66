"""Evolve a built-in game with its default settings, and hold each champion against the scripted strategies.

    python benchmarks/progress.py GAME [--method plain] [--seeds 1001 1010] [--out runs/progress] [--threads N]

Runs that are already in `--out` are kept. With one role, a champion passes if it takes more than half of the points
against every scripted strategy, with a draw as half. With two, it passes if its mean score is above that of every
scripted strategy of its role against the same opponents. That is tried on two sets of opponents that it never met: the
scripted ones, and the other seeds' champions.
"""

import argparse
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np

import arena
from arena.gp.programs import Programs
from arena.lanes.threads import thread_count
from arena.matches.measuring import measure
from arena.matches.rules.engine import Engine, engine_for
from arena.matches.runner import Results, Runner
from arena.matches.strategies.finding import baselines

EPISODES, STARTS = 1024, 7


def champions_of(game: str, method: str, seed: int, out: Path, threads: int) -> list[arena.Strategy]:
    folder = out / f"{game}-{method}-{seed}"
    if folder.exists():
        result = arena.resume(folder, threads=threads)
    else:
        result = arena.evolve(game, method=method, seed=seed, out=folder, threads=threads)
    return list(result.champions.values())


def all_pairs(engine: Engine, sides: Sequence[Sequence[arena.Strategy]], threads: int) -> Results:
    programs = [Programs.of([strategy.compile(engine) for strategy in side]) for side in sides]
    return Runner(engine, programs, threads).play(list(product(*(range(len(s)) for s in sides))), STARTS, EPISODES)


def print_rows(seeds: range, columns: dict[str, np.ndarray]) -> None:
    print(f"{'seed':>6}", *(f"{name:>16}" for name in columns))
    for seed, row in zip(seeds, zip(*columns.values())):
        print(f"{seed:>6}", *(f"{value:16.3f}" for value in row))
    print("median", *(f"{np.median(column):16.3f}" for column in columns.values()))


def judge_one_role(engine: Engine, seeds: range, champions: list, scripted: list, threads: int) -> None:
    shares = all_pairs(engine, [champions, scripted], threads).success[:, 0].reshape(len(champions), -1)
    measured = [measure(engine, engine.roles[0].name, champion.compile(engine)) for champion in champions]
    columns = {strategy.name: column for strategy, column in zip(scripted, shares.T)}
    print_rows(seeds, columns | {name: np.array([own[name] for own in measured]) for name in measured[0]})
    print(f"{(shares > 0.5).all(axis=1).sum()} of {len(seeds)} champions beat every scripted strategy.")


def judge_two_roles(engine: Engine, seeds: range, champions: list, scripted: list, threads: int) -> None:
    count, sides = len(seeds), [evolved + written for evolved, written in zip(champions, scripted)]
    scores = all_pairs(engine, sides, threads).scores.reshape(len(sides[0]), len(sides[1]), 2)
    for role, table in zip(engine.roles, (scores[:, :, 0], scores[:, :, 1].T)):
        evolved, written = np.arange(count), np.arange(count, table.shape[1])
        panels = {"scripted": [written] * count, "evolved": [np.delete(evolved, own) for own in evolved]}
        panels["both"] = [np.concatenate(parts) for parts in zip(*panels.values())]
        columns, passes = {}, []
        for name, opponents in panels.items():
            means = np.array([table[:, panel].mean(axis=1) for panel in opponents])
            columns[f"v {name}"], columns[f"best, v {name}"] = means[evolved, evolved], means[:, count:].max(axis=1)
            passes.append(f"{(columns[f'v {name}'] > columns[f'best, v {name}']).sum()} against {name} opponents")
        print(f"\n{role.name}: the champion's mean score, and the best scripted {role.name}'s")
        print_rows(seeds, columns)
        print(f"Champions ahead, of {count}: {', '.join(passes)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game", choices=[game.name for game in arena.games()])
    parser.add_argument("--method", choices=["hybrid", "plain"], default="hybrid")
    parser.add_argument("--seeds", type=int, nargs=2, default=[1001, 1010], metavar=("FIRST", "LAST"))
    parser.add_argument("--out", type=Path, default=Path("runs/progress"))
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    seeds, threads = range(args.seeds[0], args.seeds[1] + 1), thread_count(args.threads)
    if len(seeds) < 2:
        parser.error("give two seeds or more")
    engine = engine_for(arena.load_game(args.game))
    by_seed = [champions_of(args.game, args.method, seed, args.out, threads) for seed in seeds]
    champions = [list(role) for role in zip(*by_seed)]
    scripted = [list(baselines(engine, role.name).values()) for role in engine.roles]
    if engine.symmetric:
        judge_one_role(engine, seeds, champions[0], scripted[0], threads)
    else:
        judge_two_roles(engine, seeds, champions, scripted, threads)


if __name__ == "__main__":
    main()
