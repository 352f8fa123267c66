"""numba's cache of compiled loops, made to notice a changed helper and to survive damage and a full disk."""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile


class DiskCache(FunctionCache):
    """numba stamps a function with its own file alone. Here the files' names hold a digest of all that it uses."""

    def __init__(self, function: Callable[..., Any], options: str) -> None:
        super().__init__(function)
        self._options = options

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Not done sooner: when the function was defined, the helpers below it were not.
        digest = hashlib.sha256(b"".join([self._options.encode(), *_ingredients(self._py_func, set())])).hexdigest()
        self._cache_file = IndexDataCacheFile(self.cache_path, f"{self._impl.filename_base}.{digest[:12]}", digest)
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            self._forget()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception:  # a full disk, or an index that is damaged and cannot be removed
            self._forget()

    def _forget(self) -> None:
        with suppress(OSError):
            Path(self._cache_file._index_path).unlink()


def _ingredients(function: Any, seen: set[Any]) -> Iterator[bytes]:
    """The files of a function and of the helpers that it calls, and the constants and named tuples that they use."""
    seen.add(function)
    yield Path(inspect.getfile(function)).read_bytes()
    used = [function.__globals__.get(name) for name in _names(function.__code__)]
    for thing in [*used, *function.__annotations__.values()]:
        if helper := getattr(thing, "py_func", None) or getattr(thing, "_defn", None):  # compiled, or an intrinsic
            yield from () if helper in seen else _ingredients(helper, seen)
        elif isinstance(thing, np.ndarray):
            yield thing.tobytes()
        elif isinstance(thing, int | float | str | tuple | np.generic):
            yield repr(thing).encode()
        else:
            yield from (
                repr(getattr(part, "_fields", "")).encode() for part in (thing, *getattr(thing, "__args__", ()))
            )


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
