"""Whether a surrogate paid."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Payoff:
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
