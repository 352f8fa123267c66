"""The column to predict: numbers, or classes with their costs."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from arena.errors import ArenaError, suggest
from arena.regression.cases import even_costs
from arena.tables.cells import category_labels, floats, is_text, read_cells
from arena.tables.columns import Stored
from arena.tables.frames import notation_of, values_like
from arena.tables.names import tidy
from arena.tables.notation import Notation
from arena.tables.wording import escaped, first_cell, listed, quoted

TASKS = ("regression", "classification")
MAX_CLASSES = 256
MAX_COST = 1e9
_FEW_VALUES = 5
_CLASS_NAME = re.compile(r"class(es)?|label|category|species|type|digit", re.IGNORECASE)

Label = bool | int | float | str
Costs = Mapping[tuple[Any, Any], float] | Sequence[str] | str
"""{(true, predicted): cost}, or texts of the form TRUE:PREDICTED=COST."""


class Target(Stored):
    name: str
    classes: list[Label] = Field(default_factory=list)
    """Empty for a regression."""
    costs: list[list[Annotated[float, Field(ge=0)]]] | None = None
    """[true][predicted], if the user gave any."""
    notation: Notation | None = None
    """How its numbers were written in training."""

    @model_validator(mode="after")
    def _costs_are_square(self) -> Self:
        if self.costs is not None and {len(self.costs), *map(len, self.costs)} != {len(self.classes)}:
            raise ValueError("the costs do not match the classes")
        return self

    @property
    def cost_matrix(self) -> np.ndarray:
        return even_costs(len(self.classes)) if self.costs is None else np.array(self.costs)

    @classmethod
    def learn(cls, cells: pd.Series, task: str | None, costs: Costs, notes: list[str]) -> Self:
        name = str(cells.name)
        if cells.dtype.kind == "M":
            raise ArenaError(f"The target {quoted(name)} holds dates. Choose another with --target.")
        task = _task(cells, task and tidy(task).lower(), bool(costs), notes)
        if task == "classification":
            notation = notation_of(cells) if cells.dtype.kind in "iuf" else None
            return cls.of_classes(name, _classes(cells), costs).model_copy(update={"notation": notation})
        if costs:
            raise ArenaError("Costs are for classes. Leave them out, or add --task classification.")
        notation = notation_of(cells.astype(float) if cells.dtype.kind == "b" else cells)
        if notation is None or notation.kind == "date":
            raise ArenaError(
                f"A regression needs numbers in {quoted(name)}, but {first_cell(cells.dropna())}. "
                "Use --task classification, or another --target."
            )
        if notation.kind == "duration":
            notes.append(f"The target {quoted(name)} holds durations, so predictions are in days.")
        return cls(name=name, notation=notation)

    @classmethod
    def of_classes(cls, name: str, classes: list[Label], costs: Costs) -> Self:
        if not 2 <= len(classes) <= MAX_CLASSES:
            raise ArenaError(
                f"A classification needs from 2 to {MAX_CLASSES} classes, and {quoted(name)} has {len(classes):,} "
                f"({listed(list(map(quoted, classes)), 3) or 'it is empty'}). Choose another --target or --task."
            )
        target = cls(name=name, classes=classes)
        return target.model_copy(update={"costs": target._read_costs(costs)}) if costs else target

    def encode(self, cells: pd.Series, notes: list[str]) -> np.ndarray:
        """Numbers, or the numbers of classes; NaN where missing. A class that is not known comes after the others."""
        if self.classes:
            if self.notation and is_text(cells):
                cells = pd.Series(values_like(cells, self.notation), cells.index)
            labels = category_labels(cells)
            codes = self._numbers_of(labels)
            if len(new := labels[codes < 0].dropna()):
                notes.append(
                    f"{len(new):,} rows have a class not seen in training, and count as wrong: {first_cell(new)}."
                )
            return np.where(labels.isna(), np.nan, np.where(codes < 0, len(self.classes), codes))
        values = values_like(cells, self.notation or Notation())
        return np.where(np.isfinite(values), values, np.nan)

    def _numbers_of(self, labels: pd.Series) -> np.ndarray:
        return pd.Index(category_labels(pd.Series(self.classes, dtype=object))).get_indexer(labels)

    def _number_of(self, label: object) -> int:
        return int(self._numbers_of(category_labels(pd.Series([label], dtype=object)))[0])

    def _read_costs(self, costs: Costs) -> list[list[float]]:
        matrix = even_costs(len(self.classes))
        given = (
            costs.items()
            if isinstance(costs, Mapping)
            else map(self._split, [costs] if isinstance(costs, str) else costs)
        )
        for pair, cost in given:
            if not isinstance(pair, tuple) or len(pair) != 2 or not isinstance(cost, int | float | np.number):
                raise ArenaError("Give costs as {(true, predicted): cost}, or as texts TRUE:PREDICTED=COST.")
            true, predicted = numbers = [self._number_of(label) for label in pair]
            if min(numbers) < 0:
                unknown = str(pair[numbers.index(-1)])
                known = suggest(unknown, [escaped(str(label)) for label in self.classes])
                raise ArenaError(f"A cost names {quoted(unknown)}, which is no class of {quoted(self.name)}. {known}")
            if not 0 <= cost <= (0 if true == predicted else MAX_COST):
                raise ArenaError(f"A mistake costs from 0 to {MAX_COST:,.0f}, and a right answer 0; not {cost:g}.")
            matrix[true, predicted] = cost
        if not matrix.any():
            raise ArenaError("Every mistake costs 0, so there is nothing to learn. Give one of them a cost.")
        return matrix.tolist()

    def _split(self, text: str) -> tuple[tuple[str, str], float]:
        """A label may itself hold a colon, so the split that gives known classes is taken."""
        labels, _, cost = str(text).rpartition("=")
        pairs = [(labels[: colon.start()], labels[colon.end() :]) for colon in re.finditer(":", labels)]
        try:
            return max(pairs, key=lambda pair: sum(self._number_of(label) >= 0 for label in pair)), float(cost)
        except ValueError:
            raise ArenaError(f"--cost takes TRUE:PREDICTED=COST, such as ill:well=5, not {quoted(text)}.") from None


def _task(cells: pd.Series, task: str | None, has_costs: bool, notes: list[str]) -> str:
    if task is not None:
        if task not in TASKS:
            raise ArenaError(f"There is no task {quoted(task)}. {suggest(task, TASKS)}")
        return task
    if has_costs or isinstance(cells.dtype, pd.CategoricalDtype) or cells.dtype.kind == "b":
        return "classification"
    numbers = read_cells(cells, [])[0] if is_text(cells) else cells
    if is_text(numbers):
        return "classification"
    if numbers.dtype.kind == "m":
        return "regression"
    values = pd.unique(floats(numbers.dropna()))
    are_whole = bool((values == np.round(values)).all())
    are_few = 2 <= len(values) <= min(_FEW_VALUES, numbers.count() / 2)
    is_named_so = _CLASS_NAME.fullmatch(str(cells.name)) and len(values) <= MAX_CLASSES
    task, other = TASKS[::-1] if are_whole and (are_few or is_named_so) else TASKS
    if task == "classification" or len(values) <= min(20, numbers.count() / 2):
        notes.append(f"Took {quoted(cells.name)}, with {len(values)} values, as a {task}. If not, add --task {other}.")
    return task


def _classes(cells: pd.Series) -> list[Label]:
    """In order, each spelt as it first is in the table."""
    labels = category_labels(cells)
    firsts = cells[labels.notna().to_numpy() & ~labels.duplicated().to_numpy()].tolist()
    if all(isinstance(label, int | float) and np.isfinite(float(label)) for label in firsts):
        return sorted(int(label) if isinstance(label, float) and label.is_integer() else label for label in firsts)
    return sorted(map(tidy, firsts))
