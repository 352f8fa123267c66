import csv
import os
import re
import shlex
import shutil

import pytest
from hands import write_hand

import arena

AWKWARD = ["<script>alert(1)</script>", "=1+1", "[bold]it's", 'a "b", c', "\x1b[31mred"]


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def strategies(names):
    hands = ({"hand": str(n / len(names))} for n in range(len(names)))
    return [arena.Strategy(game="hands", program=hand, name=name) for hand, name in zip(hands, names)]


@pytest.mark.parametrize("topology", ["round-robin", "single-elimination"])
@pytest.mark.parametrize("others", [0, 40])
def test_names_stay_text_on_the_page_and_in_csv(game, tmp_path, topology, others):
    entrants = [*strategies(AWKWARD + [f"n{n}" for n in range(others)]), "=<img src=x>"]
    arena.league(game, entrants, topology=topology, out=tmp_path, options={"motto": "<img>"})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in page
    assert not re.search(r"<script>alert|<img src=x|<img>|\x1b", page)
    assert {"'=1+1", 'a "b", c'} < {row["name"] for row in rows(tmp_path / "standings.csv")}
    for file in tmp_path.glob("*.csv"):
        assert not any(cell.startswith("=") for row in rows(file) for cell in (*row, *row.values()))


def test_names_stay_text_in_the_terminal(cli, game, tmp_path):
    arena.league(game, strategies(AWKWARD), out="first")
    printed = cli("league", game, "first").out
    assert all(name in printed for name in AWKWARD[:-1])
    assert "\x1b" not in printed


@pytest.mark.skipif(os.name == "nt", reason="shlex reads POSIX quoting")
def test_a_match_can_be_replayed_after_its_entrants_have_gone(cli, game, tmp_path):
    for number in range(3):
        write_hand(tmp_path / "class" / f"it's {number}.toml", number / 4)
    options = ["--set", "luck=1", "--set", "motto=win $HOME; it's ours"]
    assert cli("league", game, "class", "random", *options, "--out", "Ann's league").code == 0
    shutil.rmtree(tmp_path / "class")
    for row in rows(tmp_path / "Ann's league" / "matches.csv"):
        words = shlex.split(row["watch"])
        assert "motto=win $HOME; it's ours" in words
        assert words[3].startswith("Ann's league/entrants/")
        played = cli("play", *words[2:-2], "--json").json
        assert played["names"] == [row["a"], row["b"]]
        assert played["scores"] == [float(row["score_a"]), float(row["score_b"])]
    assert cli(*words[1:], "--export", "match.png").code == 0
    assert (tmp_path / "match.png").stat().st_size


def test_the_cross_table_gives_each_rows_share(game, tmp_path):
    arena.league(game, strategies(["low", "high"]), out=tmp_path)
    assert rows(tmp_path / "cross-table.csv") == [
        {"name": "high", "high": "", "low": "1.0"},
        {"name": "low", "high": "0.0", "low": ""},
    ]


def test_results_are_replaced_only_when_asked_and_the_users_files_stay(cli, game, tmp_path):
    arena.league(game, strategies("abc"), out="out")
    own = write_hand(tmp_path / "out" / "entrants" / "late.toml", "rock")
    refused = cli("league", game, "random", "stone", "--out", "out")
    assert (refused.code, len(rows(tmp_path / "out" / "standings.csv"))) == (2, 3)
    assert "--overwrite" in refused.err
    assert cli("league", game, "random", "stone", "--out", "out", "--overwrite").code == 0
    assert own.exists()
    assert len(list(own.parent.iterdir())) == 3
