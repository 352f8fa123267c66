"""The cache of compiled loops after an upgrade, after damage and on a full disk."""

import importlib
import sys

import pytest
from numba.core.caching import IndexDataCacheFile

FILES = {
    "sizes": "STEP = 1\n",
    "helper": "from arena.lanes.jit import inlined\nfrom sizes import STEP\n@inlined\ndef up(x): return x + STEP\n",
    "loop": "from arena.lanes.jit import jit\nfrom helper import up\n@jit\ndef twice(x): return up(up(x))\n",
}


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Imports the files as a new process would, and gives twice(10) and whether it came from the cache."""
    for name, text in FILES.items():
        (tmp_path / f"{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", "")

    def run():
        twice = importlib.import_module("loop").twice
        try:
            return twice(10), bool(twice.stats.cache_hits)
        finally:
            for name in FILES:
                del sys.modules[name]

    return run


@pytest.mark.parametrize(("name", "old", "new", "result"), [("helper", "+", "-", 8), ("sizes", "1", "5", 20)])
def test_a_change_to_a_helper_alone_is_compiled_in(start, tmp_path, name, old, new, result):
    assert start() == (12, False)
    (tmp_path / f"{name}.py").write_text(FILES[name].replace(old, new))
    assert [start(), start()] == [(result, False), (result, True)]


def test_an_unrelated_change_compiles_nothing(start, tmp_path):
    start()
    (tmp_path / "sizes.py").write_text("STEP = 1\nOTHER = 2\n")
    assert start() == (12, True)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 40])
def test_a_damaged_file_is_written_again(start, tmp_path, suffix, kept):
    start()
    (file,) = tmp_path.glob(f"__pycache__/*.{suffix}")
    file.write_bytes(file.read_bytes()[:kept])
    assert [start(), start()] == [(12, False), (12, True)]


def test_a_full_disk_only_costs_time(start, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "_save_data", full)
    assert [start(), start()] == [(12, False), (12, False)]
