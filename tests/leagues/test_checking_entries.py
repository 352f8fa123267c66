"""`arena check GAME FOLDER`."""

import json
import shutil
from pathlib import Path

from hands import write_hand

BOT = "open({marker!r}, 'w')\ndef act():\n    return {{'hand': {hand}}}\n"


def test_every_error_of_every_file_is_listed(cli, game):
    write_hand(Path("class/ann.toml"), "rock")
    write_hand(Path("class/deep/bob.toml"), "math.sqrt(2) + pi")
    Path("class/cy.toml").write_text('format = 1\ngame = "hands"\n[program]\nhand = 2 ** 3\n')
    Path("class/essay.docx").write_bytes(b"PK\3\4\0")
    write_hand(Path("class/dee.toml"), "(-1) # mine")
    shutil.make_archive("class", "zip", "class")
    for given in ("class", "class.zip"):
        finished = cli("check", game, given, "--json")
        checked = json.loads(finished.out)
        counts = {Path(file["name"]).stem: len(file["problems"]) for file in checked["files"]}
        assert (finished.code, counts) == (1, {"ann": 0, "bob": 2, "cy": 2, "essay": 1, "dee": 0})
        assert len(checked["problems"]) == 5
        assert checked["identical"] == [[f"{given}/ann.toml", f"{given}/dee.toml"]]
    assert "Sound: 2 of 5" in cli("check", game, "class").out


def test_a_sound_folder_exits_0(cli, game):
    write_hand(Path("class/ann.toml"), "rock")
    assert cli("check", game, "class").code == 0


def test_code_runs_only_when_allowed_and_is_then_tried_in_play(cli, game, tmp_path):
    marker = tmp_path / "ran"
    Path("class").mkdir()
    Path("class/good.py").write_text(BOT.format(marker=str(marker), hand="1"))
    Path("class/bad.py").write_text(BOT.format(marker=str(marker), hand="1 / 0"))
    refused = cli("check", game, "class")
    assert (refused.code, refused.out.count("--allow-code"), marker.exists()) == (1, 2, False)
    (problem,) = json.loads(cli("check", game, "class", "--allow-code", "--json").out)["problems"]
    assert "Line 3 of bad.py raised ZeroDivisionError" in problem
    assert cli("check", game, "class/good.py").code == 0


def test_a_link_in_the_folder_is_not_read(cli, game):
    Path("private.toml").write_text("a secret")
    Path("class").mkdir()
    Path("class/ann.toml").symlink_to("../private.toml")
    finished = cli("check", game, "class")
    assert "It is a link" in finished.out
    assert "secret" not in finished.out


def test_one_file_gets_all_its_errors_too(cli, game):
    write_hand(Path("bob.toml"), "math.sqrt(2) + pi")
    assert len(json.loads(cli("check", game, "bob.toml", "--json").out)["problems"]) == 2
