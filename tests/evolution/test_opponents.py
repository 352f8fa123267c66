"""The match evaluator alone, against a fixed pool."""

import numpy as np
import pytest
from pins.runs import GAME

import arena
from arena.coevolution.evaluator import MatchEvaluator
from arena.coevolution.opponents import Opponents, Pool
from arena.coevolution.referee import Referee
from arena.evolution.streams import Use
from arena.gp.parsing import parse
from arena.gp.programs import Programs
from arena.matches.rules.engine import engine_for
from arena.matches.runner import Runner
from arena.tournament.lineups import lineup


def programs(language, *moves):
    return Programs.of(parse(language, {"move": move}) for move in moves)


@pytest.mark.parametrize(("uneven", "role"), [(False, 0), (True, 0), (True, 1)])
def test_fitness_is_the_mean_result_against_the_guests_drawn_by_weight(uneven, role):
    engine = engine_for(arena.load_game(GAME, uneven=uneven))
    language, referee = engine.seats[0].language, Referee(engine, seed=3, episodes=4)
    members, pool = programs(language, "flag", "rival", "-flag"), programs(language, "flag + flag", "rival", "-rival")
    weighted = Pool(language, 2, pool, weights=np.array([1.0, 0.0, 5.0]))
    if uneven:
        sizes, pools = lineup(role, mine=3, theirs=0), lineup(role, mine=Pool(language, 0), theirs=weighted)
        populations = lineup(role, mine=members, theirs=Programs.of([]))
    else:
        sizes, pools, populations = [3], [weighted], [members]
    evaluator = MatchEvaluator(referee, Opponents(sizes, pools))
    assert evaluator.cost(7) == 6
    fitness = evaluator.evaluate(populations, 7)[role]

    runner = Runner(engine, lineup(role, mine=members, theirs=pool) if uneven else [Programs.joined([members, pool])])
    for member in range(3):
        pairs = [lineup(role, mine=member, theirs=guest + (0 if uneven else 3)) for guest in (0, 2)]
        assert fitness[member] == pytest.approx(runner.play(pairs, (3, 7, Use.STARTS), 4).fitness[:, role].mean())
    assert (evaluator.spent, evaluator.best) == (6, {role: fitness.argmax()})
