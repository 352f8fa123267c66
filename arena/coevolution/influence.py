"""Which senses matter to a program: how far its actions move when one sense is shuffled among real situations."""

from collections.abc import Sequence

import numpy as np

from arena.coevolution.probes import actions_in, draw_probes
from arena.gp.programs import Program, Programs
from arena.matches.players import PlayerLike
from arena.matches.rules.engine import Engine
from arena.matches.strategies.readable import main_senses, readable, with_main_senses
from arena.matches.strategies.strategy import Strategy
from arena.tournament.lineups import facing, lineup

_SITUATIONS = 1024
_EPISODES, _UNCOMPILED_EPISODES = 16, 2


def explained(strategy: Strategy, engine: Engine, others: Sequence[PlayerLike]) -> Strategy:
    """Readable, and with the senses that matter most against `others`, the players of the other sides."""
    language = strategy.member(0).language(engine.with_memory(0).language(strategy.role_in(engine)))
    return with_senses_measured(readable(strategy, language), engine, others)


def with_senses_measured(strategy: Strategy, engine: Engine, others: Sequence[PlayerLike]) -> Strategy:
    if main_senses(strategy):
        return strategy
    side, program = engine.side_of(strategy.role_in(engine)), strategy.compile(engine)
    engine = engine.with_memory_for(
        lineup(side, mine=Programs.of([program]), theirs=Programs.of([]), sides=engine.sides)
    )
    return with_main_senses(strategy, sense_shares(engine, side, program, others))


def sense_shares(engine: Engine, side: int, program: Program, others: Sequence[PlayerLike]) -> dict[str, float]:
    """Each sense's share of all the movement, in one match. What a program writes to its memory counts as an action."""
    seat, rng, programs = engine.seats[side], np.random.default_rng(0), Programs.of([program])
    language, episodes = seat.language, _EPISODES if engine.game.compiled else _UNCOMPILED_EPISODES
    situations = draw_probes(engine, facing(side, program, others), episodes, rng, _SITUATIONS)[side]
    actions, moved = actions_in(engine, side, programs, situations), {}
    for name in [*seat.sense_names, *seat.noise]:
        if language.input_symbol(name) in program.symbols:
            first = language.input_registers[name]
            registers, shuffled = slice(first, first + 1 + language.inputs[name]), situations.copy()
            shuffled[registers] = situations[registers, rng.permutation(_SITUATIONS)]
            if name in seat.option_senses:  # such a sense may be the same for an option in every situation
                shuffled[registers] = shuffled[registers][..., rng.permutation(seat.options)]
            moved[name] = float(np.square(actions_in(engine, side, programs, shuffled) - actions).sum(dtype=float))
    return {name: distance / sum(moved.values()) for name, distance in moved.items() if distance}
