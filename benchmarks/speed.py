"""Arena beside its peers, as a Markdown table. Run it on an idle machine; only ratios from one run mean anything.

python benchmarks/speed.py [--alone]    (--alone leaves the peers out, and so installs nothing)
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from functools import cache

import numpy as np
import peer

import arena
from arena.api.common import engine_of
from arena.evolution.settings import TreeSettings
from arena.evolution.trees import TreeGenome
from arena.gp.growing import random_programs
from arena.matches.runner import Runner

rng = np.random.default_rng(0)


def fastest(work, repeats=5):
    """Seconds for the best of a few warm calls."""
    times = []
    for _ in range(repeats + 1):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times[1:])


def programs_of_size(language, low, high, count):
    grown = random_programs(language, 40 * count, (3, 7), high, rng)
    return grown.take(np.flatnonzero(grown.sizes >= low)[:count])


def match_rate(game, threads=1, matches=2000, **options):
    """World steps a second between random strategies of 60 to 66 nodes."""
    engine = engine_of(game, options)
    runner = Runner(engine, [programs_of_size(engine.language(r.name), 60, 66, 200) for r in engine.roles], threads)
    pairs = rng.integers(200, size=(matches, 2))
    return runner.play(pairs, 0, 16).steps.sum() / fastest(lambda: runner.play(pairs, 0, 16))


def breeding_rate():
    """Children a second, selection included, from 1,000 parents of about 35 nodes."""
    language = engine_of("predator-prey").language("predator")
    parents, fitness = programs_of_size(language, 25, 40, 1000), rng.random(1000)
    genome = TreeGenome(language, TreeSettings(), 1000)
    return 50_000 / fastest(lambda: [genome.breed(parents, fitness, rng) for _ in range(50)])


def command(*arguments):
    """What `arena ARGUMENTS` prints, its wall seconds and its peak memory in MB (None where that is not known)."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        line = [sys.executable, "-m", "arena", *map(str, arguments)]
        process = subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        printed, peak = process.stdout.read(), None
        if hasattr(os, "wait4"):
            peak = os.wait4(process.pid, 0)[2].ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        process.wait()
        return printed, time.perf_counter() - began, peak


def run_rate(threads):
    printed, _, peak = command(
        "evolve", "predator-prey", "--generations", 150, "--seed", 1, "--threads", threads, "--json"
    )
    result = json.loads(printed)
    return result["steps"] / result["seconds"], result["mean_nodes"], peak


@cache
def peer_figures(name):
    return None if "--alone" in sys.argv else peer.measure(name)


def row(work, rate, *peers):
    """Each peer is (label, script, key)."""
    known = [(label, peer_figures(name)[key]) for label, name, key in peers if peer_figures(name)]
    ratios = "; ".join(f"{rate / theirs:,.0f}× {label} ({theirs:,.0f})" for label, theirs in known)
    print(f"| {work} | {rate / 1e6:.1f} million | {ratios} |", flush=True)


JAXMARL = ("JaxMARL", "jaxmarl_tag", "steps_per_second")
DEAP = ("DEAP + mpe2", "deap_tag", "steps_per_second")
OPENSPIEL = ("OpenSpiel", "openspiel_soccer", "steps_per_second")
DEAP_BREEDING = [
    ("DEAP as documented", "deap_breeding", "stock_offspring_per_second"),
    ("DEAP with shallow copies", "deap_breeding", "offspring_per_second"),
]

if __name__ == "__main__":
    print("| Work, on one thread | A second | Against |\n|---|---|---|")
    row("predator-prey steps in matches", one_thread := match_rate("predator-prey"), JAXMARL)
    run, nodes, peak = run_rate(1)
    row(f"predator-prey steps in a whole run ({nodes:.0f} nodes)", run, JAXMARL, DEAP)
    row("children bred", breeding_rate(), *DEAP_BREEDING)
    row("grid-soccer steps in matches", match_rate("grid-soccer"), OPENSPIEL)
    for game in ("soccer", "pursuit", "connect-four"):
        row(f"{game} steps in matches", match_rate(game, matches=500))
    row("11-a-side soccer steps in matches", match_rate("soccer", matches=100, players=11))

    print("\n| Also | |\n|---|---|")
    print(f"| two threads against one, in matches | {match_rate('predator-prey', 2) / one_thread:.2f}× |")
    print(f"| two threads against one, in a whole run | {run_rate(2)[0] / run:.2f}× |")
    print(f"| peak memory of that run | {f'{peak:.0f} MB' if peak else 'not known'} |")
    plays = [["play", game.name, "random", "random"] for game in arena.games()]
    for arguments in [["--help"], *plays, ["play", "soccer", "random", "random", "--set", "players=11"]]:
        print(f"| `arena {' '.join(arguments)}` | {min(command(*arguments)[1] for _ in range(2)):.2f} s |", flush=True)
