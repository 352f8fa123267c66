"""`arena.net_bot`: a net that was trained in an environment, as a bot."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from arena.adapters.layout import Form, Layout, Part, mask_of
from arena.errors import ArenaError
from arena.game.loader import GameLike
from arena.matches.rules.engine import Options, engine_of


def net_bot(game: GameLike, policy: Callable[[Any], Any], *, role: str | None = None, options: Options = None) -> type:
    """A batch bot that asks `policy`, a function from rows of observations to rows of actions.

    Both are laid out as in a `vector_env` in which only `role` learns. A choice may also be a row of ratings, such
    as logits, of which the best legal one is taken. In a bot's file, write `Bot = arena.net_bot(...)`.
    """
    engine = engine_of(game, options)
    if role is None and not engine.symmetric:
        names = " or ".join(f"role='{known.name}'" for known in engine.roles)
        raise ArenaError(f"Say which role the net plays: {names}.")
    layout = Layout(engine.seats[engine.side_of(role) if role else 0])
    form = Form(layout)

    class Net:
        ROLE = layout.role.name

        def act_batch(self, **senses: np.ndarray) -> dict[str, Any]:
            seen = np.empty((len(senses["active"]), form.senses), np.float32)
            for column, part in enumerate(layout.senses):
                seen[:, column] = _column(senses, part)
            action = policy(form.with_mask(seen, mask_of(senses["legal"])) if form.options else seen)
            return _by_name(layout, len(seen), *form.split(action))

    return Net


def _column(senses: Mapping[str, np.ndarray], part: Part) -> np.ndarray:
    values = senses[part.name] if part.option is None else senses[part.name][:, part.option]
    return values if part.axis is None else values[:, part.axis]


def _by_name(layout: Layout, rows: int, choices: Any, numbers: Any) -> dict[str, Any]:
    actions: dict[str, Any] = {}
    numbers, shape = np.asarray(numbers), (rows, len(layout.numbers))
    if layout.numbers and numbers.shape != shape:
        raise ValueError(f"the policy must return numbers of shape {shape}, not {numbers.shape}")
    for column, part in enumerate(layout.numbers):
        if part.axis != 1:
            actions[part.name] = numbers[:, column] if part.axis is None else numbers[:, column : column + 2]
    if layout.role.choice:
        choices = np.asarray(choices)
        # An index becomes ratings, so that an illegal option gives way to the first legal one, as it did in training.
        actions[layout.role.choice] = choices[:, None] == np.arange(layout.options) if choices.ndim == 1 else choices
    return actions
