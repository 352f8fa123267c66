"""No link out of a folder is followed, no pipe in one is opened, and no full path leaves the machine."""

import errno
import os
import shlex
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

import arena
from arena import ArenaError
from arena.store import folders
from arena.store.files import write_text
from arena.store.paths import public_path, shell_command, without_full_paths
from arena.store.runs import Run

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs links, pipes and a POSIX shell")


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


READ_BACK = [
    *(f"game-run/{name}" for name in ("run.json", "generations.jsonl", "checkpoint.npz", "game", "game/nudge.py")),
    *("game-run/champions", "game-run/champions/pusher.toml", "game-run/run-files.txt"),
]


@pytest.mark.parametrize("kind", ["link", "pipe"])
@pytest.mark.parametrize("name", READ_BACK)
def test_a_link_or_a_pipe_in_a_run_is_refused(samples, name, kind):
    Path("private").mkdir()
    if Path(name).exists():
        shutil.move(name, "private/file")
    Path(name).symlink_to(samples / "private/file") if kind == "link" else os.mkfifo(name)
    before = contents("private")
    with pytest.raises(ArenaError, match=r"leads out|a pipe|has no run\.json|is missing"):
        arena.resume(Path(name).parent if name.count("/") == 1 else Path(name).parents[1], generations=4, threads=1)
    assert contents("private") == before


@pytest.mark.parametrize("make", [os.symlink, os.link, lambda _, path: os.mkfifo(path)])
@pytest.mark.parametrize("name", [".lock", ".run.json.partial", ".checkpoint.npz.partial", ".report.html.partial"])
def test_leftover_names_lead_nowhere(samples, name, make):
    Path("mine.txt").write_text("mine")
    make(samples / "mine.txt", Path("bits-run", name))
    assert arena.resume("bits-run", generations=4).generations == 4
    assert Path("mine.txt").read_text() == "mine"


def test_a_log_with_a_second_name_is_not_changed_under_it(samples):
    os.link("bits-run/generations.jsonl", "backup")
    arena.resume("bits-run", generations=4)
    assert (len(Path("backup").read_text().splitlines()), Run("bits-run").generations) == (3, 4)


def test_a_report_is_not_written_through_a_link(samples):
    Path("private").mkdir()
    Path("game-run/report").symlink_to("../private")
    with pytest.raises(ArenaError, match="leads out"):
        arena.report("game-run", samples=2, episodes=2, threads=1)
    assert contents("private") == {}


def test_overwriting_deletes_nothing_outside(samples):
    shutil.move("game-run/champions", "private")
    Path("game-run/champions").symlink_to("../private")
    Path("game-run/run-files.txt").write_text(f"champions/pusher.toml\n../table.csv\n{samples}/table.csv\n..\n\n")
    arena.solve("numbers", out="game-run", overwrite=True, population=4, generations=1)
    assert Path("private/pusher.toml").is_file() and Path("table.csv").is_file()


@pytest.mark.parametrize("failing", range(6))
def test_a_set_of_files_is_replaced_whole_or_not_at_all(tmp_path, monkeypatch, failing):
    old, new = {"a": b"old", "sub/b": b"old", "mine": b"mine"}, {"a": b"new", "other/c": b"new", "mine": b"mine"}
    for name, content in old.items():
        write_text(tmp_path / name, content.decode())
    steps = iter(range(9))

    def step(*paths):
        if next(steps) == failing:
            raise OSError(errno.ENOSPC, "full")
        if paths:
            paths[0].replace(paths[1])

    monkeypatch.setattr(folders, "replace", step)
    with suppress(OSError), folders.replacing_files(tmp_path, ["a", "sub/b"]) as folder:
        write_text(folder / "a", "new")
        step()
        write_text(folder / "other/c", "new")
    assert contents(tmp_path) == (old if failing < 5 else new)


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_disk_without_locks_holds_a_run(samples, monkeypatch, code):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("fcntl.flock", flock)
    arena.solve("numbers", out="run", population=4, generations=1)
    assert arena.resume("run", generations=2).generations == 2


@pytest.mark.parametrize("name", ["x$(touch y)", "`touch y`", 'it\'s "so"; touch y', "-rf", "~", "*", "a b"])
def test_a_printed_command_keeps_a_name_whole(tmp_path, name):
    command = shell_command("printf", "%s", Path(name))
    printed = subprocess.run(["sh", "-c", command], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert Path(printed) == Path(name) and not printed.startswith("-") and not list(tmp_path.iterdir())


def test_the_next_command_is_quoted(samples, cli):
    out = cli("play", "nudge.py", "steady", "random", "--episodes", 1, "--replay", "x$(touch y)").out
    assert out.splitlines()[-1] == f"Next: arena watch {shlex.quote('x$(touch y)')}"


def test_paths_are_published_without_the_way_to_them(tmp_path, monkeypatch):
    (work := tmp_path / "home/ann/work").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(work.parent))
    monkeypatch.chdir(work)
    assert [public_path(path) for path in (work / "runs/a", "../b.py", tmp_path / "c")] == ["runs/a", "b.py", "c"]
    message = f'{work}/a/b.toml, "{tmp_path}/my files/c.py" and {tmp_path}/d/e.py: 1 /y/z'
    assert without_full_paths(message, tmp_path / "my files/c.py") == 'a/b.toml, "c.py" and e.py: 1 /y/z'
    monkeypatch.chdir(tmp_path)
    assert public_path(work / "f") == "f"
