"""The games that benchmarks/strength.py keeps out of tuning must stay sound as the engine changes."""

from pathlib import Path

import pytest

import arena

FOLDER = Path(__file__).resolve().parents[2] / "benchmarks" / "games"


@pytest.mark.parametrize("name", ["auction", "siege"])
def test_the_checker_finds_nothing(name):
    assert arena.check(FOLDER / f"{name}.py", seed=1, threads=1).problems == []
