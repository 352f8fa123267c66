import pytest
from memory_games import Glimpse, Turns, strategy

import arena
from arena.matches.rules.engine import engine_of

SMALL = {"method": "plain", "population": 48, "episodes": 8, "threads": 1}


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_goal_that_shows_only_at_first_is_reached_with_memory_and_not_without(seed):
    def score(memory):
        champion = arena.evolve(Glimpse, memory=memory, generations=15, seed=seed, **SMALL).champions["walker"]
        assert bool(champion.memory) == bool(memory)
        return arena.play(Glimpse, champion, "random", episodes=2000, seed=100 + seed).scores[0]

    assert score(memory=1) > 0.95
    assert abs(score(memory=0)) < 0.1


def test_a_game_may_ask_for_memory_itself(monkeypatch):
    monkeypatch.setattr(Glimpse, "settings", {"memory": 2})
    assert arena.evolve(Glimpse, generations=15, seed=1, **SMALL).champions["walker"].memory


@pytest.mark.parametrize("surrogate", [False, True])
def test_a_run_with_memory_resumes_and_gives_its_generations(tmp_path, surrogate):
    settings = SMALL | {"memory": 2, "seed": 1, "population": 16, "options": {"steps": 12}, "surrogate": surrogate}
    whole = arena.evolve("predator-prey", generations=4, **settings)
    arena.evolve("predator-prey", generations=2, out=tmp_path / "run", **settings)
    assert arena.resume(tmp_path / "run", generations=4).champions == whole.champions
    pasts = [f"{tmp_path / 'run'}@{generation}" for generation in range(1, 5)]
    assert any("[memory]" in arena.show(past) for past in pasts)
    assert arena.cross_play("predator-prey", pasts, pasts, options={"steps": 12}, seed=1).shares.shape == (4, 4)


def test_a_run_gets_the_memory_that_its_start_needs():
    game = engine_of(Glimpse).game
    keeper = strategy(game, {"seen": 0, "sign": -1}, seen="seen - goal", sign="sign", move="sign * seen")
    champion = arena.evolve(Glimpse, start=[keeper, "random"], generations=1, seed=1, **SMALL).champions["walker"]
    assert arena.play(Glimpse, champion, "random", seed=2).scores[0] == pytest.approx(1)
    assert any(one.memory for one in arena.strategy_optimizer(Glimpse, start=[keeper], population=8, seed=1).ask())


def test_a_run_cannot_start_from_a_mixed_team():
    idle = strategy(engine_of(Turns).game, take="0", say="0")
    with pytest.raises(arena.ArenaError, match="mixed team"):
        arena.evolve(Turns, start=[arena.Strategy.team([idle, idle])], generations=1, **SMALL)
