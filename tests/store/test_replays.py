import json
import lzma
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from viewer_games import sliders

import arena
from arena.matches import replays
from arena.matches.replays import Replay
from arena.viewer.finding import find_show


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A replay whose game file is gone."""
    folder = tmp_path_factory.mktemp("replays")
    arena.play(sliders(folder), "eager", "random", episodes=2, seed=1, threads=1, replay=folder / "a.replay")
    (folder / "sliders.py").unlink()
    return folder / "a.replay"


def read_all(path):
    replay = Replay(path)
    return [list(replay.recording(index).frames) for index in range(replay.heading.episodes)]


def repacked(path, change):
    first, _, packed = path.read_bytes().partition(b"\n")
    changed = path.with_name("changed.replay")
    changed.write_bytes(first + b"\n" + lzma.compress(change(lzma.decompress(packed)), preset=0))
    return changed


def test_a_default_soccer_replay_is_small_and_is_the_match_that_was_scored(tmp_path):
    path = tmp_path / "a.replay"
    played = arena.play("soccer", "chaser", "keeper", seed=5, threads=1, replay=path)
    assert path.stat().st_size < 200_000
    replay, winners, goals = Replay(path), [], []
    for index in range(16):
        recording = replay.recording(index)
        *_, last = recording.frames
        winners.append(None if last.winner is None else recording.names[last.winner])
        goals.append(
            last.scoreboard[recording.names.index("chaser")] - last.scoreboard[recording.names.index("keeper")]
        )
    assert (winners.count("chaser"), winners.count("keeper")) == played.wins
    assert np.mean(goals) == played.scores[0]


@pytest.mark.parametrize("game", ["connect-four", "predator-prey"])
def test_a_replay_equals_the_episode_that_watch_shows(tmp_path, game):
    arena.play(game, "random", "random", episodes=4, seed=2, threads=1, replay=tmp_path / "a.replay")
    recorded, live = (
        Replay(tmp_path / "a.replay").recording(3),
        find_show(game, "random", "random", seed=2).entries(4)[0],
    )
    for old, new in zip(recorded.frames, live.recording.frames, strict=True):
        assert (old.scoreboard, old.over, old.winner) == (new.scoreboard, new.over, new.winner)
        assert old.scoreboard_text == new.scoreboard_text
        for kept, drawn in zip(old.shapes, new.shapes, strict=True):
            for name, value in vars(drawn).items():
                is_place = name in ("centre", "start", "end")
                assert getattr(kept, name) == (pytest.approx(value, abs=1e-3) if is_place else value)


def test_it_plays_without_its_game(cli, small):
    assert cli("watch", small, "--episode", 2, "--export", "a.png").code == 0
    assert "from 1 to 2" in cli("watch", small, "--episode", 3, "--export", "b.png").err


def test_a_replay_is_not_overwritten_unasked_nor_too_long(cli):
    Path("a.replay").write_text("mine")
    command = "play", "connect-four", "random", "random", "--replay", "a.replay"
    assert "--overwrite" in cli(*command).err
    assert "1,000 episodes" in cli(*command, "--overwrite", "--episodes", 1001).err
    assert Path("a.replay").read_text() == "mine"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda whole: whole[:-10], "cut off"),
        (lambda whole: b"", "not an Arena replay"),
        (lambda whole: b"GIF89a" + whole, "not an Arena replay"),
        (lambda whole: whole.replace(b"replay 2", b"replay 3", 1), "Upgrade Arena"),
        (lambda whole: whole[:99] + b"????" + whole[103:], "damaged"),
    ],
)
def test_a_bad_file_gets_a_clear_message(cli, small, change, message):
    Path("bad.replay").write_bytes(change(small.read_bytes()))
    finished = cli("watch", "bad.replay", "--export", "a.gif")
    assert finished.code == 2 and message in finished.err and "bad.replay" in finished.err


def test_the_limits_hold_once_unpacked(small, monkeypatch):
    def with_a_crowd(text):
        heading, first, second = text.splitlines()
        episode = json.loads(first)
        episode["frames"] = [[0, 0, 1_000_000, []]] * 21
        return b"\n".join([heading, json.dumps(episode).encode(), second])

    with pytest.raises(arena.ArenaError, match="20,000,000 shapes"):
        read_all(repacked(small, with_a_crowd))
    monkeypatch.setattr(replays, "MAX_UNPACKED_BYTES", 2_000_000)
    with pytest.raises(arena.ArenaError, match="2,000,000 bytes once unpacked"):
        Replay(repacked(small, lambda text: text + b" " * 3_000_000))


@settings(max_examples=300)
@given(
    st.integers(0, 10**6),
    st.integers(0, 3),
    st.sampled_from([b"", b"-", b"9", b"e9", b"null", b"]", b"\n", b"\xff"]),
    st.booleans(),
)
def test_damaged_bytes_play_or_are_refused(small, place, dropped, added, inside):
    def damage(data):
        at = place * 7919 % len(data)
        return data[:at] + added + data[at + dropped :]

    path = repacked(small, damage if inside else bytes)
    if not inside:
        path.write_bytes(damage(path.read_bytes()))
    try:
        episodes = read_all(path)
    except arena.ArenaError as error:
        assert path.name in str(error)
    else:
        assert episodes == read_all(small) or (inside and all(frames[-1].over for frames in episodes))
