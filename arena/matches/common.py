"""What many calls share."""

from collections.abc import Mapping
from typing import Any

from arena.errors import ArenaError
from arena.game.loader import GameLike, load_game
from arena.lanes.threads import available_cores
from arena.matches.engine import Engine, engine_for
from arena.seeds import given_or_drawn as given_or_drawn

MAX_THREADS = 1024

Options = Mapping[str, Any] | None
"""A game's options, as `--set` gives them."""


def engine_of(game: GameLike, options: Options = None) -> Engine:
    return engine_for(load_game(game, **(options or {})))


def thread_count(threads: int | None) -> int:
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise ArenaError(f"threads must be from 1 to {MAX_THREADS}, not {threads}.")
    return threads or available_cores()
