"""Paths as others see them: in files that are passed on, and in commands that are printed."""

import os
import re
import shlex
from pathlib import Path

_FOLDERS_OF_A_FULL_PATH = re.compile(r"""(?<![^\s"'(=`])(?:[A-Za-z]:)?[/\\](?:[^/\\\s"']+[/\\]+)+""")


def public_path(path: Path | str) -> str:
    """What to store or publish for `path`: the way to it from the working folder if it is inside, or else its name."""
    path, here = _full(path), Path.cwd()
    is_near = path.is_relative_to(here) and not _is_above_home(here)
    return path.relative_to(here).as_posix() if is_near else path.name


def _full(path: Path | str) -> Path:
    """Unlike `Path.resolve`, it keeps a link's own name."""
    return Path(os.path.normpath(Path(path).absolute()))


def _home() -> Path:
    return Path(os.path.expanduser("~"))  # noqa: PTH111, as Path.home() fails for a user who has none


def _is_above_home(folder: Path) -> bool:
    """The way from there would spell out the user's name."""
    return folder == folder.parent or folder in _home().parents


def without_full_paths(message: str, *known: Path | str) -> str:
    """A message that is fit to store or publish. `known` are files or folders that it may mention."""
    places = [_full(path) for path in known] + [Path(os.path.realpath(path)) for path in known]
    folders = {Path.cwd(), _home(), *(place.parent for place in places)}
    for folder in sorted(folders, key=lambda folder: -len(str(folder))):
        if not _is_above_home(folder):
            message = re.sub(rf"(?<![\w.]){re.escape(f'{folder}{os.sep}')}", "", message)
    # Only what begins at a real folder is a path: "x /y/z" may be a formula.
    return _FOLDERS_OF_A_FULL_PATH.sub(
        lambda found: "" if os.access(Path(*Path(found[0]).parts[:2]), os.F_OK) else found[0], message
    )


def shell_command(*words: object) -> str:
    """A command that is safe to paste into a shell. Give paths as Path, so that none is read as a flag."""
    texts = [f"./{word}" if isinstance(word, Path) and str(word).startswith("-") else str(word) for word in words]
    return " ".join(map(_quoted_for_windows if os.name == "nt" else shlex.quote, texts))


def _quoted_for_windows(word: str) -> str:
    """Double quotes suit both cmd and PowerShell. What they would expand gets PowerShell's single quotes."""
    if re.fullmatch(r"[\w.:/\\=+-]+", word):
        return word
    if re.search('[$`%"\u201c-\u201e]', word):
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'
