"""The one timing rule for every peer."""

import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def best_of_three(
    work: Callable[[], Result],
    warm_up: Callable[[], object] | None = None,
    clock: Callable[[], float] = time.perf_counter,
) -> tuple[float, Result]:
    """Seconds and result of the fastest of three runs, after an untimed `warm_up` (by default, the work)."""
    (warm_up or work)()
    runs = []
    for _ in range(3):
        began = clock()
        result = work()
        runs.append((clock() - began, result))
    return min(runs, key=lambda run: run[0])
