"""A surrogate that picks the most promising of many candidates, from a row of features for each."""

from dataclasses import dataclass

import numpy as np

from arena.surrogate.ensemble import Ensemble
from arena.surrogate.guarded import MIN_ROWS, Doubt
from arena.surrogate.machines import Kernel
from arena.surrogate.ranking import Ranker

_WINDOW = 400
"""Each SVM learns from this many of the latest real evaluations."""
_RISK = 0.2
"""A candidate passes as safe if it looks safer than this share of the incumbents."""


@dataclass(init=False, eq=False, kw_only=True)
class Screen(Ranker):
    """What makes an individual fail (too heavy, say) is seldom what makes a sound one better (more value).

    One linear SVM cannot say both, so the examples are split into poor and good ones. The main ensemble learns from
    pairs with a poor member and says what is safe. A second learns from pairs of good ones and orders the safe.
    """

    among_good: Ensemble

    def __init__(self, alpha: float, kernel: Kernel, min_accuracy: float, coin: bool) -> None:
        super().__init__(alpha, kernel, False, min_accuracy, coin, _WINDOW)
        self.among_good = Ensemble(alpha, kernel, bias=False)

    def relearn(self, rng: np.random.Generator) -> bool:
        if len(self.fitness) < MIN_ROWS:
            self.learning_doubt = Doubt.TOO_LITTLE_DATA
            return False
        everyone, is_good = np.arange(len(self.fitness)), _is_good(self.fitness)
        features, labels = self._drawn_pairs(everyone[is_good], everyone[is_good], rng)
        if labels.any() and not labels.all() and not self.coin:
            self.among_good.learn(features, labels)
        poor = np.resize(everyone[~is_good], max(MIN_ROWS, (~is_good).sum()))  # a few poor ones meet more rivals
        return self._learn_pairs(*self._drawn_pairs(poor, everyone, rng))

    def promise(self, candidates: np.ndarray, incumbents: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Higher for a more promising candidate. Only the order has a meaning. The best incumbent comes first."""
        if self.coin:
            return self.margins(candidates, rng)
        pairs = self._joined(candidates, incumbents[0])
        safety, bar = self.margins(pairs, rng), np.quantile(self.leads(incumbents, incumbents[0], rng), _RISK)
        merit = self.among_good.margins(pairs) if self.among_good.members else safety
        return np.lexsort((merit, np.minimum(safety, bar))).argsort()

    def audit_choice(self, better: np.ndarray, worse: np.ndarray) -> None:
        """Each pair of entries is the real fitness of a candidate that showed more promise and of one with less."""
        self.tally((better > worse)[better != worse])


def _is_good(fitness: np.ndarray) -> np.ndarray:
    """Above the cut that leaves the most variance between the two groups (Otsu's threshold)."""
    ordered = np.sort(fitness[np.isfinite(fitness)])
    if len(ordered) < 2 or ordered[0] == ordered[-1]:
        return fitness > fitness.min(initial=np.inf)
    scaled, below = ordered / np.abs(ordered).max(), np.arange(1, len(ordered))
    between = np.cumsum(scaled - scaled.mean())[:-1] ** 2 / (below * (len(ordered) - below))
    return fitness > ordered[between.argmax()]
