"""A hybrid run keeps to its budget and its size cap, at any size of population."""

import pytest
from guesses import TUNED, guess, hybrid_run

import arena
from arena.coevolution.hybrid.search import START_GENERATIONS
from arena.coevolution.job import GameJob
from arena.evolution.game_settings import game_settings
from arena.matches.rules.engine import engine_of
from arena.matches.runner import Runner
from arena.matches.strategies.finding import find_strategies

TOPOLOGIES = ["single-elimination", "round-robin", "random-pairing", "k-random"]


def search_of(game, against=0, **settings):
    """`against` is how many opponents are given for the last role."""
    engine = engine_of(game)
    chosen = game_settings(engine, {"method": "hybrid", "seed": 1, "episodes": 2} | settings)
    opponents = find_strategies("random", engine)[-1:] * against
    return GameJob(game=engine.game, settings=chosen, against=opponents).build(1)


def assert_cost_is_a_bound(search, generations):
    """What `cost` promises covers the generation, and the finish if the run were to end there."""
    for generation in range(1, generations + 1):
        most = search.spent + search.cost(generation)
        search.step(generation, 0.0)
        spent = search.spent
        assert spent <= most, generation
        if generation in (1, START_GENERATIONS, generations):
            search.finish()
            assert search.spent <= most, generation
            search.referee.state.spent = spent


@pytest.mark.parametrize("topology", TOPOLOGIES)
@pytest.mark.parametrize("population", [2, 3, 5, 7, 33])
def test_small_populations_run_under_every_topology_within_their_cost(game, population, topology):
    assert_cost_is_a_bound(search_of(game, population=population, topology=topology), START_GENERATIONS + 1)


@pytest.mark.parametrize(
    ("population", "against", "rounds"), [(2, 0, 16), (100, 0, 16), (1000, 0, 4), (2, 1, 10), (60, 3, 10), (7, 30, 10)]
)
def test_the_cost_of_a_round_is_a_bound(game, population, against, rounds):
    assert_cost_is_a_bound(search_of(game, against, population=population), START_GENERATIONS + rounds)


@pytest.mark.parametrize("against", [[], ["random"]])
@pytest.mark.parametrize("budget", [300, 1500, 4001, 12_000])
def test_a_budget_is_mostly_used_and_never_exceeded(game, budget, against):
    result = hybrid_run(game, population=12, episodes=2, budget=budget, against=against)
    assert budget / 3 < result.all_matches <= budget


def test_every_match_that_is_played_is_counted(game, monkeypatch):
    episodes, play = [], Runner.play

    def counting(self, lineups, seed, count, *rest):
        episodes.append(len(lineups) * count)
        return play(self, lineups, seed, count, *rest)

    engine_of(game).compile()
    monkeypatch.setattr(Runner, "play", counting)
    result = hybrid_run(game, episodes=4)
    assert 4 * result.matches == result.steps < sum(episodes) <= 4 * result.all_matches


def test_a_budget_too_small_for_one_generation_is_refused(game):
    with pytest.raises(arena.ArenaError, match="One generation needs a budget of"):
        hybrid_run(game, budget=5)


SHAPES = {
    "vector": {},
    "choice": {"actions": "pick=Choice('a', 'b'), size=float", "gain": "mine.pick * target.x + mine.size * target.y"},
}


@pytest.mark.parametrize("max_nodes", [3, 8, 25])
@pytest.mark.parametrize("shape", SHAPES)
def test_no_leader_and_no_champion_is_larger_than_max_nodes(tmp_path, shape, max_nodes):
    game, sizes = guess(tmp_path, **SHAPES[shape]), []

    def note(generation):
        sizes.append(generation.record["roles"]["player"]["best_nodes"])

    champion = hybrid_run(game, max_nodes=max_nodes, generations=TUNED + 4, callback=note).champions["player"]
    assert max(sizes) <= max_nodes and len(champion.compile(engine_of(game)).symbols) <= max_nodes


@pytest.mark.parametrize(("game", "budget"), [("pursuit", 1000), ("pursuit", 100), ("grid-soccer", 50)])
def test_a_budget_too_small_for_the_usual_population_gets_a_smaller_one(game, budget):
    result = arena.evolve(game, budget=budget, seed=1)
    assert result.generations > 1
    assert result.all_matches <= budget
