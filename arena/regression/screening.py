"""Formulas bred in surplus, of which a surrogate picks those worth running on all the cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from arena.errors import ArenaError
from arena.evolution.ga import GeneticAlgorithm
from arena.evolution.search import Record, Screening
from arena.gp.programs import Programs
from arena.regression.fitness.objective import CaseEvaluator
from arena.regression.runner import CaseRunner
from arena.surrogate.ranking import Ranker

_PROBES_ONE_IN, _MOST_PROBES = 8, 256
_PROBES_A_TREE = 4
"""The weights of a program's trees are fitted to the probes, which must outnumber them."""
_LEAST_ERROR = 1e-4
_AUDITS = 50


@dataclass
class ScreeningState:
    model: Ranker


class CaseScreening(Screening):
    """Describes a program by its size and its errors on a few probe cases, drawn anew in each generation.

    The SVMs learn from each evaluated population how those bear on fitness, whichever kind the evaluator assigns.
    """

    evaluator: CaseEvaluator
    model: Ranker

    def __init__(self, gas: Sequence[GeneticAlgorithm], evaluator: CaseEvaluator) -> None:
        self.settings = settings = evaluator.settings
        if settings.grid:
            raise ArenaError("The surrogate screens a whole population's children, so it cannot be used on a grid.")
        self.gas, self.evaluator, self.brood = gas, evaluator, settings.brood(settings.population)
        self.model = Ranker(settings.alpha, "linear", False, settings.min_accuracy, settings.predictor == "coin")
        self.state = ScreeningState(self.model)

    def ask(self, index: int, generation: int, rng: np.random.Generator) -> Programs:
        ga, model = self.gas[index], self.model
        if ga.language is None or self.brood == ga.size:  # parasites are not screened
            return ga.ask(rng)
        population = ga.population
        with model.timing():
            probes = self._draw_probes(rng)
            known = self._describe(probes, population.members)
            self._learn(known, np.fmax(population.fitness, -np.inf), rng)
        if not model.consult(generation):
            return ga.ask(rng)
        with model.timing():
            brood, elites = ga.breed(self.brood, rng), len(ga.keep(population))
            children = self._describe(probes, brood)[elites:]
            order = np.lexsort((-model.leads(children, known[0], rng), _repeats(children, known)))
            model.screened += self.brood - ga.size
            return brood.take(np.concatenate([np.arange(elites), elites + order])[: ga.size])

    def record(self) -> Record:
        return {}

    def _draw_probes(self, rng: np.random.Generator) -> CaseRunner:
        whole = self.evaluator.runner
        count = max(min(len(whole.cases) // _PROBES_ONE_IN, _MOST_PROBES), _PROBES_A_TREE * whole.trees)
        rows = rng.permutation(len(whole.cases))[:count]
        cases = replace(whole.cases, inputs=whole.cases.inputs[:, rows], targets=whole.cases.targets[rows])
        return CaseRunner(whole.language, cases, whole.scaled, whole.threads)

    def _describe(self, probes: CaseRunner, programs: Programs) -> np.ndarray:
        """A row for each program: three kinds of mean error, and last its size."""
        errors = np.hstack([probes.cases.errors(answers, rows) for rows, answers in probes.answers(programs)])
        squared = probes.squared_errors(programs)[0] if probes.scaled else np.square(errors, dtype=float).mean(axis=1)
        missed = (errors > self.evaluator.tolerance).mean(axis=1)
        means = np.stack([np.sqrt(squared), errors.mean(axis=1, dtype=float)], axis=1)
        logarithms = np.log(np.fmin(means, 1 / _LEAST_ERROR) + _LEAST_ERROR)
        return np.column_stack([logarithms, missed, programs.sizes / self.settings.max_nodes])

    def _learn(self, descriptions: np.ndarray, fitness: np.ndarray, rng: np.random.Generator) -> None:
        model, drawn = self.model, rng.permutation(len(fitness))
        model.audit_pairs(descriptions, fitness, np.stack([drawn, np.roll(drawn, 1)])[:, :_AUDITS], rng)
        model.forget()  # errors on other probes cannot be compared with these
        model.remember(descriptions[drawn], fitness[drawn])
        model.relearn(rng)


def _repeats(children: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Whether each child errs just as another program does, and is no smaller. Such copies would fill every place."""
    rows = np.concatenate([known, children])
    by_size = np.argsort(rows[:, -1], kind="stable")
    errors, is_repeat = rows[by_size, :2].round(5), np.ones(len(rows), bool)
    # As one complex number a pair sorts far faster than as a row.
    is_repeat[by_size[np.unique(errors[:, 0] + 1j * errors[:, 1], return_index=True)[1]]] = False
    return is_repeat[len(known) :]
