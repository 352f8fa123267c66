"""The noisy prisoner's dilemma: a league beside the Axelrod library's, and what evolution finds.

python benchmarks/dilemma.py league [--episodes N]
python benchmarks/dilemma.py evolve [--seeds N] [--budget MATCHES]
"""

import argparse
import statistics
from itertools import product
from pathlib import Path

import peer

import arena

GAME = Path(__file__).parent / "games" / "dilemma.py"
_COOPERATES, _RETALIATES = 2.5, 2.5
"""A champion earns more than the first with itself, and lets the defector earn less than the second."""


def league(episodes: int) -> None:
    game = arena.load_game(GAME)
    theirs = peer.measure("axelrod_league", game.steps, game.options["mistakes"], episodes)
    order = sorted(theirs["scores"], key=theirs["scores"].get, reverse=True)
    print("| Strategy | Arena's rank | Mean score | Axelrod's rank | Mean score |\n|---|---|---|---|---|")
    for one in arena.league(GAME, order, episodes=episodes, seed=1).standings:
        ours = f"{one.rank} | {one.score:.3f} ± {one.score_high - one.score:.3f}"
        score, margin = theirs["scores"][one.name], 1.96 * theirs["errors"][one.name]
        print(f"| {one.name} | {ours} | {order.index(one.name) + 1} | {score:.3f} ± {margin:.3f} |")


def evolve(seeds: int, budget: int) -> None:
    print("| Method | Memory | With itself | The defector earns | Runs that cooperate and retaliate |")
    print("|---|---|---|---|---|")
    for method, memory in product(("hybrid", "plain"), (0, 1)):
        own, defectors = [], []
        for seed in range(1, seeds + 1):
            run = arena.evolve(GAME, method=method, memory=memory, budget=budget, seed=seed, threads=1)
            champion = run.champions["prisoner"]
            scores = arena.cross_play(GAME, [champion, "defector"], [champion], episodes=512, seed=1000 + seed).scores
            own.append(scores[0, 0, 0])
            defectors.append(scores[1, 0, 0])
        both = sum(mine > _COOPERATES and theirs < _RETALIATES for mine, theirs in zip(own, defectors))
        print(f"| {method} | {memory} | {_spread(own)} | {_spread(defectors)} | {both} of {seeds} |", flush=True)


def _spread(values: list[float]) -> str:
    return f"{statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["league", "evolve"])
    parser.add_argument("--episodes", type=int, default=200)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--budget", type=int, default=100_000)
    given = parser.parse_args()
    league(given.episodes) if given.what == "league" else evolve(given.seeds, given.budget)
