"""Model files, and the rows that a run keeps so that it resumes and reports without its table."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.store.arrays import Arrays, read_arrays, write_arrays
from arena.store.files import MAX_RECORD_BYTES, check_format, read_document, write_text
from arena.store.folders import inside
from arena.store.paths import shell_command
from arena.store.runs import Run, is_run

FORMAT = 2
MODEL, ROWS = "model.json", "rows.npz"


def write_model(path: Path, document: Mapping[str, Any]) -> None:
    if path.suffix != ".json":
        raise ArenaError(f"A model file's name ends in .json, unlike {path}.")
    write_text(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")


def read_model(path: Path) -> dict[str, Any]:
    """`path` is a model file or a run folder."""
    if is_run(path) and not (path / MODEL).exists():
        if Run(path).description["kind"] == "fit":
            resume = shell_command("arena", "resume", path)
            raise ArenaError(f"{path} has not finished, so it holds no model yet. Run: {resume}")
        raise ArenaError(f"{path} is not a run of arena fit, so it holds no model.")
    path = inside(path, MODEL) if path.is_dir() else path
    if path.suffix != ".json":
        raise ArenaError(f"{path} is neither a run folder nor a model's .json file. Name the model first.")
    document = read_document(path, MAX_RECORD_BYTES)
    check_format(document, FORMAT, path)
    return document


def save_rows(run: Run, arrays: Arrays) -> None:
    write_arrays(run.claim(ROWS), arrays, run.key)


def load_rows(run: Run) -> Arrays:
    path = run.path(ROWS)
    try:
        return read_arrays(path, run.key)
    except (FileNotFoundError, ValueError):
        raise damaged_rows(run) from None


def damaged_rows(run: Run) -> ArenaError:
    return ArenaError(f"{run.folder / ROWS} is missing or damaged. Copy the run again, or begin it again.")
