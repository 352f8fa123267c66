"""A stored season goes on."""

import json
from pathlib import Path

import pytest

import arena

pytestmark = pytest.mark.parametrize("samples", ["2"], indirect=True)


def test_a_season_takes_another_round(samples):
    played = arena.season("nudge.py", "random", "season", seed=1, threads=1)
    assert (played.number, played.kept, played.new) == (2, ["Ann Lee", "steady"], ["random"])
    assert "Nudge cup" in played.page.read_text()
    assert arena.present("season", top=2, export="final.png", width=160, fps=1).winner


def test_a_newer_format_is_refused(samples):
    record = Path("season/season.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"format": 99}))
    with pytest.raises(arena.ArenaError, match="Upgrade Arena"):
        arena.season("nudge.py", "random", "season")
