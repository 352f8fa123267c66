"""Formulas as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from arena.errors import ArenaError
from arena.evolution.settings import draw_seed
from arena.lanes.threads import available_cores
from arena.regression.datasets import Dataset, Rows
from arena.regression.fitting import carry_out, task_for
from arena.regression.model import RESERVED
from arena.regression.settings import FitSettings
from arena.regression.targets import Costs, Target
from arena.tables.columns import Columns
from arena.validation import validated

_NAMED_SETTINGS = ("population", "generations", "terms", "max_nodes", "functions", "fitness", "error", "size_penalty")


class _Symbolic(BaseEstimator):
    """A parameter left at None has the default of `arena fit`. `settings` holds any of its other settings."""

    def __init__(
        self,
        *,
        population: int | None = None,
        generations: int | None = None,
        terms: int | None = None,
        max_nodes: int | None = None,
        functions: str | None = None,
        fitness: str | None = None,
        error: str | None = None,
        size_penalty: float | None = None,
        settings: dict[str, Any] | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.population, self.generations, self.terms, self.max_nodes = population, generations, terms, max_nodes
        self.functions, self.fitness, self.error, self.size_penalty = functions, fitness, error, size_penalty
        self.settings, self.random_state, self.n_jobs = settings, random_state, n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def to_python(self) -> str:
        """A module that needs only `math`. Its `predict(row)` takes a mapping from feature names to numbers."""
        check_is_fitted(self)
        return self.model_.to_python()

    def _frame(self, X: np.ndarray) -> pd.DataFrame:
        names = getattr(self, "feature_names_in_", [f"x{number}" for number in range(X.shape[1])])
        return pd.DataFrame(X, columns=names, copy=False)

    def _checked(self, *data: Any, **options: Any) -> Any:
        return validate_data(self, *data, dtype=np.float64, ensure_all_finite="allow-nan", **options)

    def _evolve(self, X: np.ndarray, targets: np.ndarray, target: Target) -> Self:
        given = {name: value for name in _NAMED_SETTINGS if (value := getattr(self, name)) is not None}
        seed = self.random_state
        if not isinstance(seed, int | np.integer):  # scikit-learn would take None to mean NumPy's global state
            seed = draw_seed() if seed is None else check_random_state(seed).randint(2**31 - 1)
        settings = validated(FitSettings, {"seed": int(seed), **(self.settings or {}), **given}, type(self).__name__)
        columns = Columns.learn(frame := self._frame(X), RESERVED)[0]
        rows = Rows(columns.encode(frame)[0], targets.astype(np.float64), np.arange(len(X)))
        dataset = Dataset(columns, target, rows, Rows(*(array[..., :0] for array in rows)), settings.clip)
        jobs = 1 if self.n_jobs is None else self.n_jobs
        threads = max(available_cores() + 1 + jobs, 1) if jobs < 0 else jobs
        self.model_ = carry_out(task_for(dataset, settings, threads), dataset, len(X), None, None).model
        self.formula_ = self.model_.formula
        return self

    def _scores(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.model_.scores(*self.model_.features(self._frame(self._checked(X, reset=False)), []))


class SymbolicRegressor(RegressorMixin, _Symbolic):
    """Evolves a formula for a number. After `fit` it is `formula_`, and `model_` can be saved for `arena predict`."""

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._checked(X, y, y_numeric=True, ensure_min_samples=2)
        return self._evolve(X, y, Target(name="y"))

    def predict(self, X: Any) -> np.ndarray:
        return self._scores(X)[0]


class SymbolicClassifier(ClassifierMixin, _Symbolic):
    """Evolves formulas for the log-odds of classes. `costs` is {(true, predicted): cost}; other mistakes cost 1."""

    def __init__(
        self,
        *,
        costs: Costs | None = None,
        population: int | None = None,
        generations: int | None = None,
        terms: int | None = None,
        max_nodes: int | None = None,
        functions: str | None = None,
        fitness: str | None = None,
        error: str | None = None,
        size_penalty: float | None = None,
        settings: dict[str, Any] | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.costs = costs
        super().__init__(
            population=population,
            generations=generations,
            terms=terms,
            max_nodes=max_nodes,
            functions=functions,
            fitness=fitness,
            error=error,
            size_penalty=size_penalty,
            settings=settings,
            random_state=random_state,
            n_jobs=n_jobs,
        )

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._checked(X, y, ensure_min_samples=2)
        check_classification_targets(y)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ArenaError("y holds only one class, and a classifier needs two or more.")
        return self._evolve(X, numbers, Target.of_classes("y", self.classes_.tolist(), self.costs or ()))

    def predict(self, X: Any) -> np.ndarray:
        scores = self._scores(X)
        return self.classes_[self.model_.decide(scores)]

    def predict_proba(self, X: Any) -> np.ndarray:
        scores = self._scores(X)
        return self.model_.probabilities(scores).T
