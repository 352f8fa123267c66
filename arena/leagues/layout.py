"""The names in a league's folder, and how to tell one from other folders."""

import os
from pathlib import Path, PurePosixPath

from arena.errors import ArenaError
from arena.store.files import MAX_RECORD_BYTES, read_document

FORMAT = 2
DESCRIPTION, PAGE, ENTRANTS, GAME = "league.json", "report.html", "entrants", "game"
TABLES = ("standings.csv", "rejected.csv", "matches.csv", "cross-table.csv")
FORFEITS = "forfeits.csv"
"""Written only if there are any."""
SEASON = "season.json"


def holds_league(folder: Path) -> bool:
    """Or a season, which stands for its last round."""
    return bool(files_of_league(folder)) or os.path.isfile(folder / SEASON)  # noqa: PTH113, as the name may be too long


def files_of_league(folder: Path) -> list[str]:
    """What the league in this folder wrote; nothing if it holds none, or another program's league.json."""
    path = folder / DESCRIPTION
    try:
        if path.is_symlink() or not path.is_file():
            return []
        description = read_document(path, MAX_RECORD_BYTES)
    except (ArenaError, OSError):
        return []
    has_lists = all(isinstance(description.get(key), list) for key in ("standings", "files"))
    if type(description.get("format")) is not int or not has_lists:
        return []
    copies = _listed(ENTRANTS, description["files"]) + _listed(GAME, description.get("game_files"))
    return [DESCRIPTION, PAGE, *TABLES, *([FORFEITS] if description.get("forfeits") else []), *copies]


def _listed(subfolder: str, names: object) -> list[str]:
    """The list may be someone else's, so a name that leads elsewhere is dropped."""
    if not isinstance(names, list):
        return []
    paths = [PurePosixPath(subfolder, name) for name in names if isinstance(name, str) and "\\" not in name]
    return [str(path) for path in paths if path.parts[0] == subfolder and ".." not in path.parts]
