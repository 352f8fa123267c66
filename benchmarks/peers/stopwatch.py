"""The one timing rule for every peer."""

import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def best_of_three(work: Callable[[], Result], warm_up: Callable[[], object] | None = None) -> tuple[float, Result]:
    """Wall seconds and result of the fastest of three runs, after an untimed `warm_up` (by default, the work)."""
    (warm_up or work)()
    runs = []
    for _ in range(3):
        began = time.perf_counter()
        result = work()
        runs.append((time.perf_counter() - began, result))
    return min(runs, key=lambda run: run[0])
