"""The air GA of Hasegawa and others (2014): SVMs on pairs of genotypes stand in for most real evaluations."""

from collections.abc import Sequence

import numpy as np

from arena.bitstrings.objective import ObjectiveEvaluator
from arena.bitstrings.settings import BitSettings
from arena.evolution.ga import GeneticAlgorithm
from arena.evolution.search import Screening
from arena.evolution.selection import tournaments
from arena.evolution.streams import Use, stream
from arena.surrogate.ranking import Ranker, Relearning


class AirGA(Screening):
    """The paper's two variants. An individual that has not been really evaluated has the fitness NaN."""

    evaluator: ObjectiveEvaluator
    model: Ranker

    def __init__(self, ga: GeneticAlgorithm, evaluator: ObjectiveEvaluator, settings: BitSettings) -> None:
        self.ga, self.evaluator, self.settings = ga, evaluator, settings
        self.model = Ranker(settings.alpha, settings.kernel, True, settings.min_accuracy, settings.predictor == "coin")
        self.state = Relearning(self.model, settings.relearn)

    def ask(self, index: int, generation: int, rng: np.random.Generator) -> np.ndarray:
        population, size, kept = self.ga.population, self.ga.size, self.settings.kept
        strings, fitness = population.members, population.fitness

        def beats(first: np.ndarray, second: np.ndarray) -> np.ndarray:
            wins, unknown = fitness[first] > fitness[second], np.isnan(fitness[first]) | np.isnan(fitness[second])
            if unknown.any():
                with self.model.timing():
                    wins[unknown] = self.model.leads(strings[first[unknown]], strings[second[unknown]], rng) > 0
            return wins

        elites = np.argsort(-fitness, kind="stable")[:kept]  # NaN sorts last, even after a failed evaluation
        parents, mates = tournaments(size, self.settings.tournament, beats, 2 * (size - kept), rng).reshape(2, -1)
        return self.ga.vary(population, elites, parents, mates, rng)

    def evaluate(self, populations: Sequence[np.ndarray], generation: int) -> list[np.ndarray]:
        strings, model = populations[0], self.model
        new = self.evaluator.new_strings(strings)
        quota = self._quota(generation) if model.consult(generation) else len(strings)
        chosen = new[:quota]  # children come in random order
        model.saved += len(new) - len(chosen)
        if quota:
            with model.timing(real=True):
                self.evaluator.really_evaluate(strings, chosen)
        fitness = self.evaluator.known_fitness()
        with model.timing():
            rng = stream(self.settings.seed, generation, Use.SAMPLING)
            model.audit_pairs(strings, fitness, np.stack([chosen[:-1], chosen[1:]]), rng)
            if self.state.learn(strings[chosen], fitness[chosen], generation, rng):
                model.forget()  # the next SVM learns from new individuals only
        return [fitness]

    def _quota(self, generation: int) -> int:
        size, real = self.ga.size, self.settings.real_evaluations
        if self.settings.variant != "alternating":
            return real
        period = -(-size // real)
        return size if (generation - 1) % period == 0 else 0
