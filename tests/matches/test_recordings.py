import numpy as np
import pytest

from arena import Disc, Text, Vec
from arena.game.shapes import plain, plain_shapes
from arena.lanes.memory import PlainMemory
from arena.lanes.parts import map_leaves
from arena.lanes.structures import leaves
from arena.matches.rules.engine import engine_of
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.steppers import stepper_for
from arena.matches.strategies.finding import find_strategy


@pytest.mark.parametrize("point", [list, np.array, tuple, lambda xy: Vec(*xy)])
def test_only_unchanged_shapes_are_shared(point):
    first = plain_shapes([Disc(point([0, 1]), 1), Disc(point([0, 1]), 1), Text((0, 0), 1)])
    drawn = [Disc(point([0, 1]), 1), Disc(point([0, 2]), 1), Text((0, 0), True), Disc((0, 0), 2)]
    second = plain_shapes(drawn, first)
    assert second == list(map(plain, drawn)) and second[0] is first[0]
    assert plain_shapes(drawn[:1], second) == first[:1]


def test_a_point_that_the_game_changes_in_place_is_followed():
    disc = Disc([0, 0], 1)
    before = plain_shapes([disc])
    disc.centre[0] = 5
    assert (before[0].centre, plain_shapes([disc], before)[0].centre) == ((0, 0), (5, 0))


def test_a_state_loads_as_a_walk_over_its_leaves_gives_it():
    engine = engine_of("soccer")
    stepper = stepper_for(engine, [find_strategy("chaser", engine, "team").compile(engine)] * 2)
    stepper.play(episode_starts(1, 1, rotations=2))
    states, memory = engine.states, PlainMemory(stepper.memories[0].rows)
    slow = map_leaves(lambda path, _: memory.read(states.rows[path], states.kinds[path]), "state", states.example)
    assert leaves(stepper.state()) == leaves(slow)
