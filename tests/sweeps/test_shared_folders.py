"""A sweep's folder can be passed on, and one that was received is only data."""

import json
import os
from pathlib import Path

import pytest

import arena
from arena import ArenaError

TINY = 'problem = "quintic"\nseeds = 1\ngenerations = 1\npopulation = 4\n'


def files_naming(folder, place):
    return [path.name for path in folder.rglob("*") if path.is_file() and os.fsencode(place) in path.read_bytes()]


def test_nothing_that_a_sweep_of_a_game_writes_holds_a_full_path(write, write_game, tmp_path, monkeypatch):
    home = tmp_path / "private-name"
    head = write_game(home).replace("guessing.py", (home / "guessing.py").as_posix())
    founder = write('format = 1\ngame = "guessing"\n[program]\nguess = "x"\n', "private-name/founder.toml")
    treatments = f'[treatments.a]\nstart = [[], ["{founder.as_posix()}"]]\n[treatments.b]\noptions.fault = "raise"'
    file = write(f"{head}seeds = 1\n{treatments}", "private-name/study.toml")
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    swept = arena.sweep(file, workers=1)
    assert "out of cheese" in swept.failed[0].error and "a start=founder.toml" in swept.summary()
    assert (swept.folder / "report.html").exists() and files_naming(swept.folder, "private-name") == []


def test_nor_does_one_of_a_table(write, tmp_path):
    table = write("x,y\n" + "".join(f"{x},{x * x % 17}\n" for x in range(20)), "table.csv").as_posix()
    file = write(f'table = "{table}"\ntest = "{table}"\nseeds = 1\ngenerations = 1\nfunctions = "/ +"')
    folder = arena.sweep(file, workers=1).folder
    assert files_naming(folder, tmp_path) == [] and files_naming(folder, "/ +") == ["report.html"]


@pytest.mark.usefixtures("no_page")
def test_a_folder_of_format_1_still_belongs_to_its_file_and_loses_the_path(write, tmp_path):
    marker = arena.sweep(write(TINY), workers=1).folder / "sweep.json"
    stored = {name: value for name, value in json.loads(marker.read_bytes()).items() if name != "place"}
    marker.write_text(json.dumps(stored | {"format": 1, "file": str((tmp_path / "study.toml").resolve())}))
    assert arena.sweep(write(TINY + "elites = 0"), workers=1).folder == marker.parent
    assert files_naming(marker.parent, tmp_path) == []


@pytest.mark.usefixtures("no_page")
@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("name", ["sweep.json", "finished", "champions", "finished/RECORD", "runs.csv", ".lock"])
def test_no_link_out_of_the_folder_is_followed(write, game_head, name, overwrite):
    file = write(game_head + "seeds = 1")
    folder = arena.sweep(file, workers=1).folder
    link = folder / name.replace("RECORD", next((folder / "finished").iterdir()).name)
    link.exists() or link.touch()
    Path("outside").mkdir()
    link.symlink_to(link.rename(Path("outside", link.name)).resolve())

    def outside():
        return {path: path.stat().st_mtime_ns for path in Path("outside").rglob("*")}

    before = outside()
    if name in ("runs.csv", ".lock") or (overwrite and "RECORD" in name):  # the link itself is replaced
        arena.sweep(file, workers=1, out=folder, overwrite=overwrite)
        assert not link.is_symlink()
    else:
        with pytest.raises(ArenaError, match="leads out of its folder"):
            arena.sweep(file, workers=1, out=folder, overwrite=overwrite)
    assert outside() == before


@pytest.mark.usefixtures("no_page")
def test_a_stored_list_of_champions_removes_nothing_else(write):
    marker = arena.sweep(write(TINY), workers=1).folder / "sweep.json"
    marker.write_text(json.dumps(json.loads(marker.read_bytes()) | {"champions": ["../../../study.toml"]}))
    arena.sweep("study.toml", workers=1, overwrite=True)
    assert Path("study.toml").exists()
