"""A stored run of the hybrid method still opens."""

from pathlib import Path

import pytest

import arena
from arena.store.runs import Run

RUN = "hybrid-run"

pytestmark = pytest.mark.parametrize("samples", ["2"], indirect=True)


def test_it_resumes_from_its_checkpoint(samples):
    before, evaluated = list(Run(RUN).records()), []
    total = len(before) + 2
    result = arena.resume(RUN, generations=total, threads=1, progress=lambda state: evaluated.append(state.generation))
    assert result.settings.method == "hybrid" and evaluated == [total - 1, total]
    assert list(Run(RUN).records())[:-2] == before
    assert result.all_matches > before[-1]["matches"]
    assert arena.play("nudge.py", RUN, "steady", episodes=200, seed=1, threads=1).scores[0] > 0


def test_it_shows_its_champions_and_reports(samples):
    assert arena.show(RUN, raw=True) == Path(RUN, "champions/pusher.toml").read_text(encoding="utf-8")
    *_, last = Run(RUN).records()
    assert last["roles"]["pusher"]["program"]["push"] in arena.show(f"{RUN}@{last['generation']}", raw=True)
    assert "<svg" in arena.report(RUN, samples=2, episodes=2, threads=1).page.read_text(encoding="utf-8")
