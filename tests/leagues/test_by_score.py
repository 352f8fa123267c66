"""Leagues of games that are judged by score, and the mean score in every standing."""

import json
import os

import numpy as np
import pandas as pd
import pytest
from dilemmas import DILEMMA, SIGNAL, write

import arena
from arena.matches.rules.engine import engine_of
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.steppers import stepper_for
from arena.matches.strategies.finding import baselines
from arena.tournament.scores import margin_of

FIELD = ["kind", "mean", "echo", "grudge", "random"]


@pytest.fixture(scope="module")
def dilemma(tmp_path_factory):
    return write(tmp_path_factory.mktemp("game"), "dilemma", DILEMMA)


@pytest.fixture(scope="module")
def signal(tmp_path_factory):
    return write(tmp_path_factory.mktemp("game"), "signalling", SIGNAL)


def by_name(league):
    return {standing.name: standing for standing in league.standings}


def test_the_one_that_earns_most_is_first_though_it_wins_least(dilemma, tmp_path):
    twin = arena.Strategy(game="dilemma", program={"give": "2 * other"}, name="twin")
    league = arena.league(
        dilemma, ["kind", "echo", "grudge", "mean", twin], options={"mistakes": 0}, seed=1, out=tmp_path
    )
    assert [(s.name, s.rank) for s in league.standings][2:] == [("twin", 1), ("kind", 4), ("mean", 5)]
    assert by_name(league)["echo"].score == pytest.approx((3 + 3 + 3 + 39 / 40) / 4)
    assert by_name(league)["echo"].wins == 0 < by_name(league)["mean"].wins
    assert all((s.rating, s.low, s.high) == (s.score, s.score_low, s.score_high) for s in league.standings)
    assert json.loads((tmp_path / "league.json").read_text())["judged_by"] == "score"
    assert pd.read_csv(tmp_path / "standings.csv").score.tolist() == pytest.approx([s.score for s in league.standings])
    assert pd.read_csv(tmp_path / "cross-table.csv", index_col="name").loc["mean", "kind"] == 5
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "judged by score" in page and "Ratings average" not in page


def test_a_game_that_declares_wins_is_rated_and_still_shows_scores(tmp_path):
    league = arena.league(write(tmp_path, "spite", DILEMMA, 'judged_by = "wins"'), FIELD, seed=1)
    first = league.standings[0]
    assert (league.judged_by, first.name) == ("wins", "mean")
    assert first.rating > 1500 and 1 < first.score_low < first.score < first.score_high < 5


def test_the_interval_is_students_over_the_starts(dilemma):
    """Worked out again from single episodes."""
    engine = engine_of(dilemma)
    programs = {name: one.compile(engine) for name, one in baselines(engine, "player").items()}
    starts, rows = episode_starts(3, 16, rotations=2), engine.result_rows.scores
    others = sorted(set(FIELD) - {"echo"})  # echo is first by name, so it is A in every match
    episodes = [stepper_for(engine, [programs["echo"], programs[name]]).play(starts)[rows][0] for name in others]
    by_start = np.mean(episodes, axis=0).reshape(8, 2).mean(axis=1)
    echo = by_name(arena.league(dilemma, FIELD, seed=3))["echo"]
    assert echo.score == pytest.approx(by_start.mean())
    assert echo.score_high - echo.score == pytest.approx(2.365 * by_start.std(ddof=1) / 8**0.5, rel=1e-3)


@pytest.mark.parametrize("schedule", [{}, {"opponents": 3}])
def test_intervals_hold_the_true_mean(dilemma, schedule):
    true = by_name(arena.league(dilemma, FIELD, episodes=20_000, seed=0))
    leagues = [arena.league(dilemma, FIELD, episodes=20, seed=seed, **schedule) for seed in range(1, 21)]
    held = [s.score_low <= true[s.name].score <= s.score_high for league in leagues for s in league.standings]
    assert np.mean(held) >= 0.88


def test_one_start_gives_no_interval(signal, tmp_path):
    league = arena.league(signal, ["honest", "liar", "trusting"], episodes=1, seed=1, out=tmp_path)
    assert [standing.name for standing in league.standings] == ["honest", "liar", "trusting"]
    assert json.loads((tmp_path / "league.json").read_text())["standings"][0]["score_low"] is None
    assert margin_of(np.array([1.0, np.nan]), np.ones(2)) == np.inf


def test_rivals_in_a_knock_out_play_a_third(dilemma, tmp_path):
    league = arena.league(dilemma, FIELD, topology="single-elimination", seed=2, out=tmp_path)
    table = league.cross_table()
    assert len(league.bracket) == len(FIELD) - 1
    for duel in league.bracket:
        assert duel.opponents[0] == duel.opponents[1] not in duel.rivals
        assert duel.points == tuple(table[rival, duel.opponents[0]] for rival in duel.rivals)
        assert duel.points[duel.rivals.index(duel.winner)] == max(duel.points)


@pytest.mark.skipif(os.name != "posix", reason="bots' processes need POSIX")
@pytest.mark.parametrize("topology", ["round-robin", "single-elimination"])
def test_a_forfeit_does_not_pay_where_scores_are_below_zero(signal, tmp_path, topology):
    bot = tmp_path / "broken.py"
    bot.write_text("def act(secret):\n    return {'say': 1 / 0}\n")
    league = arena.league(signal, ["honest", "liar", bot, "trusting"], topology=topology, seed=1, out=tmp_path / "out")
    standings = by_name(league)
    assert [standings[name].rank for name in ("honest", "liar", "broken")] == [1, 2, 3]
    assert standings["trusting"].score == pytest.approx((standings["honest"].score + standings["liar"].score) / 2)
    assert league.winners.get("sender", "honest") == "honest"
