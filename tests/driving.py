"""Plays many episodes at once on NumPy, with every choice made by the test."""

import numpy as np

import arena
from arena.gp.parsing import parse
from arena.lanes.operations import FLOAT
from arena.lanes.value import Value
from arena.matches.rules.engine import engine_for
from arena.matches.rules.seats import LEGAL, sense_all
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.steppers import NumpyStepper


class Driver:
    def __init__(self, game, episodes, **options):
        self.engine = engine_for(arena.load_game(game, **options))
        self.game = self.engine.game
        idle = [parse(seat.language, {seat.role.choice: "0"}) for seat in self.engine.seats]
        self.stepper = NumpyStepper(self.engine, idle, episodes)
        self.stepper.begin(episode_starts(1, episodes))

    @property
    def state(self):
        return self.engine.states.load(self.stepper.memories[0])

    def senses(self, side, player=0):
        """Each sense as (episodes, options), with legality as `legal`."""
        seat, memory = self.engine.seats[side], self.stepper.memories[1 + side]
        seat.write_senses(memory, sense_all(self.game, seat.role, self.state, side))
        memory.commit()
        options = [seat.read_inputs(memory, player * seat.options + option) for option in range(seat.options)]
        return {
            "legal" if name == LEGAL else name: np.transpose([inputs[name].data for inputs in options])
            for name in seat.senses
        }

    def play(self, choices):
        """`choices[side][player]` is a legal option for each episode."""
        for seat, memory, players in zip(self.engine.seats, self.stepper.memories[1:], choices):
            for copy in range(seat.copies):
                player, option = divmod(copy, seat.options)
                rating = seat.language.output_registers[seat.role.choice]
                memory.write(rating * seat.copies + copy, Value.of(players[player] == option), FLOAT)
                memory.write(seat.language.input_registers[LEGAL] * seat.copies + copy, 1, FLOAT)
            memory.commit()
        self.stepper.advance()


def cells_of(vec):
    """One (x, y) for each episode."""
    return list(zip(vec.x.data.tolist(), vec.y.data.tolist()))
