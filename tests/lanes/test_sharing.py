import numpy as np
import pytest
from numba import njit

from arena.lanes.threads import share, take_next


@njit(nogil=True)
def mark(taken, quota, marks):
    for _ in range(quota):
        item = take_next(taken)
        if item >= len(marks):
            return
        marks[item] += 1


@pytest.mark.parametrize(("count", "threads"), [(0, 2), (1, 4), (7, 1), (300_000, 4)])
def test_every_item_is_taken_once(count, threads):
    marks = np.zeros(count, int)
    share(lambda taken, quota: mark(taken, quota, marks), count, threads)
    assert (marks == 1).all()


def test_an_error_stops_every_thread_and_is_raised():
    errors = [KeyboardInterrupt]

    def work(taken, quota):
        if errors:
            raise errors.pop()

    with pytest.raises(KeyboardInterrupt):
        share(work, 10, 3)  # the other threads take nothing, so only the error can end them
