"""Runs a game's code so that a rule which never returns is reported, and not waited for."""

import sys
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from types import FrameType
from typing import TypeVar

from arena.errors import GameError
from arena.game.blame import authors_lines
from arena.game.interface import Game
from arena.game.loader import GAME_MODULE
from arena.game.spellings import abandoned

T = TypeVar("T")

RULE_SECONDS = 4.0
IMPORT_SECONDS = 30.0
"""Large libraries are slow to import, and those that compile are slow at their first call."""


def watched(work: Callable[[], T]) -> T:
    """`work()`, on a thread that is given up if one call into the game lasts too long."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    thread = Thread(target=run, daemon=True)  # so that one blocked outside Python cannot keep the process alive
    thread.start()
    try:
        _watch(thread)
    finally:
        if thread.is_alive():
            abandoned.add(thread)  # a loop in the rules then ends at its next turn
            thread.join(1)
    return result.result()


def _watch(thread: Thread) -> None:
    call, since, patience = None, 0.0, RULE_SECONDS
    while thread.is_alive():
        thread.join(0.1)
        stack = _stack_in_game(thread)
        if not stack or stack[0] is not call:
            call, since, patience = next(iter(stack), None), time.monotonic(), RULE_SECONDS
        elif any(frame.f_globals.get("__name__", "").startswith(("importlib", "numba")) for frame in stack):
            patience = IMPORT_SECONDS
        if call and time.monotonic() - since > patience:
            lines = authors_lines(traceback.StackSummary.extract((frame, frame.f_lineno) for frame in stack))
            raise GameError(
                f"{call.f_code.co_name}() never ends: it had not returned after {patience:g} seconds, and was at\n"
                f"{lines}Give its loop a way out, or a fixed number of turns."
            )


def _stack_in_game(thread: Thread) -> list[FrameType]:
    """The thread's frames from the outermost that is in a game's code; empty if it is in none."""
    top = sys._current_frames().get(thread.ident or 0)
    frames = [frame for frame, _ in traceback.walk_stack(top)][::-1] if top else []
    for depth, frame in enumerate(frames):
        module = frame.f_globals.get("__name__", "")
        defines_game = any(_is_game(thing) and thing.__module__ == module for thing in list(frame.f_globals.values()))
        if module.startswith(GAME_MODULE) or defines_game:
            return frames[depth:]
    return []


def _is_game(thing: object) -> bool:
    return isinstance(thing, type) and Game in thing.__mro__[1:]
