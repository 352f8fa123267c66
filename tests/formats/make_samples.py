"""Writes one sample of each stored format: python tests/formats/make_samples.py [FOLDER]

The samples of a release are never written again. When a format number rises, give the new ones a folder of their own.
"""

import os
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import arena
from arena.coevolution.hybrid.search import START_GENERATIONS

HERE = Path(__file__).resolve().parent
SMALL = {"population": 8, "generations": 3, "seed": 1, "threads": 1}
TYPED = {
    "strategy.toml": 'format = 1\ngame = "nudge"\nrole = "pusher"\n\n'
    '[program]\nlead = "puck - 0.5"\npush = "wind if lead < 0 else 0.5 * wind"\n',
    "remembering.toml": 'format = 2\ngame = "nudge"\n\n[memory]\ncalm = 1.0\n\n'
    '[program]\ncalm = "0.5 * calm"\npush = "calm * wind"\n\n[players.1.memory]\nlast_wind = 0.25\n\n'
    '[players.1.program]\npush = "0.5 * (wind + last_wind)"\nnext_last_wind = "wind"\n',
    "settings.toml": "population = 6\ngenerations = 2\nepisodes = 2\nseed = 1\n\n[options]\nsteps = 4\n",
    "sweep.toml": 'game = "nudge.py"\nseeds = 1\ngenerations = 2\npopulation = 6\n\n'
    '[treatments.knockout]\ntopology = "single-elimination"\n',
    "knapsack.txt": "6 15\n10 5\n7 4\n8 6\n3 1\n12 9\n4 3\n",
    "table.csv": "size,kind,price\n"
    + "".join(f"{size},{('plain', 'fine')[size % 2]},{3 * size + 10 * (size % 2)}\n" for size in range(1, 13)),
    "parcels.csv": "sent,weight,price\n" + "".join(f"01/{day}/2024,{day % 7} kg,{day}\n" for day in range(10, 26)),
}


def make():
    for name, text in TYPED.items():
        Path(name).write_text(text, encoding="utf-8")
    shutil.copy(HERE / "nudge.py", ".")
    arena.evolve("nudge.py", method="plain", out="game-run", max_nodes=12, archive=1, episodes=4, **SMALL)
    tuned = SMALL | {"generations": START_GENERATIONS + 3}  # enough to have a pool and challengers
    arena.evolve("nudge.py", method="hybrid", out="hybrid-run", max_nodes=24, episodes=4, **tuned)
    arena.fit("table.csv", out="fit-run", fitness="csaw", max_nodes=12, **SMALL).model.save("model.json")
    arena.fit("parcels.csv", max_nodes=12, **SMALL).model.save("parcels.json")
    arena.solve("quintic", out="formula-run", fitness="host-parasite", max_nodes=12, **SMALL)
    arena.solve("knapsack", instance="knapsack.txt", out="bits-run", **SMALL)
    screened = SMALL | {"surrogate": True, "surplus": 2, "population": 12}  # enough to have fitted an SVM
    arena.evolve("nudge.py", method="plain", out="screened-game-run", max_nodes=12, episodes=4, opponents=2, **screened)
    arena.solve("quintic", out="screened-formula-run", max_nodes=12, **screened)
    arena.solve("knapsack", instance="knapsack.txt", out="screened-bits-run", variant="mixed", **screened)
    arena.play("nudge.py", "strategy.toml", "steady", episodes=2, seed=1, threads=1, replay="match.replay")
    arena.league("nudge.py", ["strategy.toml", "steady", "game-run"], seed=1, threads=1, out="league")
    shutil.copy("strategy.toml", download := "Ann Lee_1234567_assignsubmission_file_mine.toml")
    arena.season("nudge.py", [download, "steady"], "season", title="Nudge cup", date="2026-09-07", seed=1, threads=1)
    arena.sweep("sweep.toml", out="sweep", workers=1)

    unread = (download, "season/**/*.html", "season/**/*.csv")
    for pattern in ("nudge.py", "*/.lock", "*/report.html", "*/*.csv", "sweep/champions/*", *unread):  # never read back
        for path in list(Path().glob(pattern)):
            path.unlink()


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve() if sys.argv[1:] else HERE / "2"
    with TemporaryDirectory() as folder, TemporaryDirectory() as data, chdir(folder):
        os.environ["ARENA_DATA_DIR"] = data
        make()
        shutil.copytree(folder, target, dirs_exist_ok=True)
