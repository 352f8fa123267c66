import logging
from itertools import pairwise

import numpy as np
import pytest
from game_files import UNCOMPILED, piles, sumo

import arena
from arena import ArenaError
from arena.coevolution.job import GameJob
from arena.evolution.game_settings import game_settings
from arena.evolution.loop import Loop
from arena.matches.rules.engine import engine_of
from arena.matches.runner import Runner
from arena.matches.strategies.game_runs import GameRun
from arena.surrogate import guarded

SMALL = {"options": {"steps": 30}, "seed": 1, "population": 24, "episodes": 4, "surrogate": True, "surplus": 3}
PREDATORS = SMALL | {"options": {"steps": 30, "tags_to_win": 1}}
TOPOLOGIES = ["single-elimination", "round-robin", "random-pairing", "k-random"]


def small(game, **changes):
    return (PREDATORS if game == "predator-prey" else SMALL | {"options": {"steps": 120}}) | changes


def search_for(game, **changes):
    settings = small(game, **changes)
    engine = engine_of(game, settings.pop("options"))
    return GameJob(game=engine.game, settings=game_settings(engine, settings)).build(1)


def outcome(result):
    payoff = result.surrogate
    counts = result.matches, result.all_matches, result.steps, payoff.saved, payoff.screened, payoff.accuracy
    return result.champions, counts, list(GameRun(result.folder).records())


@pytest.fixture
def played(monkeypatch):
    """The pairs of every batch of real matches."""
    batches, play = [], Runner.play
    monkeypatch.setattr(Runner, "play", lambda self, pairs, *rest: batches.append(pairs) or play(self, pairs, *rest))
    return batches


@pytest.mark.parametrize("game", ["soccer", "predator-prey"])
@pytest.mark.parametrize("topology", TOPOLOGIES)
def test_every_scheduled_match_is_played_audited_or_saved(game, topology, played):
    search = search_for(game, topology=topology, opponents=4, generations=5, population=16, predicted=0.5)
    Loop(search, search.settings).evolve()
    stats, tally, probes = search.surrogate_stats(), search.referee.state, 2
    assert stats.saved > 0 and stats.screened > 0 and 0 < tally.checks - probes <= stats.audited
    assert tally.spent - probes + stats.saved == 5 * search.evaluator.opponents.peers.matches
    assert tally.spent == sum(map(len, played)) + probes


@pytest.mark.parametrize("game", ["soccer", "predator-prey"])
@pytest.mark.parametrize("more", [{}, {"archive": 2, "sharing": True}, {"topology": "single-elimination"}])
def test_four_and_six_generations_equal_ten_on_other_threads(tmp_path, game, more):
    whole = arena.evolve(game, generations=10, out=tmp_path / "whole", threads=1, **small(game, **more))
    arena.evolve(game, generations=4, out=tmp_path / "parts", threads=2, **small(game, **more))
    assert whole.surrogate.saved > 0
    assert outcome(arena.resume(tmp_path / "parts", generations=10, threads=2)) == outcome(whole)


@pytest.mark.parametrize("budget", [30, 61, 250, 403])
def test_the_budget_covers_audits_probes_and_the_play_off(budget):
    result = arena.evolve("predator-prey", budget=budget, **PREDATORS)
    assert budget - 35 < result.all_matches <= budget and result.matches < result.all_matches


def test_a_champion_has_really_played(played):
    search, unplayed_leaders = search_for("predator-prey", generations=8, predicted=0.9), []

    def check(generation):
        pairs = np.concatenate(played)
        played.clear()
        for role, population in enumerate(generation.populations):
            champion = search.champions[role].programs[-1]
            assert champion.key() in {population.members[index].key() for index in pairs[:, role]}
            unplayed_leaders.append(np.nanargmax(population.fitness) not in pairs[:, role])

    Loop(search, search.settings).evolve(callback=check)
    assert any(unplayed_leaders)


def test_with_nothing_to_do_it_is_plain_evolution():
    common = PREDATORS | {"generations": 6, "opponents": 2, "archive": 1, "elites": 2, "playoff": 1}
    idle = arena.evolve("predator-prey", **common | {"surplus": 1, "predicted": 0, "pooling": False})
    plain = arena.evolve("predator-prey", **common | {"surrogate": False})
    assert (idle.champions, idle.matches, idle.steps) == (plain.champions, plain.matches, plain.steps)


