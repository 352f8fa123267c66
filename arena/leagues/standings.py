"""The result of a league, as its caller, its page and its files all see it."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from arena.matches.competitors import Competitor
from arena.matches.judging import JudgedBy
from arena.pages.page import render, score_writer

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Standing:
    name: str
    role: str
    rank: int
    """Within its role and group. Level ratings share a rank."""
    rating: float
    """What it is ranked by: on the Elo scale, or the mean score where the game is judged by score."""
    low: float
    high: float
    """`low` and `high` bound the rating with 95% confidence."""
    wins: int
    draws: int
    losses: int
    """These three count episodes."""
    distinct_episodes: int
    """Its episodes, less those that repeat another of the same match. The interval goes by this count."""
    score: float
    """Its mean over its matches, without shaping."""
    score_low: float
    score_high: float
    """The 95% interval of `score`. It is infinite if the matches had only one start."""
    group: int
    """From 1. No chain of matches joins two groups, so their entrants cannot be ranked against each other."""


@dataclass(frozen=True)
class Rejected:
    name: str
    reason: str


@dataclass(frozen=True)
class Forfeit:
    """A bot failed in one match, and lost all its episodes. If both sides forfeit, they are drawn."""

    name: str
    role: str
    opponent: str
    episode: int
    step: int
    """Both count from 1. Step 0 is before play."""
    reason: str


class MatchResult(NamedTuple):
    """`a` and `b` are places in the standings. Wins and draws count episodes, and scores are means without shaping."""

    a: int
    b: int
    wins_a: int
    draws: int
    wins_b: int
    score_a: float
    score_b: float


@dataclass(frozen=True)
class Duel:
    """One tie of a knock-out, by places in the standings."""

    round: int
    rivals: tuple[int, int]
    opponents: tuple[int, int]
    """Whom each rival played: the other, or the same drawn opponent if there are two roles or scores decide."""
    points: tuple[float, float]
    """A win is one point, and a draw half; or these are the mean scores, where those decide. A coin settles a tie."""
    winner: int


@dataclass(frozen=True)
class League:
    game: str
    options: dict[str, Any]
    """Those that differ from the game's defaults."""
    topology: str
    episodes: int
    seed: int
    standings: list[Standing]
    """Role by role and group by group, best first."""
    rejected: list[Rejected]
    cycles: list[list[str]]
    """The most marked. Each entrant clearly beats the next, and the last beats the first."""
    cycle_count: int
    winners: dict[str, str]
    """For each role, who won the knock-out, if there was one."""
    matches: list[MatchResult] = field(repr=False)
    bracket: list[Duel] = field(repr=False)
    strategies: list[Competitor] = field(repr=False)
    """In the order of the standings."""
    folder: Path | None = None
    forfeits: list[Forfeit] = field(default_factory=list)
    judged_by: JudgedBy = "wins"
    sides: int = 2
    """With more than two, a match's two entrants take the seats in turn, and the one that places better wins."""

    def format_score(self, score: float) -> str:
        return score_writer([self._largest_score])(score)

    def format_rating(self, rating: float) -> str:
        return self.format_score(rating) if self.judged_by == "score" else f"{rating:.0f}"

    @cached_property
    def _largest_score(self) -> float:
        return max(abs(standing.score) for standing in self.standings)

    @property
    def roles(self) -> list[str]:
        return list(dict.fromkeys(standing.role for standing in self.standings))

    @property
    def groups(self) -> int:
        """More than one if the schedule left some entrants with no chain of matches between them."""
        return max(standing.group for standing in self.standings)

    @property
    def repeats_episodes(self) -> bool:
        """As a game with little or no chance does."""
        return any(s.distinct_episodes < s.wins + s.draws + s.losses for s in self.standings)

    def to_frame(self) -> "pd.DataFrame":
        """The standings, with a row for each entrant."""
        import pandas as pd

        return pd.DataFrame([asdict(standing) for standing in self.standings])

    def _repr_html_(self) -> str:
        return render("league-notebook.html", league=self)

    def is_forfeited(self, match: MatchResult) -> bool:
        a, b = self.standings[match.a], self.standings[match.b]
        return (a.role, a.name, b.name) in self._forfeited or (b.role, b.name, a.name) in self._forfeited

    @cached_property
    def _forfeited(self) -> set[tuple[str, str, str]]:
        return {(forfeit.role, forfeit.name, forfeit.opponent) for forfeit in self.forfeits}

    def places(self, role: str) -> list[int]:
        return [place for place, standing in enumerate(self.standings) if standing.role == role]

    def cross_table(self) -> np.ndarray:
        """What each row took against each column; NaN if they never met.

        That is its share of points, with a draw as half, or its mean score where the game is judged by score.
        """
        table = np.full((len(self.standings),) * 2, np.nan)
        if self.judged_by == "score":
            for match in self.matches:
                table[match.a, match.b], table[match.b, match.a] = match.score_a, match.score_b
            return table
        a, b, wins, draws = np.array([(match.a, match.b, match.wins_a, match.draws) for match in self.matches]).T
        table[a, b] = (wins + draws / 2) / self.episodes
        table[b, a] = 1 - table[a, b]
        return table
