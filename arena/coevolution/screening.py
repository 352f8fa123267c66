"""The surrogate on games: it chooses among surplus children, stands in for sure matches, and pools results."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np
from threadpoolctl import ThreadpoolController

from arena.coevolution.evaluator import Contest, MatchEvaluator, Settle
from arena.coevolution.fitness import MatchResults
from arena.coevolution.probes import describe, draw_probes
from arena.errors import ArenaError
from arena.evolution.ga import GeneticAlgorithm
from arena.evolution.game_settings import GameSettings
from arena.evolution.search import Screening
from arena.evolution.streams import Use, stream
from arena.gp.language import Language
from arena.gp.programs import Programs
from arena.surrogate.forecasting import Forecaster, Played
from arena.surrogate.likeness import first_of_each, worth_trying

_AUDITED_SHARE = 0.2
_LEAST_WINDOW, _MOST_WINDOW = 256, 1_024
_PROBE_INTERVAL = 10
"""Generations from one set of probes to the next, as better strategies get into other situations."""


@dataclass
class Remembered:
    """Those who played one side of the remembered matches. They are kept so that new probes can describe them."""

    language: Language
    programs: Programs = field(default_factory=lambda: Programs.of([]))


@dataclass
class ScreeningState:
    model: Forecaster
    seats: list[Remembered]
    probes: list[np.ndarray]
    """For each role."""


class MatchScreening(Screening):
    evaluator: MatchEvaluator
    model: Forecaster
    unit = "matches"

    def __init__(self, gas: Sequence[GeneticAlgorithm], evaluator: MatchEvaluator, settings: GameSettings) -> None:
        if settings.islands > 1:
            raise ArenaError("The surrogate screens a whole population at once, so islands must be 1.")
        self.gas, self.evaluator, self.settings = gas, evaluator, settings
        self.engine, self.broods = evaluator.referee.engine, [settings.brood(ga.size) for ga in gas]
        matches = evaluator.cost(1) + settings.archive * sum(evaluator.sizes)
        window, coin = min(max(2 * matches, _LEAST_WINDOW), _MOST_WINDOW), settings.predictor == "coin"
        by_score = evaluator.referee.by_score
        self.model = Forecaster(len(gas), window, settings.alpha, settings.min_accuracy, coin, by_score)
        # Ratings can replace only mean results, and only if the SVMs see all of a generation's matches.
        is_mean = settings.topology != "single-elimination" and not settings.sharing
        self.pooling = settings.pooling and is_mean and matches <= window and not coin
        seats = [Remembered(seat.language) for seat in self.engine.seats]
        self.state = ScreeningState(self.model, seats, [np.empty(0) for _ in gas])
        self._libraries = ThreadpoolController()

    def cost(self, generation: int) -> int:
        return self.evaluator.cost(generation) + self._needs_probes(generation)

    def ask(self, index: int, generation: int, rng: np.random.Generator) -> Programs:
        ga, model = self.gas[index], self.model
        if model.doubt or self.settings.surplus == 1 or not self._probes_fit():
            return ga.ask(rng)
        with self._working():
            brood, elites = ga.breed(self.broods[index], rng), len(ga.keep(ga.population))
            descriptions = self._describe(index, brood)
            children = first_of_each(descriptions)
            children = children[children >= elites]
            terms, novelty = model.rate(index, descriptions[children])
            promise = rng.random(len(children)) if model.coin else terms[:, index]
            repeats = np.setdiff1d(np.arange(elites, len(brood)), children)
            order = np.concatenate([np.arange(elites), children[worth_trying(promise, novelty)], repeats])
            model.screened += len(brood) - ga.size
            return brood.take(order[: ga.size])

    def evaluate(self, populations: Sequence[Programs], generation: int) -> list[np.ndarray]:
        evaluator, rng = self.evaluator, stream(self.settings.seed, generation, Use.SAMPLING)
        contest = Contest(evaluator.referee, evaluator.opponents, populations, generation)
        with self._working():
            if self._needs_probes(generation):
                past = [pool.programs for pool in evaluator.opponents.pools]
                self._renew_probes(past if generation > 1 else populations, rng)
            descriptions = [self._describe(role, programs) for role, programs in enumerate(contest.programs)]
        fitness = contest.run(self._settler(contest, descriptions, rng), evaluator.sharing)
        with self._working():
            self._learn(contest, descriptions)
            if self.pooling and not self.model.doubt:
                fitness = [self._pooled(role, marks, descriptions[role]) for role, marks in enumerate(fitness)]
        evaluator.conclude(contest, fitness)
        return fitness

    @contextmanager
    def _working(self) -> Iterator[None]:
        # The matrices are small, and a thread count that varied from machine to machine might change their rounding.
        with self.model.timing(), self._libraries.limit(limits=1, user_api="blas"):
            yield

    def _describe(self, role: int, programs: Programs) -> np.ndarray:
        return describe(self.engine, role, programs, self.state.probes[role])

    def _probes_fit(self) -> bool:
        """A resumed run's do not, if its game has gained senses."""
        return all(len(probes) == seat.input_count for probes, seat in zip(self.state.probes, self.engine.seats))

    def _needs_probes(self, generation: int) -> bool:
        return generation <= 2 or generation % _PROBE_INTERVAL == 0 or not self._probes_fit()

    def _renew_probes(self, programs: Sequence[Programs], rng: np.random.Generator) -> None:
        self.state.probes = draw_probes(self.engine, [programs[0][-1], programs[-1][-1]], self.settings.episodes, rng)
        self.evaluator.referee.count_checks(1)
        first, second = (seat.programs for seat in self.state.seats)
        if len(first):
            described = {"first": self._describe(0, first), "second": self._describe(len(self.gas) - 1, second)}
            self.model.played = replace(self.model.played, **described)

    def _settler(self, contest: Contest, descriptions: Sequence[np.ndarray], rng: np.random.Generator) -> Settle:
        model, trusted = self.model, self.model.consult(contest.generation)

        def play(pairs: np.ndarray, audits: np.ndarray | None = None) -> MatchResults:
            with model.timing(real=True):
                return contest.play(pairs, audits)

        if not model.can_predict or contest.generation == 1:
            return play
        with self._working():
            rated = [model.rate(seat, descriptions[seat % len(descriptions)]) for seat in range(len(model.ensembles))]

        def settle(pairs: np.ndarray) -> MatchResults:
            with model.timing():
                margins, sureness = model.forecast(rated, pairs, rng)
                places = np.argsort(-sureness, kind="stable").argsort()
                sure = places < int(len(pairs) * self.settings.predicted)
                # While in doubt it plays them all, and still checks its predictions so that trust can return.
                skipped = sure & (rng.random(len(pairs)) >= _AUDITED_SHARE) & trusted
                results, success = model.stand_ins(margins)
                model.saved += int(skipped.sum())
            audits = sure[~skipped]
            real = play(pairs[~skipped], audits & trusted)
            model.audit_matches(margins[sure & ~skipped], real.results[audits])
            model.calibrate(margins[~skipped], real.results)
            results[~skipped], success[~skipped] = real.results, real.success
            return MatchResults(pairs, results, np.full_like(results, np.nan), success)

        return settle

    def _learn(self, contest: Contest, descriptions: Sequence[np.ndarray]) -> None:
        model, real = self.model, contest.real
        if len(model.ensembles) > len(self.gas):  # members are rated in the first seat, so each match counts both ways
            real = MatchResults.joined([real, MatchResults(*(array[:, ::-1] for array in real))])
        rng = stream(self.settings.seed, contest.generation, Use.SAMPLING, 1)
        kept = rng.permutation(len(real.pairs))[: model.window]
        a, b = real.pairs[kept].T
        model.remember(Played(descriptions[0][a], descriptions[-1][b], real.results[kept], real.success[kept]))
        for seat, new in zip(self.state.seats, [contest.programs[0].take(a), contest.programs[-1].take(b)]):
            programs = Programs.joined([seat.programs, new])
            seat.programs = programs.take(range(len(programs))[-model.capacity :])

    def _pooled(self, role: int, fitness: np.ndarray, descriptions: np.ndarray) -> np.ndarray:
        ratings = self.model.rate(role, descriptions[: len(fitness)])[0][:, role]
        # Rounding lets the smaller of two that behave alike win. A result that overflowed stays the worst.
        return np.where(np.isnan(fitness), np.nan, ratings.round(4))
