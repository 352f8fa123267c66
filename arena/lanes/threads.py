"""Spreads a range of independent work over threads."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from arena.errors import ArenaError

MAX_THREADS = 1024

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


def thread_count(threads: int | None) -> int:
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise ArenaError(f"threads must be from 1 to {MAX_THREADS}, not {threads}.")
    return threads or available_cores()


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

    _run_together(take_chunks, min(threads, count), threads)


def share(work: Callable[[np.ndarray, int], object], count: int, threads: int) -> None:
    """As `spread`, for items of uneven length. Compiled code takes them one at a time, so no thread waits for long.

    `work(taken, quota)` calls `take_next(taken)` up to `quota` times, and stops when that gives `count` or more.
    """
    taken = np.zeros(1, np.int64)

    def take_items() -> None:
        quota = 1
        try:
            while taken[0] < count:
                began = time.perf_counter()
                work(taken, quota)
                quota = max(int(quota * _LONGEST / max(time.perf_counter() - began, 1e-6)), 1)
        finally:
            taken[0] = count  # after an error or Ctrl-C the other threads stop too

    _run_together(take_items, min(threads, count), threads)


@intrinsic
def take_next(context: Any, taken: Any) -> Any:
    """In numba code, add 1 to `taken[0]` and return what it was, in one step that no other thread can come between."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        return builder.atomic_rmw("add", array.data, context.get_constant(types.int64, 1), "monotonic")

    return types.int64(taken), generate


def _run_together(task: Callable[[], None], copies: int, threads: int) -> None:
    """Run `task` here and on other threads. A copy that has not begun when ours ends is dropped."""
    helpers = [_pool(threads - 1, os.getpid()).submit(task) for _ in range(copies - 1)]
    try:
        task()
    finally:
        begun = [helper for helper in helpers if not helper.cancel()]
        if begun:
            wait(begun)
    for helper in begun:
        helper.result()
