"""An optimizer for a loop of the user's own."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from arena.errors import ArenaError, suggest
from arena.evolution.ga import GeneticAlgorithm
from arena.evolution.operators import Operators
from arena.evolution.settings import TreeSettings, plain_keys
from arena.evolution.streams import Use, stream
from arena.store.runs import LIMITS

T = TypeVar("T")

_BREEDING = (TreeSettings.model_fields.keys() - set(LIMITS)) | {"functions", "density", "selection", "mutation"}


def breeding_arguments(arguments: Mapping[str, Any]) -> tuple[Operators, dict[str, Any]]:
    """Sorts keyword arguments into operators and settings. A setting of evaluation or of length would do nothing."""
    operators, settings = Operators.among(plain_keys(arguments))
    for name in settings.keys() - _BREEDING:
        raise ArenaError(f"An optimizer only breeds, so it has no setting '{name}'. {suggest(name, sorted(_BREEDING))}")
    return operators, settings


class AskAndTell(Generic[T]):
    """A genetic algorithm whose members you evaluate yourself. The same seed and fitness give the same members."""

    def __init__(self, ga: GeneticAlgorithm, seed: int, present: Callable[[Any], T]) -> None:
        self._ga, self._present = ga, present
        self._asked: Any = None
        self.seed, self.generation = seed, 0

    def ask(self) -> list[T]:
        """The next population. Asking again before `tell` gives the same one."""
        if self._asked is None:
            self._asked = self._ga.ask(stream(self.seed, self.generation + 1, Use.BREEDING))
        return [self._present(self._asked[index]) for index in range(len(self._asked))]

    def tell(self, fitness: ArrayLike, results: ArrayLike | None = None) -> None:
        """Give a number for each member that `ask` gave: higher is better, and NaN is the worst.

        `results` has a row for each member and a column for each case, and is only for a `select` that reads them.
        """
        if self._asked is None:
            raise ArenaError("Call ask() before each tell().")
        size, marks = len(self._asked), np.array(fitness, float)
        if marks.shape != (size,):
            raise ArenaError(f"tell() takes a number for each of the {size} members, not the shape {marks.shape}.")
        table = None if results is None else np.array(results, float)
        if table is not None and (table.ndim != 2 or len(table) != size):
            raise ArenaError(f"The results need a row for each of the {size} members, not the shape {table.shape}.")
        self._ga.case_results = None if table is None else lambda members: table
        self._ga.tell(self._asked, marks)
        self._asked, self.generation = None, self.generation + 1

    @property
    def best(self) -> T:
        """The fittest member of the last population that was told."""
        if not self.generation:
            raise ArenaError("There is no best member before the first tell().")
        population = self._ga.population
        return self._present(population.members[population.best()[0]])
