"""The job of evolving bit strings: for a knapsack, the numbers game, or a user's own objective or match function."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from arena.bitstrings import numbers_game
from arena.bitstrings.contest import ContestEvaluator
from arena.bitstrings.ga import bit_ga
from arena.bitstrings.knapsack import Knapsack, parse_knapsack
from arena.bitstrings.objective import ObjectiveEvaluator
from arena.bitstrings.settings import MATCH_SETTINGS, NUMBERS_SETTINGS, SURROGATE_SETTINGS, BitSettings
from arena.errors import ArenaError
from arena.evolution.ask_tell import AskAndTell, breeding_arguments
from arena.evolution.ga import GeneticAlgorithm
from arena.evolution.job import Job
from arena.evolution.objectives import Function, as_match, as_objective, is_match
from arena.evolution.operators import Operators
from arena.evolution.results import Measurements, Solved
from arena.evolution.search import PopulationSearch, Screening
from arena.evolution.settings import point_out_idle, resolved
from arena.store.runs import Run
from arena.validation import validated

BIT_PROBLEMS = ("knapsack", "numbers")
MAX_SURROGATE_BITS = 10_000

BitProblem = Knapsack | Function | str
"""A knapsack, a user's function, or "numbers"."""


@dataclass(frozen=True, kw_only=True)
class BitJob(Job):
    """It runs on one thread."""

    kind = "bits"

    problem: BitProblem
    settings: BitSettings

    @classmethod
    def of(cls, problem: BitProblem, given: Mapping[str, Any], operators: Operators) -> Self:
        own: Mapping[str, Any] = numbers_game.SETTINGS if problem == "numbers" else {}
        if isinstance(problem, Knapsack):
            own = {"bits": len(problem.values), "density": problem.density}
        job = cls(problem=problem, settings=resolved(BitSettings, own, given), operators=operators)
        for names, apply, condition in (
            (MATCH_SETTINGS, job._is_contest, "where strings play matches"),
            (NUMBERS_SETTINGS, problem == "numbers", "in the numbers game"),
            (SURROGATE_SETTINGS, job.settings.surrogate, "with --surrogate"),
        ):
            if not apply:
                point_out_idle(job.settings, names, condition)
        return job

    @property
    def _is_contest(self) -> bool:
        return isinstance(self.problem, str) or is_match(self.problem)

    def build(self, threads: int) -> PopulationSearch:
        problem, settings = self.problem, self.settings
        if isinstance(problem, Knapsack) and settings.bits != len(problem.values):
            raise ArenaError(f"{problem.name} has {len(problem.values)} items, which fixes the length. Leave out bits.")
        gas = [bit_ga(settings, self.operators) for _ in range(settings.populations if self._is_contest else 1)]
        if isinstance(problem, str) or is_match(problem):
            return PopulationSearch(gas, self._contest(), settings.seed)
        evaluator = ObjectiveEvaluator(problem if isinstance(problem, Knapsack) else as_objective(problem), settings)
        return PopulationSearch(gas, evaluator, settings.seed, self._surrogate(gas[0], evaluator))

    def _contest(self) -> ContestEvaluator:
        settings = self.settings
        if settings.surrogate:
            raise ArenaError("On bit strings the surrogate needs an objective, such as knapsack. Leave it out here.")
        if callable(self.problem):
            return ContestEvaluator(as_match(self.problem), settings)
        game = numbers_game.NumbersGame(settings.length, settings.dimensions, settings.gap)
        return ContestEvaluator(game, settings, numbers_game.ones)

    def _surrogate(self, ga: GeneticAlgorithm, evaluator: ObjectiveEvaluator) -> Screening | None:
        settings = self.settings
        if not settings.surrogate or settings.real_evaluations == settings.population:
            return None
        if self.operators.names:
            raise ArenaError("On bit strings the surrogate breeds in its own way. Leave out it or your functions.")
        if settings.selection != "tournament":
            raise ArenaError("The surrogate compares pairs, so it needs tournament selection.")
        if settings.length > MAX_SURROGATE_BITS:
            raise ArenaError(f"The surrogate takes up to {MAX_SURROGATE_BITS:,} bits. Run this one without it.")
        from arena.bitstrings.air_ga import AirGA  # scikit-learn is slow to import
        from arena.bitstrings.screening import BitScreening

        return (BitScreening if settings.variant == "screened" else AirGA)(ga, evaluator, settings)

    def finish(self, search: PopulationSearch, run: Run | None, **common: Any) -> Solved:
        champion = search.evaluator.state.champion
        curve = tuple((int(spent), best) for spent, best in champion.curve.tolist())
        return Solved(best=champion.best, evaluations=search.spent, solution=champion.text, curve=curve, **common)

    def describe(self) -> dict[str, Any]:
        if isinstance(self.problem, Knapsack):
            return {"problem": "knapsack", "instance": self.problem.name, "items": self.problem.text}
        return {"problem": "function" if callable(self.problem) else self.problem}

    @classmethod
    def from_run(cls, run: Run, problem: Any) -> Self:
        name = str(run.description.get("problem"))
        if name == "function" and not callable(problem):
            raise ArenaError(
                f"{run.folder} was a run of your own function, which it does not store. Resume it from Python, "
                "and give the function again."
            )
        if name != "function" and problem is not None:
            raise ArenaError(f"{run.folder} was a run of {name}, and takes no function.")
        if name == "knapsack":
            problem = parse_knapsack(str(run.description.get("items")), run.folder)
        return cls(
            problem=problem or "numbers", settings=validated(BitSettings, run.description["settings"], run.folder)
        )

    @classmethod
    def report(cls, run: Run, **options: Any) -> list[Any]:
        from arena.bitstrings.report import write_report  # matplotlib is slow to import

        write_report(run)
        return []

    def measure(self, result: Solved) -> Measurements:
        return Measurements(result.evaluations, {"quality": result.best}, result.curve, result.solution)


def bit_optimizer(bits: int, **settings: Any) -> AskAndTell[np.ndarray]:
    """Breeds arrays of so many 0s and 1s, which you evaluate yourself. It takes the breeding settings of `solve`."""
    operators, settings = breeding_arguments(settings)
    chosen = resolved(BitSettings, settings, {"bits": bits})
    return AskAndTell(bit_ga(chosen, operators), chosen.seed, lambda string: string.astype(np.int64))
