"""Bots in a league: each in its own process, and forfeiting where it fails."""

import os
import shlex
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pandas as pd
import psutil
import pytest
from hands import write_hand

import arena
from arena.leagues import zips
from arena.matches.teams import Team

pytestmark = pytest.mark.skipif(os.name != "posix", reason="bots' processes need POSIX")

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
PAPER = "def act():\n    return {'hand': 0}\n"
FAULTS = {
    "raises": ("1 / 0", "Line 3 of raises.py raised ZeroDivisionError"),
    "hangs": ("10**10**8 and time.sleep(99)", "limit of 1 s for a move"),
    "exits": ("os._exit(3)", "exited with code 3"),
    "crashes": ("os.kill(os.getpid(), 9)", "signal"),
    "floods": ("while True: print('x' * 9999)", "printed more than the limit"),
    "hoards": ("bytearray(2**33)", "the limit is 2,048 MB"),
    "babbles": ("return 'banana'", "Return a dict"),
}


def write_bot(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def results_of(league):
    names = [standing.name for standing in league.standings]
    return {(names[match.a], names[match.b]): match[2:7] for match in league.matches}


def keepers():
    return [child for child in psutil.Process().children() if "arena.matches.bots.keeper" in child.cmdline()]


@pytest.mark.parametrize("name", FAULTS)
def test_a_faulty_bot_forfeits_and_changes_no_other_result(name, game, tmp_path):
    line, reason = FAULTS[name]
    bot = write_bot(tmp_path / f"{name}.py", f"import os, time\ndef act():\n    {line}\n")
    seconds = 1 if name == "hangs" else 30
    league = arena.league(game, [bot, "stone", "random"], seed=1, bot_seconds=seconds, out=tmp_path / "out")
    assert [(f.name, f.opponent, f.episode, f.step) for f in league.forfeits] == [
        (name, "random", 1, 1),
        (name, "stone", 1, 1),
    ]
    assert all(reason in forfeit.reason for forfeit in league.forfeits), league.forfeits
    assert (league.standings[-1].name, league.standings[-1].losses) == (name, 32)
    assert results_of(arena.league(game, ["stone", "random"], seed=1)).items() <= results_of(league).items()
    assert len(pd.read_csv(tmp_path / "out" / "forfeits.csv")) == 2
    assert keepers() == []


def test_a_forfeit_names_the_episode_and_the_step(tmp_path):
    seeds = []
    arena.play("connect-four", lambda seed: seeds.append(seed) or {"column": 0}, "random", episodes=20, seed=1)
    last = list(dict.fromkeys(seeds))[-1]
    source = f"def act(seed, step):\n    assert seed != {last} or step < 2\n    return {{'column': 0}}"
    bot = write_bot(tmp_path / "late.py", source)
    (forfeit,) = arena.league("connect-four", [bot, "random"], episodes=20, seed=1).forfeits
    assert (forfeit.episode, forfeit.step) == (20, 4)
    with pytest.raises(arena.ArenaError, match="step 4 of episode 20"):
        arena.play("connect-four", bot, "random", episodes=20, seed=1)


def test_two_broken_bots_draw_and_one_that_cannot_load_is_rejected(game, tmp_path):
    for name in "ab":
        write_bot(tmp_path / "bots" / f"{name}.py", "def act(): pass")
    write_bot(tmp_path / "bots" / "c.py", "import not_installed_here")
    league = arena.league(game, tmp_path / "bots", allow_code=True)
    assert [standing.draws for standing in league.standings] == [16, 16] and len(league.forfeits) == 2
    assert "Line 1 of c.py raised ModuleNotFoundError" in league.rejected[0].reason


def test_a_bot_that_keeps_running_out_of_time_is_not_waited_for(game, tmp_path):
    bot = write_bot(tmp_path / "slow.py", "import time\ndef act(): time.sleep(99)")
    rivals = [write_hand(tmp_path / f"{number}.toml", number / 10) for number in range(5)]
    league = arena.league(game, [bot, *rivals], bot_seconds=0.1, threads=1)
    assert ["not asked" in forfeit.reason for forfeit in league.forfeits] == [False] * 3 + [True] * 2


def test_bots_play_in_a_league_as_they_do_in_play(game):
    import random

    import numpy as np

    def gambler():
        return {"hand": random.random() - np.random.random()}  # noqa: NPY002

    class Net:
        def act_batch(self, noise):
            return {"hand": noise * np.random.random(len(noise))}  # noqa: NPY002

    entrants = {"gambler": gambler, "Net": Net, "random": "random"}
    results = results_of(arena.league(game, list(entrants.values()), seed=4, episodes=20, threads=2))
    assert len(results) == 3
    for (a, b), result in results.items():
        played = arena.play(game, entrants[a], entrants[b], seed=4, episodes=20)
        assert result == (played.wins[0], played.draws, played.wins[1], *played.scores)


def test_a_batch_larger_than_a_socket_holds_gets_through():
    def act_batch(ball, goal):
        return {"move": ball, "kick": goal}

    settings = {"episodes": 1000, "seed": 1, "options": {"steps": 100}}
    (result,) = results_of(arena.league("soccer", [act_batch, "random"], **settings)).values()
    assert result[3:] == arena.play("soccer", act_batch, "random", **settings).scores != (0, 0)


def test_a_bot_keeps_nothing_between_matches_or_ends_and_its_repeats_are_counted(game, tmp_path):
    source = "calls = []\ndef act():\n    calls.append(0)\n    return {'hand': 0 if len(calls) <= 8 else 1}"
    rock = write_hand(tmp_path / "rock.toml", "rock")
    best = arena.league(game, [write_bot(tmp_path / "counts.py", source), "stone", rock], threads=1).standings[0]
    assert (best.name, best.wins, best.distinct_episodes) == ("counts", 32, 4)


def test_code_in_a_folder_or_zip_runs_only_when_allowed(game, cli, tmp_path):
    mark = tmp_path / "ran"
    source = f"open({str(mark)!r}, 'w')\n{PAPER}"
    write_bot(tmp_path / "class" / "ann.py", source)
    write_bot(tmp_path / "class" / "cy.team" / "__MACOSX.py", source)
    with zipfile.ZipFile(tmp_path / "class" / "bob.zip", "w") as archive:
        archive.writestr("work/bob.py", source)
    arguments = "league", game, tmp_path / "class", "stone", "random", "--json"
    rejected = cli(*arguments).json["rejected"]
    assert [entry["name"] for entry in rejected] == ["class/ann.py", "class/bob.zip/work/bob.py", "class/cy.team"]
    assert all("--allow-code" in entry["reason"] for entry in rejected) and not mark.exists()
    standings = cli(*arguments, "--allow-code").json["standings"]
    assert {standing["name"] for standing in standings} == {"ann", "bob", "cy", "stone", "random"}


def test_the_copies_of_bots_and_teams_replay_and_enter_again(game, cli, tmp_path):
    bot = write_bot(tmp_path / "my bot.py", PAPER)
    for _ in range(2):
        league = arena.league(game, [bot, Team(bot, name="solo"), "stone"], out="out", seed=1, overwrite=True)
    for command in pd.read_csv("out/matches.csv")["watch"]:
        assert cli(*shlex.split(command)[1:], "--export", "seen.png", "--overwrite").code == 0
    again = arena.league(game, "out", allow_code=True, seed=1)
    assert sorted(s.wins for s in again.standings) == sorted(s.wins for s in league.standings) == [0, 16, 16]
    assert "my bot" in [standing.name for standing in again.standings] and not again.rejected


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a process that leaves its group escapes")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_a_league_that_is_stopped(number, game, tmp_path):
    mark = tmp_path / "started"
    source = f"""import subprocess, sys
def act():
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"], start_new_session=True)
    open({str(mark)!r}, "w")
    10**10**9
"""
    bot = write_bot(tmp_path / "spawner.py", source)
    command = [sys.executable, "-m", "arena", "league", game, bot, "stone", "--bot-seconds", "99"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)
    ) as league:
        while not mark.exists() and league.poll() is None:
            time.sleep(0.05)
        started = psutil.Process(league.pid).children(recursive=True)
        league.send_signal(number)
        assert b"Traceback" not in league.communicate(timeout=60)[1]
    alive = psutil.wait_procs(started[1:], timeout=30)[1]
    assert len(started) >= 3 and alive == []


