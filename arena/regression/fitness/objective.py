"""Objective fitness, and what every evaluator on fitness cases shares."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from arena.errors import ArenaError
from arena.evolution.figures import diversity, loggable, median
from arena.evolution.population import Population, ranking
from arena.evolution.search import Record
from arena.gp.language import Language
from arena.gp.programs import Programs
from arena.regression.cases import CLASS_FLOOR, Cases, even_costs, losses
from arena.regression.runner import CaseRunner
from arena.regression.settings import CaseSettings

MAX_RESULTS = 200_000_000
"""Programs times the cases on which their errors are held at once."""
_MOST_EVIDENCE = 3000
"""Beyond this many cases the size penalty stops shrinking, so that formulas for large tables stay readable too."""
_LENIENCE = 0.4
"""The share of the size penalty that selection feels, which leaves room to explore. A champion must bear it all."""
_EXTREME_SHARE = 0.01
"""The share of new cases that is reckoned to be extreme. It counts against terms that rest on a few cases."""


@dataclass
class CaseState:
    spent: int = 0
    champion: Programs = field(default_factory=lambda: Programs.of([]))
    champion_error: float = np.inf
    champion_charge: float = np.inf
    """Its error with the whole size penalty."""
    curve: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))
    """Rows of (evaluations, the champion's error in the user's units), one for each new champion."""
    weights: np.ndarray = field(default_factory=lambda: np.empty(0))
    """How hard each case has proved, under a fitness that keeps track of it."""


@dataclass(kw_only=True)
class CaseEvaluator:
    """Objective fitness. Subclasses `assess` in other ways, but the champion is always chosen by unweighted error.

    An evaluation is one program run on all the cases.
    """

    language: Language
    cases: Cases
    settings: CaseSettings
    """With `error` and `tolerance` filled in."""
    threads: int = 1
    scaled: bool = False
    follow_costs: bool = True
    evidence: float = np.inf
    """How many independent cases there are, if fewer than there are cases."""
    reserve: int = 0
    """Evaluations to keep for finishing."""
    gauge: Callable[[CaseRunner, Programs], float] | None = None
    """Measures each new champion for the curve, in place of its error."""

    def __post_init__(self) -> None:
        cases, settings = self.cases, self.settings
        ignores_costs = cases.classes and not self.follow_costs
        self.steering = replace(cases, costs=even_costs(cases.classes)) if ignores_costs else cases
        """The cases as fitness sees them."""
        self.runner = CaseRunner(self.language, self.steering, self.scaled, self.threads)
        self.measure = str(settings.error)
        self.tolerance = 0.0 if cases.classes else (settings.tolerance or 0.0) / cases.unit
        self.node_cost = settings.size_penalty / min(len(cases), _MOST_EVIDENCE, self.evidence)
        """How much a node must lower the logarithm of the squared error."""
        self.errors = np.empty(0)
        """The unweighted error of each program last evaluated."""
        self._leverages = np.zeros(1)
        self.state = CaseState()

    @property
    def spent(self) -> int:
        return self.state.spent

    @property
    def curve(self) -> tuple[tuple[int, float], ...]:
        return tuple((int(spent), mark) for spent, mark in self.state.curve.tolist())

    def cost(self, generation: int) -> int:
        return self.settings.population + self.reserve

    def evaluate(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        programs = populations[0]
        self.errors = np.zeros(len(programs))
        fitness = self.assess(populations, generation)
        self.state.spent += len(programs)
        self._crown(programs, self.charged(self.errors, programs, 1.0))
        return fitness

    def case_results(self, programs: Programs) -> np.ndarray:
        """Minus the absolute error, or minus the cost, of each program on each case."""
        if len(programs) * len(self.cases) > MAX_RESULTS:
            raise ArenaError(f"Results by case are limited to {MAX_RESULTS:,}. Use a smaller population or fewer rows.")
        return -np.hstack([self.steering.errors(answers, rows) for rows, answers in self.runner.answers(programs)])

    def assess(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        """Fitness for each population. It also fills `errors`, as running through `case_errors` does."""
        programs = populations[0]
        if self.runner.scaled and self.measure == "squared":
            self.errors, self._leverages = self.runner.squared_errors(programs)
            return [-self.charged(self.errors, programs)]
        total = sum(self.losses(errors).sum(axis=1).astype(np.float64) for _, errors in self.case_errors(programs))
        return [-self.charged(np.divide(total, len(self.cases)), programs)]

    def case_errors(self, programs: Programs) -> Iterator[tuple[slice, np.ndarray]]:
        """Runs of cases, with the errors (programs, cases) that fitness is to go by. Adds to `errors` on the way."""
        for rows, answers in self.runner.answers(programs):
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

    def _crown(self, programs: Programs, charges: np.ndarray) -> None:
        state, sizes = self.state, programs.sizes
        best = ranking(-charges, sizes, 1)[0]
        if not len(state.champion) or (charges[best], sizes[best]) < (state.champion_charge, *state.champion.sizes):
            state.champion = programs.take([best])
            state.champion_error, state.champion_charge = self.errors[best], np.fmin(charges[best], np.inf)
            mark = self.gauge(self.runner, state.champion) if self.gauge else self.shown(state.champion_error)
            state.curve = np.vstack([state.curve, [state.spent, mark]])

    def shown(self, error: float) -> float:
        """An error in the user's units; for squared error, its root."""
        if self.measure == "hits":
            return float(error)
        return float(np.sqrt(error) if self.measure == "squared" else error) * self.cases.unit

    def record(self, populations: Sequence[Population]) -> Record:
        programs = populations[0].members
        return {
            "evaluations": self.spent,
            "best": loggable(self.shown(self.state.champion_error)),
            "generation_best": loggable(self.shown(np.fmin.reduce(self.errors))),
            "median": loggable(self.shown(median(self.errors))),
            "best_nodes": len(self.state.champion.symbols),
            "mean_nodes": round(len(programs.symbols) / len(programs), 4),
            "diversity": diversity(programs),
        }
