"""`arena.demo`: a short arms race in soccer."""

from pathlib import Path
from typing import Any

from arena.coevolution.evolving import evolve
from arena.coevolution.job import Evolved
from arena.evolution.loop import OnProgress
from arena.store.files import fresh_folder

GAME = "soccer"
GENERATIONS = 70


def demo(
    out: Path | str | None = None,
    *,
    overwrite: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    progress: OnProgress = None,
) -> Evolved:
    """Evolve for a few seconds. `arena.watch(result.folder)` then shows what was learnt."""
    settings: dict[str, Any] = {"generations": GENERATIONS} | ({} if seed is None else {"seed": seed})
    folder = out or fresh_folder("demo")
    return evolve(GAME, out=folder, overwrite=overwrite, threads=threads, progress=progress, **settings)
