"""What `arena.solve` returns, for trees and for bit strings."""

from dataclasses import dataclass, field
from pathlib import Path

from arena.surrogate.payoff import Payoff


@dataclass(frozen=True)
class Solved:
    best: float
    """In the problem's own terms: a knapsack's value, a mean absolute error, an accuracy or a count of ones."""
    evaluations: int
    """Real ones only."""
    seconds: float
    """All but imports and compiling."""
    generations: int
    seed: int
    solution: str
    """A formula, or a string of 0s and 1s."""
    curve: tuple[tuple[int, float], ...] = field(repr=False)
    """Points of (real evaluations, the best so far). Each holds until the next."""
    surrogate: Payoff | None = None
    folder: Path | None = None
