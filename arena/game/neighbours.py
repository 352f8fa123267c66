"""The modules that a game imports from its own folder."""

import ast
import site
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

Files = Mapping[str, bytes]
"""The code of a game, by paths within its folder. The game's own file is first."""

_imported_with: dict[str, tuple[Path, Files]] = {}
"""For each neighbour that a game has imported: its folder, and the code that it had then."""


def code_of(game: Path, read: Callable[[Path], bytes] = Path.read_bytes) -> Files:
    """The game's file, and the files and packages beside it that it imports, however indirectly."""
    home, found, files = game.parent, [game], {}
    for path in found:  # it grows on the way
        files[path.relative_to(home).as_posix()] = source = read(path)
        for name in sorted(_imported(source) - {"arena"}):
            neighbours = (home / f"{name}.py", *sorted((home / name).glob("**/*.py")))
            found += [neighbour for neighbour in neighbours if neighbour not in found and neighbour.is_file()]
    return files


def _imported(source: bytes) -> set[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # a package may hold a file that the game never runs
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    return {name.partition(".")[0] for name in names}


class _Finder:
    """Finds a game's neighbours before any namesakes in the working folder."""

    def __init__(self, home: Path, names: set[str]) -> None:
        self.home, self.names = home, names

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(self.home)]) if name in self.names else None


@contextmanager
def importing_from(home: Path, files: Files) -> Iterator[None]:
    """Like a script, a game may import its neighbours, though they hide no installed package.

    Python keeps one module of a name, so one from another game's folder, or from before an edit, is dropped first.
    """
    neighbours = dict(list(files.items())[1:])
    names = {Path(file).parts[0].removesuffix(".py") for file in neighbours} - {"__main__"}
    names = {name for name in names if not _is_installed(name)}
    for name in names:
        is_edited = _imported_with.get(name, (home, neighbours)) != (home, neighbours)
        if is_edited or not _place_of(name).is_relative_to(home):
            for loaded in [loaded for loaded in sys.modules if loaded.partition(".")[0] == name]:
                del sys.modules[loaded]
        _imported_with[name] = home, neighbours
    finder = _Finder(home, names)
    sys.meta_path.insert(0, finder)
    sys.path.append(str(home))
    try:
        yield
    finally:
        sys.path.remove(str(home))
        sys.meta_path.remove(finder)


def _is_installed(name: str) -> bool:
    packages = [*site.getsitepackages(), site.getusersitepackages()]
    return name in sys.stdlib_module_names or PathFinder.find_spec(name, packages) is not None


def _place_of(name: str) -> Path:
    module = sys.modules.get(name)
    return Path(getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), "")).resolve()
