"""The terms and weights of a fitted formula, and the predictions that follow from them."""

from collections.abc import Iterable
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from arena.regression.formulas import CALLS, names_in, work_out
from arena.regression.targets import Target
from arena.tables.columns import Columns, Stored
from arena.tables.wording import counted

RESERVED = frozenset([*CALLS, "row", "terms", "scores", "costs", "prediction", "float", "str", "number"])
"""Names that a formula or its export uses itself."""

MAX_TERMS, MAX_FORMULA_CHARACTERS = 2_000, 1_000_000
_ROWS_AT_ONCE = 65_536


class WeightedTerms(Stored):
    """A score is a weighted sum of the terms: the prediction itself, or a class's log-odds."""

    format: Literal[1, 2] = 2
    target: Target
    columns: Columns
    terms: list[str]
    weights: list[list[float]]
    """For each score, a coefficient for each term and then the intercept. Two classes have one, for the second."""
    fallback: list[float]
    """The scores of a row on which the formula is undefined."""
    limits: tuple[float, float] | None = None
    follows_costs: bool = False
    """Predict the class with the least expected cost, and not the likeliest."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        classes = len(self.target.classes)
        if {len(self.weights), len(self.fallback)} != {classes if classes > 2 else 1} or classes == 1:
            raise ValueError("the scores do not match the classes")
        if {len(row) for row in self.weights} != {len(self.terms) + 1}:
            raise ValueError("the weights do not match the terms")
        if not all(name.isidentifier() for name in self.columns.names):
            raise ValueError("a feature's name is not a plain word")
        if self.limits and self.limits[0] > self.limits[1]:
            raise ValueError("the lower limit is above the upper one")
        if len(self.terms) > MAX_TERMS or sum(map(len, self.terms)) > MAX_FORMULA_CHARACTERS:
            raise ValueError(f"the limit is {MAX_TERMS:,} terms, with {MAX_FORMULA_CHARACTERS:,} characters in all")
        zeros = dict.fromkeys(self.columns.names, np.zeros(1))
        for term in self.terms:
            if "#" in term or not term.isprintable():
                raise ValueError("a term is not one plain line")
            work_out(term, zeros)
        return self

    @property
    def used(self) -> set[str]:
        return {name for term in self.terms for name in names_in(term)}

    def features(self, frame: pd.DataFrame, notes: list[str]) -> tuple[list[str], np.ndarray]:
        """Names and values for `scores`. Only the columns that the formula reads are needed."""
        columns = self.columns.only(self.used)
        columns = columns.model_copy(update={"left_out": [*columns.left_out, self.target.name]})
        values, more = columns.encode(frame)
        notes += more
        return columns.names, values

    def scores(self, names: Iterable[str], values: np.ndarray, notes: list[str] | None = None) -> np.ndarray:
        """(scores, rows), from feature values of shape (features, rows)."""
        weights, names = np.array(self.weights), list(names)
        scores = np.zeros((len(weights), values.shape[1]))
        with np.errstate(all="ignore"):
            for begin in range(0, values.shape[1], _ROWS_AT_ONCE):
                rows = slice(begin, begin + _ROWS_AT_ONCE)
                for coefficients, term in zip(weights.T, self.terms):
                    scores[:, rows] += coefficients[:, None] * work_out(term, dict(zip(names, values[:, rows])))
            scores += weights[:, -1:]
        undefined = ~np.isfinite(scores).all(axis=0)
        scores[:, undefined] = np.array(self.fallback)[:, None]
        held = scores.clip(*self.limits) if self.limits else scores
        if notes is not None and undefined.any():
            notes.append(f"The formula is undefined on {counted(undefined.sum(), 'row')}; gave the baseline's answer.")
        if notes is not None and self.limits and (count := int((held != scores).sum())):
            notes.append(f"Held {counted(count, 'prediction')} within {self.limits[0]:g} to {self.limits[1]:g}.")
        return held

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        """(classes, rows)."""
        scores = np.vstack([np.zeros_like(scores), scores]) if len(scores) == 1 else scores
        odds = np.exp(scores - scores.max(axis=0))
        return odds / odds.sum(axis=0)

    @property
    def threshold(self) -> float:
        """With two classes, the score above which the second is predicted."""
        if not self.follows_costs:
            return 0.0
        costs = self.target.cost_matrix.clip(1e-300)
        return round(float(np.log(costs[0, 1]) - np.log(costs[1, 0])), 4)

    def decide(self, scores: np.ndarray) -> np.ndarray:
        """The predicted numbers, or the numbers of the predicted classes."""
        if not self.target.classes:
            return scores[0]
        if len(scores) == 1:
            return (scores[0] > self.threshold).astype(np.intp)
        if self.follows_costs:
            return (self.target.cost_matrix.T @ self.probabilities(scores)).argmin(axis=0)
        return scores.argmax(axis=0)
