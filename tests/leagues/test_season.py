"""A season's rounds, and the names in downloads from course sites."""

import json
import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from hands import write_hand

import arena
from arena.leagues import season_files

QUICK = {"episodes": 2, "seed": 1, "threads": 1, "options": {"ladder": True}}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hand_in(folder, files):
    for name, hand in files.items():
        write_hand(Path(folder, name), hand)
    return folder


def order(played):
    return [standing.name for standing in played.league.standings]


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock"}


def test_the_latest_entry_plays_and_the_others_keep_theirs(game):
    week1 = hand_in("w1", {"ann.toml": "0.1", "bob.toml": "0.2", "cy.toml": "0.3"})
    first = arena.season(game, week1, "s", title="Cup <b>", date="2026-09-07", **QUICK)
    assert (first.number, order(first), first.new) == (1, ["cy", "bob", "ann"], ["ann", "bob", "cy"])
    shutil.rmtree(week1)
    week2 = hand_in("w2", {"Ann (1).toml": "0.9", "bob.toml": "oops", "dee.toml": "0.25"})
    second = arena.season(game, week2, "s", date="2026-09-14", episodes=2, threads=1)
    assert order(second) == ["ann", "cy", "dee", "bob"]
    assert (second.new, second.resubmitted, second.kept) == (["dee"], ["ann"], ["bob", "cy"])
    assert [entry.name for entry in second.league.rejected] == ["w2/bob.toml"]
    assert order(arena.season(game, [], "s", episodes=2, threads=1)) == order(second)
    page = second.page.read_text()
    assert all(words in page for words in ("Cup &lt;b&gt;", "7 Sep", "14 Sep", 'href="round-2.html"'))
    assert all(Path("s", link).is_file() for link in re.findall(r'href="(round[^"]+)"', page))
    assert "2,2026-09-14,ann,hand,1," in Path("s/standings.csv").read_text()


@pytest.mark.parametrize(
    ("first", "later", "names"),
    [
        ("{}_123456{}_assignsubmission_file_/hands.toml", "{}_765432{}_assignsubmission_file/v2.toml", None),
        ("{}_123456{}_assignsubmission_file_s9988776.toml", "{}_765432{}_assignsubmission_file_/a/b.toml", None),
        ("{}_123456{}_5550001_hands.toml", "{}_LATE_123456{}_7654321_hands-1.toml", ["leeann", "王小明"]),
        ("Cup/{} - Week one.toml", "Cup/hands - {}(1).toml", None),
        ("{}/hands.toml", "{}/better.toml", None),
        ("{}_123456{}.toml", "{}.toml", None),
    ],
)
def test_a_student_keeps_one_name_and_no_number_is_stored(game, first, later, names):
    names = names or ["Ann Lee", "王小明"]
    hand_in("w1", {first.format(name, index): f"0.{index}" for index, name in enumerate(names)})
    assert order(arena.season(game, shutil.make_archive("w1", "zip", "w1"), "s", **QUICK)) == names[::-1]
    hand_in("w2", {later.format(names[0], 0): "0.9", later.format(names[1], 1): "oops"})
    second = arena.season(game, "w2", "s", **QUICK)
    assert (order(second), second.resubmitted, len(second.league.rejected)) == (names, names[:1], 1)
    for path, content in contents("s").items():
        assert not re.search(rb"123456[01]|765432[01]|9988776|5550001", content + bytes(path)), path


def test_a_plain_league_publishes_no_number_either(game):
    files = {"Ann Lee_1234560_assignsubmission_file_/hands.toml": "0", "leebo_1234561_5550001_hands.toml": "1"}
    files |= {"Ann Lee_1234562_assignsubmission_file_/hands.toml": "0", "cy_LATE_1234563_5550002_x.toml": "oops"}
    hand_in("w", files | {"hands - Dee Fox.toml": "0.5", "run_2024_1005_a/eve.toml": "0.6"})
    Path("w/gil_1234564_5550003_bot.py").write_text("def act():\n    return 1 / 0\n")
    league = arena.league(game, "w", out="out", allow_code=True, **QUICK)
    names = {"Ann Lee/hands", "Ann Lee/hands (2)", "leebo", "Dee Fox", "eve", "gil"}
    assert ({standing.name for standing in league.standings}, bool(league.forfeits)) == (names, True)
    for path, content in contents("out").items():
        assert not re.search(rb"123456[0-4]|555000[1-3]", content + bytes(path)), path


def test_namesakes_are_told_apart_or_else_refused(game):
    arena.season(game, hand_in("w1", {"lee_1001_501_a.toml": "0.1", "lee_1002_502_a.toml": "0.2"}), "s", **QUICK)
    second = arena.season(game, hand_in("w2", {"lee_1002_601_a.toml": "0", "lee_1003_602_a.toml": "1"}), "s", **QUICK)
    assert order(second) == ["lee (3)", "lee", "lee (2)"]
    third = arena.season(game, hand_in("w3", {"lee_77_assignsubmission_file_/a.toml": "0.5"}), "s", **QUICK)
    assert "Several students are called lee" in third.league.rejected[0].reason
    assert arena.season(game, hand_in("w4", {"lee (2).toml": "0.5"}), "s", **QUICK).resubmitted == ["lee (2)"]


