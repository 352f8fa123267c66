"""Finds the modules that a game imports from its own folder."""

import ast
from pathlib import Path


def modules_of(game: Path) -> list[Path]:
    """The game's file, and the files and packages beside it that it imports, however indirectly."""
    found, home = [game] if game.is_file() else [], game.parent
    for path in found:  # it grows on the way
        for name in sorted(_imported(path) - {"arena"}):
            neighbours = (home / f"{name}.py", *sorted((home / name).glob("**/*.py")))
            found += [neighbour for neighbour in neighbours if neighbour not in found and neighbour.is_file()]
    return found


def _imported(path: Path) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
    except (SyntaxError, ValueError):  # a package may hold a file that the game never runs
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    return {name.partition(".")[0] for name in names}
