"""Checks that an episode depends on its seed and its strategies alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np

from arena.authoring.checks.findings import Allowance, Cast, Findings
from arena.authoring.checks.survey import scripted_lineups
from arena.game.blame import blame
from arena.game.global_random import USE_RANDOM
from arena.game.interface import Game
from arena.game.loader import load_afresh
from arena.game.snapshots import Snapshot, changed, snapshot
from arena.lanes.memory import run
from arena.lanes.probe import Probe, probing
from arena.matches.rules.audit import KEEP_IN_STATE, NO_OTHER_CHANCE, Kept, line_of_chance
from arena.matches.rules.engine import Engine
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.steppers import NumpyStepper, PlainStepper, Stepper

_MOMENTS = {True: 3, False: 2_000}
"""How many steps to compare. Compiled rules run all their lines at every step, so a few show everything."""


@contextmanager
def watching_global_random(findings: Findings) -> Iterator[None]:
    """For an uncompiled game, whose rules may reach a draw only now and then. It replaces the faults that it causes."""
    with probing(Probe()) as probe:
        yield
    for generator, line in list(probe.global_draws.items())[:1]:
        findings.problems.clear()
        findings.add(f"The rules use {generator}, so a seed does not fix the result.", line, USE_RANDOM)


def _moments(engine: Engine, cast: Cast, seed: int) -> Iterator[Stepper]:
    """Play the rules in Python, and stop after each start and each step."""
    compiled = engine.game.compiled
    for round_ in range(8):
        for names in scripted_lineups(cast):
            programs = [side[name] for side, name in zip(cast, names)]
            stepper = NumpyStepper(engine, programs, 2) if compiled else PlainStepper(engine, programs)
            stepper.begin(episode_starts((seed, round_), stepper.width))
            alive = True
            while alive:
                yield stepper
                stepper.think()
                alive = stepper.advance()
                if compiled:
                    with blame(engine.game.path):
                        run(engine.finish, *stepper.memories)  # else score() would wait for the end
            yield stepper


def _look(stepper: Stepper) -> Snapshot:
    world, *seats = stepper.memories
    state = stepper.engine.states.load(world)
    senses = [memory.rows[: seat.copies * seat.input_count]
              for seat, memory in zip(stepper.engine.seats, seats)]  # fmt: skip
    return snapshot({"state": state, "a sense": np.vstack(senses), "the score": stepper.results, "state ": world.rows})


def check_determinism(game: Game, cast: Cast, seed: int, findings: Findings) -> None:
    engine = Engine(load_afresh(game))
    moments = islice(_moments(engine, cast, seed), _MOMENTS[bool(game.compiled)])
    looks = [_look(next(moments))]
    kept, allowance = Kept(engine.game), Allowance(0.3)
    for stepper in moments:
        looks.append(_look(stepper))
        if len(looks).bit_count() == 1 or allowance.spent:  # ever more seldom, as it may be large
            kept.look_again()
        if kept.altered or (allowance.spent and len(looks) > 2):
            break
    kept.look_again()
    if kept.altered:
        findings.add(f"The rules change {kept.altered[0]}, which all episodes share.", kept.line, KEEP_IN_STATE)
        return
    again = Engine(load_afresh(game))
    for look, stepper in zip(looks, _moments(again, cast, seed)):
        if differences := changed(look, _look(stepper)):
            what = f"The game is not deterministic: played twice from one seed, {differences[0].strip()} differs."
            findings.add(what, line_of_chance(game), NO_OTHER_CHANCE)
            return
