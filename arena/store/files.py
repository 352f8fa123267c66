"""Reading with limits, and writing that never leaves half a file."""

import json
import os
import re
import time
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from arena.errors import ArenaError
from arena.store.toml_mistakes import mistake_in

MAX_TEXT_BYTES = 1_000_000
MAX_RECORD_BYTES = 50_000_000
"""Of a JSON file that Arena wrote."""
MAX_NESTING, MAX_VALUES = 32, 500_000

_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{MAX_NESTING}}}")
"""For a key a.b.c..., tomllib takes time and memory that grow with the square of its length."""
_PAUSES = (0.01, 0.1, 0.5, 2)


class TomlError(ArenaError):
    line = 0
    """From 1, if it is known."""
    mended = ""


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is wholly on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with naming(path):
            partial.unlink(missing_ok=True)  # one that is there already may be a link or a pipe
            with partial.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            replace(partial, path)
    finally:
        with suppress(OSError):
            partial.unlink()


def replace(new: Path, old: Path) -> None:
    """Windows refuses for as long as a viewer or a virus scanner is reading the old file."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            new.replace(old)
            return
        time.sleep(pause)
    new.replace(old)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """The system's error for a full disk does not say which file was being written."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or str(error.filename).endswith(".partial")):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def encoded(text: str) -> bytes:
    """UTF-8. A file name that is not, as one from an old archive may be, is spelt with escapes."""
    return text.encode(errors="backslashreplace")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(encoded(text))


def read_text(path: Path, limit: int) -> str:
    """TOML must be UTF-8, but UTF-16 is read too, as Windows PowerShell writes it."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)  # a pipe or a device does not tell its size
        if len(content) > limit:
            raise ArenaError(f"{path} is larger than the limit of {limit:,} bytes for such a file.")
        return content.decode(json.detect_encoding(content)).replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise ArenaError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ArenaError(f"{path} is not text that Arena can read. Save it as UTF-8.") from None


def read_document(path: Path, limit: int = MAX_TEXT_BYTES) -> dict[str, Any]:
    """A .json file, which Arena wrote, or else a TOML one."""
    return parse_document(read_text(path, limit), path)


def parse_document(text: str, path: Path) -> dict[str, Any]:
    language = "JSON" if path.suffix == ".json" else "TOML"
    too_deep = ArenaError(f"{path} is nested too deeply: the limit is {MAX_NESTING} levels.")
    if language == "TOML" and _LONG_KEY.search(text):
        raise too_deep
    try:
        document = json.loads(text) if language == "JSON" else tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise _explained(f"{path} is not valid {language}: {error!s:.300}.", text, str(error)) from None
    if not isinstance(document, dict):
        raise ArenaError(f"{path} should hold named values.")
    level: list[Any] = [document]
    values = 0
    for _ in range(MAX_NESTING + 1):
        holders = [value for value in level if isinstance(value, dict | list)]
        if (values := values + sum(map(len, holders))) > MAX_VALUES:
            raise ArenaError(f"{path} holds more than the limit of {MAX_VALUES:,} values.")
        level = [value for holder in holders for value in (holder.values() if isinstance(holder, dict) else holder)]
        if any(isinstance(value, int) and abs(value) > 1e308 for value in level):
            raise ArenaError(f"{path} holds a number beyond the limit of 1e308.")
        if language == "TOML" and any(isinstance(value, str) and "\0" in value for value in level):
            raise ArenaError(f"{path} holds a NUL character, which no name or path may have. Remove it.")
    if level:
        raise too_deep
    return document


def _explained(message: str, text: str, complaint: str) -> ArenaError:
    """Adds the fix, and below it the faulty line."""
    lines = text.split("\n")
    if place := re.search(r"at line (\d+), column (\d+)\)$", complaint):
        number, column = int(place[1]), int(place[2])
    elif complaint.endswith("(at end of document)"):
        unclosed = [number for number, line in enumerate(lines, 1) if line.count("'") % 2 and "= '" in line]
        number, column = unclosed[-1] if unclosed else text.rstrip().count("\n") + 1, 1
    else:
        return ArenaError(message)
    advice, mended = mistake_in(lines[number - 1], column, complaint)
    rewritten = f"\n  Write:\n    {mended}" if 0 < len(mended) <= 200 else ""
    error = TomlError(f"{message} {advice}".rstrip() + f"\n    {lines[number - 1]:.100}{rewritten}")
    error.line, error.mended = number, mended
    return error


def check_format(document: Mapping[str, Any], newest: int, path: Path) -> int:
    """The document's format number, which is from 1 to `newest`. The caller migrates an older one."""
    number = document.get("format")
    if isinstance(number, int) and number > newest:
        raise ArenaError(f"{path} has format {number}, and this Arena reads up to {newest}. Upgrade Arena.")
    if isinstance(number, str) and number.isdecimal():
        raise ArenaError(f"{path} has its format number in quotes. Remove them.")
    if type(number) is not int or number < 1:
        raise ArenaError(f"{path} needs the line `format = {newest}`, if it is one of Arena's files at all.")
    return number


def claim_file(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise ArenaError(f"{path} is a folder. Name a file.")
    if path.exists() and not overwrite:
        raise ArenaError(f"{path} is there already. Choose another name, or add --overwrite.")


def claim_folder(folder: Path, marker: str, overwrite: bool) -> None:
    """Make sure that results can go in `folder`. A file called `marker` shows that it holds earlier ones."""
    if folder.exists() and not folder.is_dir():
        raise ArenaError(f"{folder} is a file. Name a folder for the results.")
    if _is_ours(folder / marker):
        if not overwrite:
            raise ArenaError(f"{folder} holds earlier results. Choose another folder, or add --overwrite.")
    elif folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
        raise ArenaError(f"{folder} holds other files. Choose a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)


def _is_ours(marker: Path) -> bool:
    """Other programs have files of the same names."""
    try:
        is_plain = marker.is_file() and not marker.is_symlink()
        return is_plain and type(read_document(marker, MAX_RECORD_BYTES).get("format")) is int
    except ArenaError:
        return False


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
