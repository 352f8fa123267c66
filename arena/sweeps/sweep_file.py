"""Reads a sweep file, and spells its grids out as treatments."""

import math
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from arena.errors import ArenaError, suggest
from arena.evolution.settings import plain_keys
from arena.game.loader import BUNDLE
from arena.seeds import given_or_drawn
from arena.store.files import read_document
from arena.store.paths import public_path
from arena.validation import validated

MAX_TREATMENTS, MAX_RUNS, MAX_NAME_LENGTH = 200, 100_000, 200
KINDS = ("game", "problem", "table")
_LISTS = ("start", "cost", "files")
"""Settings whose value is itself a list, so that only a list of lists is a grid of them."""


class Judging(BaseModel):
    """How much is played to judge a game's champions. What is left out depends on how fast the game is."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    panel: int | None = Field(None, ge=1, le=1000)
    episodes: int | None = Field(None, ge=1, le=100_000)
    baseline_episodes: int | None = Field(None, ge=1, le=100_000)
    options: dict[str, Any] = {}
    """Those of the game that champions are judged in, where they differ from the shared ones."""


class _Heading(BaseModel):
    """The keys that describe the whole sweep. Every other key is a setting that the treatments share."""

    game: str | None = None
    problem: str | None = None
    table: str | None = None
    title: str = ""
    about: str = ""
    seeds: Any = 10
    control: str | None = None
    judging: dict[str, Any] = {}
    treatments: dict[str, dict[str, Any]] = {}


OWN_KEYS = tuple(_Heading.model_fields)


@dataclass(frozen=True)
class Treatment:
    name: str
    settings: dict[str, Any]
    options: dict[str, Any]


@dataclass(frozen=True)
class SweepFile:
    path: Path
    kind: str
    subject: str
    """The game, problem or table."""
    title: str
    about: str
    seeds: list[int]
    treatments: list[Treatment]
    control: str | None
    options: dict[str, Any]
    """Those of the game that champions are judged in."""
    judging: Judging

    def locate(self, name: object) -> str:
        """A path is looked for beside the sweep file first. Anything else, such as a built-in name, is unchanged."""
        if not isinstance(name, str) or "\0" in name:
            raise ArenaError(f"{name!r:.60} should be a name or a path, in quotes.")
        beside = self.path.parent / name
        found = beside.exists() or beside.with_name(beside.name.rpartition("@")[0] or beside.name).is_dir()
        return str(beside) if found else name


def find_sweep(name: Path) -> Path:
    """A file, or else a ready-made sweep."""
    ready_made = {path.stem: path for path in sorted((BUNDLE / "sweeps").glob("*.toml"))}
    if name.is_file() or name.suffix or len(name.parts) != 1:
        return name
    if name.name not in ready_made:
        raise ArenaError(f"There is no file or ready-made sweep '{name}'. {suggest(name.name, ready_made)}")
    return ready_made[name.name]


def read_sweep(path: Path, first_seed: int | None = None) -> SweepFile:
    document = plain_keys(read_document(path))
    heading = validated(_Heading, document, path)
    kinds = [kind for kind in KINDS if getattr(heading, kind)]
    if len(kinds) != 1:
        raise ArenaError(f'{path} needs exactly one of the keys game, problem and table, as in game = "soccer".')
    shared = _flat({key: value for key, value in document.items() if key not in OWN_KEYS}, path)
    treatments: list[Treatment] = []
    for name, own in (heading.treatments or {"": {}}).items():
        treatments += _spelt_out(name, shared | _flat(own, f"{path}, treatment '{name}'"), len(treatments), path)
    if kinds != ["game"] and (heading.judging or any(treatment.options for treatment in treatments)):
        raise ArenaError(f"{path}: only a game has options and judging. Leave them out.")
    for key in ("target", "task"):
        if any(treatment.settings.get(key) != treatments[0].settings.get(key) for treatment in treatments):
            raise ArenaError(f"{path}: treatments with different values of '{key}' cannot be compared. Give it once.")
    names = Counter(treatment.name for treatment in treatments)
    for name, count in names.items():
        if count > 1:
            raise ArenaError(f"{path}: {count} treatments are called '{name}'. Rename one, or drop a repeated value.")
        if len(name) > MAX_NAME_LENGTH:
            raise ArenaError(f"{path}: the name '{name:.40}…' is longer than the limit of {MAX_NAME_LENGTH} letters.")
    if heading.control is not None and heading.control not in names:
        raise ArenaError(f"{path}: the control '{heading.control}' is no treatment. {suggest(heading.control, names)}")
    judging = validated(Judging, plain_keys(heading.judging), f"{path}, [judging]")
    seeds = _seeds(heading.seeds, first_seed, MAX_RUNS // len(treatments), path)
    agreed = {k: v for k, v in treatments[0].options.items() if all(t.options.get(k) == v for t in treatments)}
    at_the_top = _treatment("", {key: value for key, value in shared.items() if not _is_grid(key, value)}).options
    options = at_the_top | agreed | {name.replace("-", "_"): value for name, value in judging.options.items()}
    subject, title = getattr(heading, kinds[0]), heading.title or path.stem
    return SweepFile(
        path, kinds[0], subject, title, heading.about, seeds, treatments, heading.control, options, judging
    )


def _flat(table: Mapping[str, Any], place: object) -> dict[str, Any]:
    """A game's option becomes `options.NAME`, so that a treatment can change one and keep the others."""
    flat = plain_keys(table)
    if "seed" in flat:
        raise ArenaError(f"{place}: a sweep has no key 'seed'. Write seeds = 30 or seeds = [1, 5, 9] at the top.")
    for key in flat.keys() & OWN_KEYS:
        raise ArenaError(f"{place}: '{key}' belongs to the whole sweep. Put it above the first [table] of the file.")
    for key in ("options", "set"):
        options = flat.pop(key, {})
        if not isinstance(options, dict):
            raise ArenaError(f"{place}: write each of the game's options as options.NAME = VALUE.")
        flat |= {f"options.{name.replace('-', '_')}": value for name, value in options.items()}
    return flat


