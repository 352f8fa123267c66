"""A fitted formula. It predicts from the very terms and coefficients that it shows."""

from pathlib import Path
from typing import Self

from arena.regression.model_files import read_model, write_model
from arena.regression.model_text import formula_of, legend_of, python_of
from arena.regression.weighted_terms import WeightedTerms
from arena.validation import validated


class Model(WeightedTerms):
    """A fitted formula, as a file, as text and as Python."""

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """From a model file or a run folder."""
        return validated(cls, read_model(Path(path)), path)

    def save(self, path: Path | str) -> None:
        write_model(Path(path), self.model_dump(mode="json"))

    @property
    def formula(self) -> str:
        """A Python expression. With three classes or more, a few lines that end by setting `prediction`."""
        return formula_of(self)

    @property
    def legend(self) -> dict[str, str]:
        """What the formula's names mean, where they are not simply columns."""
        return legend_of(self)

    def to_python(self) -> str:
        """A module on the standard library alone. Its `predict(row)` takes a mapping from column names to cells."""
        return python_of(self)
