"""How fast a game plays."""

import time

from arena.authoring.checks.findings import Cast
from arena.gp.programs import Programs
from arena.matches.rules.engine import Engine
from arena.matches.runner import Runner

_SECONDS = 0.05


def steps_a_second(engine: Engine, cast: Cast, seed: int, threads: int) -> float:
    """With `random` on every side. An uncompiled game is timed in this process, as workers take long to start."""
    compiled = engine.game.compiled
    runner = Runner(engine, [Programs.of([side["random"]]) for side in cast], threads if compiled else 1)
    episodes, matches = (16 if compiled else 1), 1
    runner.play([], seed, episodes)  # loads what playing needs
    while True:
        began = time.perf_counter()
        steps = runner.play([[0] * engine.sides] * matches, seed, episodes).steps.sum()
        seconds = time.perf_counter() - began
        if seconds > _SECONDS and (matches > 1 or not compiled):
            return float(steps / seconds)
        matches *= 3
