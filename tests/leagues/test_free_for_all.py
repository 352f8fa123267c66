"""Leagues, cross-play and sweeps of a game with one role and three or more sides."""

import csv
import shlex

import numpy as np
import pytest
from sided_games import SHAPES, auction, cards

import arena
from arena.matches.rules.engine import engine_of
from arena.matches.stepping.episode import Episode
from arena.matches.strategies.finding import find_strategy


@pytest.mark.parametrize("sides", [3, 4])
def test_an_episode_goes_to_the_entrant_whose_seats_place_better(sides, tmp_path):
    game, options = auction(tmp_path), {"sides": sides}
    league = arena.league(game, ["low", "random"], options=options, episodes=25, seed=2, threads=1)
    engine, outcomes, earned = engine_of(game, options), [], []
    lineup = [find_strategy(name, engine, "bidder").compile(engine) for name in (["low", "random"] * 2)[:sides]]
    for index in range(24):
        episode = Episode(engine, lineup, 2, index)
        while not episode.over:
            episode.advance()
        scores = np.roll(episode.scores, -episode.rotation)
        places = [sum(score > other for other in scores) + sum(score == scores) / 2 for score in scores]
        outcomes.append(np.sign(np.mean(places[::2]) - np.mean(places[1::2])))
        earned.append(scores[::2].mean())
    (low,) = (standing for standing in league.standings if standing.name == "low")
    assert (league.episodes, low.wins, low.draws, low.losses) == (24, *map(outcomes.count, (1, 0, -1)))
    assert low.score_low < low.score == pytest.approx(np.mean(earned), abs=1e-5) and low.score < low.score_high


def test_the_best_leads_and_a_match_can_be_watched_again(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    league = arena.league(auction(tmp_path), ["random", "hinted", "low"], seed=1, threads=1, out="league")
    assert league.standings[0].name == "hinted" and league.standings[0].low > league.standings[1].rating
    with (tmp_path / "league" / "matches.csv").open(encoding="utf-8-sig") as file:
        command = shlex.split(next(csv.DictReader(file))["watch"])
    cli(*command[1:], "--export", "match.png")
    assert (tmp_path / "match.png").exists()


def test_a_bot_plays_as_its_strategy_does_and_a_broken_one_forfeits(tmp_path):
    (tmp_path / "high.py").write_text("def act(rank):\n    return {'card': rank}\n")
    (tmp_path / "sulk.py").write_text("def act(rank):\n    return {'card': 1 / int(rank < 1)}\n")
    game, settings = cards(tmp_path), {"episodes": 36, "seed": 1, "threads": 1}
    scripted, coded = (arena.league(game, [high, "random"], **settings) for high in ("high", tmp_path / "high.py"))
    assert coded.matches == scripted.matches and not coded.forfeits
    (forfeit,) = arena.league(game, ["high", tmp_path / "sulk.py"], **settings).forfeits
    assert (forfeit.name, forfeit.opponent) == ("sulk", "high")


def test_in_cross_play_the_column_takes_the_other_sides(tmp_path):
    game = auction(tmp_path)
    table = arena.cross_play(game, ["low", "random"], ["random"], episodes=30, seed=1)
    played = arena.play(game, "low", "random", "random", episodes=30, seed=1)
    assert table.wins[0, 0].tolist() == [played.wins[0], sum(played.wins[1:])]
    assert table.scores[0, 0].tolist() == pytest.approx([played.scores[0], np.mean(played.scores[1:])])
    assert table.shares[1, 0] == 0.5


def test_a_sweep_prefers_the_longer_runs(tmp_path):
    auction(tmp_path)
    (tmp_path / "study.toml").write_text(
        'game = "auction.py"\nseeds = 3\nmethod = "plain"\n'
        "[treatments.short]\ngenerations = 1\npopulation = 4\nelites = 1\n[treatments.long]\ngenerations = 15\n"
    )
    arena.sweep(tmp_path / "study.toml", out=tmp_path / "out", workers=1)
    with (tmp_path / "out" / "runs.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    short, long = ([float(row["quality"]) for row in rows if row["treatment"] == name] for name in ("short", "long"))
    assert max(short) < min(long)


@pytest.mark.parametrize(("shape", "words"), [("one side", "needs an opponent"), ("three roles", "one role or two")])
def test_other_games_are_refused(shape, words, tmp_path):
    with pytest.raises(arena.ArenaError, match=words):
        arena.league(auction(tmp_path), ["low", "random"], options=SHAPES[shape])
