"""Fitness from matches. Lists here have an entry for each role."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from arena.coevolution.fitness import MatchResults, fitness_from
from arena.coevolution.opponents import Opponents, Pool
from arena.coevolution.referee import Referee
from arena.evolution.figures import diversity, loggable, tied_share
from arena.evolution.population import Population, ranking
from arena.evolution.search import Record
from arena.evolution.streams import Use, stream
from arena.gp.printing import to_lines
from arena.gp.programs import Programs

Settle = Callable[[np.ndarray], MatchResults]
"""Gives the results of pairs, whether by playing them or by predicting them."""


class Contest:
    """The matches of one generation."""

    def __init__(
        self, referee: Referee, opponents: Opponents, populations: Sequence[Programs], generation: int
    ) -> None:
        self.referee, self.opponents, self.generation = referee, opponents, generation
        self.guests = opponents.draw(referee.seed, generation)
        self.programs = [
            Programs.joined([members, pool.programs.take(drawn)])
            for members, pool, drawn in zip(populations, opponents.pools, self.guests)
        ]
        """Each role's members, and then its guests."""
        self._runner = referee.runner(self.programs)
        self._played: list[MatchResults] = []

    def play(self, pairs: np.ndarray, checks: np.ndarray | None = None) -> MatchResults:
        self._played.append(self.referee.play(self._runner, pairs, self.generation, checks))
        return self._played[-1]

    def run(self, settle: Settle, sharing: bool) -> list[np.ndarray]:
        """Settle every match, and return fitness."""
        batches = []

        def results_of(pairs: np.ndarray) -> np.ndarray:
            batches.append(settle(pairs))
            return batches[-1].results

        rng = stream(self.referee.seed, self.generation, Use.PAIRING)
        levels = self.opponents.meet(results_of, [len(drawn) for drawn in self.guests], rng)
        self.settled = MatchResults.joined(batches)
        if self.referee.by_score:
            self.settled = self.settled.by_score(len(self.opponents.sizes))
        self.real = MatchResults.joined(self._played)
        """Those of the `settled` matches that were really played."""
        return fitness_from(self.settled, self.opponents.sizes, sharing, levels)


@dataclass
class Standing:
    referee: Referee
    pools: list[Pool]
    win_shares: np.ndarray
    """Each role's share of points in the last generation: against its peers, if it met any."""


class MatchEvaluator:
    def __init__(self, referee: Referee, opponents: Opponents, sharing: bool = False) -> None:
        self.referee, self.opponents, self.sharing, self.sizes = referee, opponents, sharing, opponents.sizes
        self.state = Standing(referee, list(opponents.pools), np.full(len(self.sizes), 0.5))
        self.best: dict[int, int] = {}
        """For each role that has members, the index of the last generation's best."""

    @property
    def spent(self) -> int:
        return self.referee.state.spent

    def cost(self, generation: int) -> int:
        return self.opponents.matches

    def evaluate(self, populations: Sequence[Programs], generation: int) -> list[np.ndarray]:
        contest = Contest(self.referee, self.opponents, populations, generation)
        fitness = contest.run(contest.play, self.sharing)
        self.conclude(contest, fitness)
        return fitness

    def conclude(self, contest: Contest, fitness: Sequence[np.ndarray]) -> None:
        """Find each role's best, and let the pools learn from the generation."""
        self._real = real = contest.real
        self._have_played = real.have_played(self.sizes)
        counted = ~real.with_guests(self.sizes) if self.opponents.peers else slice(None)
        self.state.win_shares = real.success[counted].mean(axis=0)[: len(self.sizes)]
        for role, (pool, programs, drawn) in enumerate(zip(self.opponents.pools, contest.programs, contest.guests)):
            best = np.flatnonzero(self._have_played[role])  # only one that has really played can be the best
            if len(best):
                best = best[ranking(fitness[role][best], programs.sizes[best], 1)]
                self.best[role] = int(best[0])
            side = -1 if self.referee.engine.symmetric else role
            beaten = contest.settled.beaten(self.sizes[role] + np.arange(len(drawn)), side)
            pool.update(contest.generation, drawn, beaten, programs.take(best))

    def record(self, populations: Sequence[Population]) -> Record:
        scores, roles = self._real.means(self.sizes, self._real.scores), {}
        for role, best in self.best.items():
            seat, population = self.referee.engine.seats[role], populations[role]
            roles[seat.role.name] = {
                "mean_score": loggable(scores[role][self._have_played[role]].mean(), 4),
                "best_score": loggable(scores[role][best], 4),
                "win_share": loggable(self.state.win_shares[role], 4) if len(self.sizes) > 1 else 0.5,
                "fitness_ties": loggable(tied_share(population.fitness), 4),
                "mean_nodes": loggable(population.sizes.mean(), 4),
                "best_nodes": int(population.sizes[best]),
                "diversity": diversity(population.members),
                "program": to_lines(seat.language, population.members[best]),
            }
        return {"matches": self.spent, "roles": roles}
