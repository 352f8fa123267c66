"""Turn the columns of a DataFrame into the numbers that a formula reads, in the same way at fitting and prediction."""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, model_validator

from arena.errors import ArenaError, suggest
from arena.tables.cells import category_labels, floats, is_text, kind_of
from arena.tables.frames import Origin, named, named_like, notation_of, typed_frame, values_like
from arena.tables.names import plain_text, tidy
from arena.tables.notation import Notation
from arena.tables.wording import counted, escaped, listed, quoted

MAX_CATEGORIES = 32
MAX_FEATURE_VALUES = 500_000_000
ROW_LABEL = re.compile(r"(row_?)?id|row_?names|unnamed_\d+", re.IGNORECASE)


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Feature(Stored):
    """One input of a formula. The value of a category is 1 on its rows and 0 elsewhere."""

    name: str  # a Python identifier
    column: str  # the user's own name
    kind: Literal["number", "date", "duration", "text"] = "number"  # times are in days, and dates in days since 1970
    category: str | None = None
    mean: float = 0.0  # stands in for a missing number
    notation: Notation | None = None  # None for a category, and in format 1


class Columns(Stored):
    """How input columns become features. Learn it from the training rows, without the target column."""

    format: Literal[1, 2] = 2
    features: list[Feature]
    left_out: list[str] = []
    twins: dict[str, str] = {}  # the columns that labels such as 'x' and 'x ' stand for

    @model_validator(mode="after")
    def _are_distinct(self) -> Self:
        meanings = {(feature.column, feature.category) for feature in self.features}
        if not len(self.features) == len(set(self.names)) == len(meanings):
            raise ValueError("two features have the same name or meaning")
        kinds = {feature.column: feature.kind for feature in self.features}
        if any(f.kind != kinds[f.column] or (f.kind == "text") == (f.category is None) for f in self.features):
            raise ValueError("a feature's kind does not fit its column or its category")
        if any(feature.notation and feature.notation.kind != feature.kind for feature in self.features):
            raise ValueError("a feature's kind does not fit its notation")
        return self

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def notations(self) -> dict[str, Notation]:
        return {feature.column: feature.notation for feature in self.features if feature.notation}

    @classmethod
    def learn(cls, frame: pd.DataFrame, reserved: Collection[str] = ()) -> tuple[Self, list[str]]:
        """The description, with no feature named as in `reserved`, and notes for the user."""
        notes: list[str] = []
        columns, more = cls.of_typed(typed_frame(named(frame), notes), reserved)
        return columns, notes + more

    @classmethod
    def of_typed(cls, frame: pd.DataFrame, reserved: Collection[str]) -> tuple[Self, list[str]]:
        """As `learn`, for some or all of the rows of a `typed_frame`."""
        features, left_out, notes = list[Feature](), list[str](), list[str]()
        for name, cells in frame.items():
            if reason := _reason_to_leave_out(name, cells):
                left_out.append(name)
                notes.append(f"Left out column {quoted(name)}: {reason}.")
            else:
                features += _category_features(name, cells, notes) if is_text(cells) else [_number_feature(name, cells)]
        if not features:
            raise ArenaError(" ".join(["No column is left to learn from.", *notes[:5], "Add rows or input columns."]))
        features = _with_unique_names(features, reserved)
        return cls(features=features, left_out=left_out, twins=Origin.of(frame).twins), notes

    def only(self, names: Collection[str]) -> Self:
        """Without the columns that give none of the features `names`, which a table then need not have."""
        needed = {feature.column for feature in self.features if feature.name in names}
        unused = dict.fromkeys(feature.column for feature in self.features if feature.column not in needed)
        features = [feature for feature in self.features if feature.column in needed]
        return self.model_copy(update={"features": features, "left_out": [*self.left_out, *unused]})

    def encode(self, frame: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
        """The features as float64 of shape (features, rows), and notes for the user. Columns are found by name."""
        if len(self.features) * len(frame) > MAX_FEATURE_VALUES:
            raise ArenaError(f"Rows times features is over the limit of {MAX_FEATURE_VALUES:,}. Use fewer rows.")
        available, notes = dict(named_like(frame, self.twins).items()), list[str]()
        places: dict[str, list[int]] = {}
        for place, feature in enumerate(self.features):
            places.setdefault(feature.column, []).append(place)
        # A column that the model knows by its exact name cannot stand in for another.
        spare = [name for name in available if name not in places and name not in self.left_out]
        found = [name if name in available else _needed_column(name, spare) for name in places]
        values = np.empty((len(self.features), len(frame)))
        for name, rows in zip(found, places.values()):
            if self.features[rows[0]].kind == "text":
                codes = _category_codes(available[name], [self.features[row].category for row in rows], notes)
                for code, row in enumerate(rows):
                    values[row] = codes == code
            else:
                values[rows[0]] = _filled(available[name], self.features[rows[0]], notes)
        if extra := [quoted(name) for name in spare if name not in found]:
            notes.append(f"Ignored {counted(len(extra), 'column')} that the model does not use: {listed(extra)}.")
        return values, notes


def find_column(frame: pd.DataFrame, name: str) -> Hashable:
    """The frame's own label for `name`, whatever the letter case, spaces and underscores."""
    labels = {plain_text(label): label for label in frame.columns}
    if matches := _matches(name, labels):
        return labels[matches[0]]
    raise ArenaError(f"The table has no column {quoted(name)}. {suggest(name, map(escaped, labels))}")


def _matches(name: str, known: Collection[str]) -> list[str]:
    def loose(text: str) -> str:
        return re.sub(r"[\s_]", "", tidy(text).casefold())

    matches = [name] if name in known else [other for other in known if loose(other) == loose(name)]
    if len(matches) > 1:
        raise ArenaError(f"Column {quoted(name)} could be {listed(list(map(quoted, matches)))}. Use the exact name.")
    return matches


def _needed_column(name: str, spare: list[str]) -> str:
    for match in _matches(name, spare):
        return match
    others = f" Its other columns are {listed(list(map(quoted, spare)), 20)}." if spare else ""
    raise ArenaError(f"The model needs column {quoted(name)}, which the table lacks.{others} Add or rename a column.")


def _reason_to_leave_out(name: str, cells: pd.Series) -> str | None:
    filled = int(cells.count() if is_text(cells) else np.isfinite(floats(cells)).sum())
    if not filled:
        return "it has no values"
    if is_text(cells) and (different := cells.nunique()) > max(10, filled / 2):
        return f"with {different:,} different texts in {filled:,} rows, it names rows instead of grouping them"
    if cells.dtype.kind in "iu" and ROW_LABEL.fullmatch(_identifier(name)) and cells.is_unique:
        return "it numbers the rows (rename it to have it used)"
    return None


def _number_feature(name: str, cells: pd.Series) -> Feature:
    values = floats(cells)
    values = values[np.isfinite(values)]
    mean = values[0] if values.min() == values.max() else (values / len(values)).sum()  # a plain sum may overflow
    return Feature(name=_identifier(name), column=name, kind=kind_of(cells), mean=mean, notation=notation_of(cells))


def _category_features(name: str, cells: pd.Series, notes: list[str]) -> list[Feature]:
    counts = category_labels(cells).value_counts().sort_index().sort_values(ascending=False, kind="stable")
    kept = sorted(counts.index[:MAX_CATEGORIES])
    which = f"the {len(kept)} commonest of its {len(counts):,}" if len(kept) < len(counts) else f"its {len(kept)}"
    notes.append(f"Column {quoted(name)} is text: made a 0/1 feature for each of {which} categories.")
    spellings = {label: unicodedata.normalize("NFKC", label).casefold().rstrip(".") for label in kept}
    uses = Counter(spellings.values())
    if alike := [quoted(label) for label, spelling in spellings.items() if uses[spelling] > 1]:
        notes.append(f"Column {quoted(name)}: kept {listed(alike)} apart. If they mean the same, spell them one way.")
    return [Feature(name=_identifier(f"{name}_{label}"), column=name, kind="text", category=label) for label in kept]


def _category_codes(cells: pd.Series, categories: list[str | None], notes: list[str]) -> np.ndarray:
    labels = category_labels(cells)
    codes = pd.Index(categories, dtype=object).get_indexer(labels)
    rule = "which count as none of its categories"
    if missing := int(labels.isna().sum()):
        notes.append(f"Column {quoted(cells.name)} has {counted(missing, 'missing cell')}, {rule}.")
    if len(unknown := labels[codes < 0].dropna()):
        examples = listed([quoted(label) for label in unknown.unique()])
        notes.append(
            f"Column {quoted(cells.name)} has {counted(len(unknown), 'new or rare text')} ({examples}), {rule}."
        )
    return codes


def _filled(cells: pd.Series, feature: Feature, notes: list[str]) -> np.ndarray:
    values = values_like(cells, feature.notation or _assumed_notation(cells, feature))
    missing = ~np.isfinite(values)
    if missing.any():
        notes.append(
            f"Column {quoted(cells.name)}: used the training mean for {counted(missing.sum(), 'missing cell')}."
        )
    return np.where(missing, feature.mean, values)


def _assumed_notation(cells: pd.Series, feature: Feature) -> Notation:
    """Format 1 has no notations, so numbers are read as they look, and dates only if their order is clear."""
    own = notation_of(cells)
    if feature.kind == "date":
        return Notation("date", gaps=own.gaps if own else ())
    return own if own and own.kind != "date" else Notation()


def _identifier(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("%", "_pct")  # Python reads names in this normal form
    name = re.sub("_+", "_", "".join(c if f"x{c}".isidentifier() else "_" for c in text)).strip("_")
    return unicodedata.normalize("NFKC", name if name.isidentifier() else f"x{name}")


def _with_unique_names(features: list[Feature], reserved: Collection[str]) -> list[Feature]:
    """Columns whose own name will do have the first pick."""
    barred, taken, named = {*reserved, *keyword.kwlist}, set[str](), list(features)
    for place, feature in sorted(enumerate(features), key=lambda item: item[1].name != item[1].column):
        name, number = feature.name + "_" * (feature.name in barred), 1
        while name in taken or name in barred:
            number += 1
            name = f"{feature.name}_{number}"
        taken.add(name)
        named[place] = feature.model_copy(update={"name": name})
    return named
