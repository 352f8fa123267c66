"""Shows an episode in a browser: as a page of its own, or in a notebook."""

import logging
from pathlib import Path

from arena.pages.page import write_page
from arena.pages.player import MAX_SHAPES, pack, players
from arena.viewer.shows import Show

log = logging.getLogger("arena")


def html_of(show: Show, episode: int, speed: float, seconds: float | None = None) -> str:
    packed = [pack(entry.recording, seconds) for entry in show.entries(episode)]
    if any(one.shapes >= MAX_SHAPES and not one.is_whole for one in packed):
        log.warning("A page holds %s shapes of an episode, so it stops early. An .mp4 has it all.", f"{MAX_SHAPES:,}")
    return players(packed, speed)


def write_match_page(path: Path, show: Show, episode: int, speed: float, seconds: float | None) -> None:
    lede = f"Episode {episode:,}, with seed {show.seed}."
    write_page(path, "match.html", title=show.title, lede=lede, players=html_of(show, episode, speed, seconds))
