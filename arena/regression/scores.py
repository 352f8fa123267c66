"""How good a model's predictions are. Nothing here is weighted by SAW."""

from dataclasses import dataclass

import numpy as np

from arena.regression.datasets import Dataset, Rows, standardised
from arena.regression.model import Model
from arena.regression.targets import Target

MEASURES = {"rows": "rows", "r2": "R²", "rmse": "RMSE", "mae": "MAE", "accuracy": "accuracy", "cost": "cost a row"}


@dataclass(frozen=True)
class Scores:
    """A regression has the first three measures, and a classification the last two."""

    rows: int
    r2: float | None = None
    rmse: float | None = None
    mae: float | None = None
    accuracy: float | None = None
    cost: float | None = None
    """For each row. Without given costs, every mistake costs 1."""

    @property
    def error(self) -> float:
        """The root mean squared error, or the cost."""
        return self.rmse or self.cost or 0.0

    @property
    def quality(self) -> float:
        """R², or the accuracy."""
        return self.r2 or self.accuracy or 0.0

    def given(self) -> dict[str, float]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def texts(self) -> list[str]:
        forms = {"rows": ",", "r2": ".4f", "accuracy": ".1%"}
        return [format(value, forms.get(name, ".4g")) for name, value in self.given().items()]


def score(target: Target, truths: np.ndarray, predictions: np.ndarray) -> Scores:
    if target.classes:
        costs = np.vstack([target.cost_matrix, np.ones(len(target.classes))])  # a last row for classes not known
        cost = costs[truths.astype(np.intp), predictions].mean()
        return Scores(len(truths), accuracy=float((truths == predictions).mean()), cost=float(cost))
    errors = np.abs(predictions - truths)
    size = errors.max() or 1.0
    rmse = float(np.sqrt(((errors / size) ** 2).mean()) * size)
    ratio = rmse / standardised(truths)[2]
    r2 = 1 - ratio * ratio if np.ptp(truths) else float(rmse == 0)
    return Scores(len(truths), r2, rmse, float(errors.mean()))


def predictions_for(model: Model, dataset: Dataset, rows: Rows) -> np.ndarray:
    return model.decide(model.scores(dataset.columns.names, rows.values))


def baseline_answer(model: Model) -> float:
    """The best single answer for the training rows: their mean, or the number of the cheapest class."""
    if not model.target.classes:
        return model.fallback[0]
    return int((model.probabilities(np.array(model.fallback)[:, None])[:, 0] @ model.target.cost_matrix).argmin())


def baseline_name(model: Model) -> str:
    answer, classes = baseline_answer(model), model.target.classes
    return f"baseline: always {classes[int(answer)]}" if classes else "baseline: the mean"


def all_scores(model: Model, dataset: Dataset) -> tuple[Scores, Scores | None, Scores]:
    """On the training rows, on the test rows, and the baseline's on the test rows if there are any."""
    train, *test = (
        score(dataset.target, rows.targets, predictions_for(model, dataset, rows))
        for rows in (dataset.train, dataset.test)
        if len(rows.targets)
    )
    truths = (dataset.test if test else dataset.train).targets
    return train, test[0] if test else None, score(dataset.target, truths, np.full(len(truths), baseline_answer(model)))
