"""A table made ready to fit: features and targets, in training rows and test rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from arena.errors import ArenaError
from arena.regression.algebra import Unit
from arena.regression.cases import Cases
from arena.regression.model_files import damaged_rows, load_rows, save_rows
from arena.regression.targets import Target
from arena.regression.weighted_terms import RESERVED
from arena.regression.wild_values import NO_LIMITS, limits_for, outside, tame_range
from arena.store.runs import Run
from arena.tables.columns import Columns, find_column
from arena.tables.frames import named_like, typed_frame
from arena.tables.notation import Notation
from arena.tables.wording import counted, listed, quoted
from arena.validation import validated

MAX_VALUE = 1e300
_FEWEST_TO_SPLIT = 8
_MOST_SET_ASIDE = 0.05
"""A share of the training rows."""


class Rows(NamedTuple):
    values: np.ndarray
    """float64 (features, rows), in the user's units."""
    targets: np.ndarray
    lines: np.ndarray
    """Where each row is: its line in a file, or its position in a DataFrame."""


@dataclass(frozen=True)
class Dataset:
    columns: Columns
    target: Target
    train: Rows
    test: Rows
    """It may be empty."""
    clip: bool = True
    """Whether wild values of the features are held near the rest."""

    @cached_property
    def units(self) -> list[Unit]:
        features, targets, _ = self.train
        return [Unit.of(values, limits_for(values, targets) if self.clip else NO_LIMITS) for values in features]

    @cached_property
    def learnt(self) -> Rows:
        """The training rows, but for a regression's few with a wild input, which a formula would contort to fit."""
        wild = np.zeros(len(self.train.targets), bool)
        for values, unit in zip(self.train.values, self.units):
            wild |= outside(values, unit.limits)
        if self.target.classes or not 0 < wild.mean() <= _MOST_SET_ASIDE:
            return self.train
        return Rows(*(array[..., ~wild] for array in self.train))

    def cases(self) -> Cases:
        """The rows to learn from in single precision, with every column brought near 1."""
        names = [*(feature.column for feature in self.columns.features), self.target.name]
        for name, values in zip(names, [*self.train.values, self.train.targets]):
            if np.abs(values).max() > MAX_VALUE:
                raise ArenaError(f"Column {quoted(name)} has a number beyond the limit of {MAX_VALUE:g}. Rescale it.")
        inputs = np.empty(self.learnt.values.shape, np.float32)
        for row, values, unit in zip(inputs, self.learnt.values, self.units):
            row[:] = unit.applied(values)
        if self.target.classes:
            return Cases(inputs, self.learnt.targets.astype(np.float32), self.target.cost_matrix)
        standard, _, spread = standardised(self.learnt.targets)
        return Cases(inputs, standard.astype(np.float32), unit=spread)


def wild_notes(dataset: Dataset) -> list[str]:
    """What was done about each column's wild values, or what they will do."""
    train, test, notes = dataset.train, dataset.test, list[str]()

    def note(name: str, flags: np.ndarray, lines: np.ndarray, outcome: str) -> None:
        if flags.any():
            count, places = counted(int(flags.sum()), "value"), listed(lines[flags].tolist())
            notes.append(f"Column {quoted(name)} has {count} far from the rest (at {places}). {outcome}")

    lines = np.append(train.lines, test.lines)
    for feature, unit, known, unseen in zip(dataset.columns.features, dataset.units, train.values, test.values):
        if unit.limits != NO_LIMITS:
            outcome = "The formula holds such values at the edge of the rest; --no-clip keeps them."
            note(feature.column, outside(known, unit.limits), train.lines, outcome)
        elif len(unseen) and tame_range(known) == NO_LIMITS:
            both = np.append(known, unseen)
            note(feature.column, outside(both, tame_range(both)), lines, "That may spoil the test scores.")
    if aside := len(train.lines) - len(dataset.learnt.lines):
        notes.append(f"Did not learn from {counted(aside, 'training row')} with such a value; scores count every row.")
    if not dataset.target.classes:
        both = np.append(train.targets, test.targets)
        outcome = "Such targets outweigh all others: remove any that are mistakes."
        note(dataset.target.name, outside(both, tame_range(both)), lines, outcome)
    return notes


def standardised(values: np.ndarray) -> tuple[np.ndarray, float, float]:
    """(values - mean) / spread, the mean and the spread, at any size. Equal values have a spread of 1."""
    if values.min() == values.max():
        return np.zeros(len(values)), float(values[0]), 1.0
    size = np.abs(values).max()  # dividing by it keeps squares from overflowing or vanishing
    mean, spread = (values / size).mean() * size, (values / size).std() * size
    return (values - mean) / spread, float(mean), float(spread)


