"""`arena.fit`: evolve a formula that predicts one column of a table from the others."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from arena.evolution.loop import Callback, OnProgress
from arena.evolution.operators import Operators
from arena.evolution.settings import resolved
from arena.evolution.streams import Use, stream
from arena.regression.datasets import prepare
from arena.regression.fit_job import FitJob, Fitted
from arena.regression.settings import FitSettings
from arena.regression.targets import Costs, Target
from arena.tables.columns import find_column
from arena.tables.frames import Origin, named
from arena.tables.names import plain_text
from arena.tables.notation import Notation
from arena.tables.reading import read_table
from arena.tables.sources import TableLike, frame_of, tell
from arena.tables.wording import quoted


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
    callback: Callback = None,
    **settings: Any,
) -> Fitted:
    """Evolve a formula that predicts one column of a table. Without `out`, nothing is written to disk.

    `settings` are the flags of `arena fit`; `select`, `vary` and `fitness` may be your own functions.
    `target` defaults to the last column, and `task` (regression or classification) to what its values suggest.
    `encoding` is that of both files, where it is not UTF-8, UTF-16 or the system's legacy code page.
    """
    began = time.perf_counter()
    operators, settings = Operators.among(settings)
    job = read_job(table, target, task, cost, test, encoding, **settings)
    # Without `for_seed`, the table as it was read is freed before the run.
    job = replace(job, operators=operators, seconds=time.perf_counter() - began, for_seed=None)
    return job.run(out, overwrite, threads, progress, callback)


def read_job(
    table: TableLike,
    target: str | None = None,
    task: str | None = None,
    cost: Costs = (),
    test: TableLike | None = None,
    encoding: str | None = None,
    **settings: Any,
) -> FitJob:
    chosen, notes = resolved(FitSettings, settings), list[str]()
    frame = named(frame_of(table, notes, encoding))
    twins = Origin.of(frame).twins
    label = frame.columns[-1] if target is None else find_column(frame, twins.get(target, plain_text(target)))
    if target is None:
        notes.append(f"Predicting the last column, {quoted(label)}. To choose another, add --target.")
    learnt = Target.learn(frame[label], task, cost, notes)
    is_respelt = label in Origin.of(frame).codes or frame[label].dtype.kind == "m"
    if learnt.classes and is_respelt and not isinstance(table, pd.DataFrame):
        spelt = read_table(table, as_text=True, encoding=encoding).frame[label]  # so that class 007 is predicted as 007
        learnt = Target.learn(spelt.where(frame[label].notna()), "classification", cost, notes)
    name = "DataFrame" if isinstance(table, pd.DataFrame) else Path(table).name
    job = _Table(name, frame, learnt, chosen, notes).job(chosen.seed, test, encoding)
    chosen.point_out_unused()
    return job


@dataclass(frozen=True)
class _Table:
    """A table that has been read, and whose test rows are not yet chosen."""

    name: str
    frame: pd.DataFrame
    target: Target
    settings: FitSettings
    notes: list[str]

    def job(self, seed: int, test: TableLike | None = None, encoding: str | None = None) -> FitJob:
        settings, notes = self.settings.model_copy(update={"seed": seed}), list(self.notes)

        def read_test(trained: Mapping[str, Notation]) -> pd.DataFrame:
            assert test is not None
            read: list[str] = []
            test_frame = frame_of(test, read, encoding, trained)
            notes.extend(f"In the test table: {note}" for note in read)
            return test_frame

        rng, holds_out = stream(seed, 0, Use.SAMPLING), test is None
        reader = None if holds_out else read_test
        dataset = prepare(self.frame, self.target, reader, settings.holdout, settings.clip, rng, notes)
        tell(notes := list(dict.fromkeys(notes)))
        rows = len(dataset.train.targets) + (len(dataset.test.targets) if holds_out else 0)
        for_seed = self.job if holds_out else None
        return FitJob.of(dataset, settings, table=self.name, rows=rows, notes=notes, for_seed=for_seed)
