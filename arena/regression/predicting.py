"""`arena.predict`: a fitted model's answers for a table."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from arena.regression.model import Model
from arena.store.spreadsheets import inert
from arena.tables.names import unique_names
from arena.tables.reading import read_table
from arena.tables.sources import TableLike, frame_of, tell

_ROWS_AT_ONCE = 50_000


def predict(model: Model | Path | str, table: TableLike, *, encoding: str | None = None) -> pd.DataFrame:
    """A `prediction` for each row, under the table's own index, and for classes a `probability_` of each.

    `model` may be a model file or a run folder.
    """
    model = model if isinstance(model, Model) else Model.load(model)
    notes: list[str] = []
    frame = frame_of(table, notes, encoding, model.columns.notations)
    scores = model.scores(*model.features(frame, notes), notes)
    tell(notes)
    if not (classes := model.target.classes):
        return pd.DataFrame({"prediction": model.decide(scores)}, frame.index)
    chances = {f"probability_{label}": row for label, row in zip(classes, model.probabilities(scores))}
    return pd.DataFrame({"prediction": np.array(classes)[model.decide(scores)], **chances}, frame.index)


def prediction_csv(
    model: Model | Path | str, table: Path, with_inputs: bool, encoding: str | None = None
) -> Iterator[str]:
    """Each row's line in the file, perhaps its cells, and its prediction, as pieces of one CSV text."""
    frames = [predict(model, table, encoding=encoding).reset_index()]
    if with_inputs:
        frames.append(read_table(table, as_text=True, encoding=encoding).frame.reset_index(drop=True))
    whole = pd.concat(frames, axis=1)
    whole.columns = [inert(name) for name in unique_names(whole.columns)]
    for begin in range(0, len(whole), _ROWS_AT_ONCE):
        some = whole.iloc[begin : begin + _ROWS_AT_ONCE]
        some = some.apply(lambda cells: cells if cells.dtype.kind in "biuf" else cells.map(inert))
        yield some.to_csv(index=False, header=not begin, lineterminator="\n")
