"""The window and its controls."""

from arena.render import require_pygame_ce

require_pygame_ce()
