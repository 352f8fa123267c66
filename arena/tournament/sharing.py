"""Competitive fitness sharing, after Rosin and Belew: beating an opponent is worth more the fewer others beat it."""

import numpy as np


def shared_credit(opponents: np.ndarray, success: np.ndarray) -> np.ndarray:
    """Each match's success (0 to 1) over the mean success against the same opponent; 0 where nobody had any."""
    mean = np.bincount(opponents, success)[opponents] / np.bincount(opponents)[opponents]
    return np.divide(success, mean, out=np.zeros(len(success)), where=mean > 0)
