"""Turn the columns of a DataFrame into the numbers that a formula reads, in the same way at fitting and prediction."""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from arena.errors import ArenaError, suggest

MAX_CATEGORIES = 32
MAX_STRAY_SHARE = 0.1
MAX_FEATURE_VALUES = 2_000_000_000

SPREADSHEET_ERRORS = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"]
MISSING = frozenset(["", "?", "NA", "N/A", "n/a", "NaN", "nan", "<NA>", "null", "NULL", *SPREADSHEET_ERRORS])
NO_NUMBER = frozenset(["-", "--", "–", "—", ".", "na", "inf", "-inf", "+inf", "infinity", "-infinity"])
NUMBER = {
    point: re.compile(rf"[-+]?((\d+|[1-9]\d?\d?([{group} '’]\d{{3}})+)([{point}]\d*)?|[{point}]\d+)([eE][-+]?\d+)?")
    for point, group in (".,", ",.")
}
UNIT = re.compile(r"[$€£¥%]|(?<=\d) ?(?![eE]\d)[^\W\d_][\w/]{0,7}$| ?°[CF]?$")
DATE = re.compile(r"\d+[-/. ](\d\d?|[A-Za-z]+)[-/., ]+\d\d?|[A-Za-z]+ \d\d?, \d{4}")
DAYS = ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%d/%m/%y", "%m/%d/%y", "%d.%m.%y"]
DAYS += ["%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y"]
DATE_FORMATS = ["ISO8601", *(day + time for day in DAYS for time in ("", " %H:%M", " %H:%M:%S", " %I:%M %p"))]
ROW_LABEL = re.compile(r"(row_?)?id|row_?names|unnamed_\d+", re.IGNORECASE)

Kind = Literal["number", "date", "text"]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Feature(_Stored):
    """One input of a formula: (value - mean) / scale. The value of a category is 1 on its rows and 0 elsewhere."""

    name: str  # a Python identifier
    column: str  # the user's own name
    kind: Kind = "number"  # the value of a date is days since 1970
    category: str | None = None
    mean: float = 0.0
    scale: float = Field(default=1.0, gt=0)


