"""The window and its controls."""

import arena.render  # noqa: F401  (it quietens pygame, so it comes first)
