"""Runs a command, and takes its time and peak memory.

A child's peak counts the memory of the process that started it, so this small script stands between the two.
"""

import json
import os
import subprocess
import sys
import time
from typing import NamedTuple


class Usage(NamedTuple):
    printed: str
    seconds: float
    megabytes: float | None
    """None where the system does not say."""


def run(command, **popen) -> Usage:
    """`popen` goes to `subprocess.run`. A command that fails ends the benchmark with its message."""
    done = subprocess.run([sys.executable, __file__, *map(str, command)], capture_output=True, check=False, **popen)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr.decode(errors='replace')}")
    return Usage(*json.loads(done.stdout))


if __name__ == "__main__":
    began = time.perf_counter()
    child = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, encoding="utf-8", check=False)
    seconds, megabytes = time.perf_counter() - began, None
    if os.name == "posix":
        import resource

        megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(json.dumps([child.stdout, seconds, megabytes]))
    sys.exit(child.returncode)
