"""Replay files: a first line that names the format, then xz-compressed lines of JSON. docs/watching.md has details."""

import json
import lzma
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from operator import attrgetter, sub
from pathlib import Path
from types import GenericAlias
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from arena.errors import ArenaError
from arena.game.interface import MAX_SIDES, MAX_STEPS
from arena.game.shapes import KINDS, Line, Shape, plain
from arena.matches.recordings import Frame, Recording, View
from arena.store.files import check_format, replacing

FORMAT = 2
MAX_EPISODES = 1_000
MAX_FILE_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_EPISODE_BYTES = 20_000_000
MAX_SHAPES = 20_000_000
"""In one episode, over all its frames."""
GRID = 8192
"""Places are kept in whole parts, of which the longer side of the view has this many."""

_KIND_NAMED = {kind.__name__.lower(): kind for kind in KINDS}
_PLACES = ("centre", "start", "end")
_LOOK_OF: dict[type[Shape], Callable[[Shape], Any]] = {
    kind: attrgetter(*(name for name in kind.__dataclass_fields__ if name not in _PLACES)) for kind in KINDS
}
_Count = Annotated[int, Field(ge=0, le=MAX_SHAPES)]
_Whole = Annotated[int, Field(gt=-(2**80), lt=2**80)]
_Changes = Annotated[list[Annotated[list[_Whole], Field(max_length=6, fail_fast=True)]], Field(fail_fast=True)]
_Words = Annotated[str, Field(max_length=1000)]
_Frame = TypeVar("_Frame")


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class Heading(_Stored):
    game: _Words
    seed: int
    episodes: int = Field(ge=1, le=MAX_EPISODES)
    sides: int = Field(2, ge=1, le=MAX_SIDES)


class _Episode(_Stored, Generic[_Frame]):
    names: tuple[_Words, ...] = Field(max_length=MAX_SIDES, fail_fast=True)
    notes: tuple[_Words, ...] = Field(max_length=MAX_SIDES, fail_fast=True)
    view: View
    pace: float
    winner: int | None
    by_score: bool = False
    looks: list[dict[str, Any]] = Field(fail_fast=True)
    """Shapes without their places."""
    frames: list[_Frame] = Field(min_length=1, max_length=MAX_STEPS + 1, fail_fast=True)
    """The scoreboard, the number of shapes, and for each that changed: its index, its look and how far it moved."""
    scoreboard_texts: dict[_Count, _Words] = {}
    """By the step from which each is shown. Format 1 has none."""


def _read_episode(line: bytes, sides: int) -> _Episode[Any]:
    frame = GenericAlias(tuple, (*[float] * sides, _Count, _Changes))
    episode = _Episode[frame].model_validate_json(line)  # type: ignore[valid-type]
    if not len(episode.names) == len(episode.notes) == sides or episode.winner not in (None, *range(sides)):
        raise ValueError("the episode has other sides than the heading")
    return episode


def _place_names(shape: Shape) -> tuple[str, ...]:
    return ("start", "end") if isinstance(shape, Line) else ("centre",)


def _stored_look(shape: Shape) -> dict[str, Any]:
    fields = {name: value for name, value in vars(shape).items() if name not in _PLACES}
    return {"kind": type(shape).__name__.lower(), **fields}


def _unit(view: View) -> float:
    return max(view[2] - view[0], view[3] - view[1]) / GRID


def write_replay(
    path: Path, game: str, seed: int, episodes: int, recordings: Iterable[Recording], sides: int = 2
) -> None:
    def check(size: int, limit: int, what: str) -> None:
        if size > limit:
            raise ArenaError(f"A replay's limit is {limit:,} {what}. Record fewer or shorter episodes.")

    check(episodes, MAX_EPISODES, "episodes")
    with replacing(path) as file:
        file.write(b"arena replay %d\n" % FORMAT)
        with lzma.open(file, "wb") as packed:
            heading = Heading(game=game, seed=seed, episodes=episodes, sides=sides)
            packed.write(heading.model_dump_json(exclude_defaults=True).encode() + b"\n")
            for episode in map(encode_episode, recordings):
                line = json.dumps(episode, separators=(",", ":")).encode() + b"\n"
                check(sum(frame[-2] for frame in episode["frames"]), MAX_SHAPES, "shapes an episode")
                check(len(line), MAX_EPISODE_BYTES, "bytes an episode")
                packed.write(line)
                check(packed.tell(), MAX_UNPACKED_BYTES, "bytes before compression")
        check(file.tell(), MAX_FILE_BYTES, "bytes")


