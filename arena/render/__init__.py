"""Shapes to pixels and clips, off screen."""

import os

from arena.errors import ArenaError


def require_pygame_ce() -> None:
    """Call this before importing anything that draws. It imports pygame quietly, or says how to mend it."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # its greeting would land in the commands' output
    try:
        import pygame

        problem = "" if getattr(pygame, "IS_CE", False) else "another package's files are in its place"
    except (ImportError, AttributeError) as error:
        problem = f"it cannot be imported ({error})"
    if problem:
        raise ArenaError(
            f"Drawing needs pygame-ce, but {problem}. The package pygame installs into the same folder, and so "
            "breaks it. To mend it, run: pip uninstall -y pygame pygame-ce && pip install pygame-ce"
        )
