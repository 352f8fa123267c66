"""What a sweep found, and its CSV files."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field, fields
from functools import cached_property
from pathlib import Path

import numpy as np

from arena.pages.page import write_csv
from arena.sweeps.statistics import Comparison, Estimate, compare, estimate, mean_interval
from arena.sweeps.sweep_file import SweepFile
from arena.sweeps.trials import Curve, Trial, Verdict

_CURVE_POINTS = 60


@dataclass(frozen=True)
class Swept:
    """What `sweep` returns."""

    file: SweepFile = field(repr=False)
    folder: Path
    runs: list[Trial] = field(repr=False)
    verdict: Verdict = field(repr=False)
    reused: int
    """Runs that were already in the folder."""
    seconds: float

    @property
    def finished(self) -> list[Trial]:
        return [trial for trial in self.runs if trial.record]

    @property
    def failed(self) -> list[Trial]:
        return [trial for trial in self.runs if not trial.record]

    @cached_property
    def figures(self) -> list[str]:
        """The names of all that was measured."""
        return list(dict.fromkeys(["quality", *(name for trial in self.runs for name in trial.figures)]))

    def samples(self, figure: str = "quality") -> dict[str, dict[int, float]]:
        """By treatment and seed."""
        samples: dict[str, dict[int, float]] = {}
        for trial in self.runs:
            if not math.isnan(trial.figures.get(figure, math.nan)):
                samples.setdefault(trial.treatment, {})[trial.seed] = trial.figures[figure]
        return samples

    def is_share(self, figure: str) -> bool:
        """Whether the figure can only be from 0 to 1. A game does not say so of its own measures, so values decide."""
        if self.file.kind == "game":
            return not self.verdict.by_score and all(
                0 <= value <= 1 for sample in self.samples(figure).values() for value in sample.values()
            )
        name = self.verdict.quality if figure == "quality" else figure
        return name.lower().endswith("accuracy") or name in ("share_of_optimum", "exact")

    def summary(self, figure: str = "quality") -> dict[str, Estimate]:
        share = self.is_share(figure)
        return {name: estimate(sample, share) for name, sample in self.samples(figure).items()}

    def compare(self, figure: str = "quality") -> list[Comparison]:
        least = self.verdict.rounding if figure == "quality" else 0
        samples = {
            name: {seed: value if abs(value) >= least else 0 for seed, value in sample.items()}
            for name, sample in self.samples(figure).items()
        }
        return compare(samples, self.file.control, self.verdict.paired, self.is_share(figure))

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return self.compare()

    @cached_property
    def curves(self) -> dict[str, dict[str, np.ndarray]]:
        """By figure and treatment: rows of budget spent, the mean over runs, and the ends of its interval."""
        grouped: dict[str, dict[str, list[Curve]]] = {}
        for trial in self.runs:
            for figure, curve in trial.curves.items():
                grouped.setdefault(figure, {}).setdefault(trial.treatment, []).append(curve)
        mean = mean_of_snapshots if self.file.kind == "game" else mean_curve
        return {
            figure: {name: mean(curves, self.is_share(figure)) for name, curves in by_treatment.items()}
            for figure, by_treatment in grouped.items()
        }


def mean_curve(curves: Sequence[Curve], share: bool = False) -> np.ndarray:
    """It begins once every run has. A run that has ended keeps its last value."""
    points = [np.array(curve, float) for curve in curves]
    spent = np.unique(np.concatenate([curve[:, 0] for curve in points]))
    spent = spent[spent >= max(curve[0, 0] for curve in points)]
    if len(spent) > _CURVE_POINTS:
        spent = np.linspace(spent[0], spent[-1], _CURVE_POINTS).round()
    values = np.array([curve[np.searchsorted(curve[:, 0], spent, "right") - 1, 1] for curve in points])
    return np.column_stack([spent, *mean_interval(values, share)])


def mean_of_snapshots(curves: Sequence[Curve], share: bool = False) -> np.ndarray:
    """Runs take their few snapshots at slightly different moments, so all are read at those of the longest run."""
    points = [np.array(curve, float) for curve in curves]
    spent = max(points, key=lambda curve: curve[-1, 0])[:, 0]
    values = np.array([np.interp(spent, *curve.T) for curve in points])
    return np.column_stack([spent, *mean_interval(values, share)])


def write_tables(swept: Swept) -> None:
    _write_runs(swept)
    estimates = [
        [treatment, figure, *astuple(summary)]
        for figure in swept.figures
        for treatment, summary in swept.summary(figure).items()
    ]
    _write(swept.folder / "summary.csv", ["treatment", "figure", *_field_names(Estimate)], estimates)
    _write(swept.folder / "comparisons.csv", _field_names(Comparison), map(astuple, swept.comparisons))
    points = [
        [treatment, figure, int(spent), *values]
        for figure, curves in swept.curves.items()
        for treatment, curve in curves.items()
        for spent, *values in curve.tolist()
    ]
    _write(swept.folder / "curves.csv", ["treatment", "figure", swept.verdict.unit, "mean", "low", "high"], points)


def _write_runs(swept: Swept) -> None:
    solution = ["solution"] if any(trial.result.solution for trial in swept.finished) else []
    header = ["treatment", "seed", *swept.figures, swept.verdict.unit, "generations", "seconds", *solution, "error"]
    rows = []
    for trial in swept.runs:
        figures = [trial.figures.get(name) for name in swept.figures]
        facts = [getattr(trial.record, name, None) for name in ("spent", "generations", "seconds", *solution)]
        rows.append([trial.treatment, trial.seed, *figures, *facts, trial.error])
    _write(swept.folder / "runs.csv", header, rows)


def _field_names(record: type) -> list[str]:
    return [column.name for column in fields(record)]


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """NaN becomes an empty cell."""
    cells = ([None if isinstance(cell, float) and math.isnan(cell) else cell for cell in row] for row in rows)
    write_csv(path, header, cells)
