"""Seeded damage to a good file: to its bytes, or to one value in it while it stays well formed."""

import io
import json
import lzma
import tomllib
from datetime import date

import numpy as np
import tomli_w

ODD_VALUES = [
    *(0, 1, -1, 3, 2**31, 2**63, -(10**30), 0.5, -0.0, 1e308, float("nan"), float("inf"), True, None),
    *("", " ", "x", "1", "é\0\n", "../x", "a" * 5000, "<b>{0}%s", "\udc80", date(2024, 1, 31)),
    *([], [[]], [1, "x"], ["x"], [0.5, 0.5], {}, {"x": 1}, {"x": {"x": []}}, [{"x": 1}]),
]
ODD_BYTES = [
    b"",
    b"\0",
    b"\xff",
    b"\n",
    b"\r",
    b'"',
    b"-",
    b".",
    b",",
    b"[",
    b"{",
    b"(",
    b"=",
    b"0",
    b"e99",
    b"\xc3\xa9",
]


def with_bytes_changed(content, random):
    for _ in range(random.choice([1, 1, 2, 5])):
        at, other = (random.randrange(len(content) + 1) for _ in range(2))
        new = random.choice([random.choice(ODD_BYTES), random.randbytes(1), content[other : other + 12]])
        content = content[:at] + new + content[at + random.choice([0, 1, 1, len(new), 8, len(content)]) :]
    return content


def _places(holder):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])


def with_value_changed(document, random):
    places = list(_places(document))
    (holder, key), (other, other_key) = random.choice(places), random.choice(places)
    match random.randrange(6):
        case 0:
            del holder[key]
        case 1 if not isinstance(other[other_key], dict | list):
            holder[key] = other[other_key]
        case 2 if isinstance(holder, dict):
            holder[random.choice([str(other_key), "", "é é", "self"])] = holder.pop(key)
        case _:
            holder[key] = random.choice(ODD_VALUES)
    return document


def with_array_changed(arrays, random):
    name = random.choice(sorted(arrays))
    array = arrays[name]
    flat = array.ravel().copy()
    if flat.size and flat.dtype.kind in "iuf":
        odd = [-1, 0, 1, 30, 2**15 - 1, 2**31 - 1, 2**63 - 1, -(2**63)]
        flat[random.randrange(flat.size)] = np.array(random.choice(odd)).astype(flat.dtype)
    changes = [flat.reshape(array.shape)] * 4 + [array[None], array[..., None], np.atleast_1d(array)[1:], flat[:0]]
    changes += [np.tile(array, 2), np.atleast_1d(array)[::-1], arrays[random.choice(sorted(arrays))]]
    if array.dtype.kind in "biuf":
        with np.errstate(all="ignore"):
            changes += [array.astype(dtype) for dtype in ("i1", ">i8", "u8", "f2", "?", "U4")]
    return arrays | {name: random.choice(changes)}


def _with_line_changed(content, random):
    lines = with_value_changed([json.loads(line) for line in content.splitlines()], random)
    return "".join(json.dumps(line, default=str) + "\n" for line in lines).encode()


def damaged(path, random):
    """The content of the file at `path`, after damage."""
    content = path.read_bytes()
    match path.suffix if random.random() < 0.7 else "bytes":
        case ".json":
            return json.dumps(with_value_changed(json.loads(content), random), default=str).encode()
        case ".jsonl":
            return _with_line_changed(content, random)
        case ".replay":
            first, packed = content.split(b"\n", 1)
            return first + b"\n" + lzma.compress(_with_line_changed(lzma.decompress(packed), random), preset=0)
        case ".npz":
            with np.load(io.BytesIO(content)) as arrays:
                np.savez(file := io.BytesIO(), **with_array_changed(dict(arrays), random))
            return file.getvalue()
        case ".toml":
            try:
                return tomli_w.dumps(with_value_changed(tomllib.loads(content.decode()), random)).encode()
            except (TypeError, UnicodeError):  # TOML cannot say that value
                pass
    return with_bytes_changed(content, random)
