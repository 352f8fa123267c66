"""Small files that would take much memory or time are refused by a stated limit."""

import gzip
import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import arena
from arena import ArenaError
from arena.regression.model import Model
from arena.store.files import read_document
from arena.tables import reading as table_files
from arena.tables import workbooks
from arena.tables.reading import read_table


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("key.toml", "a" + ".a" * 400_000 + " = 1", "nested too deeply"),
        ("header.toml", "[a" + " . 'a'" * 100_000 + "]", "nested too deeply"),
        ("lists.toml", "a = " + "[" * 40 + "]" * 40, "nested too deeply"),
        ("lists.json", "[" * 100_000, "nested too deeply"),
        ("number.toml", "a = 0x" + "f" * 10_000, "beyond the limit"),
        ("path.toml", 'files = ["a\\u0000"]', "NUL character"),
        ("long.toml", "#" * 1_000_001, "larger than the limit"),
    ],
    ids=lambda value: value[:12],
)
def test_documents(tmp_path, name, text, reason):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(ArenaError, match=reason):
        read_document(tmp_path / name)


def test_a_compressed_checkpoint_is_never_unpacked(samples):
    np.savez_compressed("bits-run/checkpoint.npz", zeros=np.zeros(10**5))
    with pytest.raises(ArenaError, match="compressed"):
        arena.resume("bits-run")


def test_an_array_that_claims_a_terabyte(samples):
    with zipfile.ZipFile("bits-run/checkpoint.npz", "w") as archive, archive.open("a.npy", "w") as entry:
        np.lib.format.write_array_header_1_0(entry, {"descr": "<f8", "fortran_order": False, "shape": (2**37,)})
    with pytest.raises(ArenaError, match="damaged"):
        arena.resume("bits-run")


def test_a_model_of_too_many_terms(samples):
    model = json.loads(Path("model.json").read_bytes()) | {"terms": ["size"] * 2001, "weights": [[1] * 2002]}
    Path("model.json").write_text(json.dumps(model), encoding="utf-8")
    with pytest.raises(ArenaError, match="2,000 terms"):
        Model.load("model.json")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"1," * 2_600_000, "a line is over the limit"),
        (gzip.compress(b"a,b\n1,2\n"), "Unpack it"),
        (b"a,b\n" + b"1,2\n" * 51, "limit of 100 cells"),
    ],
    ids=["line", "gzip", "cells"],
)
def test_text_tables(tmp_path, monkeypatch, content, reason):
    monkeypatch.setattr(table_files, "MAX_CELLS", 100)
    (tmp_path / "table.csv").write_bytes(content)
    with pytest.raises(ArenaError, match=reason):
        read_table(tmp_path / "table.csv")


@pytest.mark.parametrize(
    ("cell", "limit", "reason"),
    [
        ("XFD1048576", "MAX_SHEET_CELLS", "limit"),
        ("Z99", "MAX_SHEET_CELLS", "99 rows"),
        ("A2", "MAX_UNPACKED_BYTES", "unpacked"),
    ],
)
def test_workbooks(tmp_path, monkeypatch, cell, limit, reason):
    monkeypatch.setattr(workbooks, limit, 1000)
    book = openpyxl.Workbook()
    book.active["A1"], book.active[cell] = "a", 1
    book.save(tmp_path / "table.xlsx")
    with pytest.raises(ArenaError, match=reason):
        read_table(tmp_path / "table.xlsx")
