"""Writes the game that a new author starts from."""

import re
import sys
from contextlib import suppress
from pathlib import Path
from string import Template
from typing import NamedTuple

from arena.errors import ArenaError, suggest
from arena.game.loader import built_in_games, name_of


class Kind(NamedTuple):
    file: str
    about: str
    opponents: tuple[str, ...]
    """Enough of its own strategies to fill the other sides."""


KINDS = {
    "duel": Kind("template.py.txt", "a sumo bout", ("charger",)),
    "board": Kind("template_board.py.txt", "a game of four in a row", ("builder",)),
    "crowd": Kind("template_crowd.py.txt", "a scramble for coins among four sides", ("greedy", "greedy", "random")),
}
_MAX_NAME = 64
_MODULES = {*sys.stdlib_module_names, "arena", "numpy", "numba", "pygame"}


def write_template(path: Path, kind: str) -> None:
    if kind not in KINDS:
        raise ArenaError(f"There is no kind of game '{kind}'. {suggest(kind, KINDS)}")
    name = path.stem
    if not re.fullmatch(rf"\w[\w-]{{0,{_MAX_NAME - 1}}}", name):
        raise ArenaError(f"A game's name is up to {_MAX_NAME} letters, digits, dashes and underscores, not '{name}'.")
    if name_of(path).lower() in built_in_games() or name in _MODULES:
        owner = "a Python module, which the file would hide" if name in _MODULES else "a built-in game"
        raise ArenaError(f"'{name}' is the name of {owner}. Choose another, such as my-{name}.")
    template = Path(__file__).with_name(KINDS[kind].file).read_text(encoding="utf-8")
    title = re.sub("[^A-Za-z0-9]", "", name.title())
    if not title.isidentifier() or re.search(rf"\b{title}\b", template):
        title = f"My{title}"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(Template(template).substitute(title=title, file=path.name))
    except FileExistsError:
        raise ArenaError(f"{path} is already there, and was left as it is. Choose another name.") from None
    except OSError:
        with suppress(OSError):  # on a full disk, an empty file would block the next try
            path.unlink()
        raise
