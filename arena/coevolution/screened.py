"""Coevolution in which a surrogate chooses among surplus children, stands in for sure matches and pools results."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from arena.coevolution.evaluator import Coevolution
from arena.evolution.loop import Use, nested, part, stream
from arena.evolution.scoring import Meetings
from arena.evolution.settings import GameSettings
from arena.evolution.surrogate_settings import brood_size
from arena.gp.programs import Program, Programs
from arena.matches.engine import Engine
from arena.matches.runner import Runner
from arena.store.runs import Arrays
from arena.surrogate.forecasting import Forecaster, Played
from arena.surrogate.likeness import first_of_each, worth_trying
from arena.surrogate.payoff import Payoff
from arena.surrogate.probes import describe, draw_probes

_AUDITED_SHARE = 0.2
_LEAST_WINDOW, _MOST_WINDOW = 256, 1_024
_PROBE_INTERVAL = 10
"""Generations from one set of probes to the next, as better strategies get into other situations."""


class ScreenedCoevolution(Coevolution):
    def __init__(
        self, engine: Engine, settings: GameSettings, threads: int, founders: Mapping[str, Sequence[Program]]
    ) -> None:
        super().__init__(engine, settings, threads, founders)
        self.broods = [brood_size(size, settings) for size in self.sizes]
        matches = self.topology.matches + settings.archive * sum(self.sizes)
        window, coin = min(max(2 * matches, _LEAST_WINDOW), _MOST_WINDOW), settings.predictor == "coin"
        self.forecaster = Forecaster(len(self.sizes), window, settings.alpha, settings.min_accuracy, coin)
        # Ratings can replace only mean results, and only if the SVMs see all of a generation's matches.
        is_mean = settings.topology != "single-elimination" and not settings.sharing
        self.pools = settings.pooling and is_mean and matches <= window and not coin
        self.probes: list[np.ndarray] = []
        self.players = [Programs.of([])] * 2
        """A and B of each remembered match, kept so that new probes can describe them again."""
        self._descriptions: list[np.ndarray] = []
        self._libraries = ThreadpoolController()

    def cost(self, generation: int) -> int:
        return self._with_playoff(self._scheduled(generation) + _draws_probes(generation), generation)

    @contextmanager
    def _working(self) -> Iterator[None]:
        # The matrices are small, and a thread count that varied from machine to machine might change their rounding.
        with self.forecaster.timing(), self._libraries.limit(limits=1, user_api="blas"):
            yield

    def _describe(self, role: int, programs: Programs) -> np.ndarray:
        return describe(self.engine, role, programs, self.probes[role])

    def _offspring(self, role: int, population: Programs, fitness: np.ndarray, rng: np.random.Generator) -> Programs:
        genome, forecaster = self.genomes[role], self.forecaster
        if forecaster.doubt or self.settings.surplus == 1:
            return genome.breed(population, fitness, rng)
        with self._working():
            brood, elites = genome.breed(population, fitness, rng, self.broods[role]), genome.elites
            descriptions = self._describe(role, brood)
            children = first_of_each(descriptions)
            children = children[children >= elites]
            terms, novelty = forecaster.rate(role, descriptions[children])
            promise = rng.random(len(children)) if forecaster.coin else terms[:, role]
            repeats = np.setdiff1d(np.arange(elites, len(brood)), children)
            order = np.concatenate([np.arange(elites), children[worth_trying(promise, novelty)], repeats])
            forecaster.screened += len(brood) - genome.size
            return brood.take(order[: genome.size])

    def _referee(self, programs: Sequence[Programs], generation: int) -> Callable[[np.ndarray], Meetings]:
        forecaster, rng = self.forecaster, stream(self.settings.seed, generation, Use.TASK)
        runner, trusted = Runner(self.engine, programs, self.threads), forecaster.consult(generation)
        with self._working():
            if _draws_probes(generation):
                self._renew_probes(self.champions if generation > 1 else programs, rng)
            self._descriptions = [self._describe(role, own) for role, own in enumerate(programs)]
            can_predict = forecaster.can_predict and generation > 1
            rated = [forecaster.rate(role, rows) for role, rows in enumerate(self._descriptions) if can_predict]

        def play(pairs: np.ndarray, audits: np.ndarray | None = None) -> Meetings:
            with forecaster.timing("real"):
                return self._play(runner, pairs, generation, audits)

        def settle(pairs: np.ndarray) -> Meetings:
            if not rated:
                return play(pairs)
            with forecaster.timing():
                margins, sureness = forecaster.forecast(rated, pairs, rng)
                places = np.argsort(-sureness, kind="stable").argsort()
                sure = places < int(len(pairs) * self.settings.predicted)
                # While in doubt it plays them all, and still checks its predictions so that trust can return.
                skipped = sure & (rng.random(len(pairs)) >= _AUDITED_SHARE) & trusted
                results, success = forecaster.stand_ins(margins)
                forecaster.saved += int(skipped.sum())
            audits = sure[~skipped]
            real = play(pairs[~skipped], audits & trusted)
            forecaster.audit_matches(margins[sure & ~skipped], real.results[audits])
            forecaster.calibrate(margins[~skipped], real.results)
            results[~skipped], success[~skipped] = real.results, real.success
            return Meetings(pairs, results, np.full_like(results, np.nan), success)

        return settle

    def _renew_probes(self, programs: Sequence[Programs], rng: np.random.Generator) -> None:
        self.probes = draw_probes(self.engine, [programs[0][-1], programs[-1][-1]], self.settings.episodes, rng)
        self.spent, self.checks = self.spent + 1, self.checks + 1
        if len(self.players[0]):
            first, second = self._describe(0, self.players[0]), self._describe(len(self.sizes) - 1, self.players[1])
            self.forecaster.played = self.forecaster.played._replace(first=first, second=second)

    def _revised(self, fitness: list[np.ndarray], programs: Sequence[Programs], generation: int) -> list[np.ndarray]:
        forecaster, real = self.forecaster, Meetings.joined(self._real)
        with self._working():
            kept = stream(self.settings.seed, generation, Use.TASK, 1).permutation(len(real.pairs))[: forecaster.window]
            (a, b), rows = real.pairs[kept].T, self._descriptions
            forecaster.remember(Played(rows[0][a], rows[-1][b], real.results[kept], real.success[kept]))
            for seat, new in enumerate([programs[0].take(a), programs[-1].take(b)]):
                players = Programs.joined([self.players[seat], new])
                self.players[seat] = players.take(range(len(players))[-forecaster.capacity :])
            if forecaster.doubt or not self.pools:
                return fitness
            ratings = [forecaster.rate(role, rows[role][:size])[0][:, role] for role, size in enumerate(self.sizes)]
            # Rounding lets the smaller of two that behave alike win. A result that overflowed stays the worst.
            return [np.where(np.isnan(own), np.nan, rating.round(4)) for own, rating in zip(fitness, ratings)]

    def payoff(self) -> Payoff:
        return self.forecaster.payoff(self.spent, "matches")

    def record(self, populations: Sequence[Programs], fitness: Sequence[np.ndarray]) -> dict[str, Any]:
        return super().record(populations, fitness) | {"surrogate": self.forecaster.record()}

    def pack(self) -> Arrays:
        arrays = super().pack() | nested("surrogate", self.forecaster.pack()) | {"checks": np.array(self.checks)}
        for seat, players in enumerate(self.players):
            arrays |= nested(f"players{seat}", self.genomes[-seat].pack(players))
        return arrays | {f"probes{role}": probes for role, probes in enumerate(self.probes)}

    def unpack(self, arrays: Arrays) -> None:
        super().unpack(arrays)
        self.forecaster.unpack(part("surrogate", arrays))
        self.checks = int(arrays["checks"])
        self.players = [self.genomes[-seat].unpack(part(f"players{seat}", arrays)) for seat in range(2)]
        self.probes = [arrays[f"probes{role}"] for role in range(len(self.sizes))]


def _draws_probes(generation: int) -> bool:
    return generation <= 2 or generation % _PROBE_INTERVAL == 0
