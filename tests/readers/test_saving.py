"""Saving loses nothing: neither earlier results when it fails, nor the user's files when it overwrites."""

import errno
import io
import os
import sys
from pathlib import Path

import pytest

import arena
from arena import ArenaError
from arena.cli import main
from arena.lanes import jit
from arena.store.files import write_text
from arena.store.runs import Run

TINY = {"population": 4, "generations": 1, "seed": 1}


def files_in(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in Path(folder).rglob("[!.]*") if p.is_file()}


@pytest.mark.parametrize("run", ["game-run", "fit-run", "formula-run"])
def test_overwriting_removes_the_run_and_its_report_and_nothing_else(samples, run):
    arena.report(run, samples=2, episodes=2, threads=1)
    own = dict.fromkeys(["notes.txt", "champions/edited.toml", "report/essay.csv"], b"mine")
    for name, content in own.items():
        Path(run, name).parent.mkdir(exist_ok=True)
        Path(run, name).write_bytes(content)
    arena.solve("numbers", out=run, overwrite=True, **TINY)
    left = files_in(run)
    assert left.items() >= own.items()
    assert left.keys() - own.keys() == {"run.json", "generations.jsonl", "checkpoint.npz"}


@pytest.mark.parametrize("samples", ["1", "2"], indirect=True)
@pytest.mark.parametrize(
    ("run", "own", "begin"),
    [
        ("game-run", "model.json", lambda **how: arena.fit("table.csv", **how)),
        ("game-run", "rows.npz", lambda **how: arena.fit("table.csv", **how)),
        ("game-run", "champions/solution.json", lambda **how: arena.solve("quintic", **how)),
        ("fit-run", "champions/pusher.toml", lambda **how: arena.evolve("nudge.py", **how)),
    ],
)
def test_overwriting_is_refused_if_it_would_replace_a_user_s_file(samples, run, own, begin):
    write_text(Path(run, own), "mine")
    before = files_in(run)
    with pytest.raises(ArenaError, match="in the way"):
        begin(out=run, overwrite=True, **TINY)
    assert files_in(run) == before


@pytest.mark.parametrize("run", ["game-run", "bits-run"])
@pytest.mark.parametrize("samples", ["2"], indirect=True)
def test_a_report_spares_a_page_of_the_user_s(samples, run):
    Path(run, "report.html").write_text("mine")
    with pytest.raises(ArenaError, match="in the way"):
        arena.report(run, samples=2, episodes=2, threads=1)
    assert Path(run, "report.html").read_text() == "mine"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_strategy_is_read_as_an_editor_saved_it(tmp_path, encoding):
    text = 'format = 1\r\ngame = "Pursuit"\r\nabout = "£5 for Zoë"\r\n[program]\r\nmove = "noise"\r\n'
    (tmp_path / "saved.toml").write_bytes(text.encode(encoding))
    strategy = arena.Strategy.read(tmp_path / "saved.toml")
    assert strategy.about == "£5 for Zoë" and strategy.is_for("pursuit")


def test_a_strategy_in_a_legacy_code_page_is_refused_and_not_misread(tmp_path):
    (tmp_path / "saved.toml").write_bytes('format = 1\nabout = "£5 for Zoë"\n'.encode("cp1252"))
    with pytest.raises(ArenaError, match="Save it as UTF-8"):
        arena.Strategy.read(tmp_path / "saved.toml")


@pytest.mark.parametrize("marker", ['{"name": "mine"}', '{"format": 1, "kind": "fit", "settings": {}}', "no JSON"])
def test_another_program_s_run_json_does_not_make_a_folder_ours(tmp_path, marker):
    for name in ("run.json", "model.json", "report.html"):
        (tmp_path / name).write_text(marker, encoding="utf-8")
    before = files_in(tmp_path)
    with pytest.raises(ArenaError, match=r"other files|not Arena's"):
        arena.solve("numbers", out=tmp_path, overwrite=True, **TINY)
    assert files_in(tmp_path) == before


def test_a_refused_resume_leaves_the_run_as_it_was(samples):
    Path("game-run/checkpoint.npz").write_bytes(b"damaged")
    before = files_in("game-run")
    with pytest.raises(ArenaError, match="already spent"):
        arena.resume("game-run", budget=1)
    with pytest.raises(ArenaError, match="damaged"):
        arena.resume("game-run", generations=9)
    assert files_in("game-run") == before


@pytest.mark.parametrize(("code", "fix"), [(errno.ENOSPC, "Make room"), (errno.EROFS, "a folder of your own")])
def test_a_failed_write_names_the_file_and_the_fix(samples, cli, monkeypatch, code, fix):
    def fail(_):
        raise OSError(code, os.strerror(code))

    before = files_in(samples)
    monkeypatch.setattr(os, "fsync", fail)
    finished = cli("play", "nudge.py", "steady", "random", "--episodes", 1, "--replay", "match.replay", "--overwrite")
    assert finished.code == 2 and "Error: match.replay: " in finished.err and fix in finished.err
    assert files_in(samples) == before and not list(samples.glob(".*.partial"))


def test_saving_waits_for_a_reader_as_windows_demands(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError()]

    def replace_once_free(new, old):
        if refusals:
            raise refusals.pop()
        return replace(new, old)

    monkeypatch.setattr(Path, "replace", replace_once_free)
    write_text(tmp_path / "file", "saved")
    assert (tmp_path / "file").read_bytes() == b"saved" and not refusals


def test_a_file_name_that_is_not_utf_8_can_be_recorded(tmp_path):
    Run(tmp_path).describe({"kind": "fit", "settings": {}, "table": "caf\udce9.csv"})
    assert Run(tmp_path).description["table"] == "caf\udce9.csv"


def test_output_is_utf_8_whatever_the_code_page(samples, monkeypatch):
    Path("named.toml").write_text('about = "Łódź"\n' + Path("strategy.toml").read_text("utf-8"), encoding="utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(output := io.BytesIO(), "cp1252", write_through=True))
    with pytest.raises(SystemExit):
        main(["show", "named.toml"])
    assert "Łódź" in output.getvalue().decode()


def test_code_compiles_with_nowhere_to_cache_it(caplog):
    exec("def double(x): return 2 * x", names := {})  # numba has no cache for a function without a file, either
    assert jit.jit(names["double"])(4) == 8
    assert "NUMBA_CACHE_DIR" in caplog.text


@pytest.mark.parametrize("samples", ["2"], indirect=True)
def test_a_stored_model_reads_dates_and_units_as_it_was_trained_to(samples):
    Path("new.csv").write_text("sent,weight\n01/11/2024,4 kg\n")
    assert arena.predict("parcels.json", "new.csv").prediction.tolist() == pytest.approx([11])
