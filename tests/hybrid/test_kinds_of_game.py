"""The hybrid method needs no settings for games of any shape."""

import numpy as np
import pytest
from guesses import TUNED, guess, hybrid_run

import arena
from arena.coevolution.hybrid.side import Side
from arena.coevolution.hybrid.terms import with_basis, with_new_terms
from arena.coevolution.referee import Referee
from arena.gp.growing import random_programs
from arena.gp.programs import Programs
from arena.gp.sums import every_term
from arena.matches.rules.engine import engine_of
from arena.matches.strategies.strategy import Strategy

NUMBER = {"senses": "x=target.x", "actions": "aim=float", "gain": "-abs(mine.aim - 0.6 * target.x + 0.2)"}
# In each, the best score is 0.
KINDS = {
    "vectors": {},
    "one sense": NUMBER,
    "no senses": NUMBER | {"senses": "", "gain": "-abs(mine.aim - 0.37)"},
    "no number senses": NUMBER | {"senses": "target=target"},
    "a vector from numbers": {"senses": "x=target.x, y=target.y"},
    "a vector from nothing": {"senses": "", "gain": "-(mine.aim - Vec(0.3, -0.6)).length()"},
    "senses in other units": NUMBER | {"senses": "x=100 * target.x"},
    "a bare choice": {
        "senses": "x=target.x",
        "actions": "pick=Choice('low', 'high')",
        "gain": "-1.0 * ((mine.pick == 1) != (target.x > 0.3))",
    },
    "a choice with a number": {
        "senses": "x=target.x",
        "actions": "pick=Choice('a', 'b', 'c'), aim=float",
        "gain": "-abs(mine.aim - 0.5 * target.x) - 0.5 * (mine.pick != 1)",
    },
    "own primitives": {"primitives": "cube, mirrored", "gain": "-(mine.aim - 0.7 * mirrored(target)).length()"},
    "two roles": {"roles": ["first", "second"]},
    "uncompiled": NUMBER | {"compiled": False, "primitives": "cube"},
}


def first_scores(game, *players, episodes=400):
    return [arena.play(game, player, "random", episodes=episodes, seed=9, threads=1).scores[0] for player in players]


@pytest.mark.parametrize("kind", KINDS)
def test_a_champion_comes_close_to_the_best_play(tmp_path, kind):
    game = guess(tmp_path, **KINDS[kind])
    champion, *_ = hybrid_run(
        game, generations=TUNED + 4, episodes=2 if kind == "uncompiled" else 16
    ).champions.values()
    evolved, random = first_scores(game, champion, "random")
    assert evolved > 0.25 * random


@pytest.mark.parametrize("kind", KINDS)
def test_new_terms_change_no_action_until_they_are_tuned(tmp_path, kind):
    engine, rng = engine_of(guess(tmp_path, **KINDS[kind])), np.random.default_rng(0)
    side = Side(Referee(engine, 0, 16), 0)
    programs, opponents = (random_programs(seat.language, 12, (0, 3), 40, rng) for seat in engine.seats)
    for index in range(len(programs)):
        sums = side.algebra.to_sums(programs[index])
        before = side.algebra.to_program(sums)
        behaviour = side.observe(before, [opponents[index]], rng).few()
        grown = with_new_terms(with_basis(sums, side.vocabulary), side.vocabulary, behaviour, rng)
        assert len(list(every_term(grown))) > len(list(every_term(sums)))
        assert not behaviour.changes(before, Programs.of([side.algebra.to_program(grown)])).any()


@pytest.mark.parametrize(
    "gain",
    [
        "0.0",
        "3.0",
        "float('nan')",
        "(2.0 + mine.aim * mine.aim) * 3e38",
        "where(target.x > 0.9, float('nan'), mine.aim)",
    ],
)
@pytest.mark.parametrize("roles", [["player"], ["first", "second"]])
def test_scores_that_tell_nothing_still_give_a_champion_that_can_be_saved(tmp_path, gain, roles):
    game = guess(tmp_path, **NUMBER | {"gain": gain, "roles": roles})
    result = hybrid_run(game, population=8, out=tmp_path / "run")
    assert list(result.champions) == roles
    for champion in result.champions.values():
        assert np.isfinite(champion.compile(engine_of(game)).constants).all()
    assert arena.resume(tmp_path / "run", threads=1).champions == result.champions


@pytest.mark.parametrize("method", ["hybrid", "plain"])
@pytest.mark.parametrize("topology", ["single-elimination", "k-random"])
def test_a_champion_keeps_away_from_scores_that_overflow(tmp_path, method, topology):
    game = guess(tmp_path, **NUMBER | {"gain": "where(mine.aim > 0.5, float('inf'), mine.aim - 2)"})
    champion = hybrid_run(game, method=method, topology=topology, population=192).champions["player"]
    (score,) = first_scores(game, champion, episodes=16)
    assert -2 < score <= -1.5


def test_a_given_opponent_is_exploited(tmp_path):
    game = rock_paper_scissors(tmp_path)
    rock = always(game, "player", "rock")
    champion = hybrid_run(game, against=[rock]).champions["player"]
    assert arena.play(game, champion, rock, episodes=400, seed=9, threads=1).scores[0] > 0.95


def rock_paper_scissors(folder):
    gain = "1.0 * ((mine.pick - theirs.pick) % 3 == 1) - 1.0 * ((mine.pick - theirs.pick) % 3 == 2)"
    return guess(folder, senses="", actions="pick=Choice('rock', 'paper', 'scissors')", gain=gain)


def matching_pennies(folder):
    gain = "(2.0 * (mine.pick == theirs.pick) - 1) * (1 - 2 * side)"
    return guess(folder, senses="", actions="pick=Choice('heads', 'tails')", gain=gain, roles=["even", "odd"])


def always(game, role, option):
    return Strategy(game=engine_of(game).game.name, role=role, program={"pick": f"is_{option}"})


@pytest.mark.parametrize("make", [rock_paper_scissors, matching_pennies])
def test_where_every_fixed_choice_loses_the_champion_mixes(tmp_path, make):
    """Its best counter would win a whole point from a fixed choice, and a third from an even mix of two of three."""
    game = make(tmp_path)
    champions, roles = hybrid_run(game, population=384, generations=TUNED + 6).champions, engine_of(game).roles
    for side, (role, other) in enumerate(zip(roles, reversed(roles))):
        for option in other.options:
            players = [champions[role.name], always(game, other.name, option)]
            played = arena.play(game, *(players[::-1] if side else players), episodes=4000, seed=9, threads=1)
            assert played.scores[side] > -0.25, option
