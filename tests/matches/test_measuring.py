from dataclasses import dataclass
from itertools import product

import numpy as np
import pytest

from arena import Choice, Game, GameError, Policy, Role, Vec
from arena.gp.parsing import parse
from arena.matches.measuring import chances_of_best, measure
from arena.matches.rules.engine import engine_for


@dataclass
class State:
    target: int
    banned: int = -1


class Darts(Game):
    def roles(self):
        return [Role("thrower", {"aim": Choice("a", "b", "c"), "lean": Vec}, players=2), Role("wind", {"gust": float})]

    def start(self, random):
        return State(random.integer(3))

    def sense(self, state, side, player):
        return {"target": state.target + player}

    def sense_option(self, state, side, player, option):
        return {"place": option}

    def legal(self, state, side, player, option):
        return state.banned != option

    def step(self, state, actions, random):
        return state


class MeasuredDarts(Darts):
    def measures(self, policy):
        return {"hits": np.trace(policy.chances([State(0), State(1), State(2)], 0))}


class PlainDarts(Darts):
    compiled = False

    def sense_option(self, state, side, player, option):
        return {"place": option if state.target >= 0 else 0}


def program_of(engine, aim):
    return parse(engine.language("thrower"), {"aim": aim, "lean": "vec(place / 4, 9)"})


def policy_of(aim, game=Darts):
    engine = engine_for(game())
    return Policy(engine, "thrower", program_of(engine, aim))


@pytest.mark.parametrize("game", [Darts, PlainDarts])
def test_without_noise_the_first_best_legal_option_is_certain(game):
    policy, states = policy_of("-abs(place - target)", game), [State(0), State(1), State(1, banned=1)]
    assert policy.chances(states, 0).tolist() == [[1, 0, 0], [0, 1, 0], [1, 0, 0]]
    assert policy.chances(states, 0, player=1).tolist() == [[0, 1, 0], [0, 0, 1], [0, 0, 1]]
    actions = policy.actions(states, 0, player=1)
    assert actions.aim.data.tolist() == [1, 2, 2]
    assert (actions.lean.x.data.tolist(), actions.lean.y.data.tolist()) == ([0.25, 0.5, 0.5], [1, 1, 1])


def test_a_legal_option_rated_nan_beats_an_illegal_one():
    policy = policy_of("exp(88) * exp(88) * (place - place)")
    assert policy.chances([State(0, banned=0)], 0).tolist() == [[0, 1, 0]]


@pytest.mark.parametrize(
    ("aim", "banned", "expected"),
    [
        ("noise", -1, [1 / 3, 1 / 3, 1 / 3]),
        ("noise_vector.y", 1, [1 / 2, 0, 1 / 2]),
        ("noise + place", 2, [1 / 8, 7 / 8, 0]),
        ("1 if noise > 0 else 0", -1, [5 / 8, 1 / 4, 1 / 8]),
    ],
)
def test_noise_gives_the_chances_worked_out_on_paper(aim, banned, expected):
    assert policy_of(aim).chances([State(0, banned)], 0)[0] == pytest.approx(expected, abs=1e-3)


def test_chances_count_every_combination_of_draws():
    ratings = np.random.default_rng(0).integers(4, size=(30, 3, 5)).astype(float)
    for rated, chances in zip(ratings, chances_of_best(ratings)):
        winners = np.argmax(list(product(*rated)), axis=1)
        assert chances == pytest.approx(np.bincount(winners, minlength=3) / len(winners))


def test_a_role_without_a_choice_has_actions_but_no_chances():
    engine = engine_for(Darts())
    policy = Policy(engine, "wind", parse(engine.language("wind"), {"gust": "target / 2"}))
    assert policy.actions([State(1), State(5)], 1).gust.data.tolist() == [0.5, 1]
    with pytest.raises(TypeError, match="needs a role with a Choice"):
        policy.chances([State(1)], 1)


@pytest.mark.parametrize(("game", "expected"), [(Darts, {}), (MeasuredDarts, {"hits": 3})])
def test_measure_gives_the_games_figures(game, expected):
    engine = engine_for(game())
    assert measure(engine, "thrower", program_of(engine, "-abs(place - target)")) == expected


def test_measures_of_the_wrong_shape_are_the_games_fault():
    class Faulty(Darts):
        def measures(self, policy):
            return 0.5

    engine = engine_for(Faulty())
    with pytest.raises(GameError, match="must return a dict"):
        measure(engine, "thrower", program_of(engine, "0"))
