"""Stepwise adaptation of weights, after Eggermont, Eiben and van Hemert."""

import numpy as np


def stepped_weights(
    weights: np.ndarray, errors: np.ndarray, tolerance: float, increment: float, by_error: bool
) -> np.ndarray:
    """The weights once those of the cases that a program failed have grown.

    CSAW adds `increment`. With `by_error`, that is multiplied by the error: PSAW if the errors are absolute ones, and
    SAW that follows a cost matrix if they are costs.
    """
    return weights + np.where(errors > tolerance, increment * (errors if by_error else 1.0), 0.0)
