import errno
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import arena
from arena import ArenaError
from arena.coevolution.hybrid.pool import CAPACITY
from arena.coevolution.hybrid.search import START_GENERATIONS
from arena.evolution import loop
from arena.matches.strategies.game_runs import GameRun

SMALL = {"options": {"steps": 20}, "seed": 1, "population": 12, "method": "plain", "archive": 2}
HYBRID = {"options": {"steps": 4}, "seed": 1, "population": 12, "method": "hybrid", "episodes": 2}
EITHER_METHOD = pytest.mark.parametrize(("settings", "skipped"), [(SMALL, 0), (HYBRID, START_GENERATIONS - 1)])
"""`skipped` is added to the generations, so that a hybrid run is stopped while it tunes."""


def outcome(result):
    return result.champions, result.all_matches, result.steps, list(GameRun(result.folder).records())


def stop_at(generation):
    def progress(state):
        if state.generation == generation:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("game", ["soccer", "predator-prey"])
@pytest.mark.parametrize("more", [{}, {"sharing": True, "balance": True}, {"topology": "single-elimination"}])
def test_four_and_six_generations_equal_ten(tmp_path, game, more):
    whole = arena.evolve(game, generations=10, out=tmp_path / "whole", **SMALL, **more)
    arena.evolve(game, generations=4, out=tmp_path / "parts", **SMALL, **more)
    assert outcome(arena.resume(tmp_path / "parts", generations=10)) == outcome(whole)
    assert outcome(arena.resume(tmp_path / "parts")) == outcome(whole)


@EITHER_METHOD
def test_reporting_in_between_changes_nothing(tmp_path, settings, skipped):
    whole = arena.evolve("soccer", generations=skipped + 6, out=tmp_path / "whole", **settings)
    arena.evolve("soccer", generations=skipped + 3, out=tmp_path / "parts", **settings)
    arena.report(tmp_path / "parts")
    assert outcome(arena.resume(tmp_path / "parts", generations=skipped + 6)) == outcome(whole)


@EITHER_METHOD
def test_a_full_disk_leaves_the_last_checkpoint(tmp_path, monkeypatch, settings, skipped):
    settings = settings | {"generations": skipped + 9}
    whole = arena.evolve("soccer", out=tmp_path / "whole", **settings)
    with pytest.raises(KeyboardInterrupt):
        arena.evolve("soccer", out=tmp_path / "parts", progress=stop_at(skipped + 3), **settings)

    def fill_disk(file, **_):
        file.write(b"half a checkpoint")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(np, "savez", fill_disk)
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        arena.resume(tmp_path / "parts")
    assert outcome(arena.resume(tmp_path / "parts")) == outcome(whole)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    ("settings", "stops"),
    [
        (SMALL | {"generations": 500}, (40, 120, 250)),
        (HYBRID | {"generations": START_GENERATIONS + 30}, [START_GENERATIONS + rounds for rounds in (2, 7, 12)]),
    ],
)
def test_a_run_is_locked_and_resumes_to_the_same_end_after_ctrl_c_and_kills(tmp_path, settings, stops):
    with pytest.raises(KeyboardInterrupt):
        arena.evolve("soccer", out=(folder := tmp_path / "parts"), progress=stop_at(1), **settings)
    # A process started in the background would ignore Ctrl-C.
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    script += "import arena.cli, arena.evolution.loop as loop; loop.CHECKPOINT_SECONDS = 0.01; arena.cli.main()"
    for generation, how in zip(stops, [signal.SIGKILL, signal.SIGINT, signal.SIGKILL]):
        with subprocess.Popen([sys.executable, "-c", script, "resume", folder], stderr=subprocess.PIPE) as process:
            while GameRun(folder).generations < generation and process.poll() is None:
                time.sleep(0.002)
            with pytest.raises(ArenaError, match="Another process"):
                arena.resume(folder)
            process.send_signal(how)
            errors = process.communicate()[1].decode()
        assert "Traceback" not in errors
        assert how == signal.SIGKILL or (process.returncode == 130 and "arena resume" in errors)
    assert outcome(arena.resume(folder)) == outcome(arena.evolve("soccer", out=tmp_path / "whole", **settings))


def test_the_checkpoint_does_not_grow_with_the_generations(tmp_path):
    settings = {"method": "plain", "population": 8, "options": {"steps": 2}, "max_nodes": 4, "seed": 0}
    arena.evolve("soccer", generations=150, out=tmp_path, **settings)
    size = (tmp_path / "checkpoint.npz").stat().st_size
    arena.resume(tmp_path, generations=1000)
    assert (tmp_path / "checkpoint.npz").stat().st_size < 1.2 * size


def test_a_hybrid_checkpoint_does_not_grow_once_its_pool_is_full(tmp_path):
    arena.evolve("soccer", generations=START_GENERATIONS + CAPACITY, max_nodes=20, out=tmp_path, **HYBRID)
    size = (tmp_path / "checkpoint.npz").stat().st_size
    arena.resume(tmp_path, generations=START_GENERATIONS + 2 * CAPACITY)
    assert (tmp_path / "checkpoint.npz").stat().st_size < 1.2 * size


@EITHER_METHOD
def test_a_damaged_checkpoint_is_refused_or_harmless(tmp_path, settings, skipped):
    result = arena.evolve("soccer", generations=skipped + 3, out=tmp_path, **settings)
    file, rng, refusals = tmp_path / "checkpoint.npz", np.random.default_rng(0), 0
    sound = file.read_bytes()
    for at in rng.integers(len(sound), size=60):
        file.write_bytes(sound[:at] + (rng.bytes(2) + sound[at + 2 :] if at % 3 else b""))
        try:
            assert arena.resume(tmp_path).champions == result.champions
        except ArenaError as error:
            refusals += "damaged" in str(error)
    assert refusals > 30


def test_a_lower_total_is_refused(cli):
    arena.evolve("soccer", generations=5, out="run", **SMALL)
    assert "already has 5 generations" in cli("resume", "run", "--generations", 2).err
    assert cli("resume", "run", "--generations", 7, "--json").json["generations"] == 7
    assert "not a run folder" in cli("resume", "elsewhere").err


def test_a_new_total_outlasts_a_fault_on_the_way(tmp_path):
    def fail(state):
        raise arena.GameError("a rule is at fault")

    arena.evolve("soccer", generations=2, out=tmp_path, **SMALL)
    with pytest.raises(arena.GameError):
        arena.resume(tmp_path, generations=6, progress=fail)
    assert arena.resume(tmp_path).generations == 6