def _is_grid(key: str, value: Any) -> bool:
    return isinstance(value, list) and (key not in _LISTS or any(isinstance(part, list) for part in value))


def _spelt_out(name: str, flat: dict[str, Any], earlier: int, path: Path) -> Iterator[Treatment]:
    axes = {key: values for key, values in flat.items() if _is_grid(key, values)}
    for key in (key for key, values in axes.items() if not values):
        raise ArenaError(f"{path}: the list of values for '{key}' is empty.")
    if earlier + math.prod(map(len, axes.values())) > MAX_TREATMENTS:
        raise ArenaError(f"{path} has more treatments than the limit of {MAX_TREATMENTS}. Split it up.")
    for values in product(*axes.values()):
        labels = [
            public_value(value)
            if isinstance(value, str) and value
            else f"{key.removeprefix('options.')}={_label(value)}"
            for key, value in zip(axes, values)
        ]
        yield _treatment(" ".join([name, *labels]).strip() or "default", flat | dict(zip(axes, values)))


def _label(value: Any) -> str:
    if isinstance(value, list):
        return "+".join(map(_label, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(public_value(value))


def public_value(value: Any) -> Any:
    """A setting as it may be stored or published: a full path is cut to what is fit to show."""
    if isinstance(value, list):
        return list(map(public_value, value))
    return public_path(value) if isinstance(value, str) and _is_full_path(value) else value


def _is_full_path(text: str) -> bool:
    """A list of functions may begin with a slash too."""
    return Path(text).is_absolute() and os.access(Path(*Path(text).parts[:2]), os.F_OK) and text != "/"


def _treatment(name: str, flat: Mapping[str, Any]) -> Treatment:
    settings = {key: value for key, value in flat.items() if not key.startswith("options.")}
    return Treatment(name, settings, {key.removeprefix("options."): flat[key] for key in flat if key not in settings})


def _seeds(given: Any, first: int | None, most: int, path: Path) -> list[int]:
    listed = isinstance(given, list)
    count = len(given) if listed else given
    if type(count) is not int or count < 1 or (listed and any(type(seed) is not int for seed in given)):
        raise ArenaError(f"{path}: seeds is a count or a list of whole numbers, as in 30 or [1, 5, 9].")
    if count > most:
        raise ArenaError(f"{path} asks for more runs than the limit of {MAX_RUNS:,}. Use fewer seeds.")
    if listed and first is not None:
        raise ArenaError(f"{path} lists its seeds, so there is no first seed to set. Leave out --seed.")
    if listed and len(set(given)) < count:
        raise ArenaError(f"{path} lists a seed twice, which would count one run as two.")
    first = 1 if first is None else first
    return [given_or_drawn(seed) for seed in (given if listed else range(first, first + count))]
