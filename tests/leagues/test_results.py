import math
import random
from collections import Counter

import pytest
from hands import HANDS, write_game, write_hand

import arena
from arena.errors import ArenaError

LADDER = {"ladder": True, "luck": 1}
TOPOLOGIES = ["round-robin", "k-random", "random-pairing", "single-elimination"]


def rungs(count, role=""):
    return [
        arena.Strategy(game="hands", role=role, program={"hand": str(n / count)}, name=f"{role}rung{n}")
        for n in range(count)
    ]


def by_names(league):
    return {(league.standings[m.a].name, league.standings[m.b].name): m[2:] for m in league.matches}


@pytest.mark.parametrize("compiled", [True, False])
def test_rock_paper_and_scissors_are_level_and_form_a_cycle(cli, tmp_path, compiled):
    files = [write_hand(tmp_path / f"{hand}.toml", hand) for hand in HANDS]
    result = cli("league", write_game(tmp_path, compiled), *files, "--json", "--threads", 1).json
    assert [(s["rating"], s["wins"], s["draws"], s["losses"]) for s in result["standings"]] == [(1500, 16, 0, 16)] * 3
    assert result["cycles"] == [["paper", "rock", "scissors"]]
    assert (tmp_path / result["page"]).is_file()


def test_rock_paper_and_scissors_in_two_roles_form_a_cycle_of_six(game, tmp_path):
    files = [write_hand(tmp_path / role / f"{hand}.toml", hand, role) for hand in HANDS for role in ("left", "right")]
    league = arena.league(game, files, options={"two_roles": True})
    assert (league.cycles, league.cycle_count) == ([["paper", "rock", "scissors"] * 2], 1)


def test_an_unbeaten_entrant_has_a_finite_rating_and_shaping_wins_nothing(game):
    top = arena.league(game, rungs(4), options={"ladder": True}).standings[0]
    assert (top.name, top.wins, top.losses) == ("rung3", 48, 0)
    assert 1500 < top.low < top.rating < top.high < math.inf


def test_nothing_but_draws_gives_level_ratings(game, tmp_path):
    league = arena.league(game, [write_hand(tmp_path / f"{name}.toml", "rock") for name in "abc"])
    assert [(s.rank, s.rating, s.draws) for s in league.standings] == [(1, 1500, 32)] * 3


@pytest.mark.parametrize("topology", TOPOLOGIES)
@pytest.mark.parametrize("two_roles", [False, True])
def test_order_and_threads_change_nothing(game, topology, two_roles):
    entrants = rungs(5, "left") + rungs(7, "right") if two_roles else rungs(11)
    given = {"topology": topology, "opponents": 3, "seed": 4, "options": LADDER | {"two_roles": two_roles}}
    first = arena.league(game, entrants, threads=1, **given)
    assert arena.league(game, random.Random(1).sample(entrants, len(entrants)), threads=2, **given) == first
    assert sum(s.wins + s.draws + s.losses for s in first.standings) == 2 * 16 * len(first.matches)
    assert all(s.wins + s.draws + s.losses for s in first.standings)


@pytest.mark.parametrize(("topology", "matches"), list(zip(TOPOLOGIES, [55, 17, 6, 10])))
def test_each_topology_plays_its_number_of_matches(game, topology, matches):
    assert len(arena.league(game, rungs(11), topology=topology, opponents=3).matches) == matches


def test_opponents_alone_means_k_random(game):
    assert arena.league(game, rungs(6), opponents=2).topology == "k-random"


def test_a_late_entrant_leaves_other_pairs_alone(game):
    entrants = rungs(6)
    before = by_names(arena.league(game, entrants[:2] + entrants[3:], seed=2, options=LADDER, episodes=7))
    after = by_names(arena.league(game, entrants, seed=2, options=LADDER, episodes=7))
    assert len(set(before.values())) > 2
    assert before.items() < after.items()


@pytest.mark.parametrize(("name", "entrants"), [("soccer", "chaser keeper"), ("predator-prey", "chaser fleer")])
def test_every_match_is_the_one_that_play_gives(name, entrants):
    league = arena.league(name, ["random", *entrants.split()], seed=3, threads=1)
    for (a, b), result in by_names(league).items():
        played = arena.play(name, a, b, seed=3, threads=1)
        assert result == (played.wins[0], played.draws, played.wins[1], *played.scores)


