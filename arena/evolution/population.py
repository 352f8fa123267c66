"""An evaluated population, as selection, variation and callbacks see it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from arena.errors import ArenaError
from arena.gp.language import Language
from arena.gp.printing import to_lines
from arena.gp.programs import Programs

Members = Programs | np.ndarray
"""Trees, or an array with a row for each member."""

CaseResults = Callable[[Any], np.ndarray]
"""From members to their results, of shape (members, cases)."""


def ranking(fitness: np.ndarray, sizes: np.ndarray, count: int) -> np.ndarray:
    """The indices of the `count` best, in order. NaN is the worst; of equals, the smaller comes first."""
    badness = -np.fmax(fitness, -np.inf)
    contenders = np.flatnonzero(badness <= np.partition(badness, count - 1)[count - 1])  # sorting all would be slow
    return contenders[np.lexsort((sizes[contenders], badness[contenders]))[:count]]


@dataclass(frozen=True)
class Population:
    """An evaluated population, as your own `select`, `vary`, `fitness` and `callback` get it. Do not change it."""

    members: Any = field(repr=False)
    """`members[i]` is a program, with arrays of `symbols` and `constants`; or else a row of bits."""
    fitness: np.ndarray
    """Higher is better, and NaN is the worst."""
    language: Language | None = field(default=None, repr=False)
    case_results: CaseResults | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.fitness)

    @cached_property
    def sizes(self) -> np.ndarray:
        """The nodes of each program. Bit strings all have size 1."""
        return self.members.sizes if self.language else np.ones(len(self), np.int64)

    @cached_property
    def results(self) -> np.ndarray:
        """Each member's result on each case or against each opponent: (members, cases), where higher is better.

        They are worked out when first asked for, and are always finite.
        """
        if self.case_results is None:
            raise ArenaError(
                "There are no results by case here. They are for `select`, `vary` and `fitness`, "
                "in a run on a game, a table or a problem with targets."
            )
        return self.case_results(self.members)

    def best(self, count: int = 1) -> np.ndarray:
        """The indices of the fittest, in order. Of equals, the smaller comes first."""
        if self.language is None:
            return (-np.fmax(self.fitness, -np.inf)).argsort(kind="stable")[:count]
        return ranking(self.fitness, self.sizes, min(count, len(self)))

    def text(self, index: int) -> dict[str, str]:
        """A program as a formula for each of its outputs."""
        if self.language is None:
            raise ArenaError("Only programs have a text. A bit string is `members[index]`.")
        return to_lines(self.language, self.members[index], inf)

    def take(self, indices: np.ndarray) -> "Population":
        """The population of just these members."""
        members = self.members.take(indices) if self.language else self.members[indices]
        return replace(self, members=members, fitness=self.fitness[indices])
