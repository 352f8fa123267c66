"""Learns what actions do on screen by trying them. Many games turn one side's world around, and a human cannot."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from pygame import Vector2

from arena.lanes.value import Number
from arena.lanes.vec import Vec
from arena.matches.episode import Episode
from arena.render.motion import Body
from arena.viewer.shows import unswapped

Way = tuple[int, int]
"""One of the eight directions on screen, with y up, or (0, 0)."""

UPRIGHT = ((1, 0), (0, 1))
_TRIALS = 8
_MOST_OPTIONS = 16


def _place(episode: Episode, side: int) -> Vector2:
    bodies = (shape for shape in episode.shapes() if shape.player == (side, 0) and isinstance(shape, Body))
    return next((Vector2(*body.centre) for body in bodies), Vector2())


def _moves(match: Episode, side: int, actions: Mapping[str, Number], steps: int) -> list[Vector2]:
    """How far the side's first player gets with these actions, from each of a few starts of the same match."""
    moves = []
    for number in range(1, _TRIALS + 1):
        episode = Episode(match.engine, match.programs, 0, unswapped(match.engine, number))
        if episode.turn == 1 - side:
            episode.advance()
        before = _place(episode, side)
        for _ in range(steps):
            if not episode.over:
                episode.override(side, 0, {**episode.actions(side, 0), **actions})
                episode.advance()
        moves.append(_place(episode, side) - before)
    return moves


def _usual_way(moves: Iterable[Vector2]) -> Way | None:
    """Walls and rivals stop some moves, so those that go nowhere count only if nearly all do."""
    ways = Counter(
        (round(1.3 * way.x), round(1.3 * way.y)) for way in (m.normalize() for m in moves if m.length() > 1e-6)
    )
    if ways.total() < 2:
        return 0, 0
    [(way, count)] = ways.most_common(1)
    return way if count >= 0.6 * ways.total() else None


def _effect(match: Episode, side: int, action: str, push: Number, rest: Number) -> Way | None:
    """The way that one action moves a player, beyond where it would have drifted to at `rest`."""
    pushed, drifted = (_moves(match, side, {action: value}, 3) for value in (push, rest))
    return _usual_way(moved - drift for moved, drift in zip(pushed, drifted))


def number_sign(match: Episode, side: int, action: str) -> int:
    """-1 if more of this number moves the player left or down on screen, and otherwise 1."""
    return -1 if _effect(match, side, action, 1.0, 0.0) in ((-1, 0), (0, -1)) else 1


def vector_axes(match: Episode, side: int) -> Sequence[Way]:
    """The ways on screen of a side's x and y, going by its first vector action. Empty if that shows none."""
    action = next((name for name, kind in match.engine.seats[side].role.actions.items() if kind is Vec), None)
    if action is None:
        return ()
    x, y = (_effect(match, side, action, axis, Vec(0, 0)) for axis in (Vec(1, 0), Vec(0, 1)))
    return (x, y) if x and y and abs(x[0] * y[1] - x[1] * y[0]) == 1 and not Vector2(x).dot(y) else ()


def on_screen(vector: Vec, axes: Sequence[Way]) -> Vector2:
    """A player's own vector in the directions of pixels, where y points down."""
    way = Vector2(axes[0]) * vector.x + Vector2(axes[1]) * vector.y
    return Vector2(way.x, -way.y)


def option_ways(match: Episode, side: int, action: str) -> dict[Way, int]:
    """The option that goes each way; empty unless the options are steps on screen."""
    options = match.engine.seats[side].role.options
    if len(options) > _MOST_OPTIONS:
        return {}
    found = [_usual_way(_moves(match, side, {action: option}, 1)) for option in range(len(options))]
    ways = {way: option for option, way in reversed(list(enumerate(found))) if way}
    return ways if len(ways.keys() - {(0, 0)}) >= 2 else {}
