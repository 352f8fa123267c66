"""Keeps users' text from running as a formula when a CSV file is opened."""

import re

_RUNS_AS_FORMULA = re.compile(r"\s*([=@].|[-+](?![\d\s.,%]*([eE][-+]?\d+)?$))", re.DOTALL)
"""Text that a spreadsheet would run. A signed number, or a sign alone, is not."""


def inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _RUNS_AS_FORMULA.match(cell) else cell
