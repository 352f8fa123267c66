"""A round robin of the noisy prisoner's dilemma in the Axelrod library. Arguments: ROUNDS MISTAKES EPISODES."""

import json
import statistics
import sys

import axelrod

PLAYERS = {
    "cooperator": axelrod.Cooperator(),
    "defector": axelrod.Defector(),
    "tit-for-tat": axelrod.TitForTat(),
    "tit-for-two-tats": axelrod.TitFor2Tats(),
    "two-tits-for-tat": axelrod.TwoTitsForTat(),
    "generous-tit-for-tat": axelrod.GTFT(p=1 / 3),
    "suspicious-tit-for-tat": axelrod.SuspiciousTitForTat(),
    "win-stay-lose-shift": axelrod.WinStayLoseShift(),
    "grudger": axelrod.Grudger(),
    "random": axelrod.Random(),
}

rounds, mistakes, episodes = int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3])
tournament = axelrod.Tournament(list(PLAYERS.values()), turns=rounds, noise=mistakes, repetitions=episodes, seed=1)
results = tournament.play(progress_bar=False)
by_name = dict(zip(PLAYERS, results.normalised_scores))
scores = {name: statistics.fmean(each) for name, each in by_name.items()}
errors = {name: statistics.stdev(each) / episodes**0.5 for name, each in by_name.items()}
print(json.dumps({"scores": scores, "errors": errors}))
