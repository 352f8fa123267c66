"""What many calls share."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from arena.errors import ArenaError
from arena.evolution.settings import draw_seed
from arena.game.loader import GameLike, load_game
from arena.lanes.threads import available_cores
from arena.matches.engine import Engine, engine_for
from arena.store.runs import Run
from arena.surrogate.payoff import Payoff

MAX_THREADS = 1024

Options = Mapping[str, Any] | None
"""A game's options, as `--set` gives them."""


def engine_of(game: GameLike, options: Options = None) -> Engine:
    return engine_for(load_game(game, **(options or {})))


def thread_count(threads: int | None) -> int:
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise ArenaError(f"threads must be from 1 to {MAX_THREADS}, not {threads}.")
    return threads or available_cores()


def given_or_drawn(seed: int | None) -> int:
    if seed is not None and not 0 <= seed < 2**63:
        raise ArenaError(f"A seed is a whole number from 0 up to 2**63, not {seed}.")
    return draw_seed() if seed is None else seed


def stored_payoff(payoff: Payoff | None, run: Run | None) -> Payoff | None:
    """Stores with the run whether its surrogate paid."""
    if run and payoff:
        run.describe(run.description | {"surrogate": asdict(payoff)})
    return payoff
