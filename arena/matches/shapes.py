"""What a game draws: plain data in the game's own units, with y pointing up. Later shapes cover earlier ones."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass

Point = Iterable[float]
"""A `Vec` or an `(x, y)` pair."""

Colour = int | str
"""A side (0 or 1), a name from `COLOURS`, or "#rrggbb"."""

COLOURS = ("field", "stripe", "line", "wall", "ball", "text", "accent")
"""The named colours. The viewer chooses their shades, so that all games look alike."""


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
