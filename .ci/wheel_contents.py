"""Checks that a wheel holds the package and its bundled folders whole, and nothing else."""

import sys
from pathlib import Path
from zipfile import ZipFile

BUNDLED = ("games", "strategies", "replays", "sweeps")


def files(folder: str) -> list[str]:
    return [path.as_posix() for path in Path(folder).rglob("*") if path.is_file() and "__pycache__" not in path.parts]


wanted = {*files("arena"), *(f"arena/_bundled/{name}" for folder in BUNDLED for name in files(folder))}
carried = {name for name in ZipFile(sys.argv[1]).namelist() if ".dist-info/" not in name}
if wanted != carried:
    sys.exit(f"The wheel lacks {sorted(wanted - carried)} and should not hold {sorted(carried - wanted)}.")
