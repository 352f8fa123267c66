"""Checks that an episode depends on its seed and its strategies alone."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice, product
from typing import Any

import numpy as np

from arena.authoring.checks.findings import Allowance, Cast, Findings
from arena.authoring.checks.snapshots import Snapshot, changed, snapshot
from arena.game.blame import blame
from arena.game.global_random import FROZEN, USE_RANDOM, generator_marks
from arena.game.interface import Game
from arena.game.loader import load_afresh
from arena.lanes.memory import run
from arena.matches.engine import Engine
from arena.matches.starts import episode_starts
from arena.matches.steppers import NumpyStepper, PlainStepper, Stepper

_MOMENTS = {True: 3, False: 2_000}
"""How many steps to compare. Compiled rules run all their lines at every step, so a few show everything."""


@contextmanager
def watching_global_random(findings: Findings) -> Iterator[None]:
    """Catch a draw too rare for `check_determinism`."""
    marks = generator_marks()
    yield
    if marks != generator_marks() and not findings.problems:
        findings.add("The rules sometimes use a global `random`.", findings.source.line_of("step"), USE_RANDOM)


def _kept(game: Game) -> Snapshot:
    """All that outlives an episode: the game's attributes, and its file's variables."""
    attributes = {**vars(type(game)), **vars(game)}
    variables = vars(sys.modules[type(game).__module__]) if game.path else {}
    named = {f"self.{name}": value for name, value in attributes.items() if not name.startswith("__")}
    return snapshot(named | {name: value for name, value in variables.items() if not name.startswith("__")})


def _moments(engine: Engine, cast: Cast, seed: int) -> Iterator[Stepper]:
    """Play the rules in Python, and stop after each start and each step."""
    compiled = engine.game.compiled
    for round_ in range(8):
        for programs in product(*(side.values() for side in cast)):
            stepper = NumpyStepper(engine, programs, 2) if compiled else PlainStepper(engine, programs)
            stepper.begin(episode_starts((seed, round_), stepper.width, symmetric=False))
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
    marks, kept, looks = generator_marks(), _kept(engine.game), []
    allowance, altered = Allowance(0.3), list[str]()
    for stepper in islice(_moments(engine, cast, seed), _MOMENTS[bool(game.compiled)]):
        looks.append(_look(stepper))
        if len(looks).bit_count() == 1 or allowance.spent:  # ever more seldom, as it may be large
            now = _kept(engine.game)
            kept, altered = now, altered + changed(kept, now)
        if generator_marks() != marks or altered or (allowance.spent and len(looks) > 2):
            break
    altered += changed(kept, _kept(engine.game))

    def replay(on: Engine, moments: int = len(looks)) -> Callable[[], object]:
        return lambda: deque(islice(_moments(on, cast, seed), moments), 0)

    def line_that_alters(probe: Callable[[Game], Any]) -> int | None:
        fresh = Engine(load_afresh(game))
        before = probe(fresh.game)
        return findings.source.first_line(replay(fresh), lambda _: probe(fresh.game) != before)

    frozen = FROZEN if game.compiled else ""
    if marks != generator_marks():
        whose = "Python's global `random`" if marks[0] != generator_marks()[0] else "NumPy's global `random`"
        line = line_that_alters(lambda _: generator_marks())
        findings.add(f"The rules use {whose}, so a seed does not fix the result.{frozen}", line, USE_RANDOM)
    elif altered:
        line = line_that_alters(lambda fresh: _kept(fresh).get(altered[0]))
        what = f"The rules change {altered[0]}, which all episodes share.{frozen}"
        findings.add(what, line, "Keep it in the state that start() returns, and draw only from the given `random`.")
    else:
        again = Engine(load_afresh(game))
        for moment, (look, stepper) in enumerate(zip(looks, _moments(again, cast, seed)), 1):
            if differences := changed(look, _look(stepper)):
                trails = [findings.source.follow(replay(each, moment), snapshot) for each in (engine, again)]
                line = next((a[0] for a, b in zip(*trails) if a[0] != b[0] or changed(a[1], b[1])), None)
                what = f"The game is not deterministic: played twice from one seed, {differences[0].strip()} differs."
                findings.add(what, line, f"Use no clock and no other source of chance. {USE_RANDOM}")
                return
