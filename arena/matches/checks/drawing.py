"""Checks that a game can be watched."""

import math
import re
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from arena.errors import suggest
from arena.lanes.value import is_number
from arena.lanes.vec import Vec
from arena.matches.checks.findings import Allowance, Cast, Findings
from arena.matches.checks.snapshots import changed, snapshot
from arena.matches.engine import Engine
from arena.matches.episode import Episode
from arena.matches.game import Game
from arena.matches.shapes import COLOURS, Shape

_POINTS = ("centre", "size", "start", "end")
_NUMBERS = ("radius", "outline", "width", "height", "opacity")


def _are_numbers(things: Any, count: int) -> bool:
    listed = list(things) if isinstance(things, Vec) or hasattr(things, "__len__") else []
    return len(listed) == count and all(is_number(x) and math.isfinite(x) for x in listed)


def check_view(game: Game, findings: Findings) -> None:
    view = game.view
    if not _are_numbers(view, 4) or view[0] >= view[2] or view[1] >= view[3]:
        fix = "Write view = (left, bottom, right, top)."
        findings.add(f"The view {view!r} is no rectangle.", findings.source.line_of("view"), fix)
    if not _are_numbers([game.pace], 1) or game.pace <= 0:
        fix = "Give the steps to show in a second, such as pace = 20."
        findings.add(f"The pace {game.pace!r} is no positive number.", findings.source.line_of("pace"), fix)


def check_drawing(engine: Engine, cast: Cast, seed: int, findings: Findings) -> None:
    if type(engine.game).draw is Game.draw:
        findings.add("The game cannot be watched.", None, "Add a method draw(self, state).", sure=False)
        return
    episode, allowance = Episode(engine, [list(side.values())[-1] for side in cast], seed), Allowance(0.3)
    while True:
        if episode.over or episode.clock.bit_count() <= 2:
            for what, fix in _faults(episode):
                findings.add(f"Drawing fails at step {episode.clock}: {what}.", findings.source.line_of("draw"), fix)
                return
        if episode.over or allowance.spent:
            return
        episode.advance()


def _faults(episode: Episode) -> Iterator[tuple[str, str]]:
    before = snapshot({"state": episode.state})
    shapes, _ = episode.shapes(), episode.scoreboard
    for path in changed(before, snapshot({"state": episode.state})):
        yield f"draw() changes {path}", "Leave the state alone, or watching would change the match."
    for shape in shapes:
        for field in fields(shape):
            if fix := _fix_for(field.name, value := getattr(shape, field.name), episode.engine):
                yield f"a {type(shape).__name__} has the {field.name} {value!r}", fix
    if episode.clock == 0 and not any(_in_view(shape, episode.game) for shape in shapes):
        yield "nothing is in view", "Set view = (left, bottom, right, top) on the game, in the units that it draws in."


def _fix_for(name: str, value: Any, engine: Engine) -> str | None:
    if name in _POINTS and not _are_numbers(value, 2):
        return "Give a Vec or a pair of finite numbers."
    if name in _NUMBERS and not _are_numbers([value], 1):
        return "Give one finite number."
    if name == "colour" and value not in (0, 1, *COLOURS) and not re.fullmatch("#[0-9a-fA-F]{6}", str(value)):
        return f'A colour is a side (0 or 1), "#rrggbb" or a name. {suggest(str(value), COLOURS)}'
    players = [(side, player) for side, seat in enumerate(engine.seats) for player in range(seat.role.players)]
    if name == "player" and value is not None and not (_are_numbers(value, 2) and tuple(value) in players):
        return "Give (side, player), both counted from 0."
    return None


def _in_view(shape: Shape, game: Game) -> bool:
    left, bottom, right, top = game.view
    points = [getattr(shape, name) for name in ("centre", "start", "end") if hasattr(shape, name)]
    return any(left <= x <= right and bottom <= y <= top for x, y in points)
