"""Reading with limits, and writing that never leaves half a file."""

import json
import os
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from arena.errors import ArenaError

MAX_TEXT_BYTES = 1_000_000


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is wholly on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def read_document(path: Path, limit: int = MAX_TEXT_BYTES) -> dict[str, Any]:
    """A .json file, or else a TOML one."""
    language = "JSON" if path.suffix == ".json" else "TOML"
    try:
        if path.stat().st_size > limit:
            raise ArenaError(f"{path} is larger than the limit of {limit:,} bytes for such a file.")
        text = path.read_text(encoding="utf-8-sig")
        document = json.loads(text) if language == "JSON" else tomllib.loads(text)
    except OSError as error:
        raise ArenaError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ArenaError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise ArenaError(f"{path} is nested too deeply.") from None
    except ArenaError:
        raise
    except ValueError as error:
        raise ArenaError(f"{path} is not valid {language}: {error}.") from None
    if not isinstance(document, dict):
        raise ArenaError(f"{path} should hold named values.")
    return document


def check_format(document: Mapping[str, Any], newest: int, path: Path) -> None:
    number = document.get("format")
    if isinstance(number, int) and number > newest:
        raise ArenaError(f"{path} has format {number}, and this Arena reads up to {newest}. Upgrade Arena.")
    if number != newest:
        raise ArenaError(f"{path} needs the line `format = {newest}`, if it is one of Arena's files at all.")


def claim_folder(folder: Path, marker: str, overwrite: bool) -> None:
    """Make sure that results can go in `folder`. A file called `marker` shows that it holds earlier ones."""
    if folder.exists() and not folder.is_dir():
        raise ArenaError(f"{folder} is a file. Name a folder for the results.")
    if (folder / marker).exists():
        if not overwrite:
            raise ArenaError(f"{folder} holds earlier results. Choose another folder, or add --overwrite.")
    elif folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
        raise ArenaError(f"{folder} holds other files. Choose a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)


def fresh_folder(name: str) -> Path:
    """Make runs/NAME-1, or the next number that is free."""
    number = 1
    while True:
        try:
            (folder := Path("runs", f"{name}-{number}")).mkdir(parents=True)
        except FileExistsError:
            number += 1
        else:
            return folder
