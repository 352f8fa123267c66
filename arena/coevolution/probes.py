"""Describes a strategy by what it does in some fixed situations, which are drawn from real episodes."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from arena.game.blame import blame
from arena.game.interface import Choice
from arena.gp.evaluate import evaluate_programs
from arena.gp.language import Language
from arena.gp.machine import run_programs
from arena.gp.programs import Programs
from arena.matches.players import PlayerLike
from arena.matches.rules.choosing import merits
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import ALIVE
from arena.matches.rules.seats import LEGAL, Seat
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.steppers import stepper_for
from arena.surrogate.likeness import GRAIN

SITUATIONS = 64
_PLAIN_EPISODES = 4
_MOMENTS = 32
"""At most this many steps of an episode are kept to draw from, evenly spaced."""


def draw_probes(
    engine: Engine, players: Sequence[PlayerLike], episodes: int, rng: np.random.Generator, count: int = SITUATIONS
) -> list[np.ndarray]:
    """For each role, senses (registers, situations, options) from at most one match of a line-up."""
    stepper = stepper_for(engine, players)
    watched = min(episodes, max(stepper.width, _PLAIN_EPISODES))
    starts = episode_starts(int(rng.integers(2**63)), watched, rotations=engine.rotations)
    kept: list[list[np.ndarray]] = []
    for first in range(0, starts.shape[1], stepper.width):
        stepper.begin(starts[:, first : first + stepper.width])
        (world, *registers), moments, stride, step = stepper.memories, [], 1, 0
        while step == 0 or stepper.advance():
            stepper.think()
            if step % stride == 0:
                alive = world.rows[ALIVE] != 0
                moments.append([_situations(seat, own.rows, alive) for seat, own in zip(engine.seats, registers)])
            if len(moments) > _MOMENTS:
                moments, stride = moments[::2], 2 * stride
            step += 1
        kept += moments
    by_role = [list(chain(*kept))] if engine.symmetric else zip(*kept)
    pools = [np.concatenate(situations, axis=1) for situations in by_role]
    return [pool[:, np.resize(rng.permutation(pool.shape[1]), count)] for pool in pools]


def _situations(seat: Seat, rows: np.ndarray, alive: np.ndarray) -> np.ndarray:
    senses = rows[: seat.input_count * seat.copies].view(np.float32)[:, alive]
    by_player = senses.reshape(seat.input_count, seat.role.players, seat.options, -1)
    return by_player.swapaxes(2, 3).reshape(seat.input_count, -1, seat.options)


def describe(engine: Engine, role: int, programs: Programs, probes: np.ndarray) -> np.ndarray:
    """A row for each program: its actions in whole steps of 1 / GRAIN."""
    return np.rint(actions_in(engine, role, programs, probes) * GRAIN)


def outputs_in(engine: Engine, language: Language, programs: Programs, probes: np.ndarray) -> np.ndarray:
    """(programs, registers, situations, options)."""
    run = evaluate_programs if engine.has_plain_primitives else run_programs
    with blame(engine.game.path):
        return run(language, programs, probes.reshape(len(probes), -1)).reshape(len(programs), -1, *probes.shape[1:])


def actions_in(engine: Engine, role: int, programs: Programs, probes: np.ndarray) -> np.ndarray:
    """A row for each program: its actions as the rules would get them. A choice is 1 for the option taken."""
    seat = engine.seats[role]
    language = seat.language
    outputs = outputs_in(engine, language, programs, probes)
    parts = [outputs[..., 0]]
    for name, kind in seat.role.actions.items():
        if isinstance(kind, Choice):
            register = language.output_registers[name] - seat.input_count
            legal = probes[language.input_registers[LEGAL]] > 0
            chosen = merits(outputs[:, register], legal).argmax(axis=2)
            others = np.take_along_axis(np.delete(outputs, register, axis=1), chosen[:, None, :, None], axis=3)
            parts = [others[..., 0], chosen[:, None] == np.arange(seat.options)[:, None]]
    actions = np.concatenate(parts, axis=1, dtype=np.float32).reshape(len(programs), -1).clip(-1, 1)
    actions[np.isnan(actions)] = 0
    return actions