@pytest.mark.parametrize(
    ("game", "options"), [("soccer", {"steps": 3}), ("predator-prey", {"steps": 3, "tags_to_win": 99})]
)
def test_only_draws_or_only_wins_are_really_played(game, options, caplog):
    with caplog.at_level(logging.WARNING, "arena"):
        result = arena.evolve(game, generations=4, **SMALL | {"options": options, "population": 48})
    assert (result.surrogate.saved, result.surrogate.screened, result.surrogate.fallbacks) == (0, 0, 3)
    assert caplog.text.count("all alike") == 1


def test_a_tiny_population_waits_for_data(caplog):
    result = arena.evolve("predator-prey", generations=5, **PREDATORS | {"population": 2})
    assert (result.matches, result.surrogate.fallbacks) == (10, 4) and "too little data" in caplog.text


def test_poor_audits_set_it_aside_and_auditing_goes_on(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(guarded, "RECENT_AUDITS", 10)
    arena.evolve("predator-prey", generations=14, predicted=0.9, min_accuracy=1, out=tmp_path / "run", **PREDATORS)
    states = [record["surrogate"] for record in GameRun(tmp_path / "run").records()]
    doubted = [(now, then) for now, then in pairwise(states) if "audited" in str(now["doubt"])]
    assert doubted and "too few of its audited" in caplog.text
    assert all(now["saved"] == then["saved"] and now["audited"] < then["audited"] for now, then in doubted)


def test_memory_stays_bounded():
    search = search_for("predator-prey", generations=24, alpha=0.5)
    Loop(search, search.settings).evolve()
    forecaster, (first, second) = search.surrogate.model, search.surrogate.state.seats
    assert len(forecaster.played.results) == len(first.programs) == len(second.programs) == forecaster.capacity
    assert [len(ensemble.members) for ensemble in forecaster.ensembles] == [7, 7]


def test_the_svms_predict_matches_and_a_coin_does_not():
    common = PREDATORS | {"generations": 4, "topology": "round-robin", "predicted": 0.5}
    svm, coin = (arena.evolve("predator-prey", predictor=name, **common).surrogate for name in ("svm", " Coin"))
    assert svm.accuracy > 0.7 and 0.35 < coin.accuracy < 0.65


@pytest.mark.parametrize("write", [piles, lambda folder: sumo(folder, UNCOMPILED)])
def test_uncompiled_games(tmp_path, write):
    result = arena.evolve(
        write(tmp_path), surrogate=True, seed=1, population=20, opponents=2, generations=2, episodes=2, threads=1
    )
    assert result.surrogate.screened > 0 and result.surrogate.saved > 0


def test_its_defaults_give_way_to_the_user():
    def chosen(game, **given):
        settings = game_settings(engine_of(game, {}), {"surrogate": True} | given)
        return settings.population, settings.opponents, settings.archive, settings.elites

    assert chosen("soccer") == (128, 1, 0, 25) and chosen("predator-prey") == (64, 1, 0, 12)
    assert chosen("soccer", population=500, archive=3) == (500, 1, 3, 100)


def test_a_game_s_own_long_run_and_sharing_give_way_to_it(monkeypatch):
    def chosen(own, **given):
        engine = engine_of("soccer", {})
        monkeypatch.setattr(type(engine.game), "settings", own, raising=False)
        settings = game_settings(engine, {"surrogate": True} | given)
        return settings.budget, settings.generations, settings.sharing

    long = {"budget": 500_000, "sharing": True}
    assert chosen(long) == chosen({}) == (20_000, None, False)
    assert chosen(long, generations=7, sharing=True) == (None, 7, True)
    assert chosen(long, budget=90_000) == (90_000, None, False)
    assert chosen({"budget": 900}) == (900, None, False) and chosen({"generations": 10}) == (20_000, 10, False)


def test_slips_are_pointed_out(caplog):
    game_settings(engine_of("soccer", {}), {"alpha": 0.1})
    assert "'alpha' is ignored" in caplog.text
    with pytest.raises(ArenaError, match="Lower surplus"):
        arena.evolve("soccer", surrogate=True, surplus=1000)


def test_output_and_report_say_whether_it_paid(cli):
    flags = "evolve", "predator-prey", "--surrogate", "--generations", 3, "--seed", 1, "--episodes", 2
    assert "real matches" in cli(*flags).out
    document = cli(*flags, "--out", "run", "--json").json
    assert document["surrogate"]["saved"] > 0 and document["surrogate"]["seconds_spent"] > 0
    assert "Did the surrogate pay?" in arena.report("run", samples=2, episodes=2).page.read_text(encoding="utf-8")
