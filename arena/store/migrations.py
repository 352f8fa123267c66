"""Reading a run folder of format 1."""

import zlib
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

import numpy as np


def files_of_format_1(description: Mapping[str, Any]) -> list[str]:
    """Such a run kept no list of its files, but their names follow from its kind."""
    kind, names = description["kind"], ["report.html", "report/generations.csv"]
    if kind == "game":
        names += [f"report/{table}.csv" for table in ("baselines", "measures", "ancestors", "notices")]
        names += [f"champions/{role}.toml" for role in description.get("senses") or ()]
        names += ["demo.gif"] if description.get("game") == "soccer" else []
        source = upgraded(description).get("source") or ""
        names += [f"game/{source}"] if source.endswith(".py") else []
    elif kind in ("fit", "formula"):
        names += ["rows.npz", "report/cases.csv", "model.json" if kind == "fit" else "champions/solution.json"]
    return names


def upgraded(description: Mapping[str, Any]) -> dict[str, Any]:
    """In format 1, a game's `source` was the full path of its file, or "None" if it had no file."""
    changes: dict[str, Any] = {"format": 2}
    if description["format"] == 1 and "source" in description:
        name = PureWindowsPath(str(description["source"])).name  # which splits at either kind of slash
        changes["source"] = None if name == "None" else name
    return {**description, **changes}


def checksum_of_format_1(arrays: Mapping[str, np.ndarray], key: int) -> int:
    """An .npz file held this in place of its run's key."""
    for name, array in sorted(arrays.items()):
        key = zlib.crc32(f"{name} {array.dtype.str} {array.shape}".encode(), key)
        key = zlib.crc32(array.ravel().data, key)
    return key
