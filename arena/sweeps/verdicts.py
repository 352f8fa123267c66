"""Runs as they are judged: what the tables and the page are made from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from arena.sweeps.recipes import Outcome, Recipe

Curve = list[tuple[int, float]]
"""Points of (budget spent, value)."""


@dataclass
class Trial:
    """One run of a sweep."""

    treatment: str
    seed: int
    recipe: Recipe = field(repr=False)
    outcome: Outcome | None = field(default=None, repr=False)
    error: str = ""
    figures: dict[str, float] = field(default_factory=dict)
    """`quality` first, and then whatever else was measured."""
    curves: dict[str, Curve] = field(default_factory=dict, repr=False)
    """By the name of the figure that each one follows."""

    @property
    def result(self) -> Outcome:
        assert self.outcome is not None
        return self.outcome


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
    """The share of episodes that one treatment's champions win against another's."""
    rounding: float = 0.0
    """A quality nearer 0 than this is rounding error, which a test must not rank."""


Judge = Callable[[Sequence[Trial], int], Verdict]
"""Fills in the figures and curves of finished trials, on so many threads."""
