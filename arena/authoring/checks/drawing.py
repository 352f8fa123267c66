"""Checks that a game can be watched."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from arena.authoring.checks.findings import Allowance, Cast, Findings
from arena.game.interface import Game
from arena.game.shapes import FAR, Shape
from arena.game.snapshots import changed, snapshot
from arena.gp.programs import Programs
from arena.lanes.value import is_number
from arena.matches.rules.engine import Engine
from arena.matches.runner import Runner
from arena.matches.stepping.episode import Episode


def _are_numbers(things: Any, count: int) -> bool:
    listed = list(things) if hasattr(things, "__len__") else []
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
    programs = [list(side.values())[-1] for side in cast]
    episode, allowance = Episode(engine, programs, seed), Allowance(0.3)
    while True:
        if episode.over or episode.clock.bit_count() <= 2:
            for what, fix in _faults(episode):
                findings.add(f"Drawing fails at step {episode.clock}: {what}.", findings.source.line_of("draw"), fix)
                return
        if episode.over or allowance.spent:
            break
        episode.advance()
    if episode.over and engine.game.compiled:
        runner = Runner(engine, [Programs.of([program]) for program in programs])
        played = runner.play([[0] * engine.sides], seed, 1).scores[0]
        if not np.allclose(episode.scores, played, rtol=1e-3, atol=1e-3):
            findings.add(
                f"score() gives {tuple(played.tolist())} in a match, but {episode.scores} when it is watched.",
                findings.source.line_of("score"),
                "The viewer calls it on plain numbers, so it must give the same for those as for game values.",
            )


def _faults(episode: Episode) -> Iterator[tuple[str, str]]:
    before = snapshot({"state": episode.state})
    shapes, _ = episode.shapes(), episode.scoreboard
    for path in changed(before, snapshot({"state": episode.state})):
        yield f"draw() changes {path}", "Leave the state alone, or watching would change the match."
    players = {(side, index) for side, seat in enumerate(episode.engine.seats) for index in range(seat.role.players)}
    for shape in shapes:
        kind = type(shape).__name__
        for name, value in vars(shape).items():
            if FAR in (value if isinstance(value, tuple) else [value]):  # what Episode makes of NaN and infinity
                yield f"the {name} of a {kind} is NaN, infinite or huge", "Guard the division that it comes from."
        if shape.player and shape.player not in players:
            yield f"a {kind} has the player {shape.player}", "Give (side, player), both counted from 0."
    if episode.clock == 0 and not any(_in_view(shape, episode.game) for shape in shapes):
        yield "nothing is in view", "Set view = (left, bottom, right, top) on the game, in the units that it draws in."


def _in_view(shape: Shape, game: Game) -> bool:
    left, bottom, right, top = game.view
    points = [getattr(shape, name) for name in ("centre", "start", "end") if hasattr(shape, name)]
    return any(left <= x <= right and bottom <= y <= top for x, y in points)
