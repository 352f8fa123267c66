import signal

import numpy as np
import pytest

from arena.store.arrays import write_arrays


class Interrupting:
    def __array__(self, dtype=None, copy=None):
        signal.raise_signal(signal.SIGINT)
        return np.arange(3)


def test_ctrl_c_waits_until_the_arrays_are_written(tmp_path):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            write_arrays(tmp_path / "state.npz", {"numbers": Interrupting()}, 0)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
    with np.load(tmp_path / "state.npz") as saved:
        assert saved["numbers"].tolist() == [0, 1, 2]
