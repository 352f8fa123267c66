"""What runs return."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.evolution.history import history_frame

if TYPE_CHECKING:
    import pandas as pd

    from arena.matches.strategies.strategy import Strategy


@dataclass(frozen=True)
class SurrogateStats:
    """Whether a surrogate paid."""

    saved: int
    """Real evaluations or matches that a prediction stood in for."""
    screened: int
    """Surplus offspring that were looked at and dropped. No plain run would have paid for these."""
    audited: int
    """Predictions that were checked against real results which the SVMs had not seen."""
    accuracy: float | None
    """The share of those that were right."""
    fallbacks: int
    """Generations in which the surrogate was set aside."""
    seconds_spent: float
    """On learning, predicting and surplus offspring."""
    seconds_saved: float
    """`saved`, at this run's mean time for a real one."""
    unit: str = "evaluations"
    """What `saved` counts."""

    def __str__(self) -> str:
        accuracy = (
            "not audited" if self.accuracy is None else f"right in {self.accuracy:.0%} of {self.audited:,} audits"
        )
        verdict = "it paid in time" if self.seconds_saved > self.seconds_spent else "it did not pay in time"
        if not self.saved:
            return (
                f"The surrogate screened out {self.screened:,} surplus offspring in {self.seconds_spent:.2f} s and was "
                f"{accuracy}. It stood in for no real {self.unit}, so any gain came from its choice of children."
            )
        return (
            f"The surrogate stood in for {self.saved:,} real {self.unit}, screened out {self.screened:,} surplus "
            f"offspring and was {accuracy}. It took {self.seconds_spent:.2f} s and saved {self.seconds_saved:.2f} s: "
            f"{verdict}."
        )


@dataclass(frozen=True)
class Measurements:
    """A result of any kind, in terms that a sweep can compare."""

    spent: int
    """Real matches or evaluations."""
    figures: dict[str, float]
    curve: Sequence[tuple[int, float]] = ()
    """Points of (spent, the best so far)."""
    solution: str = ""
    champions: "dict[str, Strategy]" = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class RunResult:
    """What every run returns."""

    generations: int
    seconds: float
    """All but imports and compiling."""
    seed: int
    """As given, or as drawn."""
    folder: Path | None
    """None for a run without `out`."""
    surrogate: SurrogateStats | None
    """Whether it paid, if there was one."""
    _records: Iterable[Mapping[str, Any]] = field(repr=False, compare=False)

    @property
    def history(self) -> "pd.DataFrame":
        """The run's log, with a row for each generation and role."""
        return history_frame(self._records)

    def _summary(self) -> tuple[dict[str, str], dict[str, str]]:
        """For a notebook: its own figures, and the text of what was found, each under its label."""
        raise NotImplementedError

    def _repr_html_(self) -> str:
        own, found = self._summary()
        figures = own | {"generations": f"{self.generations:,}", "seconds": f"{self.seconds:.1f}", "seed": self.seed}
        figures |= {"folder": self.folder} if self.folder else {}
        header = "".join(f"<th>{escape(name)}</th>" for name in figures)
        row = "".join(f"<td>{escape(str(value))}</td>" for value in figures.values())
        parts = [f"<table><thead><tr>{header}</tr></thead><tbody><tr>{row}</tr></tbody></table>"]
        parts += [f"<p>{escape(str(self.surrogate))}</p>"] if self.surrogate else []
        for label, text in found.items():
            parts.append(f'<p><b>{escape(label)}</b></p><pre style="white-space: pre-wrap">{escape(text)}</pre>')
        return f"<div>{''.join(parts)}</div>"


@dataclass(frozen=True, kw_only=True)
class Solved(RunResult):
    """What `solve` returns."""

    best: float
    """In the problem's own terms: a knapsack's value, a mean absolute error, an accuracy or a count of ones."""
    evaluations: int
    """Real ones only."""
    solution: str
    """A formula, or a string of 0s and 1s."""
    curve: tuple[tuple[int, float], ...] = field(repr=False)
    """Points of (real evaluations, the best so far). Each holds until the next."""

    def _summary(self) -> tuple[dict[str, str], dict[str, str]]:
        return {"best": f"{self.best:.6g}", "evaluations": f"{self.evaluations:,}"}, {"Solution": self.solution}
