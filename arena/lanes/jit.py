"""How Arena compiles loops with numba."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import njit

from arena.lanes.jit_cache import DiskCache

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def jit(function: Callable[..., Any]) -> Callable[..., Any]:
    """Cached on disk and free of the GIL. Callers allocate all arrays, which spares the loops reference counts."""
    compiled = njit(**_OPTIONS)(function)
    try:
        compiled._cache = DiskCache(function, repr(_OPTIONS))  # where `cache=True` would put numba's own
    except RuntimeError:  # neither the package's folder nor the user's home can be written
        _note_no_cache()
    return compiled


@cache
def _note_no_cache() -> None:
    logging.getLogger("arena").warning(
        "There is nowhere to keep compiled code, so every start is slow. Set NUMBA_CACHE_DIR to a folder of your own."
    )


inlined: Decorator = njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
"""For small helpers that only compiled code may call."""
