"""Folders of results. One may have come from someone else, so no link out of it is followed, to read or to write."""

import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from arena.errors import ArenaError
from arena.store.files import naming, replace

_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP, errno.EINVAL)


def inside(folder: Path, name: Path | str) -> Path:
    """`folder / name`, unless that leads out of `folder` or is a pipe or a device. It need not exist.

    The user named `folder`, so that itself may be a link.
    """
    path = folder / name
    if "\0" in str(name) or not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise ArenaError(f"{path} is a link or a path that leads out of its folder. Put a copy in its place.")
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise ArenaError(f"{path} is a pipe or a device, not a file. Remove it.")
    return path


def _entry(folder: Path, name: str) -> Path:
    """For renaming and deleting, which act on a link itself: only the way to it must stay in `folder`."""
    return inside(folder, Path(name).parent) / Path(name).name


def check_free(folder: Path, names: Iterable[str], ours: Collection[str]) -> None:
    """Refuse if writing `names` would replace anything but the files in `ours`."""
    for name in names:
        path = _entry(folder, name)
        is_folder = path.is_dir() and not path.is_symlink()
        if is_folder or (os.path.lexists(path) and name not in ours):
            raise ArenaError(f"{path} is in the way, and Arena did not write it. Move it, or choose another folder.")


def _existing(folder: Path, names: Iterable[str]) -> Iterator[Path]:
    """The names come from a stored list, so any that is not of a file in `folder` is passed over."""
    for name in names:
        with suppress(ValueError, OSError):
            if not stat.S_ISDIR((path := _entry(folder, name)).lstat().st_mode):
                yield path


def remove_files(folder: Path, names: Iterable[str]) -> None:
    """And the sub-folders that this leaves empty."""
    for path in _existing(folder, names):
        path.unlink()
        _remove_empty_parents(folder, path)


def _remove_empty_parents(folder: Path, path: Path) -> None:
    with suppress(OSError, ValueError):
        for parent in path.relative_to(folder).parents[:-1]:
            (folder / parent).rmdir()


def names_in(folder: Path) -> list[str]:
    """Of the files at any depth, in a folder that Arena has just filled."""
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


@contextmanager
def replacing_files(folder: Path, earlier: Collection[str]) -> Iterator[Path]:
    """Yields an empty folder to write a set of results in. They then move to `folder`, all of them or none.

    `earlier` names the files of the old set, as in "entrants/001.toml". Those go, and no other file is replaced.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with naming(folder):
        scratch = Path(tempfile.mkdtemp(prefix=".", suffix=".partial", dir=folder))
    new, old = scratch / "new", scratch / "old"
    try:
        new.mkdir()
        old.mkdir()
        yield new
        names = names_in(new)
        check_free(folder, names, earlier)
        outdated = list(dict.fromkeys(_existing(folder, earlier)))
        moves = [(path, old / str(number)) for number, path in enumerate(outdated)]
        _move_all(moves + [(new / name, folder / name) for name in names])
        for path in outdated:
            _remove_empty_parents(folder, path)
    except OSError as error:
        if error.filename and Path(error.filename).is_relative_to(new):
            error.filename = str(folder / Path(error.filename).relative_to(new))
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    with ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            replace(source, target)
            undo.callback(os.rename, target, source)
        undo.pop_all()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold `folder` against other processes, where its disk has locks. The system lets go if this one dies."""
    path = folder / ".lock"
    with suppress(FileNotFoundError):
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:  # taking the lock may empty what it leads to
            path.unlink()
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(path, fallback_to_soft=False).acquire(timeout=0))
        except Timeout:
            raise ArenaError(f"Another process is writing {folder}. Wait for it, or stop it.") from None
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
        yield
