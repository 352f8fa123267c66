"""What a game draws: plain data in the game's own units, with y pointing up. Later shapes cover earlier ones."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import zip_longest
from typing import Any

from arena.game.palette import SIDES

Point = Iterable[float]
"""A `Vec` or an `(x, y)` pair."""

Colour = int | str
"""A side's number, a name from `COLOURS`, or "#rrggbb"."""

COLOURS = ("field", "stripe", "line", "wall", "ball", "text", "accent")
"""The named colours. The viewer chooses their shades, so that all games look alike."""

FAR = 1e9
MAX_TEXT = 200


@dataclass(frozen=True)
class Shape:
    _: KW_ONLY
    opacity: float = 1.0
    player: tuple[int, int] | None = None
    """The (side, player) that this shape stands for. It leaves a trail, and a click on it opens the inspector."""
    trail: bool = False
    """Leave a trail although the shape is no player, as a ball does."""
    option: int | None = None
    """The option of a choice that a human picks by clicking here."""


@dataclass(frozen=True)
class Disc(Shape):
    centre: Point
    radius: float
    colour: Colour = "ball"
    outline: float = 0.0
    """The width of a ring to draw in place of the filled disc."""


@dataclass(frozen=True)
class Box(Shape):
    centre: Point
    size: Point
    colour: Colour = "wall"
    outline: float = 0.0
    """The width of a frame to draw in place of the filled box."""


@dataclass(frozen=True)
class Line(Shape):
    start: Point
    end: Point
    colour: Colour = "line"
    width: float = 0.01


@dataclass(frozen=True)
class Text(Shape):
    centre: Point
    text: str
    height: float = 0.1
    colour: Colour = "text"


KINDS = (Disc, Box, Line, Text)


def plain(shape: Shape) -> Shape:
    """A copy in checked, finite, built-in values, which can be compared, stored and drawn."""
    kind = type(shape) if type(shape) in KINDS else next(kind for kind in KINDS if isinstance(shape, kind))
    return kind(**{name: convert(getattr(shape, name)) for name, convert in _FIELDS[kind]})


def plain_shapes(drawn: Iterable[Shape] | None, before: Sequence[Shape] = ()) -> list[Shape]:
    """What `draw` returned, made plain. Most shapes never change, and sharing those of `before` saves time and room."""
    shapes = [] if drawn is None else list(drawn)
    if not shapes or not all(isinstance(shape, KINDS) for shape in shapes):
        raise TypeError("draw() must return a flat list of Disc, Box, Line and Text")
    return [_plain_or_old(shape, old) for shape, old in zip_longest(shapes, before[: len(shapes)])]


def _plain_or_old(shape: Shape, old: Shape | None) -> Shape:
    try:
        if old is not None and shape == old:
            return old
    except ValueError:  # a point may be an array, which gives no single answer
        pass
    new = plain(shape)
    return old if old is not None and new == old else new


def _number(value: Any) -> float:
    number = float(value)
    return max(number, -FAR) if number < FAR else FAR  # NaN too goes out of sight


def _point(point: Point) -> tuple[float, float]:
    x, y = point
    return _number(x), _number(y)


def _text(text: object) -> str:
    return (f"{text:g}" if isinstance(text, float) else str(text))[:MAX_TEXT]


def _colour(colour: Colour) -> Colour:
    if isinstance(colour, str) and (colour in COLOURS or re.fullmatch("#[0-9a-fA-F]{6}", colour)):
        return colour
    if colour in range(len(SIDES)):
        return int(colour)
    raise ValueError(f'a colour is a side (0 to 7), "#rrggbb" or one of {", ".join(COLOURS)}, not {colour!r:.40}')


def _player(player: tuple[int, int] | None) -> tuple[int, int] | None:
    if player is None:
        return None
    if not isinstance(player, tuple | list) or len(player) != 2 or player[0] not in range(len(SIDES)):
        raise ValueError(f"a shape's player is a pair (side, player), not {player!r:.40}")
    return int(player[0]), int(player[1])


_PLAIN: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("centre", "size", "start", "end"), _point),
    "colour": _colour,
    "player": _player,
    "trail": bool,
    "option": lambda option: None if option is None else int(option),
    "text": _text,
}
_FIELDS: dict[type[Shape], list[tuple[str, Callable[[Any], Any]]]] = {
    kind: [(name, _PLAIN.get(name, _number)) for name in kind.__dataclass_fields__] for kind in KINDS
}
