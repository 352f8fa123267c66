"""The match player of every page: recordings packed as text, and the script that shows them."""

import base64
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from arena.game.palette import NAMED, SIDES
from arena.matches.recordings import Frame, Recording
from arena.matches.replays import encode_episode
from arena.pages.page import render

MAX_SHAPES = 1_000_000
"""Over all the frames of one episode. A longer one is cut short, so that a phone can hold it."""


class Packed(NamedTuple):
    text: str
    """The episode as a replay file has it, compressed and in base64."""
    shapes: int
    """Over all its frames: a measure of the work that recording it took."""
    is_whole: bool


def pack(recording: Recording, seconds: float | None = None) -> Packed:
    """It holds what was drawn and the names, and nothing of the game's code or the players'."""
    shapes, is_whole = 0, False

    def kept_frames() -> Iterator[Frame]:
        nonlocal shapes, is_whole
        for frame in recording.frames:
            yield frame
            shapes, is_whole = shapes + len(frame.shapes), frame.over
            if shapes >= MAX_SHAPES or (seconds is not None and frame.step >= seconds * recording.pace):
                return

    episode = encode_episode(replace(recording, frames=kept_frames()))
    content = json.dumps(episode | {"whole": is_whole}, separators=(",", ":")).encode()
    return Packed(base64.b64encode(zlib.compress(content)).decode(), shapes, is_whole)


def player_script() -> Markup:
    """Defines the element <arena-player>. A page needs it once."""
    palette = {"sides": SIDES, "named": NAMED}
    return Markup(render("player.html", palette=palette, style=render("player.css")))


def players(episodes: Sequence[Packed], speed: float = 1) -> Markup:
    """The episodes side by side, with their script: a piece for any page or notebook."""
    return Markup(render("players.html", episodes=episodes, speed=speed, script=player_script()))
