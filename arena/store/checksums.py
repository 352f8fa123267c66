"""A run's JSON carries checksums, so whatever reads it meets only what Arena wrote.

They catch damage, edits and files of other runs, but anyone can forge one: compiled code checks its own input.
A `key` ties a file to its run. Every fault is a ValueError.
"""

import json
import zlib
from collections.abc import Mapping
from typing import Any

_NAME = "checksum"


def checksum_of(document: Mapping[str, Any], key: int = 0) -> int:
    return zlib.crc32(json.dumps(document).encode(), key)


def sealed(document: Mapping[str, Any], key: int = 0) -> dict[str, Any]:
    return {**document, _NAME: checksum_of(document, key)}


def unsealed(document: Any, key: int = 0) -> dict[str, Any]:
    if not isinstance(document, dict) or document.pop(_NAME, None) != checksum_of(document, key):
        raise ValueError("its checksum is wrong")
    return document
