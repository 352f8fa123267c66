"""Checks a treatment of a problem or a table by running its first generation."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from arena.store.runs import Run


class _Enough(Exception):
    pass


def rehearsed(call: Callable[..., object], subject: object, **arguments: Any) -> dict[str, Any]:
    """The description that a run of `call` would store, with every default filled in. Bad input raises as usual."""

    def stop(progress: object) -> None:
        raise _Enough

    with tempfile.TemporaryDirectory() as folder:
        with suppress(_Enough):
            call(subject, **arguments, seed=0, out=folder, threads=1, progress=stop)
        description = Run(folder).description
    del description["settings"]["seed"]
    return description