def test_zip_files_are_folders_within_limits(game, tmp_path, monkeypatch):
    paper = write_hand(tmp_path / "paper.toml", "paper").read_bytes()

    def packed(name, files):
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for file, content in files.items():
                archive.writestr(file, content)
        return (tmp_path / name).read_bytes()

    monkeypatch.setattr(zips, "MAX_BYTES", 100_000)
    inner = packed("inner.zip", {"mine.toml": paper, "deep.zip": packed("deep.zip", {"x.toml": paper})})
    large = packed("large.zip", {"zeros": bytes(200_000)})
    files = {
        "ann/mine.toml": paper,
        "../../up.toml": paper,
        "bob.zip": inner,
        "large.zip": large,
        "cut.zip": inner[:50],
    }
    packed("class.zip", files | {"__MACOSX/._x": b""})
    league = arena.league(game, [tmp_path / "class.zip"])
    assert {standing.name for standing in league.standings} == {"ann/mine", "bob.zip/mine", "up"}
    reasons = {entry.name: entry.reason for entry in league.rejected}
    assert list(reasons) == ["class.zip/bob.zip/deep.zip", "class.zip/cut.zip", "class.zip/large.zip"]
    assert all(word in reason for word, reason in zip(["2 deep", "damaged", "limit"], reasons.values()))


def test_openspiels_tree_search_plays_in_a_league():
    pytest.importorskip("pyspiel")
    league = arena.league("connect-four", [EXAMPLES / "mcts_bot.py", "random"], episodes=2, seed=1, bot_seconds=30)
    assert (league.standings[0].name, league.standings[0].wins, league.forfeits) == ("mcts_bot", 2, [])
