"""The viewer's speed, in CPU time and against the time that it has. Run: python benchmarks/viewer.py"""

import os
import tempfile
import time
import tracemalloc
from itertools import cycle
from pathlib import Path

import numpy as np
import pygame

import arena
from arena.game.loader import BUNDLE
from arena.viewer.canvas import Canvas
from arena.viewer.finding import export_show, find_show
from arena.viewer.viewer import Viewer
from arena.viewer.window import SIZE

MATCH = "soccer", "tactician", "keeper"


def frame_times(inspecting: bool) -> np.ndarray:
    """Each frame of an 11-a-side episode, on a window if there is a display."""
    viewer = Viewer(find_show(*MATCH, options={"players": 11}, seed=1))
    if inspecting:
        viewer.inspect(0, 0, 1)
    pygame.display.init()
    canvas, window, times = Canvas(viewer), pygame.Window(size=SIZE), []
    while not viewer.playback.finished:
        began = time.process_time()
        viewer.tick(1 / 60)
        canvas.draw(window.get_surface())
        window.flip()
        times.append(time.process_time() - began)
    window.destroy()
    return np.array(times)


def league_page(folder: Path, entrants: int) -> None:
    """A round robin of variations on the bundled soccer teams, which all go for the ball."""
    teams = [arena.Strategy.read(path) for path in sorted((BUNDLE / "strategies" / "soccer").glob("*.toml"))]
    strategies = []
    for number, team in zip(range(entrants), cycle(teams)):
        move = f"({team.program['move']}) + goal * {0.2 * number / entrants - 0.1:.4f}"
        strategies.append(team.model_copy(update={"name": f"team {number}", "program": team.program | {"move": move}}))
    began = time.process_time()
    page = folder / f"league{entrants}" / "report.html"
    arena.league("soccer", strategies, seed=1, out=page.parent)
    print(
        f"A league of {entrants}: {time.process_time() - began:.0f} s, and a page of {page.stat().st_size / 1e6:.1f} MB"
    )


def main(folder: Path) -> None:
    for inspecting in (False, True):
        times = frame_times(inspecting)
        print(
            f"11 a side{', inspector open' * inspecting}: {1 / times.mean():.0f} frames a second; "
            f"99% of frames take under {np.percentile(times, 99) * 60:.2f} of a sixtieth"
        )
    show = find_show(*MATCH, seed=1)
    show.entries(1)
    for name in ("a.gif", "a.mp4"):
        began = sum(os.times()[:4])  # FFmpeg's time counts too
        export_show(show, folder / name, seconds=10)
        print(f"{name}: {10 / (sum(os.times()[:4]) - began):.1f} times as fast as it plays")
    for steps in (300, 3000):
        show = find_show(*MATCH, options={"steps": steps}, seed=1)
        show.entries(1)
        tracemalloc.start()
        export_show(show, folder / f"{steps}.gif", width=320, fps=5)
        print(f"A GIF of {steps} steps: at most {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB of Python's memory")
        tracemalloc.stop()
    arena.play(*MATCH, seed=1, replay=folder / "a.replay")
    print(f"A default replay: {(folder / 'a.replay').stat().st_size / 1000:.0f} kB")
    for entrants in (30, 200):
        league_page(folder, entrants)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
