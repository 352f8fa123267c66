"""Evolved champions against PPO in self-play, which gets ten times their CPU time.

    python benchmarks/ppo.py [GAME ...] [--ratio 10] [--seed 1] [--out FOLDER]

For each game it times a default run on one thread, trains PPO through `vector_env` (see peers/torch_ppo.py), and holds
a league of the nets, the run's champions and the built-in strategies. `--budget` shortens the run, for a quick trial.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import peer

import arena


def mean_score(league, place):
    scores = [match.score_a for match in league.matches if match.a == place]
    return np.mean(scores + [match.score_b for match in league.matches if match.b == place])


def compare(game, folder, given):
    began = time.process_time()
    budget = {"budget": given.budget} if given.budget else {}
    run = arena.evolve(game, seed=given.seed, threads=1, out=folder / "run", **budget)
    seconds = time.process_time() - began
    ppo = peer.measure("torch_ppo", game, seconds * given.ratio, given.seed, folder)

    evolved = [champion.model_copy(update={"name": f"evolved-{role}"}) for role, champion in run.champions.items()]
    (listed,) = (known for known in arena.games() if known.name == game)
    built_in = sorted({name for names in listed.strategies.values() for name in names})
    entrants = [*evolved, *ppo["bots"], *built_in]
    league = arena.league(game, entrants, episodes=given.episodes, seed=given.seed + 1000, out=folder / "league")
    if league.rejected:
        sys.exit(f"Some entrants were rejected, so the league is no fair test: {league.rejected}")

    print(f"\n{game}: evolution had {seconds:.0f} s of CPU time, and PPO {ppo['cpu_seconds']:.0f} s", end=" ")
    print(f"({ppo['world_steps']:,} world steps).\n")
    print("| Role | Entrant | Rating | 95% interval | Mean score |\n|---|---|---|---|---|")
    for place, each in enumerate(league.standings):
        figures = f"{each.rating:.0f} | {each.low:.0f} to {each.high:.0f} | {mean_score(league, place):.2f}"
        print(f"| {each.role} | {each.name} | {figures} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", default=["predator-prey", "soccer"], help="built-in games with no choice")
    parser.add_argument("--ratio", type=float, default=10, help="PPO's CPU time, as a multiple of the run's")
    parser.add_argument("--budget", type=int, help="the run's matches, in place of the default")
    parser.add_argument("--episodes", type=int, default=256, help="for each match of the league")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, help="a folder in which to keep the runs, nets and leagues")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for game in given.games:
            folder = (given.out or Path(scratch)).resolve() / game
            folder.mkdir(parents=True)
            compare(game, folder, given)
