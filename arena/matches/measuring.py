"""A game's own measures of a strategy, and the questions that the game may put to the strategy to take them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arena.errors import about
from arena.game.blame import blame
from arena.game.interface import Game
from arena.gp.evaluate import evaluate_programs
from arena.gp.machine import run_programs
from arena.gp.memory import reads_memory
from arena.gp.programs import Program, Programs
from arena.lanes.memory import ArrayMemory, PlainMemory
from arena.lanes.structures import stack
from arena.matches.rules.choosing import merits
from arena.matches.rules.engine import Engine
from arena.matches.rules.seats import LEGAL, Seat, sense_all

NOISE_DRAWS = 60
"""The size of the sample that stands for each option's noise."""


def measure(engine: Engine, role: str, program: Program) -> dict[str, float]:
    """The game's measures of one strategy, by name. Most games have none, and see `why_unmeasured`."""
    if why_unmeasured(engine, role, program):
        return {}
    policy = Policy(engine, role, program)
    with blame(engine.game.path):
        measures = engine.game.measures(policy)
        if not isinstance(measures, Mapping):
            problem = f"measures() must return a dict of named numbers, not {type(measures).__name__}"
            raise about("measures", TypeError(problem))
        return {str(name): float(value) for name, value in measures.items()}


def why_unmeasured(engine: Engine, role: str, program: Program) -> str:
    """The reason that the game's measures cannot be taken of this strategy; empty if there is none."""
    seat, program = _seat_for(engine, role, program)
    if type(engine.game).measures is Game.measures or not reads_memory(seat.language, program):
        return ""
    return (
        f"The measures of {engine.game.name} are not taken of a strategy that uses memory: they ask what it does in "
        "a state, and that depends on how the state was reached."
    )


def _seat_for(engine: Engine, role: str, program: Program) -> tuple[Seat, Program]:
    """The role's seat with the memory that the program needs, and the program in its language."""
    side = engine.side_of(role)
    programs = [Programs.of([program] if index == side else []) for index in range(len(engine.seats))]
    seat = engine.with_memory_for(programs).seats[side]
    return seat, seat.padded(program)


class Policy:
    """A strategy for `role`, as `Game.measures` gets it. Its questions take a list of states in plain numbers."""

    stack = staticmethod(stack)
    """Makes one state of many, so that the game can run its own rules on them all at once."""

    def __init__(self, engine: Engine, role: str, program: Program) -> None:
        self.role, self._game = role, engine.game
        self._seat, self._program = _seat_for(engine, role, program)
        self._run_programs = evaluate_programs if engine.has_plain_primitives else run_programs

    def actions(self, states: Sequence[Any], side: int, player: int = 0) -> Any:
        """What a player does in each state, as `step` would get it, under one fixed draw of the noise."""
        registers = self._registers(states, side)
        noise = registers[self._noise_rows]
        noise[:] = np.random.default_rng(0).uniform(-1, 1, noise.shape)
        registers[self._seat.input_count :] = self._run(registers[: self._seat.input_count])
        return self._seat.read_actions(ArrayMemory(registers.reshape(-1, len(states)).view(np.int32)))[player]

    def chances(self, states: Sequence[Any], side: int, player: int = 0) -> np.ndarray:
        """How likely a player is to take each option of its choice: (states, options).

        It is exact for a strategy without noise. Otherwise each option is rated under `NOISE_DRAWS` fixed, evenly
        spread draws, and as the options draw apart, every combination of their draws is counted.
        """
        seat, language = self._seat, self._seat.language
        if seat.role.choice is None:
            raise TypeError(f"chances() needs a role with a Choice. For {self.role}, ask actions()")
        own = slice(player * seat.options, (player + 1) * seat.options)
        senses = self._registers(states, side)[: seat.input_count, own]
        noisy = any(language.input_symbol(name) in self._program.symbols for name in seat.noise)
        inputs = senses[..., None].repeat(NOISE_DRAWS if noisy else 1, axis=-1)  # register, option, state, draw
        noise = inputs[self._noise_rows]
        noise[:] = _spread_noise(len(noise), seat.options, inputs.shape[-1])[:, :, None]
        ratings = self._run(inputs)[language.output_registers[seat.role.choice] - len(inputs)]
        legal = inputs[language.input_registers[LEGAL]] > 0
        return chances_of_best(merits(ratings, legal).swapaxes(0, 1))

    @property
    def _noise_rows(self) -> slice:
        first = self._seat.language.input_registers["noise"]
        return slice(first, first + sum(1 + type_ for type_ in self._seat.noise.values()))

    def _registers(self, states: Sequence[Any], side: int) -> np.ndarray:
        """float32 (registers, copies, states), with the senses filled in."""
        seat = self._seat
        rows = np.zeros((seat.rows, len(states)), np.int32)
        batches = (
            [(ArrayMemory(rows), stack(states))]
            if self._game.compiled
            else [(PlainMemory(rows[:, lane : lane + 1]), state) for lane, state in enumerate(states)]
        )
        for memory, state in batches:
            seat.write_senses(memory, sense_all(self._game, seat.role, state, side))
            seat.forget(memory)
            memory.commit()
        return rows.view(np.float32).reshape(-1, seat.copies, len(states))

    def _run(self, inputs: np.ndarray) -> np.ndarray:
        outputs = self._run_programs(self._seat.language, Programs.of([self._program]), inputs.reshape(len(inputs), -1))
        return outputs.reshape(-1, *inputs.shape[1:])


def _spread_noise(parts: int, options: int, draws: int) -> np.ndarray:
    """(parts, options, draws): one draw in each equal slice of -1 to 1.

    The options take turns at the places within a slice, forwards and backwards, so none ties or is favoured.
    """
    slices = np.arange(draws)
    places = ((np.arange(options)[:, None] + slices // 2) % options + 0.5) / options
    places[:, 1::2] = 1 - places[:, 1::2]
    noise = np.tile(2 * (slices + places) / draws - 1, (parts, 1, 1))
    return np.random.default_rng(0).permuted(noise, axis=-1)


def chances_of_best(ratings: np.ndarray) -> np.ndarray:
    """From equally likely ratings (states, options, draws), the chance that each option is the first of the best."""
    states, options, draws = ratings.shape
    # Going down from the top, a draw wins if every other option's draw is among those still to come.
    owners = np.argsort(-ratings.reshape(states, -1), axis=1, kind="stable") // draws
    left, chances = np.ones((options, states)), np.zeros((options, states))
    every = np.arange(states)
    for owner in owners.T:
        mine = left[owner, every]
        left[owner, every] = 1
        chances[owner, every] += left.prod(axis=0) / draws
        left[owner, every] = np.round(mine * draws - 1) / draws
    return chances.T
