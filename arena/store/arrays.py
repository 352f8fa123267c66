"""Arrays in an .npz file. The zip format's own checksums catch damage, and a `key` ties the file to its run."""

import signal
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from arena.store.files import replacing
from arena.store.migrations import checksum_of_format_1

Arrays = dict[str, np.ndarray]

_KEY = "run_key"


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """`zipfile` answers an interruption with errors of its own, which would hide it."""
    handler, pressed = signal.getsignal(signal.SIGINT), []
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    signal.signal(signal.SIGINT, lambda *arguments: pressed.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed:
            handler(*pressed[0])


def write_arrays(path: Path, arrays: Arrays, key: int) -> None:
    stored = arrays | {_KEY: np.array(key)}  # last, so that a file which has lost its end has lost its key
    with _ctrl_c_deferred(), replacing(path) as file:
        np.savez(file, allow_pickle=False, **stored)


def read_arrays(path: Path, key: int) -> Arrays:
    """Never more bytes than the file has, as it may not be compressed. Every fault in it is a ValueError."""
    with path.open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                assert archive.zip is not None
                entries = archive.zip.infolist()
                is_packed = any(entry.compress_type != zipfile.ZIP_STORED for entry in entries)
                if is_packed or sum(entry.compress_size for entry in entries) > path.stat().st_size:
                    raise ValueError("it has been compressed")
                if archive.zip.testzip():  # NumPy would stop short of the check if a shape were damaged
                    raise ValueError("its checksum is wrong")
                arrays = dict(archive)
            if _KEY in arrays:
                is_own = arrays.pop(_KEY).item() == key
            else:
                is_own = arrays.pop("checksum").item() == checksum_of_format_1(arrays, key)
            if not is_own:
                raise ValueError("it was made under other settings")
        except Exception as error:  # zipfile and NumPy have a dozen kinds of error for bad bytes
            raise ValueError(f"{error!s:.100}") from None
    return arrays
