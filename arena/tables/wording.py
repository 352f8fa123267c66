"""Users' names and cells, as they appear in notes and messages."""

from collections.abc import Sequence

import pandas as pd


def first_cell(cells: pd.Series) -> str:
    return f"{'line' if cells.index.name == 'line' else 'row'} {cells.index[0]} has {quoted(cells.iloc[0])}"


def escaped(text: str) -> str:
    return repr(text)[1:-1]


def quoted(value: object) -> str:
    """The user's text, short and with control characters spelt out."""
    text = str(value)
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[object], most: int = 5) -> str:
    return ", ".join(map(str, items[:most])) + (f" and {len(items) - most:,} more" if len(items) > most else "")
