from itertools import count
from types import SimpleNamespace

import pytest

from arena.viewer import playback


@pytest.fixture(autouse=True)
def steady_clock(monkeypatch):
    """Playback records for as long as it has time. This clock ticks only when read, so load changes nothing."""
    ticks = count()
    monkeypatch.setattr(playback, "time", SimpleNamespace(perf_counter=lambda: next(ticks) / 10_000))
