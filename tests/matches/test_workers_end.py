import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from game_files import piles

NOTE_PROCESS = "        Path(__file__).with_name(f\"{__import__('os').getpid()}.pid\").touch()\n        return Table("


def is_running(process):
    status = Path(f"/proc/{process}/status")
    return status.exists() and "zombie" not in status.read_text()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_workers_of_a_killed_run_end(tmp_path):
    path = piles(tmp_path, ("        return Table(", NOTE_PROCESS))
    script = f"import arena; arena.evolve({os.fspath(path)!r}, generations=10**6, threads=2)"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as parent:

        def workers():
            return {int(file.stem) for file in tmp_path.glob("*.pid")} - {parent.pid}

        try:
            wait_for(workers)
        finally:
            parent.kill()
    wait_for(lambda: not any(map(is_running, workers())))
