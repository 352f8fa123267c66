"""Fitness for formulas from a user's own objective or match function."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.errors import ArenaError
from arena.evolution.objectives import as_match, as_objective
from arena.evolution.streams import Use, stream
from arena.gp.programs import Programs
from arena.regression.fitness.competitive import topology_of
from arena.regression.fitness.objective import CaseEvaluator
from arena.regression.problems import Problem


@dataclass(kw_only=True)
class OwnEvaluator(CaseEvaluator):
    """An error here is minus the objective. The user's functions never see outputs that overflowed."""

    problem: Problem

    def __post_init__(self) -> None:
        super().__post_init__()
        settings = self.settings
        if settings.fitness not in ("objective", "competitive") or self.scaled or settings.size_penalty:
            raise ArenaError("Your own functions assign fitness. Leave out fitness, scaling and size_penalty.")
        if settings.surrogate:
            raise ArenaError("The surrogate screens formulas by their errors, not by your own functions. Leave it out.")
        self.topology = topology_of(settings, 1) if self.problem.match else None

    def case_results(self, programs: Programs) -> np.ndarray:
        if self.problem.targets is None:
            raise ArenaError("Results by case are errors, so they need a Problem with targets.")
        return super().case_results(programs)

    def assess(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        programs, objective, match = populations[0], self.problem.objective, self.problem.match
        outputs = np.hstack([answers for _, answers in self.runner.answers(programs)], dtype=np.float64)
        outputs.flags.writeable = False
        is_sound = np.all(np.isfinite(outputs), axis=1)
        if objective:
            self.errors[is_sound] = -as_objective(lambda one: objective(outputs[one]))(np.flatnonzero(is_sound))
        elif self.problem.targets is not None:
            self.errors = self.losses(self.cases.errors(outputs)).mean(axis=1, dtype=np.float64)
        self.errors[~is_sound | np.isnan(self.errors)] = np.inf
        if not match or not self.topology:
            return [-self.errors]

        def play(pairs: np.ndarray) -> np.ndarray:
            results, both = np.where(is_sound[pairs], 0.0, np.nan), is_sound[pairs].all(axis=1)
            results[both] = as_match(lambda first, second: match(outputs[first], outputs[second]))(*pairs[both].T)
            return results

        fitness = self.topology.run(play, stream(self.settings.seed, generation, Use.PAIRING)).fitness[0]
        fitness[~is_sound] = np.nan
        if not objective and self.problem.targets is None:
            # With no outside measure, results from different generations cannot be compared: the latest best stands.
            self.errors, self.state.champion = -np.fmax(fitness, -np.inf), Programs.of([])
        return [fitness]

    def shown(self, error: float) -> float:
        return float(-error) if self.problem.objective or self.problem.targets is None else super().shown(error)