def encode_episode(recording: Recording) -> dict[str, Any]:
    """Ready for JSON. pages/templates/player-episode.js reads it too."""
    unit, frames, winner, by_score = _unit(recording.view), [], None, False
    looks: list[dict[str, Any]] = []
    numbers: dict[tuple[Any, ...], int] = {}
    shown: dict[int, tuple[Shape, list[int]]] = {}
    texts, text = {}, ""
    for frame in recording.frames:
        if frame.scoreboard_text != text:
            text = texts[frame.step] = frame.scoreboard_text
        changes = []
        for index, shape in enumerate(frame.shapes):
            old, was = shown.get(index, (None, [0] * 4))
            if shape is not old:
                key = type(shape), _LOOK_OF[type(shape)](shape)
                if key not in numbers:
                    numbers[key] = len(looks)
                    looks.append(_stored_look(shape))
                points = (*shape.start, *shape.end) if isinstance(shape, Line) else vars(shape)["centre"]
                place = [round(part / unit) for part in points]
                changes.append([index, numbers[key], *map(sub, place, was)])
                shown[index] = shape, place + was[len(place) :]
        frames.append([*frame.scoreboard, len(frame.shapes), changes])
        winner, by_score = frame.winner, frame.by_score
    told = {name: getattr(recording, name) for name in ("names", "notes", "view", "pace")}
    told |= {"by_score": True} if by_score else {}
    return told | {"winner": winner, "looks": looks, "frames": frames, "scoreboard_texts": texts}


class Replay:
    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            named = re.fullmatch(rb"arena replay (\d{1,9})\n", file.readline(32))
            if not named:
                raise ArenaError(f"{path} is not an Arena replay. `arena play GAME A B --replay FILE` records one.")
            check_format({"format": int(named[1])}, FORMAT, path)
            self._limit(path.stat().st_size, MAX_FILE_BYTES, "bytes")
            unpacker = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=MAX_UNPACKED_BYTES)
            try:
                text = unpacker.decompress(file.read(), MAX_UNPACKED_BYTES + 1)
            except lzma.LZMAError:
                raise self._damaged() from None
        self._limit(len(text), MAX_UNPACKED_BYTES, "bytes once unpacked")
        if not unpacker.eof:
            raise ArenaError(f"The replay {path} is cut off. Copy it or record it again.")
        first, *self._lines = text.removesuffix(b"\n").split(b"\n", MAX_EPISODES + 1)
        for line in (first, *self._lines):
            self._limit(len(line), MAX_EPISODE_BYTES, "bytes an episode")
        try:
            self.heading = Heading.model_validate_json(first)
        except ValueError:
            raise self._damaged() from None
        if len(self._lines) != self.heading.episodes:
            raise self._damaged()

    def recording(self, index: int) -> Recording:
        try:
            episode = _read_episode(self._lines[index], self.heading.sides)
            recording = Recording(episode.names, episode.notes, episode.view, episode.pace, self._frames(episode))
        except ValueError:
            raise self._damaged() from None
        self._limit(sum(frame[-2] for frame in episode.frames), MAX_SHAPES, "shapes an episode")
        return recording

    def _frames(self, episode: _Episode[Any]) -> Iterator[Frame]:
        unit = _unit(episode.view)
        shapes: dict[int, Shape] = {}
        places: dict[int, list[int]] = {}
        text = ""
        try:
            looks = dict(enumerate(map(_shape_of, episode.looks)))
            for step, (*scores, count, changes) in enumerate(episode.frames):
                for index, look, *moves in changes:
                    place = places.setdefault(index, [0] * 4)
                    for axis, move in enumerate(moves):
                        place[axis] += move
                    points = (place[0] * unit, place[1] * unit), (place[2] * unit, place[3] * unit)
                    moved: dict[str, Any] = dict(zip(_place_names(looks[look]), points))
                    shapes[index] = replace(looks[look], **moved)
                over = step == len(episode.frames) - 1
                shown = tuple(shapes[index] for index in range(count))
                text = episode.scoreboard_texts.get(step, text)
                yield Frame(
                    step, shown, tuple(scores), over, episode.winner if over else None, text, over and episode.by_score
                )
        except (ValueError, TypeError, LookupError, OverflowError):
            raise self._damaged() from None

    def _limit(self, size: int, limit: int, what: str) -> None:
        if size > limit:
            raise ArenaError(f"The replay {self.path} is past the limit of {limit:,} {what}.")

    def _damaged(self) -> ArenaError:
        return ArenaError(f"The replay {self.path} is damaged. Copy it or record it again.")


def _shape_of(look: dict[str, Any]) -> Shape:
    kind = _KIND_NAMED[look.pop("kind")]
    places: dict[str, Any] = dict.fromkeys(("start", "end") if kind is Line else ("centre",), (0, 0))
    return plain(kind(**look, **places))