@pytest.mark.parametrize("two_roles", [False, True])
def test_a_bracket_agrees_with_the_matches(game, two_roles):
    entrants = rungs(6, "left") + rungs(3, "right") if two_roles else rungs(11)
    options = LADDER | {"two_roles": two_roles}
    league = arena.league(game, entrants, topology="single-elimination", options=options, seed=5)
    table, losses = league.cross_table(), Counter()
    for duel in league.bracket:
        assert duel.points == tuple(16 * table[pair] for pair in zip(duel.rivals, duel.opponents))
        assert duel.points[duel.rivals.index(duel.winner)] == max(duel.points)
        losses[sum(duel.rivals) - duel.winner] += 1
    assert set(losses.values()) == {1}
    assert {s.role: s.name for place, s in enumerate(league.standings) if place not in losses} == league.winners


def test_a_knock_out_of_one_entrant_a_role_still_plays(game):
    assert len(arena.league(game, "random", topology="single-elimination", options={"two_roles": True}).matches) == 1


@pytest.mark.parametrize("given", [{"topology": "swiss"}, {"opponents": 0}, {"episodes": 0}, {"seed": -1}])
def test_bad_settings_are_refused_before_anything_is_written(game, tmp_path, given):
    with pytest.raises(ArenaError, match=next(iter(given))):
        arena.league(game, rungs(3), out=tmp_path / "out", **given)
    assert not (tmp_path / "out").exists()


def intervals(league):
    return [value for s in league.standings for value in (s.rating, s.low, s.high)]


def test_repeating_a_game_with_no_chance_narrows_no_interval(game):
    once, often = (arena.league(game, rungs(2), options={"ladder": True}, episodes=n) for n in (2, 1000))
    assert intervals(often) == pytest.approx(intervals(once))
    best, worst = often.standings
    assert (best.wins, best.distinct_episodes) == (1000, 2)
    assert best.low < worst.high


def test_more_episodes_of_a_game_of_chance_narrow_the_intervals(game):
    few, many = (arena.league(game, rungs(2), options=LADDER, episodes=n, seed=1).standings[0] for n in (10, 1000))
    assert many.distinct_episodes == 1000
    assert many.high - many.low < (few.high - few.low) / 5


def test_a_noisy_entrant_lends_no_certainty_to_pairs_that_repeat_themselves(game):
    entrants = [arena.Strategy(game="hands", program={"hand": hand}, name=hand) for hand in ("1", "0.9", "noise / 2")]
    first, second, last = arena.league(game, entrants, options={"ladder": True}, episodes=1000, seed=1).standings
    assert [(s.name, s.distinct_episodes) for s in (first, second)] == [("1", 1002), ("0.9", 1002)]
    assert first.low < second.high
    assert all(s.low < s.rating < s.high for s in (first, second, last))


@pytest.mark.parametrize("two_roles", [False, True])
def test_groups_that_never_met_are_not_ranked_against_each_other(game, two_roles):
    entrants = rungs(3, "left") + rungs(3, "right") if two_roles else rungs(6)
    league = arena.league(game, entrants, topology="random-pairing", options=LADDER | {"two_roles": two_roles}, seed=1)
    assert league.groups == 3
    assert sorted(league.standings[m.a].group for m in league.matches) == [1, 2, 3]
    assert all(league.standings[m.a].group == league.standings[m.b].group for m in league.matches)
    expected = [(1, 1), (2, 1), (3, 1)] * 2 if two_roles else [(group, rank) for group in (1, 2, 3) for rank in (1, 2)]
    assert [(s.group, s.rank) for s in league.standings] == expected


def test_every_output_shows_the_groups(cli, game, tmp_path):
    files = [write_hand(tmp_path / f"{name}.toml", number / 4) for number, name in enumerate("abcd")]
    command = ["league", game, *files, "--topology", "random-pairing", "--seed", 1]
    assert "2 groups never met" in cli(*command, "--out", "out").out
    assert [s["group"] for s in cli(*command, "--json").json["standings"]] == [1, 1, 2, 2]
    assert [line[-1] for line in (tmp_path / "out" / "standings.csv").read_text().splitlines()[1:]] == list("1122")
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "2 groups never met" in page
    assert "Top rated" not in page


def test_a_league_in_a_notebook(game):
    named = arena.Strategy(game="hands", program={"hand": "0"}, name="<b>paper")
    league = arena.league(game, [named, "stone", "<i>"])
    frame = league.to_frame()
    assert frame[["name", "rank", "wins"]].values.tolist() == [["<b>paper", 1, 16], ["stone", 2, 0]]
    shown = league._repr_html_()
    assert "&lt;b&gt;paper" in shown
    assert "<i>" not in shown
