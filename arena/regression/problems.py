"""Problems whose solution is a formula: the user's own, and four from the literature."""

import keyword
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arena.errors import ArenaError
from arena.regression.cases import Cases, even_costs
from arena.regression.functions import FUNCTIONS


@dataclass(frozen=True)
class Problem:
    """Named inputs, with a value for each case, and at least one way to judge a formula's outputs on them."""

    inputs: Mapping[str, ArrayLike]
    targets: ArrayLike | None = None
    """Numbers; or true and false, where a positive output means true."""
    objective: Callable[[np.ndarray], float] | None = None
    """From one formula's outputs to a number to maximise."""
    match: Callable[[np.ndarray, np.ndarray], Any] | None = None
    """From two formulas' outputs to the first one's lead, or to both scores."""
    test: "Problem | None" = None
    """Other cases, on which only the solution is measured."""

    def cases(self) -> Cases:
        if self.targets is None and not (self.objective or self.match):
            raise ArenaError("A Problem needs targets, an objective or a match function.")
        if not isinstance(self.inputs, Mapping) or not self.inputs:
            raise ArenaError("A Problem's inputs map names to values, as in {'x': [1, 2, 3]}.")
        check_input_names(self.inputs)
        columns = [*self.inputs.values(), *([] if self.targets is None else [self.targets])]
        try:
            with np.errstate(over="ignore"):
                table = np.array(columns, np.float32)
        except (TypeError, ValueError):
            table = np.empty(0, np.float32)
        if table.ndim != 2 or not table.size or not np.isfinite(table).all():
            raise ArenaError("A Problem's inputs and targets must be equally long lists of finite numbers.")
        if self.targets is None:
            return Cases(table, np.zeros(table.shape[1], np.float32))
        return Cases(table[:-1], table[-1], even_costs(2) if np.asarray(self.targets).dtype == bool else None)


def check_input_names(names: Iterable[str]) -> None:
    for name in names:
        if not str(name).isidentifier() or keyword.iskeyword(name) or name in (*FUNCTIONS, "result"):
            raise ArenaError(f"An input cannot be called {name!r:.60}. Use a plain word that is not a function's.")


def _polynomial(function: Callable[[np.ndarray], np.ndarray]) -> Problem:
    x = np.linspace(-1, 1, 50)
    between = (x[1:] + x[:-1]) / 2
    return Problem({"x": x}, function(x), test=Problem({"x": between}, function(between)))


def _pagie(axis: np.ndarray, test: Problem | None = None) -> Problem:
    x, y = (values.ravel() for values in np.meshgrid(axis, axis))
    return Problem({"x": x, "y": y}, x**4 / (1 + x**4) + y**4 / (1 + y**4), test=test)


def _spirals(steps: np.ndarray, test: Problem | None = None) -> Problem:
    angle, radius = steps * np.pi / 16, 6.5 * (104 - steps) / 104
    x, y = (radius * np.sin(angle)).round(12), (radius * np.cos(angle)).round(12)
    return Problem({"x": np.append(x, -x), "y": np.append(y, -y)}, np.repeat([True, False], len(x)), test=test)


STANDARD: dict[str, tuple[Problem, dict[str, Any]]] = {
    "quintic": (_polynomial(lambda x: x**5 - 2 * x**3 + x), {}),
    "sextic": (_polynomial(lambda x: x**6 - 2 * x**4 + x**2), {}),
    "pagie": (_pagie(np.linspace(-5, 5, 26), _pagie(np.linspace(-4.9, 4.9, 50))), {}),
    "spirals": (
        _spirals(np.arange(97), _spirals(np.arange(96) + 0.5)),
        {"functions": "+ - * / sin cos if", "max_nodes": 200},
    ),
}
"""Each with its own settings. The test cases lie between the training cases."""