class Columns(_Stored):
    """How input columns become features. Learn it from the training rows, without the target column."""

    format: Literal[1] = 1
    features: list[Feature]
    left_out: list[str] = []

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @classmethod
    def learn(cls, frame: pd.DataFrame, reserved: Collection[str] = ()) -> tuple[Self, list[str]]:
        """The description, with no feature named as in `reserved`, and notes for the user."""
        features, left_out, notes = list[Feature](), list[str](), list[str]()
        for name, cells in _by_name(frame).items():
            cells = cells if isinstance(cells.dtype, pd.CategoricalDtype) else _typed(cells, notes)
            if reason := _reason_to_leave_out(name, cells):
                left_out.append(name)
                notes.append(f"Left out column {quoted(name)}: {reason}.")
            else:
                features += (
                    _category_features(name, cells, notes) if _is_text(cells) else [_number_feature(name, cells)]
                )
        if not features:
            raise ArenaError(" ".join(["No column is left to learn from.", *notes[:5], "Add rows or input columns."]))
        return cls(features=_with_unique_names(features, reserved), left_out=left_out), notes

    def encode(self, frame: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
        """The features as float32 of shape (features, rows), and notes for the user. Columns are found by name."""
        if len(self.features) * len(frame) > MAX_FEATURE_VALUES:
            raise ArenaError(f"Rows times features is over the limit of {MAX_FEATURE_VALUES:,}. Use fewer rows.")
        available, notes = _by_name(frame), list[str]()
        places: dict[str, list[int]] = {}
        for place, feature in enumerate(self.features):
            places.setdefault(feature.column, []).append(place)
        # A column that the model knows by its exact name cannot stand in for another.
        spare = [name for name in available if name not in places and name not in self.left_out]
        found = [name if name in available else _needed_column(name, spare) for name in places]
        values = np.empty((len(self.features), len(frame)), np.float32)
        for name, rows in zip(found, places.values()):
            if self.features[rows[0]].kind == "text":
                codes = _category_codes(available[name], [self.features[row].category for row in rows], notes)
                for code, row in enumerate(rows):
                    values[row] = codes == code
            else:
                values[rows[0]] = _standardised(available[name], self.features[rows[0]], notes)
        if extra := [quoted(name) for name in spare if name not in found]:
            notes.append(f"Ignored {counted(len(extra), 'column')} that the model does not use: {listed(extra)}.")
        return values, notes


def find_column(frame: pd.DataFrame, name: str) -> Hashable:
    """The frame's own label for `name`, whatever the letter case, spaces and underscores."""
    labels = {str(label): label for label in frame.columns}
    if matches := _matches(name, labels):
        return labels[matches[0]]
    raise ArenaError(f"The table has no column {quoted(name)}. {suggest(name, map(_printable, labels))}")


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


def _by_name(frame: pd.DataFrame) -> dict[str, pd.Series]:
    return {name: cells.rename(name) for name, (_, cells) in zip(unique_names(frame.columns), frame.items())}


def _is_text(cells: pd.Series) -> bool:
    return cells.dtype.kind not in "iufmM"


def _typed(cells: pd.Series, notes: list[str], kind: Kind | None = None) -> pd.Series:
    if cells.dtype.kind == "c":
        raise ArenaError(f"Column {quoted(cells.name)} holds complex numbers. Split it into two real columns.")
    return read_cells(cells, notes, kind=kind) if _is_text(cells) else cells


def _floats(cells: pd.Series) -> np.ndarray:
    if cells.dtype.kind == "M":
        cells = pd.to_datetime(cells, utc=True).dt.tz_localize(None) - np.datetime64(0, "s")
    if cells.dtype.kind == "m":
        cells = cells / np.timedelta64(1, "D")
    return cells.to_numpy(np.float64, na_value=np.nan)


def _reason_to_leave_out(name: str, cells: pd.Series) -> str | None:
    filled = int(cells.count() if _is_text(cells) else np.isfinite(_floats(cells)).sum())
    if not filled:
        return "it has no values"
    if _is_text(cells) and (different := cells.nunique()) > max(10, filled / 2):
        return f"with {different:,} different texts in {filled:,} rows, it names rows instead of grouping them"
    if cells.dtype.kind in "iu" and ROW_LABEL.fullmatch(_identifier(name)) and cells.is_unique:
        return "it numbers the rows (rename it to have it used)"
    return None


def _number_feature(name: str, cells: pd.Series) -> Feature:
    values = _floats(cells)
    values = values[np.isfinite(values)]
    mean, scale = values[0], 0.0
    if values.min() < values.max():
        size = np.abs(values).max()  # dividing by it keeps squares from overflowing or vanishing
        mean, scale = (values / size).mean() * size, (values / size).std() * size
    kind: Kind = "date" if cells.dtype.kind == "M" else "number"
    return Feature(name=_identifier(name), column=name, kind=kind, mean=mean, scale=scale or 1.0)


def _category_features(name: str, cells: pd.Series, notes: list[str]) -> list[Feature]:
    counts = _labels(cells).value_counts().sort_index().sort_values(ascending=False, kind="stable")
    kept = sorted(counts.index[:MAX_CATEGORIES])
    which = f"the {len(kept)} commonest of its {len(counts):,}" if len(kept) < len(counts) else f"its {len(kept)}"
    notes.append(f"Column {quoted(name)} is text: made a 0/1 feature for each of {which} categories.")
    spellings = {label: unicodedata.normalize("NFKC", label).casefold().rstrip(".") for label in kept}
    uses = Counter(spellings.values())
    if alike := [quoted(label) for label, spelling in spellings.items() if uses[spelling] > 1]:
        notes.append(f"Column {quoted(name)}: kept {listed(alike)} apart. If they mean the same, spell them one way.")
    return [Feature(name=_identifier(f"{name}_{label}"), column=name, kind="text", category=label) for label in kept]


def _labels(cells: pd.Series) -> pd.Series:
    """Categories spelt one way, since a file read again may give 1.0 for '01' and TRUE for True."""

    def label(text: str) -> str:
        if NUMBER["."].fullmatch(text) and len(text) < 16 and not re.search("[, '’eE]", text):
            return repr(float(text)).removesuffix(".0")
        return text.capitalize() if text.lower() in ("true", "false") else text

    codes, texts = _distinct_texts(cells)
    return _spread(pd.Series([label(text) for text in texts], dtype=object), codes, cells)


def _category_codes(cells: pd.Series, categories: list[str | None], notes: list[str]) -> np.ndarray:
    labels = _labels(cells)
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


def _standardised(cells: pd.Series, feature: Feature, notes: list[str]) -> np.ndarray:
    cells = _typed(cells, notes, feature.kind)
    if cells.count() and (_is_text(cells) or (cells.dtype.kind == "M") != (feature.kind == "date")):
        raise ArenaError(
            f"Column {quoted(cells.name)} held {feature.kind}s in training, but {_first(cells.dropna())}. "
            f"Write it as {'dates such as 2024-01-31' if feature.kind == 'date' else 'plain numbers'}."
        )
    values = _floats(cells)
    missing = ~np.isfinite(values)
    if missing.any():
        notes.append(
            f"Column {quoted(cells.name)}: used the training mean for {counted(missing.sum(), 'missing cell')}."
        )
    largest = np.finfo(np.float32).max
    with np.errstate(over="ignore"):
        return np.where(missing, 0, (values - feature.mean) / feature.scale).clip(-largest, largest)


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


def read_cells(cells: pd.Series, notes: list[str], *, decimal: str = ".", kind: Kind | None = None) -> pd.Series:
    """A column of text as numbers or dates if nearly all of it is (with `kind`: if any is), or else as tidy text."""
    codes, texts = _distinct_texts(cells)
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    is_filler = np.array([text.lower() in NO_NUMBER for text in texts], bool)
    column, text_cells = f"Column {quoted(cells.name)}", _spread(pd.Series(texts, dtype=object), codes, cells)
    if not texts:
        return text_cells.astype(float)
    numbers = _read_numbers(texts, counts, decimal)
    readings = [numbers] if numbers[0].count() == len(texts) else [numbers, _read_dates(texts)]
    values, how = max(readings, key=lambda reading: counts[reading[0].notna()].sum())
    unread = values.isna().to_numpy()
    read, stray = int(counts[~unread].sum()), int(counts[unread & ~is_filler].sum())
    allowed = max(MAX_STRAY_SHARE * (read + stray), read > 2)
    if not read or (stray > allowed and kind is None):
        if read > stray:
            example = _first(text_cells[(codes >= 0) & (unread & ~is_filler)[codes]])
            notes.append(f"{column} is kept as text because of {counted(stray, 'cell')} of words: {example}.")
        return text_cells
    notes.append(f"{column}: read {counted(read, 'cell')} as {how}.")
    if len(lost := text_cells[(codes >= 0) & unread[codes]]):
        notes.append(f"{column}: took {counted(len(lost), 'other cell')} as missing; {_first(lost)}.")
    return _spread(values, codes, cells)


def _distinct_texts(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """The different texts, so that each is read once, and each cell's place among them (-1 if missing)."""
    codes, distinct = pd.factorize(cells.astype(str).where(cells.notna()))
    texts = np.array([None if (text := tidy(cell)) in MISSING else text for cell in distinct.tolist()], object)
    places, texts = pd.factorize(texts)
    return np.append(places, -1)[codes], list(texts)


def _spread(values: pd.Series, codes: np.ndarray, like: pd.Series) -> pd.Series:
    return values.reindex(codes).set_axis(like.index).rename(like.name)


def _read_numbers(texts: list[str], counts: np.ndarray, decimal: str) -> tuple[pd.Series, str]:
    """The numbers (NaN for other texts), and words for how they were read."""
    plain = [unicodedata.normalize("NFKC", text).replace("−", "-") for text in texts]
    units, how = Counter[str](), "numbers"
    for text, count in zip(plain, counts):
        if found := UNIT.search(text):
            units[found[0].strip()] += count
    if len(units) == 1 and 2 * units.total() > counts.sum():
        plain, how = [UNIT.sub("", text, 1).strip() for text in plain], f"numbers without their {quoted(*units)}"
    plain = [f"-{text.strip('()-')}" if re.fullmatch(r"\([^-]+\)|[^-]+-", text) else text for text in plain]

    def read(point: str) -> pd.Series:
        digits = str.maketrans({mark: "." if mark == point else None for mark in ".,'’ "})
        values = pd.Series([float(t.translate(digits)) if NUMBER[point].fullmatch(t) else np.nan for t in plain])
        return values.where(np.isfinite(values))

    values, other = read(decimal), read("," if decimal == "." else ".")
    if other.count() > values.count():
        values, other = other, values
    if values.count():
        shown = max(values.dropna().index[:100], key=lambda i: (not _is_plain(texts[i]), len(texts[i])))
        how += f", such as {quoted(texts[shown])} as {values[shown]:.15g}"
        if other.count() == values.count() and abs(other[shown] - values[shown]) > 0:
            how += f" (if it means {other[shown]:.15g}, save the file with decimal points and no thousands marks)"
    return values, how


def _is_plain(text: str) -> bool:
    return re.fullmatch(r"-?[0-9]+", text) is not None


def _read_dates(texts: list[str]) -> tuple[pd.Series, str]:
    """The dates (NaT for other texts) in the format that fits most, and words for how they were read."""
    dated = pd.Series([text if DATE.match(text) else None for text in texts], dtype=object)
    if not dated.count():
        return dated, "dates"

    def read(cells: pd.Series, form: str) -> pd.Series:
        return pd.to_datetime(cells, format=form, errors="coerce", utc=True).dt.tz_localize(None)

    sample = dated.dropna()[:20]
    readings = {form: read(dated, form) for form in DATE_FORMATS if read(sample, form).count()}
    if not readings:
        return read(dated, DATE_FORMATS[0]), "dates"
    dates, *others = sorted(readings.values(), key=lambda reading: -reading.count())
    shown = dates.first_valid_index()
    how = f"dates, such as {quoted(texts[shown])} as {dates[shown].date()}"
    if others and others[0].count() == dates.count() and not others[0].equals(dates):
        how += " (if the month comes first, write the dates as 2024-01-31)"
    return dates, how


def tidy(text: object) -> str:
    return unicodedata.normalize("NFC", str(text)).strip()


def unique_names(names: Iterable[object]) -> list[str]:
    """Tidy names, in which a second 'x' becomes 'x (2)'."""
    wanted = [tidy(name) for name in names]
    taken, uses, unique = set(wanted), Counter[str](), []
    for name in wanted:
        uses[name] += 1
        while uses[name] > 1 and f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        unique.append(f"{name} ({uses[name]})" if uses[name] > 1 else name)
    return unique


def _first(cells: pd.Series) -> str:
    return f"{'line' if cells.index.name == 'line' else 'row'} {cells.index[0]} has {quoted(cells.iloc[0])}"


def _printable(text: str) -> str:
    return repr(text)[1:-1]


def quoted(value: object) -> str:
    """The user's text, short and with control characters spelt out."""
    text = str(value)
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[object], most: int = 5) -> str:
    return ", ".join(map(str, items[:most])) + (f" and {len(items) - most:,} more" if len(items) > most else "")
