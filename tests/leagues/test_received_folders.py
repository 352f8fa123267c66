"""Entrants' folders come from other people, and the results go back to them."""

import errno
import json
import os
import shlex

import pytest
from hands import write_hand, write_run

import arena
from arena.errors import ArenaError
from arena.leagues import files

needs_links = pytest.mark.skipif(os.name == "nt", reason="links need special rights on Windows")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def outcome(game, *entries, **given):
    league = arena.league(game, [*entries, "random", "stone"], **given)
    return {s.name for s in league.standings} - {"random", "stone"}, {r.name: r.reason for r in league.rejected}


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "change",
    [{"kind": None}, {"settings": None}, {"settings": 3}, {"senses": {}}, {"senses": 7}, {"senses": {"../x": []}}],
)
@pytest.mark.parametrize("entry", ["class", "class/ann", "class/ann@1", "class/ann@.."])
def test_a_run_with_a_broken_description_is_rejected(game, tmp_path, change, entry):
    run = write_run(tmp_path / "class" / "ann", game, ["rock"])
    run.describe({key: value for key, value in (run.description | change).items() if value is not None})
    entered, rejected = outcome(game, entry)
    assert (entered, [name.partition("@")[0] for name in rejected]) == (set(), ["class/ann"])


@pytest.mark.parametrize("name", ["league.json", "run.json"])
@pytest.mark.parametrize("text", ["{}", "[1", '{"format": 1}', '{"format": 1, "standings": []}'])
@pytest.mark.parametrize("entry", ["class", "class/ann"])
def test_another_programs_file_hides_no_strategy(game, tmp_path, name, text, entry):
    write_hand(tmp_path / "class" / "ann" / "mine.toml", "paper").with_name(name).write_text(text)
    entered, rejected = outcome(game, entry)
    assert (entered, list(rejected)) == ({"mine"}, [f"class/ann/{name}"])


def test_a_students_own_league_is_listed_and_hides_no_strategy(game, tmp_path):
    arena.league(game, ["random", "stone"], out="class/ann")
    write_hand(tmp_path / "class" / "ann" / "mine.toml", "paper")
    entered, rejected = outcome(game, "class")
    assert (entered, list(rejected)) == ({"mine"}, ["class/ann"])


@needs_links
def test_links_are_rejected_unread(game, tmp_path):
    private = write_hand(tmp_path / "private" / "sound.toml", "paper").with_name("keys.toml")
    private.write_text("password = hunter2")
    run = write_run(tmp_path / "class" / "run", game, ["rock"])
    (run.folder / "champions").mkdir()
    links = {"a.toml": private, "b.toml": private.with_name("sound.toml"), "c": private.parent, "d": tmp_path / "gone"}
    for name, target in (links | {"run/champions/hand.toml": private}).items():
        (tmp_path / "class" / name).symlink_to(target)
    entered, rejected = outcome(game, "class", out="out")
    assert (entered, list(rejected)) == (set(), [f"class/{name}" for name in [*links, "run"]])
    assert all("link" in reason for reason in rejected.values())
    assert not any(b"hunter2" in content for content in contents(tmp_path / "out").values())
    assert "hunter2" not in str(outcome(game, "class/a.toml", "class/c"))


def test_the_game_that_a_run_carries_is_not_run(game, tmp_path):
    run = write_run(tmp_path / "class" / "run", game, ["paper"])
    (run.folder / "game").mkdir(exist_ok=True)
    (run.folder / "game" / "hands.py").write_text("open('ran', 'w')")
    run.describe(run.description | {"source": "hands.py"})
    assert outcome(game, "class") == ({"run@1"}, {})
    assert not (tmp_path / "ran").exists()


def test_folders_past_the_limit_of_depth_are_rejected(game, tmp_path):
    write_hand(tmp_path.joinpath(*"d" * 40, "mine.toml"), "paper")
    (reason,) = outcome(game, "d")[1].values()
    assert "32 folders deep" in reason


@pytest.mark.skipif(os.name == "nt", reason="shlex reads POSIX quoting")
def test_results_hold_no_full_path_and_their_commands_still_work(cli, game, tmp_path, monkeypatch):
    folder, out = tmp_path / "my class", tmp_path / "out"
    write_hand(folder / "mine.toml", "paper").with_name("broken.toml").write_text("format = [")
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    rejected = outcome(game, folder, tmp_path / "missing.toml", out=out)[1]
    assert list(rejected) == ["my class/broken.toml", "missing.toml"]
    assert not any(tmp_path.parent.name.encode() in content for content in contents(out).values())
    monkeypatch.chdir(out)
    command = shlex.split((out / "matches.csv").read_text().splitlines()[1].rpartition(",")[2])
    assert cli("play", *command[2:-2]).code == 0


def test_a_failed_write_leaves_the_earlier_results_whole(game, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    outcome(game, write_hand(tmp_path / "mine.toml", "paper"), out="out")
    before = contents(tmp_path / "out")
    monkeypatch.setattr(files, "write_league_page", full_disk)
    with pytest.raises(OSError, match="No space"):
        outcome(game, out="out", overwrite=True)
    assert contents(tmp_path / "out") == before


def test_overwriting_removes_only_what_a_league_wrote(game, tmp_path):
    outcome(game, out="out")
    description, own = tmp_path / "out" / "league.json", write_hand(tmp_path / "out" / "mine.toml", "rock")
    earlier = json.loads(description.read_text())
    description.write_text(json.dumps(earlier | {"format": 1, "files": [*earlier["files"], "../mine.toml", str(own)]}))
    outcome(game, out="out", overwrite=True)
    assert own.exists()
    description.write_text('{"format": 1, "teams": []}')
    with pytest.raises(ArenaError, match="not Arena's"):
        outcome(game, out="out", overwrite=True)
