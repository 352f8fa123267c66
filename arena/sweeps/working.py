"""What a worker does with one run, on this machine or another."""

import logging
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from threadpoolctl import ThreadpoolController

from arena.errors import ArenaError
from arena.sweeps.game_files import forget_modules
from arena.sweeps.recipes import Outcome, Recipe, arena_version
from arena.sweeps.studies import study_of

_LOADING = threading.Lock()
"""A Dask worker may have many threads, and loading a game changes the import path."""


def perform(recipe: Recipe, seed: int, threads: int) -> Outcome | str:
    """The outcome, or else what went wrong."""
    try:
        if recipe.version != arena_version():
            raise ArenaError(f"The worker has Arena {arena_version()}. Install {recipe.version} on it.")
        study = study_of(recipe.kind)
        with collected_notes() as notes:
            with _LOADING:
                loaded = study.load(recipe, folder_of(recipe))
            # One thread for linear algebra keeps the cores to the workers, and sums in one order everywhere.
            with _native_libraries(recipe.kind).limit(limits=1):
                return study.run(recipe, loaded, seed, threads).model_copy(update={"notes": notes})
    except ArenaError as error:
        return str(error)
    except (Exception, SystemExit) as error:
        return f"{type(error).__name__}: {error}"


@cache
def _native_libraries(kind: str) -> ThreadpoolController:
    """Finding them is slow, and each kind of study loads its own."""
    return ThreadpoolController()


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """Holds back this thread's notes to the user, who should read each once and not once a run."""
    notes: list[str] = []
    thread, log = threading.get_ident(), logging.getLogger("arena")

    def passes(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            notes.append(record.getMessage())
        return record.thread != thread

    log.addFilter(passes)
    try:
        yield notes
    finally:
        log.removeFilter(passes)


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="arena-sweep-", ignore_cleanup_errors=True)


def folder_of(recipe: Recipe) -> Path:
    """Where the recipe's files are: at home while they are unchanged, and else in a copy."""
    if recipe.home and _holds(recipe.home, recipe):
        return recipe.home
    scratch = Path(_scratch().name).resolve()
    folder = scratch / recipe.files_key
    if not _holds(folder, recipe):
        for name, content in recipe.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    # A worker outlives a sweep, and must not serve one game with a module that another game imported.
    forget_modules(recipe.files, lambda origin: origin.is_relative_to(scratch) and not origin.is_relative_to(folder))
    return folder


def _holds(folder: Path, recipe: Recipe) -> bool:
    return all(
        (folder / name).is_file() and (folder / name).read_bytes() == data for name, data in recipe.files.items()
    )
