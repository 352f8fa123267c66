"""What the surrogate is worth in wall time on a costly game, at equal quality.

    python benchmarks/surrogate.py [predator-prey|sumo]    (a few minutes on one core; sumo is `arena new-game`'s)

One slow run cannot show when qualities are equal, so that is settled first, over many seeds, with the rules compiled.
The two settings found are then timed on one seed, with the same rules and `compiled = False`.
"""

import sys
import tempfile
import time
from pathlib import Path

import tomli_w

import arena

SEEDS = 40
STUDIES = {  # episodes, the plain runs' budget, and their populations; the surrogate has the middle one
    "predator-prey": (1, 1_200, (8, 16, 32)),
    "sumo": (4, 2_000, (16, 32, 64)),
}


def treatments(episodes, budget, sizes):
    """Plain ones, and those with a surrogate from the cheapest up."""

    def settings(size, matches, surrogate):
        shape = {"population": size, "elites": size // 5, "opponents": 1, "archive": 0, "islands": 1}
        return shape | {"method": "plain", "episodes": episodes, "budget": matches, "surrogate": surrogate}

    plain = {f"plain of {size}": settings(size, budget, False) for size in sizes}
    return plain, {f"surrogate at {n}": settings(sizes[1], n, True) for n in (budget // 2, budget * 2 // 3, budget)}


def qualities(game, compared):
    file = game.with_suffix(".toml")
    file.write_text(tomli_w.dumps({"game": game.name, "seeds": SEEDS, "treatments": compared}), encoding="utf-8")
    summary = arena.sweep(file, workers=1, threads=1, out=game.parent / "sweep").summary()
    for name, estimate in summary.items():
        print(f"{name:20} quality {estimate.mean:.3f} ± {estimate.high - estimate.mean:.3f}", flush=True)
    return {name: estimate.mean for name, estimate in summary.items()}


def seconds(game, name, settings):
    """Wall time and CPU time."""
    began, cpu_began = time.perf_counter(), time.process_time()
    stats = arena.evolve(game, seed=1, threads=1, **settings).surrogate
    wall, cpu = time.perf_counter() - began, time.process_time() - cpu_began
    print(f"{name:20} {wall:.1f} s, and {cpu:.1f} s of CPU. {stats or ''}", flush=True)
    return wall, cpu


def main(subject):
    plain, screened = treatments(*STUDIES[subject])
    with tempfile.TemporaryDirectory() as folder:
        source = arena.new_game(Path(folder, "sumo")) if subject == "sumo" else arena.load_game(subject).path
        rules, fast, slow = source.read_text(encoding="utf-8"), Path(folder, "fast.py"), Path(folder, "slow.py")
        fast.write_text(rules, encoding="utf-8")
        slow.write_text(rules.replace("    view = ", "    compiled = False\n    view = "), encoding="utf-8")
        quality = qualities(fast, plain | screened)
        best = max(plain, key=quality.get)
        level = next((name for name in screened if quality[name] >= quality[best]), None)
        if level is None or screened[level]["budget"] == plain[best]["budget"]:
            print("The surrogate needs as many matches as the best plain run, so it saves no time here.")
            return
        times = zip(seconds(slow, best, plain[best]), seconds(slow, level, screened[level]))
        wall, cpu = (without / with_it for without, with_it in times)
    print(f"At equal quality the surrogate is {wall:.2f} times as fast, and {cpu:.2f} in CPU time.")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "predator-prey")
