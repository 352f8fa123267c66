"""The one way that Arena compiles loops with numba."""

from collections.abc import Callable
from typing import Any

from numba import njit

jit: Callable[[Callable[..., Any]], Callable[..., Any]] = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
"""Cached on disk and free of the GIL. Callers allocate all arrays, which spares the loops their reference counts."""
