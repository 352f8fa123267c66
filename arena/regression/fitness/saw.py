"""Stepwise adaptation of weights, after Eggermont, Eiben and van Hemert."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.evolution.population import ranking
from arena.regression.fitness.objective import CaseEvaluator


def stepped_weights(
    weights: np.ndarray, errors: np.ndarray, tolerance: float, increment: float, by_error: bool
) -> np.ndarray:
    """The weights once those of the cases that a program failed have grown.

    CSAW adds `increment`. With `by_error`, that is multiplied by the error: PSAW if the errors are absolute ones, and
    SAW that follows a cost matrix if they are costs.
    """
    return weights + np.where(errors > tolerance, increment * (errors if by_error else 1.0), 0.0)


class SawEvaluator(CaseEvaluator):
    """Every `interval` generations, the cases that the generation's best fails gain weight.

    Survivors are run again with each generation, so no fitness is left over from earlier weights.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        self.state.weights = np.ones(len(self.cases))

    def assess(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        programs, weights = populations[0], self.state.weights
        shares = (weights / weights.sum()).astype(np.float32)
        weighted = np.zeros(len(programs))
        for rows, errors in self.case_errors(programs):
            weighted += np.einsum("pc,c->p", self.losses(errors), shares[rows])
        fitness = -self.charged(weighted, programs)
        if generation % self.settings.interval == 0:
            errors = -self.case_results(programs.take(ranking(fitness, programs.sizes, 1)))[0]
            by_error = self.settings.fitness == "psaw" or self.cases.classes > 0
            self.state.weights = stepped_weights(weights, errors, self.tolerance, self.settings.increment, by_error)
        return [fitness]
