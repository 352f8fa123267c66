"""Plays a spread of strategies, sane and wild, and keeps what the other checks judge."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from arena.authoring.checks.arithmetic import Arithmetic
from arena.authoring.checks.findings import Allowance, Cast, Findings
from arena.game.interface import Game
from arena.gp.growing import random_programs
from arena.gp.programs import Program
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import ALIVE
from arena.matches.rules.seats import Seat
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.steppers import Stepper, stepper_for

_WILD = {"NaN": [np.nan], "infinite": [np.inf], "-infinite": [-np.inf], "zero": [0.0],
         "wild": [np.nan, np.inf, -np.inf, 0.0, 1e-30, 3e38]}  # fmt: skip
_NEWBORN_PAIRS = 8
_EPISODES_A_PAIRING = 32


class Pairing(NamedTuple):
    label: str
    programs: Sequence[Program]
    wild: Sequence[float] = ()
    """If there are any, each action is replaced by one of these."""


def scripted_lineups(cast: Cast) -> list[list[str]]:
    """Names by side. Each of the first side's meets each of the others', who all take the same place in their lists."""
    first, *others = (list(side) for side in cast)
    places = range(max(map(len, others), default=1))
    return [[name, *(names[place % len(names)] for names in others)] for name, place in product(first, places)]


def _pairings(engine: Engine, cast: Cast, rng: np.random.Generator) -> list[Pairing]:
    scripted = [
        Pairing(" against ".join(names), [side[name] for side, name in zip(cast, names)])
        for names in scripted_lineups(cast)
    ]
    wild = [Pairing(f"{name} actions", scripted[0].programs, values) for name, values in _WILD.items()]
    grown = [random_programs(seat.language, _NEWBORN_PAIRS, (1, 3), 100, rng) for seat in engine.seats]
    newborn = [Pairing("random programs", [own[i] for own in grown]) for i in range(_NEWBORN_PAIRS)]
    return [*scripted[:2], *wild, *scripted[2:], *newborn]


class Survey:
    def __init__(self, engine: Engine, cast: Cast, seed: int, findings: Findings) -> None:
        self.engine, self.findings = engine, findings
        self.results = np.empty((engine.result_rows.count, 0), np.float32)
        """A column for each finished episode, with A on side 0."""
        self.steps = 0
        self.thorough = False
        """Whether enough was played to be sure that what never happened is a fault."""
        self._rng = np.random.default_rng(seed)
        self._arithmetic = Arithmetic(engine, findings)
        self._first: dict[str, np.ndarray] = {}
        self._varied = {seat.role.name: np.zeros(seat.input_count, bool) for seat in engine.seats}
        self._play_all(_pairings(engine, cast, self._rng), seed)

    def constant_senses(self, seat: Seat) -> list[str]:
        varied, at = self._varied[seat.role.name], seat.language.input_registers
        return [name for name in seat.sense_names if not varied[at[name] : at[name] + 1 + seat.senses[name]].any()]

    def _play_all(self, pairings: list[Pairing], seed: int) -> None:
        steppers = [stepper_for(self.engine, pairing.programs) for pairing in pairings]
        allowance, hard_limit = Allowance(0.8), Allowance(3)
        compared = 0 if pairings[1].wild else 1  # the NumPy twin cannot repeat wild actions
        self._arithmetic.check_one_spot(steppers[0], seed)
        for round_ in range(_EPISODES_A_PAIRING // steppers[0].width):
            for index, (pairing, stepper) in enumerate(zip(pairings, steppers)):
                if self.findings.problems or (allowance if self.thorough else hard_limit).spent:
                    return
                stepper.begin(episode_starts((seed, round_, index), stepper.width))
                self._play(stepper, pairing, hard_limit, compare=(round_, index) == (0, compared))
            self.thorough = self.results.shape[1] >= 200 or self.steps >= 3_000

    def _play(self, stepper: Stepper, pairing: Pairing, limit: Allowance, compare: bool) -> None:
        clock, going = 0, True
        while going:
            if self.findings.problems or limit.spent:
                return
            alive = stepper.memories[0].rows[ALIVE] != 0
            stepper.think()
            for seat, memory in zip(self.engine.seats, stepper.memories[1:]):
                registers = memory.rows[: seat.rows].view(np.float32)
                inputs, outputs = np.split(registers, [seat.input_count * seat.copies])
                senses = inputs[:, alive].reshape(seat.input_count, -1)
                first = self._first.setdefault(seat.role.name, senses[:, :1])
                self._varied[seat.role.name] |= (senses != first).any(axis=1)
                self._arithmetic.check_senses(seat, senses, pairing.label)
                if pairing.wild:
                    outputs[:] = self._rng.choice(pairing.wild, outputs.shape)
            going = self._arithmetic.advance(stepper, clock, pairing.label, compare)
            clock += 1
            self.steps += int(alive.sum())
        self.results = np.hstack([self.results, stepper.results])
        self._check_end(clock, pairing.label)

    def _check_end(self, clock: int, label: str) -> None:
        game = self.engine.game
        owners = [game, *type(game).__mro__[: type(game).__mro__.index(Game)]]
        if clock == game.steps and not any("steps" in vars(owner) for owner in owners):
            self.findings.add(
                f"An episode never ends: with {label} it was cut off after {clock:,} steps.",
                self.findings.source.line_of("over") or self.findings.source.line_of("step"),
                "Give the game a length, such as `steps = 200`, or make over() come true whatever the players do.",
            )
