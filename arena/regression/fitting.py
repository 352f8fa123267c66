"""`arena.fit`: evolve a formula that predicts one column of a table from the others."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from arena.coevolution.evolving import OnProgress
from arena.evolution.loop import Evolution, Use, check_budget, stream
from arena.matches.common import thread_count
from arena.regression.case_runs import TASKS, add_surrogate, completed, curve_of, point_out_unused, settle_payoff
from arena.regression.datasets import Dataset, load_dataset, prepare, save_dataset
from arena.regression.functions import language_of
from arena.regression.model import Model
from arena.regression.model_files import MODEL, ROWS
from arena.regression.polishing import polished, without_poles
from arena.regression.scores import Scores, all_scores
from arena.regression.settings import FitSettings
from arena.regression.targets import Costs, Target
from arena.regression.tasks import CaseTask
from arena.regression.tuning import TUNING_EVALUATIONS, tuned
from arena.store.runs import Run
from arena.surrogate.payoff import Payoff
from arena.tables.columns import find_column
from arena.tables.frames import Origin, named
from arena.tables.names import plain_text
from arena.tables.notation import Notation
from arena.tables.reading import read_table
from arena.tables.sources import TableLike, frame_of, tell
from arena.tables.wording import quoted
from arena.validation import validated

_TOLERANCE = 0.1
"""The default, as a share of the target's standard deviation."""


@dataclass(frozen=True)
class Fitted:
    model: Model = field(repr=False)
    formula: str
    rows: int
    """The table's rows that have a target, held out or not."""
    train: Scores
    test: Scores | None
    baseline: Scores
    """Of always giving the training rows' best single answer; on the test rows, if there are any."""
    generations: int
    evaluations: int
    seconds: float
    """All but imports and compiling."""
    mean_nodes: float
    """The mean size of a program in the last generation."""
    curve: tuple[tuple[int, float], ...] = field(repr=False)
    """Points of (evaluations, the least training error of a champion so far). Each holds until the next."""
    settings: FitSettings = field(repr=False)
    folder: Path | None
    surrogate: Payoff | None = None

    @property
    def quality(self) -> float:
        """R² or accuracy; on the test rows, if there are any."""
        return (self.test or self.train).quality


def fit(
    table: TableLike,
    *,
    target: str | None = None,
    task: str | None = None,
    cost: Costs = (),
    test: TableLike | None = None,
    encoding: str | None = None,
    out: Path | str | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: OnProgress = None,
    **settings: Any,
) -> Fitted:
    """`settings` are the fields of FitSettings. Without `out`, nothing is written to disk.

    `target` defaults to the last column, and `task` (regression or classification) to what its values suggest.
    `encoding` is that of both files, where it is not UTF-8, UTF-16 or the system's legacy code page.
    """
    began, notes = time.perf_counter(), list[str]()
    chosen = validated(FitSettings, settings, "Settings")
    dataset = _read(table, target, task, cost, test, encoding, chosen, notes)
    rows = len(dataset.train.targets) + (len(dataset.test.targets) if test is None else 0)
    reading = time.perf_counter() - began
    tell(notes := list(dict.fromkeys(notes)))
    point_out_unused(chosen)
    job = task_for(dataset, chosen, threads)
    if out is None:
        return carry_out(job, dataset, rows, None, progress, reading)
    description = {
        "kind": "fit",
        "table": "DataFrame" if isinstance(table, pd.DataFrame) else Path(table).name,
        "rows": rows,
        "settings": job.settings.model_dump(mode="json"),
        "target": dataset.target.model_dump(mode="json"),
        "columns": dataset.columns.model_dump(mode="json"),
        "notes": notes,
    }
    with Run(out).creating(description, overwrite, results=[MODEL, ROWS]) as run:
        save_dataset(run, dataset)
        return carry_out(job, dataset, rows, run, progress, reading)


