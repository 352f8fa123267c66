"""What goes to a worker and what comes back. Neither refers to anything on the other's disk."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from arena.errors import ArenaError, suggest
from arena.matches.strategies import Strategy
from arena.sweeps.sweep_file import OWN_KEYS

MAX_CARRIED_BYTES = 500_000_000


def arena_version() -> str:
    return version("coevolution-arena")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


@dataclass(frozen=True)
class Recipe:
    """All that decides the runs of a treatment, but their seeds."""

    kind: str
    subject: str
    """A problem, or the name of one of `files`."""
    settings: dict[str, Any]
    """With every default filled in."""
    arguments: dict[str, Any] = field(default_factory=dict)
    """Whatever else this kind of run needs, as plain data."""
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    home: Path | None = None
    """The folder that `files` came from, if a run on this machine should use them there."""
    given: dict[str, Any] = field(default_factory=dict)
    """What the user wrote, for runs that fill in their own defaults. It is no part of the key."""
    version: str = field(default_factory=arena_version)

    @cached_property
    def files_key(self) -> str:
        return digest(json.dumps({name: digest(data) for name, data in self.files.items()}, sort_keys=True).encode())

    @cached_property
    def key(self) -> str:
        parts = self.kind, self.subject, self.settings, self.arguments, self.files_key, self.version
        return digest(json.dumps(parts, sort_keys=True).encode())


class Outcome(BaseModel):
    """What is kept of a finished run."""

    model_config = ConfigDict(extra="forbid", ser_json_inf_nan="constants")

    format: Literal[1] = 1
    spent: int
    """Real matches or evaluations."""
    generations: int
    seconds: float
    figures: dict[str, float]
    notes: list[str] = []
    curve: list[tuple[int, float]] = []
    solution: str = ""
    champions: dict[str, Strategy] = {}
    history: list[tuple[int, dict[str, dict[str, str]]]] = []
    """Some generations of a game: the matches played by then, and the program of each role's best."""


def carried(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_CARRIED_BYTES:
            raise ArenaError(f"{path} is larger than the limit of {MAX_CARRIED_BYTES:,} bytes for a sweep's file.")
        return path.read_bytes()
    except OSError as error:
        raise ArenaError(f"Cannot read {path}: {error.strerror}.") from None


def check_keys(settings: Mapping[str, Any], model: type[BaseModel], others: Iterable[str] = ()) -> None:
    """The model would refuse the key too, but could not suggest the keys that only a sweep has."""
    known = [*(name for name in model.model_fields if name != "seed"), *others, *OWN_KEYS]
    for key in settings:
        if key not in known:
            raise ArenaError(f"There is no key '{key}'. {suggest(key, known)}")


def without_seed(settings: BaseModel) -> dict[str, Any]:
    return settings.model_dump(mode="json", exclude={"seed"})
