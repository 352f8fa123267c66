"""The Gymnasium spaces of one learning player."""

import numpy as np
from gymnasium import spaces

from arena.adapters.layout import Form


def observation_space(form: Form) -> spaces.Space:
    senses = spaces.Box(-np.inf, np.inf, (form.senses,), np.float32)
    if not form.options:
        return senses
    return spaces.Dict(form.with_mask(senses, spaces.Box(0, 1, (form.options,), np.int8)))


def action_space(form: Form) -> spaces.Space:
    numbers = spaces.Box(-1, 1, (form.numbers,), np.float32)
    if not form.options:
        return numbers
    choice: spaces.Space = spaces.Discrete(form.options)
    return spaces.Dict({"choice": choice, "numbers": numbers}) if form.numbers else choice