def prepare(
    frame: pd.DataFrame,
    target: Target,
    read_test: Callable[[Mapping[str, Notation]], pd.DataFrame] | None,
    holdout: float,
    clip: bool,
    rng: np.random.Generator,
    notes: list[str],
) -> Dataset:
    """`read_test` gives the test table, from the training columns' notations.

    Without it, a share `holdout` of the rows is drawn for testing, from each class alike.
    """
    inputs, targets, known = _labelled(frame, target, notes)
    inputs = typed_frame(inputs, notes)
    if len(known) < 2:
        raise ArenaError(
            f"Fitting needs 2 rows with a value for {quoted(target.name)}, and the table has {len(known)}."
        )
    held = np.zeros(len(known), bool)
    if read_test is None and len(known) >= _FEWEST_TO_SPLIT:
        held = _held_out(targets[known] if target.classes else np.zeros(len(known)), holdout, rng)
    elif read_test is None and holdout:
        notes.append(f"Held out no rows for testing, as there are fewer than {_FEWEST_TO_SPLIT}.")
    training = inputs if len(known) == len(inputs) and not held.any() else inputs.iloc[known[~held]]
    columns, learnt = Columns.of_typed(training, RESERVED)
    values, filled = columns.encode(training)
    notes += learnt + filled
    train, test_notes = Rows(values, targets[known[~held]], _lines(inputs)[known[~held]]), list[str]()
    del training
    if read_test is None:
        known = known[held]
        values, filled = columns.encode(inputs.iloc[known]) if len(known) else (values[:, :0], [])
    else:
        test_frame = named_like(read_test(columns.notations), columns.twins)
        try:
            inputs, targets, known = _labelled(test_frame, target, test_notes)
            values, filled = columns.encode(inputs.iloc[known])
        except ArenaError as error:
            raise ArenaError(f"In the test table: {error}") from error
        if not len(known):
            raise ArenaError(f"The test table has no row with a value for {quoted(target.name)}. Fill that column.")
    notes += [f"In the test rows: {note}" for note in test_notes + filled]
    dataset = Dataset(columns, target, train, Rows(values, targets[known], _lines(inputs)[known]), clip)
    notes += wild_notes(dataset)
    return dataset


def _lines(frame: pd.DataFrame) -> np.ndarray:
    return frame.index.to_numpy(np.int64) if frame.index.name == "line" else np.arange(len(frame))


def _labelled(frame: pd.DataFrame, target: Target, notes: list[str]) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """The input columns, the targets, and the positions of the rows that have a target."""
    label = find_column(frame, target.name)
    targets = target.encode(frame[label], notes)
    if len(lost := _lines(frame)[np.isnan(targets)]):
        where = f"{'line' if frame.index.name == 'line' else 'position'} {listed(lost.tolist())}"
        notes.append(f"Dropped {counted(len(lost), 'row')} with no value for {quoted(target.name)} ({where}).")
    return frame.drop(columns=[label]), targets, np.flatnonzero(~np.isnan(targets))


def _held_out(groups: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    """Flags for `share` of each group. Every group keeps a row for training."""
    held = np.zeros(len(groups), bool)
    for group in np.unique(groups) if share else ():
        members = rng.permutation(np.flatnonzero(groups == group))
        held[members[: min(round(share * len(members)), len(members) - 1)]] = True
    return held


def save_dataset(run: Run, dataset: Dataset) -> None:
    """The rows. The run's description holds `columns` and `target`."""
    parts = {"train": dataset.train, "test": dataset.test}
    save_rows(run, {f"{part}.{name}": array for part, rows in parts.items() for name, array in rows._asdict().items()})


def load_dataset(run: Run, clip: bool = True) -> Dataset:
    columns = validated(Columns, run.description.get("columns", {}), run.folder)
    target, arrays = validated(Target, run.description.get("target", {}), run.folder), load_rows(run)
    train, test = (
        Rows(*(arrays.get(f"{part}.{name}", np.empty(())) for name in Rows._fields)) for part in ("train", "test")
    )
    if any(rows.values.shape != (len(columns.features), *rows.targets.shape) for rows in (train, test)):
        raise damaged_rows(run)
    if target.classes and not np.array_equal(np.unique(train.targets), np.arange(len(target.classes))):
        raise damaged_rows(run)
    return Dataset(columns, target, train, test, clip)
