"""Draws one of an environment's worlds as the viewer would."""

import numpy as np

from arena.adapters.learners import Learners
from arena.errors import ArenaError
from arena.matches.players import IdlePlayer
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import ALIVE, CLOCK, ROTATION
from arena.matches.stepping.episode import Episode
from arena.render.clips import pixels_of


def render_metadata(engine: Engine, render_mode: str | None) -> dict:
    if render_mode not in (None, "rgb_array"):
        raise ArenaError(f"render_mode is 'rgb_array' or None, not {render_mode!r}.")
    return {"name": engine.game.name, "render_modes": ["rgb_array"], "render_fps": engine.game.pace}


class _Still(Episode):
    """A copy of one world at its present step, to be looked at."""

    def __init__(self, learners: Learners, world: int) -> None:
        super().__init__(learners.engine, [IdlePlayer()] * learners.engine.sides, seed=0)
        memory = self._stepper.batch.world
        rows, memory.attachment = learners.worlds.contents(world)
        memory.rows[:, :1] = rows
        self.rotation, self.clock, self.over = int(rows[ROTATION, 0]), int(rows[CLOCK, 0]), not rows[ALIVE, 0]


def picture(learners: Learners, world: int) -> np.ndarray:
    """uint8 (height, width, 3)."""
    return pixels_of(_Still(learners, world), learners.names)
