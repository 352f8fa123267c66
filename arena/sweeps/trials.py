"""The runs of a sweep: what is kept of each, and what judging makes of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from arena.matches.strategies.strategy import Strategy

Curve = list[tuple[int, float]]
"""Points of (budget spent, value)."""
Snapshot = tuple[int, dict[str, dict[str, str]]]
"""A generation of a game: the matches played by then, and the program of each role's best."""


class RunRecord(BaseModel):
    """What is kept of a finished run."""

    model_config = ConfigDict(extra="forbid", ser_json_inf_nan="constants")

    format: Literal[1] = 1
    spent: int
    """Real matches or evaluations."""
    generations: int
    seconds: float
    figures: dict[str, float]
    notes: list[str] = []
    curve: Curve = []
    solution: str = ""
    champions: dict[str, Strategy] = {}
    history: list[Snapshot] = []


@dataclass
class Trial:
    """One run of a sweep."""

    treatment: str
    seed: int
    job: Any = field(repr=False)
    """The treatment's, which all its seeds share."""
    key: str = field(repr=False)
    """Equal for treatments that come to the same job."""
    record: RunRecord | None = field(default=None, repr=False)
    error: str = ""
    figures: dict[str, float] = field(default_factory=dict)
    """`quality` first, and then whatever else was measured."""
    curves: dict[str, Curve] = field(default_factory=dict, repr=False)
    """By the name of the figure that each one follows."""

    @property
    def result(self) -> RunRecord:
        assert self.record is not None
        return self.record


@dataclass(frozen=True)
class Verdict:
    """What the figures of the trials mean."""

    quality: str
    """In a few words."""
    method: str
    unit: str
    """What the budget counts."""
    lower_is_better: bool = False
    paired: bool = False
    """Whether runs with one seed share their data, so that they are compared seed by seed."""
    labels: dict[str, str] = field(default_factory=dict)
    """Words for the other figures."""
    cross_play: dict[tuple[str, str], float] = field(default_factory=dict)
    """The share of points that one treatment's champions take against another's."""
    rounding: float = 0.0
    """A quality nearer 0 than this is rounding error, which a test must not rank."""
    by_score: bool = False
    """Whether a game's quality and `cross_play` are mean scores, in place of shares of points."""


Judge = Callable[[Sequence[Trial], int], Verdict]
"""Fills in the figures and curves of finished trials, on so many threads."""
