"""How large a round of tuning is. Rounds grow with the run: a short run has many, and a long one has exact ones."""

from dataclasses import dataclass

import numpy as np

from arena.coevolution.referee import Referee

STEPS_A_LOOK = 4
"""After so many steps of tuning, the program meets the whole pool again."""
EVEN_SHARE = 0.75
"""This share of the trials meets the pool evenly, so that beating the weak is not forgotten."""

_LEAST_EVEN_SHARE = 0.05
_EXACT_EPISODES = 300
"""With more than this to a trial, results are exact enough to seek the strategy that is hardest to beat."""
_LEAST_STEPS = 24
_USUAL_POPULATION, _USUAL_PAIRS = 384, 16
_GROWTH = 0.05
"""A generation plays about this share of the matches played so far, once that is more than its least."""
_MOST_WORK = 1.6e8
"""Where growth stops: a generation then takes about half a second of one core."""
_WORK_OF_A_STEP = 33
MOST_EPISODES = 50_000
_STEPS_TO_WATCH = 200


@dataclass(frozen=True)
class Effort:
    pairs: int
    """Of trials, in each step."""
    steps: int
    repeats: int
    """The matches that each trial plays."""
    probes: int
    """The matches that are watched for situations."""
    noisiness: float = 1.0
    """Below 1 where a trial has very many episodes."""
    fineness: float = 1.0
    """Below 1, trials and steps are smaller."""

    @classmethod
    def next(cls, referee: Referee, population: int, roles: int) -> "Effort":
        """It depends on counts alone, never on the clock or on the run's limit. So a seed always gives the same run."""
        tally, engine = referee.state, referee.engine
        pairs = int(np.clip(_USUAL_PAIRS * population // _USUAL_POPULATION, 4, 4 * _USUAL_PAIRS))
        steps_a_match = max(tally.steps / max(tally.spent - tally.checks, 1), 1)
        # A step costs about as much as the rows of memory that it fills, for 16 episodes at once.
        rows = _WORK_OF_A_STEP + engine.states.end + sum(seat.rows for seat in engine.seats)
        most_matches = _MOST_WORK / (steps_a_match * rows / 16)
        least_matches = roles * 2 * (2 * pairs * _LEAST_STEPS)  # for a leader and a challenger
        size = max(min(_GROWTH * tally.spent, most_matches) / least_matches, 1.0)
        repeats = max(min(round(np.sqrt(size * np.sqrt(size))), MOST_EPISODES // referee.episodes), 1)
        probes = int(np.clip(_STEPS_TO_WATCH * referee.episodes / steps_a_match, 2, 12))
        noisiness = min(_EXACT_EPISODES / (repeats * referee.episodes), 1.0)
        return cls(pairs, round(_LEAST_STEPS * size / repeats), repeats, probes, noisiness)

    @property
    def even_share(self) -> float:
        """The more exact a round, the better it can tell which opponents are really the hard ones."""
        return max(EVEN_SHARE * self.fineness * self.noisiness * self.noisiness, _LEAST_EVEN_SHARE)

    def matches(self, opponents: int) -> int:
        """The most that a round plays."""
        looks = -(-self.steps // STEPS_A_LOOK)
        return (2 * self.pairs * self.steps + looks * opponents) * self.repeats + self.probes
