"""Formulas as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from arena.errors import ArenaError
from arena.lanes.threads import available_cores
from arena.regression.datasets import Dataset, Rows
from arena.regression.fit_job import FitJob
from arena.regression.row_weights import Copies, copies_for
from arena.regression.settings import FitSettings
from arena.regression.targets import Costs, Target
from arena.regression.weighted_terms import RESERVED
from arena.seeds import draw_seed
from arena.tables.columns import Columns
from arena.tables.frames import named, typed_frame
from arena.tables.names import plain_text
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
        """A module on the standard library alone. Its `predict(row)` takes a mapping from feature names to cells."""
        check_is_fitted(self)
        return self.model_.to_python()

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        """X, checked, under the names of its features. A DataFrame may hold all that one for `arena.fit` may."""
        if isinstance(X, pd.DataFrame):
            # scikit-learn knows names only of the very type `str`, which a StrEnum's members are not.
            X = X.set_axis([plain_text(label) if isinstance(label, str) else label for label in X.columns], axis=1)
        if isinstance(X, pd.DataFrame) and (X.attrs or any(dtype.kind not in "biuf" for dtype in X.dtypes)):
            validate_data(self, X, reset=reset, skip_check_array=True)
            frame = X
        else:
            checks = {"dtype": np.float64, "ensure_all_finite": "allow-nan", "ensure_min_samples": 2 if reset else 1}
            frame = pd.DataFrame(validate_data(self, X, reset=reset, **checks), copy=False)
        names = getattr(self, "feature_names_in_", [f"x{number}" for number in range(frame.shape[1])])
        return frame.set_axis(names, axis=1)

    def _training_rows(self, X: Any, y: Any, sample_weight: Any) -> tuple[pd.DataFrame, np.ndarray, Copies]:
        y = validate_data(self, y=y, y_numeric=isinstance(self, RegressorMixin))
        frame = typed_frame(named(self._frame(X, reset=True)), [])
        check_consistent_length(frame, y)
        copies = copies_for(sample_weight, len(y))
        return frame.iloc[copies.rows], y[copies.rows], copies

    def _evolve(self, frame: pd.DataFrame, targets: np.ndarray, target: Target, copies: Copies) -> Self:
        given = {name: value for name in _NAMED_SETTINGS if (value := getattr(self, name)) is not None}
        seed = self.random_state
        if not isinstance(seed, int | np.integer):  # scikit-learn would take None to mean NumPy's global state
            seed = draw_seed() if seed is None else check_random_state(seed).randint(2**31 - 1)
        settings = validated(FitSettings, {"seed": int(seed), **(self.settings or {}), **given}, type(self).__name__)
        columns = Columns.of_typed(frame, RESERVED)[0]
        values, targets = columns.encode(frame)[0], targets.astype(np.float64)
        order = np.lexsort([*values, targets])  # so that the formula does not depend on the order of the rows
        rows = Rows(values[:, order], targets[order], copies.rows[order])
        dataset = Dataset(columns, target, rows, Rows(*(array[..., :0] for array in rows)), settings.clip)
        jobs = 1 if self.n_jobs is None else self.n_jobs
        threads = max(available_cores() + 1 + jobs, 1) if jobs < 0 else jobs
        # Copies that only stand for shares are no new evidence, and must not make a large formula look cheap.
        self.model_ = FitJob.of(dataset, settings, evidence=copies.evidence).run(threads=threads).model
        self.formula_ = self.model_.formula
        return self

    def _scores(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.model_.scores(*self.model_.features(self._frame(X, reset=False), []))


class SymbolicRegressor(RegressorMixin, _Symbolic):
    """Evolves a formula for a number. After `fit` it is `formula_`, and `model_` can be saved for `arena predict`."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        frame, y, copies = self._training_rows(X, y, sample_weight)
        return self._evolve(frame, y, Target(name="y"), copies)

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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        frame, y, copies = self._training_rows(X, y, sample_weight)
        check_classification_targets(y)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ArenaError("y holds only one class, and a classifier needs two or more.")
        return self._evolve(frame, numbers, Target.of_classes("y", self.classes_.tolist(), self.costs or ()), copies)

    def predict(self, X: Any) -> np.ndarray:
        scores = self._scores(X)
        return self.classes_[self.model_.decide(scores)]

    def predict_proba(self, X: Any) -> np.ndarray:
        scores = self._scores(X)
        return self.model_.probabilities(scores).T
