"""A surrogate that predicts a match from descriptions of its two strategies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import rankdata

from arena.surrogate.ensemble import Ensemble
from arena.surrogate.guarded import MIN_ROWS, Doubt, Surrogate
from arena.surrogate.likeness import distances, likeness
from arena.surrogate.machines import fit_on_likeness

_SPREAD = 12**0.5
"""Makes evenly spread ranks have a variance of 1."""
_NOISE = 0.1
"""Even a match between known strategies is as unsure as one with a strategy this far from them."""
_CHUNK = 2_048


@dataclass(frozen=True)
class Played:
    """Real matches, the oldest first."""

    first: np.ndarray
    second: np.ndarray
    """The descriptions of A and of B."""
    results: np.ndarray
    success: np.ndarray

    def followed_by(self, new: "Played") -> "Played":
        return Played(*map(np.concatenate, zip(vars(self).values(), vars(new).values()))) if len(self.results) else new

    def latest(self, count: int) -> "Played":
        return Played(*(array[-count:] for array in vars(self).values()))


@dataclass(init=False, eq=False, kw_only=True)
class Forecaster(Surrogate):
    """Each SVM is a regression on the latest `window` real matches, and gives the rank of a result among them.

    Two matches are as alike as their strategies are, seat by seat, added up. A prediction is therefore a term for each
    strategy, and that term is its rating: what it and those that behave like it achieved, allowing for whom they met.
    An ensemble's features are the likenesses to the remembered matches. Each role has its own.
    """

    second: Ensemble
    """The second role's."""
    played: Played
    moments: np.ndarray
    """Fading sums over matches that were forecast and then played: of margin times rank, and of margin squared."""

    def __init__(
        self, roles: int, window: int, alpha: float, min_accuracy: float, coin: bool, by_score: bool = False
    ) -> None:
        """With `by_score` each seat's own result is predicted, even if there is one role, and never a lead."""
        roles, self.by_score = 2 if by_score else roles, by_score
        super().__init__(Ensemble(alpha), min_accuracy, coin)
        self.second = Ensemble(alpha)
        self.ensembles = [self.ensemble, self.second][:roles]
        self.symmetric, self.window = roles == 1, window
        self.capacity = window * 3 // 2  # the older SVMs rest on matches that have left the window
        self.played = Played(*np.empty((4, 0, 2), np.float32))
        self.moments = np.ones(2)

    def remember(self, new: Played) -> None:
        """Add one generation's real matches, at most `window` of them, and fit an SVM for each role."""
        count, new = len(new.results), replace(new, results=np.where(np.isfinite(new.results), new.results, -3e38))
        new = self.played.followed_by(new).latest(self.capacity)
        for ensemble in self.ensembles:
            ensemble.slide(count, len(new.results))
        self.played = new
        latest = slice(-max(count, MIN_ROWS), None)
        is_contested = self.by_score or np.ptp(new.success[latest, 0])
        if len(new.results) < MIN_ROWS:
            self.learning_doubt = Doubt.TOO_LITTLE_DATA
        elif not (is_contested and np.ptp(self._outcomes(new.results[latest]), axis=0).any()):
            self.learning_doubt = Doubt.ONE_CLASS
        else:
            self.learning_doubt = Doubt.NONE
            if not self.coin:
                self._relearn()

    def _outcomes(self, results: np.ndarray) -> np.ndarray:
        """What is predicted, with a column for each role. With one role it is A's lead."""
        return results[:, :1] - results[:, 1:] if self.symmetric else results

    def _relearn(self) -> None:
        recent = self.played.latest(self.window)
        outcomes, count = self._outcomes(recent.results), len(recent.results)
        alike = likeness(distances(recent.first, recent.first)) + likeness(distances(recent.second, recent.second))
        if self.symmetric:  # a match with the seats swapped has the opposite result
            swapped = likeness(distances(recent.first, recent.second))
            alike, outcomes = alike - swapped - swapped.T, np.concatenate([outcomes, -outcomes])
        ranks = (rankdata(outcomes, axis=0)[:count] - 0.5) / len(outcomes)  # a few routs must not drown the rest
        for ensemble, targets in zip(self.ensembles, (ranks.T - 0.5) * _SPREAD):
            ensemble.add(fit_on_likeness(alike, targets, len(self.played.results), bias=not self.symmetric))

    def rate(self, role: int, descriptions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What each strategy adds to the prediction for each role, (strategies, roles), and its novelty.

        Novelty is the distance to the nearest strategy in a remembered match.
        """
        terms, novelty = np.zeros((len(descriptions), len(self.ensembles))), np.empty(len(descriptions))
        for begin in range(0, len(descriptions), _CHUNK):
            rows = slice(begin, begin + _CHUNK)
            apart = distances(descriptions[rows], self.played.second if role else self.played.first)
            features, novelty[rows] = likeness(apart), apart.min(axis=1)
            if self.symmetric:
                apart = distances(descriptions[rows], self.played.second)
                features, novelty[rows] = features - likeness(apart), np.minimum(novelty[rows], apart.min(axis=1))
            if not self.coin:
                terms[rows] = np.stack([ensemble.margins(features) for ensemble in self.ensembles], axis=1)
        return terms, novelty

    def forecast(
        self, rated: Sequence[tuple[np.ndarray, np.ndarray]], pairs: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Margins (matches, 2), above zero for a better result than the median, and how sure each match is.

        `rated` is what `rate` gave for each role's strategies, which `pairs` index.
        """
        if self.coin:
            return rng.uniform(-_SPREAD / 2, _SPREAD / 2, (len(pairs), 1)) * [1, -1], rng.random(len(pairs))
        (first, first_novelty), (second, second_novelty), (a, b) = rated[0], rated[-1], pairs.T
        if self.symmetric:
            margins = (first[a] - second[b]) * [1, -1]
        else:  # both terms include the bias
            nothing = np.zeros(len(self.played.results))
            margins = first[a] + second[b] - [ensemble.margins(nothing) for ensemble in self.ensembles]
        return margins, np.abs(margins).min(axis=1) / (_NOISE + first_novelty[a] + second_novelty[b])

    def stand_ins(self, margins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The results and shares of episodes won that have these ranks among recent matches."""
        ranks = (margins * max(self.moments[0] / self.moments[1], 0) / _SPREAD + 0.5).clip(0, 1)

        def at_ranks(real: np.ndarray) -> np.ndarray:
            return np.stack([np.quantile(pool, own) for pool, own in zip(self._pools(real), ranks.T)], axis=1)

        return at_ranks(self.played.results), at_ranks(self.played.success)

    def calibrate(self, margins: np.ndarray, results: np.ndarray) -> None:
        """Learn how far margins understate results that are not yet remembered.

        SVMs shrink towards the middle. Unstretched, a stand-in would cost a strong strategy part of a sure win.
        """
        ranks = np.stack([_rank_among(*own) for own in zip(results.T, self._pools(self.played.results))], axis=1)
        fading = np.exp(-len(results) / self.window)
        self.moments = fading * self.moments + [(margins * ranks).sum(), (margins**2).sum() + 1e-9]

    def _pools(self, real: np.ndarray) -> list[np.ndarray]:
        """For each seat, the recent values among which it is ranked."""
        recent = real[-self.window :]
        return [recent.ravel()] * 2 if self.symmetric else list(recent.T)

    def audit_matches(self, margins: np.ndarray, results: np.ndarray) -> None:
        """Right means that A came out ahead or behind as predicted; with two roles, above or below its median."""
        leads = self._outcomes(results)[:, 0]
        if not self.symmetric:  # a rank, unlike the gap to the median, also places a result that most matches have
            leads = _rank_among(leads, self._pools(self.played.results)[0])
        self.tally(margins[:, 0] * leads > 0)


def _rank_among(values: np.ndarray, pool: np.ndarray) -> np.ndarray:
    """On the scale of a margin. A result that overflowed is the lowest."""
    ordered, values = np.sort(pool), np.where(np.isfinite(values), values, -np.inf)
    below, up_to = np.searchsorted(ordered, values), np.searchsorted(ordered, values, "right")
    return ((below + up_to) / (2 * len(pool)) - 0.5) * _SPREAD
