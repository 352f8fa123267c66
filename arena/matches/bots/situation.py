"""All that a bot is told, in forms that can be sent to another process. The game's state is never among it."""

from typing import Any, NamedTuple

import numpy as np


class Sense(NamedTuple):
    register: int
    is_vector: bool
    by_option: bool


class Layout(NamedTuple):
    """What stays the same throughout a match."""

    role: str
    players: tuple[int, ...]
    """Those of the side's players that the bot plays."""
    senses: dict[str, Sense]
    extras: tuple[str, ...]
    """The names that the game's `sense_for_bots` gives."""
    actions: dict[str, bool]
    """For each, whether it is a vector."""
    choice: str | None
    options: tuple[str, ...]
    legal_register: int | None

    @property
    def outputs(self) -> int:
        """The count of numbers in an answer. They are in the order of `actions`."""
        return len(self.actions) + sum(self.actions.values())


class Situation(NamedTuple):
    """One step of a batch of episodes. Each array has episodes along its first axis."""

    registers: np.ndarray
    """float32 (episodes, players, options, inputs)."""
    active: np.ndarray
    """The episodes that are still being played, and in which it is the bot's turn."""
    fresh: np.ndarray
    """The episodes that have begun since the bot was last asked."""
    clock: np.ndarray
    rotation: np.ndarray
    seeds: np.ndarray
    extras: list[list[dict[str, Any]] | None]
    """By episode and player, and None where the episode is not active. Empty if the bot takes none."""

    def part(self, episodes: slice) -> "Situation":
        return Situation._make(field[episodes] for field in self)


class Needs(NamedTuple):
    """What a bot's code asks of its caller."""

    is_batch: bool
    takes_extras: bool
