"""Runs of games with one side, and with three or more."""

import pygame
import pytest
from sided_games import SHAPES, auction
from viewer_games import Window

import arena

every_shape = pytest.mark.parametrize("options", SHAPES.values(), ids=SHAPES)
SMALL = {"population": 24, "elites": 2, "seed": 1, "threads": 1}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return auction(tmp_path_factory.mktemp("sides"))


def lead_over_script(game, options, champion, side):
    """On unseen starts, among scripts."""
    scores = []
    for own in (champion, "hinted"):
        players = [own if index == side else "hinted" for index in range(options["sides"])]
        scores.append(arena.play(game, *players, options=options, episodes=300, seed=99).scores[side])
    return scores[0] - scores[1]


@every_shape
@pytest.mark.parametrize("method", ["hybrid", "plain"])
def test_a_run_learns_resumes_and_can_be_looked_at(game, options, method, tmp_path):
    settings, run = SMALL | {"options": options, "method": method}, tmp_path / "run"
    whole = arena.evolve(game, generations=24, **settings)
    arena.evolve(game, generations=22, out=run, **settings)
    resumed = arena.resume(run, generations=24, threads=1)
    assert [c.program for c in resumed.champions.values()] == [c.program for c in whole.champions.values()]
    for side, champion in enumerate(whole.champions.values()):
        assert lead_over_script(game, options, champion, side) > 0.2
    if method == "hybrid":
        arena.report(run, samples=4, threads=1)
        page = (run / "report.html").read_text(encoding="utf-8")
        assert ("by placing" in page, "Beside the scripted" in page) == (options["sides"] > 1, options["sides"] == 1)
        for view in ("stages", "duel"):
            window = Window(run, view=view)
            window.press(pygame.K_o, pygame.K_s)
            assert len(window.timeline.recording.names) == options["sides"]


@every_shape
@pytest.mark.parametrize("topology", ["random-pairing", "k-random", "round-robin", "single-elimination"])
def test_every_topology_keeps_to_the_budget(game, options, topology):
    for method in ("hybrid", "plain"):
        settings = SMALL | {"population": 6, "options": options, "method": method, "topology": topology}
        assert 100 < arena.evolve(game, budget=400, **settings).all_matches <= 400


@pytest.mark.parametrize("method", ["hybrid", "plain"])
def test_given_opponents_fill_a_free_for_all(game, method):
    (champion,) = arena.evolve(game, against="hinted", method=method, generations=22, **SMALL).champions.values()
    assert lead_over_script(game, {"sides": 3}, champion, 0) > 0.2


@pytest.mark.parametrize("sides", [1, 3])
def test_tuning_mends_a_weight(game, sides, tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text('format = 1\ngame = "auction"\n[program]\nbid = "0.5 * hint"\n')
    tuned = arena.tune(game, file, options={"sides": sides}, budget=1500, seed=1, threads=1)
    assert lead_over_script(game, {"sides": sides}, tuned.strategy, 0) > 0


def test_a_counter_meets_the_target_on_every_other_side(game):
    assert arena.exploit(game, "hinted", budget=1000, seed=1, threads=1).share > 0.9


@pytest.mark.parametrize(
    ("shape", "settings", "words"),
    [
        ("one side", {"against": "low"}, "needs an opponent"),
        ("three roles", {"against": "low"}, "one role or two"),
        ("free-for-all", {"sharing": True}, "two sides"),
        ("free-for-all", {"surrogate": True}, "two sides"),
    ],
)
def test_what_has_no_meaning_is_refused(game, shape, settings, words):
    with pytest.raises(arena.ArenaError, match=words):
        arena.evolve(game, options=SHAPES[shape], **settings)
