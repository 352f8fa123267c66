"""How Arena compiles loops with numba."""

from collections.abc import Callable
from typing import Any

from numba import njit

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

jit: Decorator = njit(cache=True, **_OPTIONS)
"""Cached on disk and free of the GIL. Callers allocate all arrays, which spares the loops their reference counts."""

inlined: Decorator = njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
"""For small helpers that only compiled code may call."""
