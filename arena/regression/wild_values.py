"""Values so far from the rest of their column, as typing slips and codes like -9999 are, that they would squeeze it."""

import numpy as np

Limits = tuple[float, float]
NO_LIMITS = (-np.inf, np.inf)

_GAP = 10
"""Wild values lie beyond a gap of this many times the range of the others."""
_MOST = 0.1
"""The share of a column that can be wild, on each side."""
_FEWEST_ROWS = 20


def tame_range(values: np.ndarray) -> Limits:
    """Round limits between the wild values and the rest; infinite on a side that has none."""
    ordered, tail = np.sort(values) / 100, int(_MOST * len(values))  # dividing keeps the sums below finite
    width = ordered[-1 - tail] - ordered[tail]
    if len(values) < _FEWEST_ROWS or not width > 1e-300:
        return NO_LIMITS
    decimals = -1 - int(np.floor(np.log10(width)))

    def upper(ordered: np.ndarray) -> float:
        top = ordered[-1 - tail :]
        gaps = np.flatnonzero(np.diff(top) > _GAP * (top[:-1] - ordered[tail]))
        return round(100 * float(top[gaps[0]]) + 0.51 * 10.0**-decimals, decimals) if len(gaps) else np.inf

    return 0.0 - upper(-ordered[::-1]), upper(ordered)


def outside(values: np.ndarray, limits: Limits) -> np.ndarray:
    return (values < limits[0]) | (values > limits[1])


def limits_for(values: np.ndarray, targets: np.ndarray) -> Limits:
    """The range to hold an input in. If the target is extreme along with it, the values are real and stay."""
    wild = outside(values, limits := tame_range(values))
    if not wild.any():
        return NO_LIMITS
    others = targets[~wild]
    return limits if outside(targets[wild], (others.min(), others.max())).mean() < 0.5 else NO_LIMITS
