import numpy as np
import pytest

import arena
from arena.gp.programs import Programs
from arena.matches.rules.engine import engine_of
from arena.matches.stepping.distinct import distinct_episodes

SOURCE = """
from dataclasses import dataclass

from arena import Game, Number, Role, option, where


@dataclass
class State:
    start: Number = 0
    gust: Number = 0.0
    lead: Number = 0


class Race(Game):
    starts: int = option(1)
    wind: float = option(0.0)
    steps = 2
    compiled = COMPILED

    def roles(self):
        return [Role("runner", {"pace": float})]

    def start(self, random):
        return State(random.integer(self.starts))

    def step(self, state, actions, random):
        gust = self.wind * random.uniform(-1, 1)
        return State(state.start, gust, where(actions[0][0].pace + gust > actions[1][0].pace, 1, -1))

    def score(self, state):
        return state.lead, -state.lead
"""


@pytest.fixture(scope="module", params=[True, False], ids=["compiled", "uncompiled"])
def race(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("game") / "race.py"
    path.write_text(SOURCE.replace("COMPILED", str(request.param)))
    return path


def counts(game, paces, pairs, episodes, **options):
    engine = engine_of(game, options)
    programs = Programs.of(arena.Strategy(game="race", program={"pace": pace}).compile(engine) for pace in paces)
    return distinct_episodes(engine, [programs], np.array(pairs), 1, episodes).tolist()


@pytest.mark.parametrize(("options", "expected"), [({}, 2), ({"starts": 2}, 4), ({"wind": 0.1}, 1000)])
def test_each_start_counts_once_from_each_end_unless_chance_acts_later(race, options, expected):
    assert counts(race, ["0.5", "0"], [(0, 1)], 1000, **options) == [expected]


def test_noise_counts_only_where_it_changes_the_play(race):
    paces = ["0", "noise", "0 * noise", "0.5 + 0.1 * noise"]
    assert counts(race, paces, [(0, 1), (0, 2), (0, 3)], 1000) == [1000, 2, 2]


def test_a_long_match_is_estimated_from_its_first_episodes(race):
    (count,) = counts(race, ["0.5", "0"], [(0, 1)], 20_000, starts=100)
    assert count == pytest.approx(200, rel=0.25)


def test_matches_that_are_not_traced_take_the_count_of_their_kind(race):
    assert counts(race, ["0", "0.5", "noise"], [(0, 1), (0, 2)] * 70, 16) == [2, 16] * 70
