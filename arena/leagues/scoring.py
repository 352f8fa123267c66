"""Each entrant's mean score. Entrants are numbered by their place in the list given."""

from collections.abc import Sequence

import numpy as np

from arena.leagues.standings import MatchResult
from arena.matches.runner import Results
from arena.tournament.scores import MeanScore, margin_of, mean_score

BATCHES = 16
"""A match's episodes are dealt out to this many batches, whose spread shows the luck in a mean score."""


def batch_numbers(episodes: int, rotations: int) -> np.ndarray:
    """Each episode's batch. In a free-for-all, all the episodes of one start share theirs."""
    return np.arange(episodes) // (rotations if rotations > 2 else 1) % BATCHES


class ScoreSheet:
    """All matches share their starts, so their luck does not cancel. Summing them batch by batch allows for that."""

    def __init__(self, roles: Sequence[str], episodes: int, rotations: int) -> None:
        self._roles = np.array(roles)
        self._sums, self._matches = np.zeros((len(roles), BATCHES)), np.zeros(len(roles))
        self._sizes = np.bincount(batch_numbers(episodes, rotations), minlength=BATCHES)
        self._ends = 2 if rotations == 2 else 1
        self._forfeits: list[tuple[int, int]] = []

    def add(self, pairs: np.ndarray, results: Results, new: np.ndarray) -> None:
        """Only the `new` matches count."""
        np.add.at(self._sums, pairs[new], results.batch_scores[new].swapaxes(1, 2))
        np.add.at(self._matches, pairs[new], 1)

    def forfeit(self, entrant: int, opponent: int) -> None:
        self._forfeits.append((entrant, opponent))

    @property
    def forfeited(self) -> np.ndarray:
        return np.bincount([entrant for entrant, _ in self._forfeits], minlength=len(self._roles))

    def table(self, matches: Sequence[MatchResult]) -> np.ndarray:
        """The score that counts for each row against each column; NaN if they never met.

        A forfeit or an overflow counts as the lowest score in its role, since 0 may be a fine score. The opponent of
        one that forfeits is given its own mean, so that it neither gains nor loses.
        """
        played = np.full((len(self._roles),) * 2, np.nan)
        met, failed = np.zeros((2, *played.shape), bool)
        a, b = np.array([match[:2] for match in matches]).T
        played[a, b], played[b, a] = np.array([(match.score_a, match.score_b) for match in matches]).T
        met[a, b] = met[b, a] = True
        for entrant, opponent in self._forfeits:
            failed[entrant, opponent] = True
        counts = np.isfinite(played) & ~failed & ~failed.T
        failed |= met & ~np.isfinite(played)
        table = np.where(counts, played, np.nan)
        for role in set(self._roles):
            own = self._roles == role
            lowest = played[own][counts[own]].min() if counts[own].any() else 0.0
            for row in np.flatnonzero(own):
                table[row, met[row] & ~counts[row]] = played[row, counts[row]].mean() if counts[row].any() else lowest
                table[row, failed[row]] = lowest
        return table

    def means(self, table: np.ndarray) -> list[MeanScore]:
        spreads = {role: float(np.nanstd(table[self._roles == role])) for role in set(self._roles)}
        means = []
        for entrant, (role, row) in enumerate(zip(self._roles, table)):
            possible = int((self._roles != role).sum()) or len(self._roles) - 1
            means.append(mean_score(row[~np.isnan(row)], self._luck(entrant), possible, spreads[role]))
        return means

    def _luck(self, entrant: int) -> float:
        """The two ends of one start are not independent, so their batches are joined."""
        sums, sizes = (values.reshape(-1, self._ends).sum(axis=1) for values in (self._sums[entrant], self._sizes))
        sums, sizes = sums[sizes > 0], sizes[sizes > 0]
        return margin_of(sums / sizes / max(self._matches[entrant], 1), sizes)
