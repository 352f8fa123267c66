"""Weights on rows, honoured by repeating rows, which suits every kind of fitness alike."""

from typing import Any, NamedTuple

import numpy as np

from arena.errors import ArenaError

_COPIES_A_ROW = 10
_MOST_COPIES = 100_000
"""Only a table that is itself larger gets more."""


class Copies(NamedTuple):
    rows: np.ndarray
    """Each row's position, as many times as it counts."""
    evidence: int
    """How many observations they stand for."""


def copies_for(weights: Any, rows: int) -> Copies:
    """Small whole weights are counts. Others are shares, each rounded to a whole number of copies."""
    weights = np.asarray(1.0 if weights is None else weights, np.float64)
    weights = np.full(rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (rows,):
        raise ArenaError(f"sample_weight has the shape {weights.shape}. Give one weight for each of the {rows:,} rows.")
    if not np.isfinite(weights).all() or weights.min() < 0:
        raise ArenaError("sample_weight has a negative, infinite or missing weight. Give numbers from 0 up.")
    if not weights.any():
        raise ArenaError("Every weight in sample_weight is zero. Give some rows a weight above zero.")
    kept = np.count_nonzero(weights)
    most = max(min(_COPIES_A_ROW * kept, _MOST_COPIES), 2 * kept)
    if (weights == weights.round()).all() and weights.max() <= most and weights.sum() <= most:
        return Copies(np.arange(rows).repeat(weights.astype(np.intp)), int(weights.sum()))
    # Rounding the running total lets many light rows add up to a copy between them.
    running = (weights / weights.max()).cumsum()
    counts = np.diff((running / running[-1] * most).round(), prepend=0).astype(np.intp)
    return Copies(np.arange(rows).repeat(counts), int(kept))
