"""The numbers of a run's report, as CSV files."""

from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path

import numpy as np

from arena.coevolution.report.diagnosis import FIGURES, Diagnosis
from arena.coevolution.report.notices import Notice
from arena.coevolution.sparring.exploiting import Exploited
from arena.pages.page import write_csv

Row = tuple[object, ...]

_CHAMPION = "champion"
"""Stands in place of a generation in the rows of the run's champion."""
_COUNTER = ("share", "score", "known", "known_share", "known_score", "episodes", "matches")


def write_run_tables(folder: Path, diagnosis: Diagnosis, notices: list[Notice], counters: dict[str, Exploited]) -> None:
    results = ["success", "score", "wins", "draws", "losses"]
    scores = ["score", "opponents_score"] if diagnosis.by_score else []
    tables = {
        "generations": (["generation", "role", *FIGURES], _generation_rows(diagnosis)),
        "baselines": (["generation", "role", "baseline", *results], _baseline_rows(diagnosis)),
        "measures": (["generation", "role", "measure", "value"], _measure_rows(diagnosis)),
        "ancestors": (
            ["generation", "opponent", "wins", "draws", "losses", "success", *scores],
            _ancestor_rows(diagnosis),
        ),
        "counters": (
            ["role", *_COUNTER],
            ([role, *map(one.figures().get, _COUNTER)] for role, one in counters.items()),
        ),
        "notices": (["kind", "heading", "text"], map(astuple, notices)),
    }
    for name, (header, rows) in tables.items():
        write_csv(folder / f"{name}.csv", header, rows)
    for number, counter in enumerate(counters.values(), 1):
        counter.counter.save(folder / counter_file(number))


def counter_file(number: int) -> str:
    """For the first champion or the second. A role's name may be no name for a file."""
    return "counter.toml" if number == 1 else f"counter-{number}.toml"


def _generation_rows(diagnosis: Diagnosis) -> Iterator[Row]:
    for role, figures in diagnosis.history.items():
        table = np.column_stack([figures[name] for name in FIGURES])
        for generation, values in enumerate(table.tolist(), 1):
            yield generation, role, *(None if np.isnan(value) else value for value in values)


def _baseline_rows(diagnosis: Diagnosis) -> Iterator[Row]:
    for curve in diagnosis.curves:
        points = zip(curve.generations, curve.success, curve.score, curve.wins, curve.draws, curve.losses)
        for generation, *values in points:
            yield generation, curve.role, curve.baseline, *values
        last = diagnosis.champions[curve.role].results[curve.baseline]
        yield _CHAMPION, curve.role, curve.baseline, last.success, last.score, last.wins, last.draws, last.losses


def _measure_rows(diagnosis: Diagnosis) -> Iterator[Row]:
    for role, champion in diagnosis.champions.items():
        measured = [*zip(diagnosis.measured, diagnosis.measures[role]), (_CHAMPION, champion.measures)]
        for generation, measures in measured:
            for name, value in measures.items():
                yield generation, role, name, value


def _ancestor_rows(diagnosis: Diagnosis) -> Iterator[Row]:
    ancestors = diagnosis.ancestors
    if ancestors is None:
        return
    generations, success = ancestors.generations, ancestors.success
    for row, column in np.ndindex(success.shape):
        scores = [] if ancestors.scores is None else ancestors.scores[:, row, column].tolist()
        if row != column or not ancestors.symmetric or scores:
            wins, losses = ancestors.wins[row, column], ancestors.losses[row, column]
            draws = ancestors.episodes - wins - losses
            yield generations[row], generations[column], wins, draws, losses, success[row, column], *scores
