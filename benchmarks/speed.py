"""Arena beside its peers, as the Markdown tables of docs/performance.md. Run it on an idle machine.

python benchmarks/speed.py [--alone]    (--alone leaves the peers out, and so installs nothing)
"""

import json
import os
import sys
import tempfile
from contextlib import chdir
from functools import cache
from pathlib import Path

import numpy as np
import peer
import usage
from peers.stopwatch import best_of_three

import arena
from arena.evolution.settings import TreeSettings
from arena.evolution.trees import tree_ga
from arena.gp.growing import random_programs
from arena.matches.rules.engine import engine_of
from arena.matches.runner import Runner

# A peer is its label, its script and the key of its figure.
JAXMARL = ("JaxMARL", "jaxmarl_tag", "steps_per_second")
DEAP = ("DEAP + mpe2", "deap_tag", "steps_per_second")
OPENSPIEL = ("OpenSpiel", "openspiel_soccer", "steps_per_second")
DEAP_STOCK = ("DEAP as documented", "deap_breeding", "stock_offspring_per_second")
DEAP_SHALLOW = ("DEAP with shallow copies", "deap_breeding", "offspring_per_second")

RUN = "evolve predator-prey --method plain --population 192 --opponents 2 --archive 2 --episodes 16 --generations 120"
ENTRANTS = 200


def programs_of_size(language, low, high, count, rng):
    grown = random_programs(language, 80 * count, (3, 7), high, rng)
    return grown.take(np.flatnonzero(grown.sizes >= low)[:count])


def match_rate(game, matches, threads=1, episodes=16, **options):
    """World steps a second between random strategies of 60 to 66 nodes."""
    engine, rng = engine_of(game, options), np.random.default_rng(0)
    programs = [programs_of_size(engine.language(role.name), 60, 66, 200, rng) for role in engine.roles]
    runner, pairs = Runner(engine, programs, threads), rng.integers(200, size=(matches, 2))
    seconds, results = best_of_three(lambda: runner.play(pairs, 0, episodes))
    return results.steps.sum() / seconds


def breeding_rate():
    """Children a second, selection included, from 1,000 parents of about 35 nodes."""
    language, rng = engine_of("predator-prey").language("predator"), np.random.default_rng(0)
    parents, fitness = programs_of_size(language, 25, 45, 1000, rng), rng.random(1000)
    ga = tree_ga(language, TreeSettings(), 1000)
    ga.tell(parents, fitness)
    return 200_000 / best_of_three(lambda: [len(ga.ask(rng)) for _ in range(200)])[0]


def command(line, **environment):
    return usage.run([sys.executable, "-m", "arena", *line.split()], env=os.environ | environment)


def whole_run(threads):
    """Its steps a second, the mean size of its last strategies, and its peak memory."""
    used = command(f"{RUN} --seed 1 --threads {threads} --out run{threads} --json")
    result = json.loads(used.printed)
    return result["steps"] / result["seconds"], result["mean_nodes"], used.megabytes


def write_inputs():
    """A folder of soccer strategies, and the starter game both compiled and not."""
    engine = engine_of("soccer")
    programs = programs_of_size(engine.language("team"), 60, 66, ENTRANTS, np.random.default_rng(0))
    for index in range(ENTRANTS):
        arena.Strategy.of(engine, "team", programs[index], "").save(f"entrants/{index}.toml")
    source = arena.new_game("starter").read_text(encoding="utf-8")
    plain = source.replace("    def roles(", "    compiled = False\n\n    def roles(")
    Path("uncompiled.py").write_text(plain, encoding="utf-8")


@cache
def peer_figures(script):
    return peer.measure(script)


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*titles):
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def amount(rate):
    return f"{rate / 1e6:.1f} million" if rate >= 1e6 else f"{float(f'{rate:.3g}'):,.0f}"


def memory(megabytes):
    return f"{megabytes:,.0f} MB" if megabytes else ""


def beside_peer(work, rate, rival, target, megabytes=None):
    label, script, key = rival
    if "--alone" in sys.argv:
        row(work, amount(rate), label, "", "", target, memory(megabytes))
        return
    figures = peer_figures(script)
    peaks = f"{memory(megabytes)} against {memory(figures['megabytes'])}" if megabytes else ""
    row(work, amount(rate), label, amount(figures[key]), f"**{rate / figures[key]:,.0f}×**", target, peaks)


def print_peers():
    heading("Work, on one thread", "Arena, a second", "Peer", "Peer, a second", "Ratio", "Target", "Peak memory")
    beside_peer("predator-prey steps in matches", match_rate("predator-prey", 4000), JAXMARL, "40×")
    rate, nodes, megabytes = whole_run(1)
    for rival, target in ((JAXMARL, "25×"), (DEAP, "10,000×")):
        beside_peer(f"predator-prey steps in a whole run, to {nodes:.0f} nodes", rate, rival, target, megabytes)
    children = breeding_rate()
    for rival in (DEAP_STOCK, DEAP_SHALLOW):
        beside_peer("children bred", children, rival, "40×")
    beside_peer("grid-soccer steps in matches", match_rate("grid-soccer", 8000), OPENSPIEL, "50×")

    heading("Two threads against one", "Ratio", "Target")
    one, two = (match_rate("predator-prey", 4000, threads) for threads in (1, 2))
    row("predator-prey matches", f"{two / one:.2f}×", "1.8×")
    row("the whole run", f"{whole_run(2)[0] / rate:.2f}×", "1.8×")


def print_games():
    heading("Matches of other games, on one thread", "Steps a second")
    for game in ("soccer", "pursuit", "connect-four"):
        row(game, amount(match_rate(game, 600)))
    row("soccer, 11 a side", amount(match_rate("soccer", 100, players=11)))
    row("the game that `arena new-game` writes", amount(match_rate("starter.py", 2000)))
    row("that game with `compiled = False`", amount(match_rate("uncompiled.py", 8, episodes=2)))


def print_commands():
    def timed(line, note="", target="", repeats=1, **environment):
        used = min((command(line, **environment) for _ in range(repeats)), key=lambda used: used.seconds)
        row(f"`arena {line}`{note}", f"{used.seconds:.{2 if used.seconds < 1 else 1}f}", target, memory(used.megabytes))

    heading("Command, on all cores", "Seconds", "Target", "Peak memory")
    timed("--help", target="0.3", repeats=3)
    timed("games", repeats=2)
    timed("show run1 --role prey", repeats=2)
    for game in ("starter.py", *(game.name for game in arena.games())):
        timed(f"play {game}{' random' * arena.load_game(game).sides}", target="2", repeats=2)
    timed("play soccer random random --set players=11")
    timed("play soccer chaser keeper --replay match.replay")
    timed("watch soccer chaser keeper --export match.gif")
    timed("check soccer")
    timed("report run1", ", of the run above")
    timed("league soccer entrants", f", {ENTRANTS} of them", "30")
    for population in (192, 1920):
        timed(f"evolve soccer --method plain --population {population} --generations 10")
    timed("evolve soccer --method plain --population 192 --generations 10", ", the first ever", NUMBA_CACHE_DIR="empty")


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write_inputs()
        print_peers()
        print_games()
        print_commands()
