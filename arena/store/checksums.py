"""The files of a run carry checksums, so whatever reads them meets only what Arena wrote.

They catch damage, edits and files of other runs, but anyone can forge one: compiled code checks its own input.
A `key` ties a file to its run. Every fault is a ValueError.
"""

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from arena.store.files import replacing

Arrays = dict[str, np.ndarray]

_NAME = "checksum"


def checksum_of(document: Mapping[str, Any], key: int = 0) -> int:
    return zlib.crc32(json.dumps(document).encode(), key)


def sealed(document: Mapping[str, Any], key: int = 0) -> dict[str, Any]:
    return {**document, _NAME: checksum_of(document, key)}


def unsealed(document: Any, key: int = 0) -> dict[str, Any]:
    if not isinstance(document, dict) or document.pop(_NAME, None) != checksum_of(document, key):
        raise ValueError("its checksum is wrong")
    return document


def _checksum_of_arrays(arrays: Arrays, key: int) -> int:
    for name, array in sorted(arrays.items()):
        key = zlib.crc32(f"{name} {array.dtype.str} {array.shape}".encode(), key)
        key = zlib.crc32(array.ravel().data, key)
    return key


def write_arrays(path: Path, arrays: Arrays, key: int) -> None:
    stored = arrays | {_NAME: np.array(_checksum_of_arrays(arrays, key))}
    with replacing(path) as file:
        np.savez(file, allow_pickle=False, **stored)


def read_arrays(path: Path, key: int) -> Arrays:
    """Never more bytes than the file has, as it may not be compressed."""
    with path.open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                entries = archive.zip.infolist() if archive.zip else []
                is_packed = any(entry.compress_type != zipfile.ZIP_STORED for entry in entries)
                if is_packed or sum(entry.compress_size for entry in entries) > path.stat().st_size:
                    raise ValueError("it has been compressed")
                arrays = dict(archive)
            if arrays.pop(_NAME).item() != _checksum_of_arrays(arrays, key):
                raise ValueError("its checksum is wrong")
        except Exception as error:  # zipfile and NumPy have a dozen kinds of error for bad bytes
            raise ValueError(f"{error!s:.100}") from None
    return arrays