def resume_fit(run: Run, settings: Mapping[str, Any], threads: int | None, progress: OnProgress) -> Fitted:
    """Carry on a run that the caller holds."""
    chosen = validated(FitSettings, settings, run.folder)
    dataset = load_dataset(run, chosen.clip)
    job = task_for(dataset, chosen, threads)
    return carry_out(job, dataset, run.description.get("rows", 0), run, progress)


def _read(
    table: TableLike,
    name: str | None,
    task: str | None,
    cost: Costs,
    test: TableLike | None,
    encoding: str | None,
    settings: FitSettings,
    notes: list[str],
) -> Dataset:
    frame = named(frame_of(table, notes, encoding))
    twins = Origin.of(frame).twins
    label = frame.columns[-1] if name is None else find_column(frame, twins.get(name, plain_text(name)))
    if name is None:
        notes.append(f"Predicting the last column, {quoted(label)}. To choose another, add --target.")
    target = Target.learn(frame[label], task, cost, notes)
    is_respelt = label in Origin.of(frame).codes or frame[label].dtype.kind == "m"
    if target.classes and is_respelt and not isinstance(table, pd.DataFrame):
        spelt = read_table(table, as_text=True, encoding=encoding).frame[label]  # so that class 007 is predicted as 007
        target = Target.learn(spelt.where(frame[label].notna()), "classification", cost, notes)

    def read_test(trained: Mapping[str, Notation]) -> pd.DataFrame:
        assert test is not None
        read: list[str] = []
        test_frame = frame_of(test, read, encoding, trained)
        notes.extend(f"In the test table: {note}" for note in read)
        return test_frame

    rng = stream(settings.seed, 0, Use.TASK)
    return prepare(frame, target, None if test is None else read_test, settings.holdout, settings.clip, rng, notes)


def task_for(dataset: Dataset, settings: FitSettings, threads: int | None) -> CaseTask:
    cases, features = dataset.cases(), dataset.columns.features
    settings = settings.for_classes(cases.classes) if cases.classes else settings
    settings = completed(settings, cases, True, "squared", _TOLERANCE * cases.unit)
    # A text column is drawn as often as a column of numbers, however many categories it has.
    categories = Counter(feature.column for feature in features)
    rarity = {feature.name: float(categories[feature.column]) for feature in features}
    language = language_of(dataset.columns.names, settings.terms, settings.functions, rarity)
    task = TASKS[settings.fitness](language, cases, settings, thread_count(threads), True, settings.follow_costs)
    task.reserve = TUNING_EVALUATIONS if settings.tuning and not cases.classes and settings.error == "squared" else 0
    add_surrogate(task)
    check_budget(task, settings)
    return task


def carry_out(
    task: CaseTask, dataset: Dataset, rows: int, run: Run | None, progress: OnProgress, reading: float = 0.0
) -> Fitted:
    settings = task.settings
    assert isinstance(settings, FitSettings)
    evolution = Evolution(task, settings, run)
    evolution.seconds += reading
    evolution.evolve(progress, settings.time and max(settings.time, reading + 1e-9))
    with evolution.timing():
        program, tuning = without_poles(task.examiner, task.champion[0]), 0
        if task.reserve:
            program, tuning = tuned(task.examiner, program)
        # A column takes about two nodes. Where all would fit in a program, choosing them is left to evolution.
        add_columns = settings.add_columns and 2 * len(dataset.columns.features) > settings.max_nodes
        model = polished(dataset, task.language, program, task.node_cost, add_columns, settings.follow_costs)
        scores = all_scores(model, dataset)
        if run:
            model.save(run.claim(MODEL))
    if not model.terms and len(np.unique(dataset.train.targets)) > 1:
        tell(["No term was worth its size, so the formula is a constant. Lower --size-penalty, or evolve for longer."])
    return Fitted(
        model,
        model.formula,
        rows,
        *scores,
        evolution.generation,
        task.spent + tuning,
        evolution.seconds,
        float(evolution.populations[0].sizes.mean()),
        tuple(accumulate(curve_of(task), lambda best, point: (point[0], min(best[1], point[1])))),
        settings,
        run.folder if run else None,
        settle_payoff(task, run),
    )
