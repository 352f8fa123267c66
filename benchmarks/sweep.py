"""What a sweep costs beyond its runs, as a ratio of CPU times taken in one go.

python benchmarks/sweep.py [SEEDS]    (of sweeps/topologies.toml, on one core; the default is 2)

Each side is a fresh process, so both pay for imports and compiling. The bare side only calls `arena.evolve`.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BARE = """
import sys, arena
from pathlib import Path
from arena.sweeps.sweep_file import read_sweep

plan = read_sweep(Path(sys.argv[1]))
for seed in plan.seeds:
    for treatment in plan.treatments:
        arena.evolve(plan.subject, seed=seed, threads=1, **treatment.settings)
"""


def seconds(*arguments):
    """CPU time; or wall time on Windows, which does not report a child's."""
    before, began = os.times(), time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return sum(os.times()[2:4]) - sum(before[2:4]) or time.perf_counter() - began


def main(seeds):
    text = (Path(__file__).parents[1] / "sweeps" / "topologies.toml").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "sweep.toml")
        file.write_text(re.sub(r"(?m)^seeds = \d+", f"seeds = {seeds}", text), encoding="utf-8")
        command = "-m", "arena", "sweep", file, "--workers", 1, "--out", Path(folder, "out")
        bare, swept, again = seconds("-c", BARE, file), seconds(*command), seconds(*command)
    print(f"{4 * seeds} bare runs: {bare:.1f} s. The sweep: {swept:.1f} s, or {swept / bare:.3f} times as much.")
    print(f"The finished sweep again, which only starts, judges and reports: {again:.1f} s.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2)
