"""Model files, and the rows that a run keeps so that it resumes and reports without its table."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from arena.errors import ArenaError
from arena.store.files import check_format, read_document, replacing, write_text
from arena.store.runs import Arrays, Run, is_run

FORMAT = 1
MODEL, _ROWS = "model.json", "rows.npz"
_MAX_MODEL_BYTES = 50_000_000


def write_model(path: Path, document: Mapping[str, Any]) -> None:
    if path.suffix != ".json":
        raise ArenaError(f"A model file's name ends in .json, unlike {path}.")
    write_text(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")


def read_model(path: Path) -> dict[str, Any]:
    """`path` is a model file or a run folder."""
    if is_run(path) and not (path / MODEL).exists():
        if Run(path).description["kind"] == "fit":
            raise ArenaError(f'{path} has not finished, so it holds no model yet. Run: arena resume "{path}"')
        raise ArenaError(f"{path} is not a run of arena fit, so it holds no model.")
    path = path / MODEL if path.is_dir() else path
    if path.suffix != ".json":
        raise ArenaError(f"{path} is neither a run folder nor a model's .json file. Name the model first.")
    document = read_document(path, _MAX_MODEL_BYTES)
    check_format(document, FORMAT, path)
    return document


def save_rows(run: Run, arrays: Arrays) -> None:
    with replacing(run.folder / _ROWS) as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_rows(run: Run) -> Arrays:
    try:
        with (run.folder / _ROWS).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return dict(arrays)
    except (OSError, EOFError, ValueError, TypeError, zipfile.BadZipFile):
        raise damaged_rows(run) from None


def damaged_rows(run: Run) -> ArenaError:
    return ArenaError(f"{run.folder / _ROWS} is missing or damaged. Begin the run again.")
