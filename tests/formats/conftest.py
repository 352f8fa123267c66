import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def samples(tmp_path, monkeypatch):
    """Works in a copy of the samples, with their game."""
    shutil.copytree(HERE / "1", tmp_path, dirs_exist_ok=True)
    shutil.copy(HERE / "nudge.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path
