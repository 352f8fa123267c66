"""Fitness for formulas from a user's own objective or match function."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.bitstrings.functions import as_match, as_objective
from arena.evolution.loop import Use, stream
from arena.gp.programs import Programs
from arena.regression.contests import topology_of
from arena.regression.problems import Problem
from arena.regression.tasks import CaseTask


class FunctionTask(CaseTask):
    """An error here is minus the objective. The user's functions never see outputs that overflowed."""

    def __init__(self, problem: Problem, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.problem = problem
        self.topology = topology_of(self.settings, 1) if problem.match else None

    def assess(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        programs, objective, match = populations[0], self.problem.objective, self.problem.match
        outputs = np.hstack([answers for _, answers in self.examiner.answers(programs)], dtype=np.float64)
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
            self.errors, self.champion = -np.fmax(fitness, -np.inf), Programs.of([])
        return [fitness]

    def shown(self, error: float) -> float:
        return float(-error) if self.problem.objective or self.problem.targets is None else super().shown(error)
