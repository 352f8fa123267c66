import shutil
from pathlib import Path

import pytest

import arena

HERE = Path(__file__).parent


@pytest.fixture
def samples(request, tmp_path, monkeypatch):
    """Works in a copy of the samples, with their game, which the user has named."""
    shutil.copytree(HERE / getattr(request, "param", "1"), tmp_path, dirs_exist_ok=True)
    shutil.copy(HERE / "nudge.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    arena.load_game("nudge.py")
    return tmp_path