def test_of_two_files_from_one_student_the_later_plays(game):
    with zipfile.ZipFile("w.zip", "w") as archive:
        for name, day, hand in (("a", 2, "0.9"), ("b", 1, "0.1")):
            member = zipfile.ZipInfo(f"Ann_1_assignsubmission_file_/{name}.toml", (2026, 9, day, 0, 0, 0))
            archive.writestr(member, write_hand(Path("x.toml"), hand).read_text())
    played = arena.season(game, ["w.zip", write_hand(Path("bob.toml"), "0.5"), "stone"], "s", **QUICK)
    assert (order(played), played.passed_over) == (["Ann", "bob", "stone"], ["w.zip/Ann/b.toml"])


def test_identical_entries_are_told_only_to_the_teacher(cli, game):
    hand_in("w", {"ann.toml": "0.5 * 1", "cy.toml": "0"})
    Path("w/bob.toml").write_text('format = 1\ngame = "hands"\n[program]\nhalf = "0.5"\nhand = "half*1" # mine')
    assert "Identical entries, which no page mentions: ann, bob" in cli("league", game, "w", "--season", "s").out
    result = cli("league", game, "--season", "s", "--out", "copy", "--json").json
    assert (result["round"], result["identical"], len(result["standings"])) == (2, [["ann", "bob"]], 3)
    assert json.loads(Path("copy/league.json").read_text())["standings"] == result["standings"]
    assert not any(b"identical" in content.lower() for content in contents("s").values())


def test_a_failed_round_leaves_the_season_as_it_was(game, monkeypatch):
    with pytest.raises(arena.ArenaError, match="two entrants"):
        arena.season(game, hand_in("w1", {"ann.toml": "0"}), "s", **QUICK)
    assert contents("s") == {}
    arena.season(game, hand_in("w1", {"bob.toml": "1"}), "s", **QUICK)
    before = contents("s")
    for wrong, words in (({"episodes": 0}, "episodes"), ({"date": "soon"}, "date"), ({"out": "w1"}, "other files")):
        with pytest.raises(arena.ArenaError, match=words):
            arena.season(game, "w1", "s", **QUICK | wrong)
    with pytest.raises(arena.ArenaError, match="season of hands"):
        arena.season("soccer", "random", "s")
    with monkeypatch.context() as patch:
        patch.setattr(season_files, "write_record", lambda *_: os.write(-1, b""))
        with pytest.raises(OSError, match="descriptor"):
            arena.season(game, hand_in("w2", {"cy.toml": "1"}), "s", **QUICK)
    assert contents("s") == before
    assert arena.season(game, "w2", "s", **QUICK).number == 2


def test_other_files_are_never_taken_for_a_season(game):
    hand_in("w", {"ann.toml": "0", "bob.toml": "1"})
    with pytest.raises(arena.ArenaError, match="other files"):
        arena.season(game, "w", "w", **QUICK)
    Path("w/season.json").write_text('{"year": 2026}')
    with pytest.raises(arena.ArenaError, match="not Arena's"):
        arena.season(game, "w", "w", **QUICK)


def test_a_bot_is_kept_with_its_files_and_runs_only_when_allowed(game):
    home = Path(hand_in("w", {"bob.toml": "0.5"}), "Ann_1_assignsubmission_file_")
    home.mkdir()
    (home / "weights.txt").write_text("0.9")
    (home / "helper.py").write_text(
        "from pathlib import Path\nHAND = float(Path(__file__).with_name('weights.txt').read_text())"
    )
    (home / "bot.py").write_text("from helper import HAND\ndef act():\n    return {'hand': HAND}\n")
    assert order(arena.season(game, "w", "s", allow_code=True, **QUICK)) == ["Ann", "bob"]
    shutil.rmtree("w")
    with pytest.raises(arena.ArenaError, match="--allow-code"):
        arena.season(game, [], "s", **QUICK)
    assert order(arena.season(game, [], "s", allow_code=True, **QUICK)) == ["Ann", "bob"]
    assert arena.present("s", allow_code=True, export="final.png", width=160, fps=1).winner == "Ann"


def test_a_student_has_an_entry_for_each_role(game):
    settings = QUICK | {"options": {"two_roles": True}}
    for name, role in (("Ann_1_assignsubmission_file_/a", "left"), ("Ann_1_assignsubmission_file_/b", "right")):
        write_hand(Path(f"w1/{name}.toml"), "0", role)
    arena.season(game, "w1", "s", **settings)
    second = arena.season(game, write_hand(Path("ann.toml"), "1", "left"), "s", **settings)
    assert [(s.name, s.role, s.wins) for s in second.league.standings] == [("Ann", "left", 2), ("Ann", "right", 0)]
