"""How a role's senses and actions are laid out as flat arrays of numbers. Environments and nets share this."""

from typing import Any, NamedTuple

import numpy as np

from arena.lanes.vec import Vec
from arena.matches.rules.seats import LEGAL, Seat


class Part(NamedTuple):
    """One number of an observation or an action."""

    name: str
    """That of the sense or action."""
    axis: int | None
    """0 or 1 for the x or y of a vector."""
    option: int | None = None
    """The option that it describes, if it is not about the player."""

    @property
    def label(self) -> str:
        axis = "" if self.axis is None else "." + "xy"[self.axis]
        return self.name + axis + ("" if self.option is None else f"[{self.option}]")


def _parts(name: str, is_vector: object, option: int | None = None) -> list[Part]:
    return [Part(name, axis, option) for axis in ((0, 1) if is_vector else (None,))]


class Layout:
    def __init__(self, seat: Seat) -> None:
        self.role = role = seat.role
        self.options = len(role.options)
        own: list[tuple[str, int | None]] = [(n, None) for n in seat.sense_names if n not in seat.option_senses]
        of_options = [(name, option) for option in range(self.options) for name in seat.option_senses]
        self.senses = [part for name, option in own + of_options for part in _parts(name, seat.senses[name], option)]
        """First the player's senses, and then each option's."""
        actions = {name: kind for name, kind in role.actions.items() if name != role.choice}
        self.numbers = [part for name, kind in actions.items() for part in _parts(name, kind is Vec)]
        """The actions, but for the choice."""
        self.legal = [Part(LEGAL, None, option) for option in range(self.options)]
        self.ratings = [Part(role.choice, None, option) for option in range(self.options)] if role.choice else []


def row_of(part: Part, seat: Seat, player: int) -> int:
    """Where a seat keeps that number for that player."""
    registers = seat.language.output_registers if part.name in seat.role.actions else seat.language.input_registers
    return (registers[part.name] + (part.axis or 0)) * seat.copies + player * seat.options + (part.option or 0)


class Form:
    """The form of an observation and of an action. With several layouts, it is wide enough for any of them."""

    def __init__(self, *layouts: Layout) -> None:
        self.senses = max(len(layout.senses) for layout in layouts)
        self.numbers = max(len(layout.numbers) for layout in layouts)
        self.options = max(layout.options for layout in layouts)

    def with_mask(self, senses: Any, mask: Any) -> dict[str, Any]:
        """The observation of a role with a choice. Other libraries take `action_mask` to mean a Discrete action."""
        return {"observation": senses, "choice_mask" if self.numbers else "action_mask": mask}

    def split(self, action: Any) -> tuple[Any, Any]:
        """An action's choice and numbers. The one that the role lacks is empty."""
        if self.options and self.numbers:
            return action["choice"], action["numbers"]
        return (action, ()) if self.options else ((), action)


def mask_of(legal: np.ndarray) -> np.ndarray:
    """The int8 mask for flags whose last axis is the options. With no legal option, the rules get the first."""
    mask = legal.astype(np.int8)
    mask[..., 0] |= ~legal.any(axis=-1)
    return mask
