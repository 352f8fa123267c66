"""The air GA's SVMs put to another use: breed far too many children, and really evaluate the most promising."""

import numpy as np

from arena.bitstrings.air_ga import AirGA
from arena.bitstrings.cache import keys_of
from arena.bitstrings.plain_ga import Objective
from arena.bitstrings.population import MAX_BITS_A_GENERATION, BitGenome
from arena.bitstrings.settings import BitSettings
from arena.errors import ArenaError
from arena.surrogate.screening import Screen

_AUDITED_ONE_IN = 10
_FLIPS = 3
"""Screening throws out most bad mutations, so its children can afford this many flips on average, not one."""
_MAX_FLIP_RATE = 0.25


class ScreenedGA(AirGA):
    """A generation is the best N - M of the last, and then M children. Every member has a real fitness."""

    ranker: Screen

    def __init__(self, objective: Objective, settings: BitSettings) -> None:
        super().__init__(objective, settings)
        self.brood, self.audited = self.real * settings.surplus, -(-self.real // _AUDITED_ONE_IN)
        if self.brood * self.genome.bits > MAX_BITS_A_GENERATION:
            raise ArenaError(f"The surplus holds at most {MAX_BITS_A_GENERATION:,} bits. Lower surplus or real.")
        rate = min(_FLIPS / self.genome.bits, _MAX_FLIP_RATE) if settings.mutation is None else settings.mutation
        self.bold = BitGenome(settings.model_copy(update={"mutation": rate}))

    def _new_ranker(self) -> Screen:
        settings = self.settings
        return Screen(settings.alpha, settings.kernel, settings.min_accuracy, settings.predictor == "coin")

    def breed(self, index: int, population: np.ndarray, fitness: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        ranked = population[np.argsort(-fitness, kind="stable")]
        survivors = ranked[: self.genome.size - self.real]

        def children(genome: BitGenome, count: int) -> np.ndarray:
            return genome.children(survivors, genome.tournaments(np.less, 2 * count, rng, len(survivors)), rng)

        if self.ranker.doubt:
            return np.concatenate([survivors, children(self.genome, self.real)])
        with self.ranker.timing():
            chosen = self._screen(children(self.bold, self.brood), survivors, rng)
        return np.concatenate([ranked[: self.genome.size - len(chosen)], chosen])

    def _screen(self, brood: np.ndarray, survivors: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The most promising new strings, and last a few of the rejected, drawn at random as an audit."""
        brood = brood[self.memory.unknown(keys_of(brood))]
        if len(brood) <= self.real:
            return brood
        by_promise = np.argsort(-self.ranker.promise(brood, survivors, rng), kind="stable")
        promising, rejected = np.split(by_promise, [max(1, self.real - self.audited)])
        dropped = len(brood) - self.real
        self.ranker.screened += dropped
        # No plain run would have paid for the whole surplus, but only for a population of children.
        self.ranker.saved += min(dropped, max(0, self.genome.size - self.genome.elites - self.real))
        return brood[np.concatenate([promising, rng.choice(rejected, self.real - len(promising), replace=False)])]

    def _quota(self, generation: int) -> int:
        return self.genome.size  # breeding has already kept the new strings down to M

    def _audit(self, population: np.ndarray, fitness: np.ndarray, new: np.ndarray, rng: np.random.Generator) -> None:
        """The prediction that counts is that the chosen are better than the rejected."""
        if len(new) < 2 or not self.ranker.can_predict:
            return
        rejected = self.audited
        if self.ranker.doubt:  # nothing was screened, so see what screening would have chosen
            promise = self.ranker.promise(population[new], population[: self.genome.size - self.real], rng)
            new, rejected = new[np.argsort(-promise, kind="stable")], len(new) // 2
        chosen = fitness[new[:-rejected]]
        self.ranker.audit_choice(chosen, np.resize(fitness[new[-rejected:]], len(chosen)))

    def _relearn(self, rng: np.random.Generator) -> bool:
        return self.ranker.relearn(rng)
