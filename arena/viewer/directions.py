"""Learns what actions do on screen by trying them. Many games turn one side's world around, and a human cannot."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from pygame import Vector2

from arena.lanes.value import Number
from arena.lanes.vec import Vec
from arena.matches.players import SteeredPlayer
from arena.matches.stepping.episode import Episode
from arena.render.motion import Body
from arena.viewer.shows import unswapped

Direction = tuple[int, int]
"""One of the eight directions on screen, with y up, or (0, 0)."""

UPRIGHT = ((1, 0), (0, 1))
_TRIALS = 8
_MOST_OPTIONS = 16


def _place(episode: Episode, side: int) -> Vector2:
    bodies = (shape for shape in episode.shapes() if shape.player == (side, 0) and isinstance(shape, Body))
    return next((Vector2(*body.centre) for body in bodies), Vector2())


def _moves(match: Episode, side: int, actions: Mapping[str, Number], steps: int) -> list[Vector2]:
    """How far the side's first player gets with these actions, from each of a few starts of the same match."""
    lineup, moves = list(match.lineup), []
    lineup[side] = SteeredPlayer(mates=lineup[side])
    for number in range(1, _TRIALS + 1):
        episode = Episode(match.engine, lineup, 0, unswapped(match.engine, number))
        for _ in range(match.engine.sides - 1):
            if episode.turn not in (None, side) and not episode.over:
                episode.advance()
        before = _place(episode, side)
        for _ in range(steps):
            if not episode.over:
                episode.steer(side, 0, {**episode.actions(side, 0), **actions})
                episode.advance()
        moves.append(_place(episode, side) - before)
    return moves


def _usual_direction(moves: Iterable[Vector2]) -> Direction | None:
    """Walls and rivals stop some moves, so those that go nowhere count only if nearly all do."""
    headings = [move.normalize() for move in moves if move.length() > 1e-6]
    # The factor gives each of the eight directions an equal slice of the circle.
    directions = Counter((round(1.3 * heading.x), round(1.3 * heading.y)) for heading in headings)
    if directions.total() < 2:
        return 0, 0
    [(direction, count)] = directions.most_common(1)
    return direction if count >= 0.6 * directions.total() else None


def _effect(match: Episode, side: int, action: str, push: Number, rest: Number) -> Direction | None:
    """The direction in which one action moves a player, beyond where it would have drifted to at `rest`."""
    pushed, drifted = (_moves(match, side, {action: value}, 3) for value in (push, rest))
    return _usual_direction(moved - drift for moved, drift in zip(pushed, drifted))


def number_sign(match: Episode, side: int, action: str) -> int:
    """-1 if more of this number moves the player left or down on screen, and otherwise 1."""
    return -1 if _effect(match, side, action, 1.0, 0.0) in ((-1, 0), (0, -1)) else 1


def vector_axes(match: Episode, side: int) -> Sequence[Direction]:
    """The directions on screen of a side's x and y, going by its first vector action. Empty if that shows none."""
    action = next((name for name, kind in match.engine.seats[side].role.actions.items() if kind is Vec), None)
    if action is None:
        return ()
    x, y = (_effect(match, side, action, axis, Vec(0, 0)) for axis in (Vec(1, 0), Vec(0, 1)))
    if x is None or y is None:
        return ()
    are_unit_and_square = abs(Vector2(x).cross(y)) == 1 and Vector2(x).dot(y) == 0
    return (x, y) if are_unit_and_square else ()


def on_screen(vector: Vec, axes: Sequence[Direction]) -> Vector2:
    """A player's own vector in the directions of pixels, where y points down."""
    direction = Vector2(axes[0]) * vector.x + Vector2(axes[1]) * vector.y
    return Vector2(direction.x, -direction.y)


def option_directions(match: Episode, side: int, action: str) -> dict[Direction, int]:
    """The option that goes each way; empty unless the options are steps on screen."""
    options = match.engine.seats[side].role.options
    if len(options) > _MOST_OPTIONS:
        return {}
    found = [_usual_direction(_moves(match, side, {action: option}, 1)) for option in range(len(options))]
    directions = {direction: option for option, direction in reversed(list(enumerate(found))) if direction}
    return directions if len(directions.keys() - {(0, 0)}) >= 2 else {}
