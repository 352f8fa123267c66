"""The surrogate on bit strings: breed far too many children, and really evaluate the most promising."""

from collections.abc import Sequence

import numpy as np

from arena.bitstrings.cache import keys_of
from arena.bitstrings.ga import MAX_BITS_A_GENERATION, BitVariation
from arena.bitstrings.objective import ObjectiveEvaluator
from arena.bitstrings.settings import BitSettings
from arena.errors import ArenaError
from arena.evolution.ga import GeneticAlgorithm
from arena.evolution.search import Screening
from arena.evolution.selection import tournaments
from arena.evolution.streams import Use, stream
from arena.surrogate.ranking import Relearning
from arena.surrogate.screening import Screen

_AUDITED_ONE_IN = 10
_FLIPS = 3
"""Screening throws out most bad mutations, so its children can afford this many flips on average, not one."""
_MAX_FLIP_RATE = 0.25


class BitScreening(Screening):
    """A generation is the best N - M of the last, and then M children. Every member has a real fitness."""

    evaluator: ObjectiveEvaluator
    model: Screen

    def __init__(self, ga: GeneticAlgorithm, evaluator: ObjectiveEvaluator, settings: BitSettings) -> None:
        self.ga, self.evaluator, self.settings, self.real = ga, evaluator, settings, settings.real_evaluations
        self.brood, self.audited = self.real * settings.surplus, -(-self.real // _AUDITED_ONE_IN)
        if self.brood * settings.length > MAX_BITS_A_GENERATION:
            raise ArenaError(f"The surplus holds at most {MAX_BITS_A_GENERATION:,} bits. Lower surplus or real.")
        self.bold_rate = (
            min(_FLIPS / settings.length, _MAX_FLIP_RATE) if settings.mutation is None else settings.mutation
        )
        self.model = Screen(settings.alpha, settings.kernel, settings.min_accuracy, settings.predictor == "coin")
        self.state = Relearning(self.model, settings.relearn)

    def ask(self, index: int, generation: int, rng: np.random.Generator) -> np.ndarray:
        population, settings = self.ga.population, self.settings
        ranked = population.members[population.best(len(population))]
        survivors = ranked[: len(ranked) - self.real]

        def children(count: int, flip_rate: float) -> np.ndarray:
            couples = tournaments(len(survivors), settings.tournament, np.less, 2 * count, rng).reshape(2, -1)
            parents, mates = survivors[couples]
            return BitVariation(settings.crossover, flip_rate).children(parents, mates, rng)

        if self.model.doubt:
            return np.concatenate([survivors, children(self.real, settings.flip_rate)])
        with self.model.timing():
            chosen = self._screen(children(self.brood, self.bold_rate), survivors, rng)
        return np.concatenate([ranked[: len(ranked) - len(chosen)], chosen])

    def evaluate(self, populations: Sequence[np.ndarray], generation: int) -> list[np.ndarray]:
        strings = populations[0]
        new = self.evaluator.new_strings(strings)
        self.model.consult(generation)  # only to count, and tell of, the generations in which it is set aside
        with self.model.timing(real=True):
            self.evaluator.really_evaluate(strings, new)
        fitness = self.evaluator.known_fitness()
        with self.model.timing():
            rng = stream(self.settings.seed, generation, Use.SAMPLING)
            self._audit(strings, fitness, new, rng)
            self.state.learn(strings[new], fitness[new], generation, rng)
        return [fitness]

    def _screen(self, brood: np.ndarray, survivors: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The most promising new strings, and last a few of the rejected, drawn at random as an audit."""
        brood = brood[self.evaluator.state.memory.unknown(keys_of(brood))]
        if len(brood) <= self.real:
            return brood
        by_promise = np.argsort(-self.model.promise(brood, survivors, rng), kind="stable")
        promising, rejected = np.split(by_promise, [max(1, self.real - self.audited)])
        dropped = len(brood) - self.real
        self.model.screened += dropped
        # No plain run would have paid for the whole surplus, but only for a population of children.
        self.model.saved += min(dropped, max(0, self.ga.size - self.settings.kept - self.real))
        return brood[np.concatenate([promising, rng.choice(rejected, self.real - len(promising), replace=False)])]

    def _audit(self, strings: np.ndarray, fitness: np.ndarray, new: np.ndarray, rng: np.random.Generator) -> None:
        """The prediction that counts is that the chosen are better than the rejected."""
        if len(new) < 2 or not self.model.can_predict:
            return
        rejected = self.audited
        if self.model.doubt:  # nothing was screened, so see what screening would have chosen
            promise = self.model.promise(strings[new], strings[: self.ga.size - self.real], rng)
            new, rejected = new[np.argsort(-promise, kind="stable")], len(new) // 2
        chosen = fitness[new[:-rejected]]
        self.model.audit_choice(chosen, np.resize(fitness[new[-rejected:]], len(chosen)))
