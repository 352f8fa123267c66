"""The job of fitting a formula to a table, and its result."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, Self

import numpy as np

from arena.errors import ArenaError
from arena.evolution.job import Job
from arena.evolution.results import Measurements, RunResult
from arena.regression.cases import Cases
from arena.regression.datasets import Dataset, load_dataset, save_dataset
from arena.regression.functions import language_of
from arena.regression.model import Model
from arena.regression.model_files import MODEL, ROWS
from arena.regression.polishing import polished, without_poles
from arena.regression.scores import MEASURES, Scores, all_scores
from arena.regression.search import EVALUATORS, FormulaSearch
from arena.regression.settings import FitSettings
from arena.regression.tuning import TUNING_EVALUATIONS, tuned
from arena.store.runs import Run
from arena.tables.sources import tell
from arena.validation import validated

_TOLERANCE = 0.1
"""The default, as a share of the target's standard deviation."""
_CONSTANT = "No term was worth its size, so the formula is a constant. Lower --size-penalty, or evolve for longer."
_COMPARED = ("r2", "rmse", "accuracy", "cost")


@dataclass(frozen=True, kw_only=True)
class Fitted(RunResult):
    """What `fit` returns."""

    model: Model = field(repr=False)
    formula: str
    rows: int
    """The table's rows that have a target, held out or not."""
    train: Scores
    test: Scores | None
    baseline: Scores
    """Of always giving the training rows' best single answer; on the test rows, if there are any."""
    evaluations: int
    mean_nodes: float
    """The mean size of a program in the last generation."""
    curve: tuple[tuple[int, float], ...] = field(repr=False)
    """Points of (evaluations, the least training error of a champion so far). Each holds until the next."""
    settings: FitSettings = field(repr=False)

    @property
    def quality(self) -> float:
        """R² or accuracy; on the test rows, if there are any."""
        return (self.test or self.train).quality

    def _summary(self) -> tuple[dict[str, str], dict[str, str]]:
        part, scores = ("test", self.test) if self.test else ("training", self.train)
        figures = {f"{part} {MEASURES[name]}": text for name, text in zip(scores.given(), scores.texts())}
        legend = [f"where {name} is {meaning}" for name, meaning in self.model.legend.items()]
        return figures, {self.model.target.name: "\n".join([self.formula, *legend])}


@dataclass(frozen=True, kw_only=True)
class FitJob(Job):
    kind = "fit"
    result_files = (MODEL, ROWS)

    dataset: Dataset
    cases: Cases
    settings: FitSettings
    table: str = "DataFrame"
    """The name of its file."""
    rows: int = 0
    notes: Sequence[str] = ()
    """On how the table was read."""
    evidence: float = np.inf
    """How many independent rows there are, where copies of rows stand for their weights."""
    for_seed: "Callable[[int], FitJob] | None" = None
    """Makes the job again, where a seed also decides which rows are held out."""

    @classmethod
    def of(cls, dataset: Dataset, settings: FitSettings, **more: Any) -> Self:
        """Fills in the settings whose defaults depend on the table."""
        cases = dataset.cases()
        settings = settings.for_classes(cases.classes) if cases.classes else settings
        settings = settings.completed(cases.classes > 0, True, "squared", _TOLERANCE * cases.unit)
        return cls(dataset=dataset, cases=cases, settings=settings, **more)

    def with_seed(self, seed: int) -> "FitJob":
        return replace(self.for_seed(seed), operators=self.operators) if self.for_seed else super().with_seed(seed)

    def build(self, threads: int) -> FormulaSearch:
        settings, columns = self.settings, self.dataset.columns
        # A text column is drawn as often as a column of numbers, however many categories it has.
        categories = Counter(feature.column for feature in columns.features)
        rarity = {feature.name: float(categories[feature.column]) for feature in columns.features}
        tunes = settings.tuning and not self.cases.classes and settings.error == "squared"
        evaluator = EVALUATORS[settings.fitness](
            language=language_of(columns.names, settings.terms, settings.functions, rarity),
            cases=self.cases,
            settings=settings,
            threads=threads,
            scaled=True,
            follow_costs=settings.follow_costs,
            evidence=self.evidence,
            reserve=TUNING_EVALUATIONS if tunes else 0,
        )
        return FormulaSearch(evaluator, self.operators)

    def finish(self, search: FormulaSearch, run: Run | None, **common: Any) -> Fitted:
        dataset, settings, evaluator = self.dataset, self.settings, search.evaluator
        program, tuning = without_poles(evaluator.runner, evaluator.state.champion[0]), 0
        if evaluator.reserve:
            program, tuning = tuned(evaluator.runner, program)
        # A column takes about two nodes. Where all would fit in a program, choosing them is left to evolution.
        add_columns = settings.add_columns and 2 * len(dataset.columns.features) > settings.max_nodes
        model = polished(dataset, evaluator.language, program, evaluator.node_cost, add_columns, settings.follow_costs)
        if run:
            model.save(run.claim(MODEL))
        if not model.terms and len(np.unique(dataset.train.targets)) > 1:
            tell([_CONSTANT])
        train, test, baseline = all_scores(model, dataset)
        return Fitted(
            model=model,
            formula=model.formula,
            rows=self.rows,
            train=train,
            test=test,
            baseline=baseline,
            evaluations=search.spent + tuning,
            mean_nodes=float(search.populations[0].sizes.mean()),
            curve=tuple(accumulate(evaluator.curve, lambda best, point: (point[0], min(best[1], point[1])))),
            settings=settings,
            **common,
        )

    def describe(self) -> dict[str, Any]:
        return {
            "table": self.table,
            "rows": self.rows,
            "target": self.dataset.target.model_dump(mode="json"),
            "columns": self.dataset.columns.model_dump(mode="json"),
            "notes": list(self.notes),
        }

    def store(self, run: Run) -> None:
        save_dataset(run, self.dataset)

    @classmethod
    def from_run(cls, run: Run, problem: Any) -> Self:
        settings = validated(FitSettings, run.description["settings"], run.folder)
        return cls.of(load_dataset(run, settings.clip), settings, rows=run.description.get("rows", 0))

    @classmethod
    def report(cls, run: Run, **options: Any) -> list[Any]:
        from arena.regression.report import write_report  # matplotlib is slow to import

        write_report(run)
        return []

    def measure(self, result: Fitted) -> Measurements:
        if result.test is None:
            raise ArenaError("The table has too few rows to hold any out for testing.")
        parts = {"test": result.test.given(), "train": result.train.given(), "baseline": result.baseline.given()}
        figures = {
            f"{part}_{name}": scores[name] for part, scores in parts.items() for name in _COMPARED if name in scores
        }
        return Measurements(
            result.evaluations, figures | {"mean_nodes": result.mean_nodes}, result.curve, result.formula
        )
