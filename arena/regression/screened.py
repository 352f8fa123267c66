"""Formulas bred in surplus, of which a surrogate picks those worth running on all the cases."""

from dataclasses import replace

import numpy as np

from arena.errors import ArenaError
from arena.evolution.loop import nested, part
from arena.evolution.surrogate_settings import brood_size
from arena.evolution.trees import TreeGenome
from arena.gp.programs import Programs
from arena.regression.examiner import Examiner
from arena.regression.tasks import CaseTask
from arena.store.runs import Arrays
from arena.surrogate.ranking import Ranker

_PROBES_ONE_IN, _MOST_PROBES = 8, 256
_PROBES_A_TREE = 4
"""The weights of a program's trees are fitted to the probes, which must outnumber them."""
_LEAST_ERROR = 1e-4
_AUDITS = 50


class ScreenedGenome(TreeGenome):
    """Describes a program by its size and its errors on a few probe cases, drawn anew in each generation.

    The SVMs learn from each evaluated population how those bear on fitness, whichever kind the task assigns.
    Their state is packed with the population.
    """

    def __init__(self, task: CaseTask) -> None:
        settings = task.settings
        if settings.grid:
            raise ArenaError("The surrogate screens a whole population's children, so it cannot be used on a grid.")
        super().__init__(task.language, settings, settings.population)
        self.task, self.brood, self.generation = task, brood_size(self.size, settings), 1
        self.ranker = Ranker(settings.alpha, "linear", False, settings.min_accuracy, settings.predictor == "coin")

    def breed(self, population: Programs, fitness: np.ndarray, rng: np.random.Generator, count: int = 0) -> Programs:
        ranker, self.generation = self.ranker, self.generation + 1
        if self.brood == self.size:
            return super().breed(population, fitness, rng)
        with ranker.timing():
            probes = self._draw_probes(rng)
            known = self._describe(probes, population)
            self._learn(known, np.fmax(fitness, -np.inf), rng)
        if not ranker.consult(self.generation):
            return super().breed(population, fitness, rng)
        with ranker.timing():
            brood, elites = super().breed(population, fitness, rng, self.brood), self.elites
            children = self._describe(probes, brood)[elites:]
            promise = ranker.leads(children, known[0], rng)
            order = np.lexsort((-promise, _repeats(children, known)))
            ranker.screened += self.brood - self.size
            return brood.take(np.concatenate([np.arange(elites), elites + order])[: self.size])

    def _draw_probes(self, rng: np.random.Generator) -> Examiner:
        whole = self.task.examiner
        count = max(min(len(whole.cases) // _PROBES_ONE_IN, _MOST_PROBES), _PROBES_A_TREE * whole.trees)
        rows = rng.permutation(len(whole.cases))[:count]
        cases = replace(whole.cases, inputs=whole.cases.inputs[:, rows], targets=whole.cases.targets[rows])
        return Examiner(self.language, cases, whole.scaled, whole.threads)

    def _describe(self, probes: Examiner, programs: Programs) -> np.ndarray:
        """A row for each program: three kinds of mean error, and last its size."""
        errors = np.hstack([probes.cases.errors(answers, rows) for rows, answers in probes.answers(programs)])
        squared = probes.squared_errors(programs)[0] if probes.scaled else np.square(errors, dtype=float).mean(axis=1)
        missed = (errors > self.task.tolerance).mean(axis=1)
        means = np.stack([np.sqrt(squared), errors.mean(axis=1, dtype=float)], axis=1)
        logarithms = np.log(np.fmin(means, 1 / _LEAST_ERROR) + _LEAST_ERROR)
        return np.column_stack([logarithms, missed, programs.sizes / self.settings.max_nodes])

    def _learn(self, descriptions: np.ndarray, fitness: np.ndarray, rng: np.random.Generator) -> None:
        ranker, drawn = self.ranker, rng.permutation(self.size)
        ranker.audit_pairs(descriptions, fitness, np.stack([drawn, np.roll(drawn, 1)])[:, :_AUDITS], rng)
        ranker.forget()  # errors on other probes cannot be compared with these
        ranker.remember(descriptions[drawn], fitness[drawn])
        ranker.relearn(rng)

    def pack(self, population: Programs) -> Arrays:
        state = self.ranker.pack() | {"generation": np.array(self.generation)}
        return super().pack(population) | nested("surrogate", state)

    def unpack(self, arrays: Arrays) -> Programs:
        state = part("surrogate", arrays)
        self.ranker.unpack(state)
        self.generation = int(state["generation"])
        return super().unpack(arrays)


def _repeats(children: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Whether each child errs just as another program does, and is no smaller. Such copies would fill every place."""
    rows = np.concatenate([known, children])
    by_size = np.argsort(rows[:, -1], kind="stable")
    errors, is_repeat = rows[by_size, :2].round(5), np.ones(len(rows), bool)
    # As one complex number a pair sorts far faster than as a row.
    is_repeat[by_size[np.unique(errors[:, 0] + 1j * errors[:, 1], return_index=True)[1]]] = False
    return is_repeat[len(known) :]
