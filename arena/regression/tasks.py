"""Objective and SAW fitness, and what every task on fitness cases shares."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from arena.bitstrings.tasks import loggable
from arena.errors import ArenaError
from arena.evolution.loop import Task, nested, part
from arena.evolution.trees import TreeGenome
from arena.gp.language import Language
from arena.gp.programs import Programs
from arena.gp.selection import ranking
from arena.regression.cases import CLASS_FLOOR, Cases, even_costs, losses
from arena.regression.examiner import Examiner
from arena.regression.saw import stepped_weights
from arena.regression.settings import CaseSettings
from arena.store.runs import Arrays

_MOST_EVIDENCE = 3000
"""Beyond this many cases the size penalty stops shrinking, so that formulas for large tables stay readable too."""
_LENIENCE = 0.4
"""The share of the size penalty that selection feels, which leaves room to explore. A champion must bear it all."""
_EXTREME_SHARE = 0.01
"""The share of new cases that is reckoned to be extreme. It counts against terms that rest on a few cases."""


class CaseTask(Task):
    """Objective fitness. Subclasses assign another, but the champion is always chosen by unweighted error or cost.

    An evaluation is one program run on all the cases. `settings` have their `error` and `tolerance` filled in.
    """

    reserve = 0
    """Evaluations to keep for finishing."""
    gauge: Callable[[Programs], float] | None = None
    """Measures each new champion for the curve, in place of its error."""

    def __init__(
        self, language: Language, cases: Cases, settings: CaseSettings, threads: int, scaled: bool, follow_costs: bool
    ) -> None:
        if settings.max_nodes < len(language.outputs):
            raise ArenaError(f"max_nodes must be at least {len(language.outputs)}: one node for each term.")
        self.language, self.cases, self.settings = language, cases, settings
        # The cases as fitness sees them.
        self.steering = cases if follow_costs or not cases.classes else replace(cases, costs=even_costs(cases.classes))
        self.examiner = Examiner(language, self.steering, scaled, threads)
        self.genome = TreeGenome(language, settings, settings.population)
        self.genomes: list[Any] = [self.genome]
        self.measure = str(settings.error)
        self.tolerance = 0.0 if cases.classes else (settings.tolerance or 0.0) / cases.unit
        self.node_cost = settings.size_penalty / min(len(cases), _MOST_EVIDENCE)
        """How much a node must lower the logarithm of the squared error."""
        self.champion = Programs.of([])
        self.champion_error = self.champion_charge = np.inf
        self.curve = np.empty((0, 2))
        """Rows of (evaluations, the champion's error in the user's units), one for each new champion."""
        self.errors = np.empty(0)
        """The unweighted error of each program last evaluated."""
        self._leverages = np.zeros(1)

    def cost(self, generation: int) -> int:
        return self.settings.population + self.reserve

    def evaluate(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        programs = populations[0]
        self.errors = np.zeros(len(programs))
        fitness = self.assess(populations, generation)
        self.spent += len(programs)
        self.crown(programs, self.charged(self.errors, programs, 1.0))
        return fitness

    def assess(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        """Fitness for each population. It also fills `errors`, as running through `case_errors` does."""
        programs = populations[0]
        if self.examiner.scaled and self.measure == "squared":
            self.errors, self._leverages = self.examiner.squared_errors(programs)
            return [-self.charged(self.errors, programs)]
        total = sum(self.losses(errors).sum(axis=1).astype(np.float64) for _, errors in self.case_errors(programs))
        return [-self.charged(np.divide(total, len(self.cases)), programs)]

    def case_errors(self, programs: Programs) -> Iterator[tuple[slice, np.ndarray]]:
        """Runs of cases, with the errors (programs, cases) that fitness is to go by. Adds to `errors` on the way."""
        for rows, answers in self.examiner.answers(programs):
            errors = self.cases.errors(answers, rows)
            self.errors += self.losses(errors).sum(axis=1) / np.float64(len(self.cases))
            yield rows, errors if self.steering is self.cases else self.steering.errors(answers, rows)

    def losses(self, errors: np.ndarray) -> np.ndarray:
        return errors if self.cases.classes else losses(errors, self.measure, self.tolerance)

    def charged(self, errors: np.ndarray, programs: Programs, share: float = _LENIENCE) -> np.ndarray:
        """Errors, raised by a `share` of the size penalty. As in Akaike's criterion, more cases make nodes cheaper."""
        if not self.settings.size_penalty:
            return errors
        # The floor is the least error that can be told from none; without it, size would not count near a perfect fit.
        floors = {
            "hits": 0.5 / len(self.cases),
            "absolute": 1e-3,
            "squared": CLASS_FLOOR if self.cases.classes else 3e-5,
        }
        floor = floors[self.measure]
        feared = errors * (1 + _EXTREME_SHARE * self._leverages) + floor
        return np.log(feared) + share * self.node_cost / (1 if self.measure == "squared" else 2) * programs.sizes

    def crown(self, programs: Programs, charges: np.ndarray) -> None:
        best = ranking(-charges, programs.sizes, 1)[0]
        if not len(self.champion) or (charges[best], programs.sizes[best]) < (
            self.champion_charge,
            *self.champion.sizes,
        ):
            self.champion = programs.take([best])
            self.champion_error, self.champion_charge = self.errors[best], np.fmin(charges[best], np.inf)
            mark = self.gauge(self.champion) if self.gauge else self.shown(self.champion_error)
            self.curve = np.vstack([self.curve, [self.spent, mark]])

    def shown(self, error: float) -> float:
        """An error in the user's units; for squared error, its root."""
        if self.measure == "hits":
            return float(error)
        return float(np.sqrt(error) if self.measure == "squared" else error) * self.cases.unit

    def record(self, populations: Sequence[Any], fitness: Sequence[np.ndarray]) -> dict[str, Any]:
        programs = populations[0]
        return {
            "evaluations": self.spent,
            "best": loggable(self.shown(self.champion_error)),
            "generation_best": loggable(self.shown(np.fmin.reduce(self.errors))),
            "median": loggable(self.shown(np.median(self.errors))),
            "best_nodes": int(self.champion.sizes[0]),
            "mean_nodes": round(float(programs.sizes.mean()), 4),
            "diversity": round(programs.distinct() / len(programs), 4),
        }

    def pack(self) -> Arrays:
        standing = {"standing": np.array([self.champion_error, self.champion_charge]), "curve": self.curve}
        return standing | nested("champion", self.genome.pack(self.champion))

    def unpack(self, arrays: Arrays) -> None:
        (self.champion_error, self.champion_charge), self.curve = arrays["standing"], arrays["curve"]
        self.champion = self.genome.unpack(part("champion", arrays))


class SawTask(CaseTask):
    """Every `interval` generations, the cases that the generation's best fails gain weight.

    Survivors are run again with each generation, so no fitness is left over from earlier weights.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.weights = np.ones(len(self.cases))

    def assess(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        programs, shares = populations[0], (self.weights / self.weights.sum()).astype(np.float32)
        weighted = np.zeros(len(programs))
        for rows, errors in self.case_errors(programs):
            weighted += np.einsum("pc,c->p", self.losses(errors), shares[rows])
        fitness = -self.charged(weighted, programs)
        if generation % self.settings.interval == 0:
            best = self.examiner.answers(programs.take(ranking(fitness, programs.sizes, 1)))
            errors = np.concatenate([self.steering.errors(answers, rows)[0] for rows, answers in best])
            by_error = self.settings.fitness == "psaw" or self.cases.classes > 0
            self.weights = stepped_weights(self.weights, errors, self.tolerance, self.settings.increment, by_error)
        return [fitness]

    def pack(self) -> Arrays:
        return super().pack() | {"weights": self.weights}

    def unpack(self, arrays: Arrays) -> None:
        super().unpack(arrays)
        self.weights = arrays["weights"].reshape(len(self.cases))
