"""Spreads a range of independent work over threads."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache

_SHORTEST, _LONGEST = 0.0003, 0.015
"""Seconds in a chunk: long enough to hide the cost of handing it out, short enough to answer Ctrl-C at once."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def end_with_parent(parent: int) -> None:
    """Call it in a worker process, which would otherwise outlive a parent that is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        os._exit(1)

    if os.getpid() != parent and os.name == "posix":  # on Windows a process keeps the id of a dead parent
        threading.Thread(target=watch, daemon=True).start()


@cache
def _pool(helpers: int, process: int) -> ThreadPoolExecutor:
    """Keyed by process, as a forked child inherits the pool but not its threads."""
    return ThreadPoolExecutor(helpers, thread_name_prefix="arena")


def spread(work: Callable[[int, int], object], count: int, threads: int) -> None:
    """Call `work(begin, end)` on chunks that cover `range(count)`. It should release the GIL."""
    lock = threading.Lock()
    taken = 0

    def take_chunks() -> None:
        nonlocal taken
        rate = 0.0  # items a second in this thread's last chunk
        try:
            while True:
                with lock:
                    # Chunks shrink toward the end, so that the threads finish together.
                    share = (count - taken) / threads / 2 if threads > 1 else count
                    size = int(max(min(share, rate * _LONGEST), rate * _SHORTEST, 1))
                    begin, end = taken, min(taken + size, count)
                    taken = end
                if begin == end:
                    return
                began = time.perf_counter()
                work(begin, end)
                rate = (end - begin) / max(time.perf_counter() - began, 1e-7)
        finally:
            with lock:
                taken = count  # after an error or Ctrl-C the other threads stop too

    helpers = [_pool(threads - 1, os.getpid()).submit(take_chunks) for _ in range(min(threads, count) - 1)]
    try:
        take_chunks()
    finally:
        wait([helper for helper in helpers if not helper.cancel()])
    for helper in helpers:
        if not helper.cancelled():
            helper.result()
