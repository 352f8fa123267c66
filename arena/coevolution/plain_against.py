"""The plain method with given opponents: each member meets all of them, and nobody else."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from arena.coevolution.evaluator import Contest, MatchEvaluator
from arena.coevolution.opponents import Opponents, PastChampions
from arena.coevolution.playoff import Plan
from arena.coevolution.referee import Referee
from arena.coevolution.search import Champion, Given
from arena.errors import ArenaError
from arena.evolution.game_settings import GameSettings
from arena.evolution.population import Population, ranking
from arena.evolution.search import PopulationSearch, Record
from arena.evolution.streams import Use
from arena.evolution.trees import tree_ga
from arena.gp.programs import Programs
from arena.matches.players import PlayerLike
from arena.tournament.lineups import lineup, lineups
from arena.tournament.topologies import check_match_count

_MOST_REPEATS = 32


@dataclass
class _Bests(PastChampions):
    """The best of each generation, which nobody meets before the play-off."""

    def update(self, generation: int, drawn: np.ndarray, beaten: np.ndarray, best: Programs) -> None:
        if len(best):
            super().update(generation, drawn[:0], beaten[:0], best)


class _Contest(Contest):
    """Its guests are the given opponents, which may be players of any kind."""

    def __init__(self, evaluator: "_Evaluator", populations: Sequence[Programs], generation: int) -> None:
        super().__init__(evaluator.referee, evaluator.opponents, populations, generation)
        self.guests = [np.arange(len(players)) for players in evaluator.given]
        members = ([own[index] for index in range(len(own))] for own in populations)
        self._runner = self.referee.runner([[*own, *players] for own, players in zip(members, evaluator.given)])


class _Evaluator(MatchEvaluator):
    """It is handed populations only for the `roles` that evolve."""

    def __init__(
        self, referee: Referee, opponents: Opponents, sharing: bool, given: Sequence[Sequence[PlayerLike]]
    ) -> None:
        super().__init__(referee, opponents, sharing)
        self.given, self.roles = given, [role for role, size in enumerate(self.sizes) if size]

    def cost(self, generation: int) -> int:
        return sum(self.sizes[role] * len(self.given[-1 - role]) for role in self.roles)

    def evaluate(self, populations: Sequence[Programs], generation: int) -> list[np.ndarray]:
        by_role = dict(zip(self.roles, populations))
        contest = _Contest(self, [by_role.get(role, Programs.of([])) for role in range(len(self.sizes))], generation)
        fitness = contest.run(contest.play, self.sharing)
        self.conclude(contest, fitness)
        return [fitness[role] for role in self.roles]

    def record(self, populations: Sequence[Population]) -> Record:
        return super().record(populations if len(populations) == len(self.sizes) else [*populations] * 2)


class PlainAgainstSearch(PopulationSearch):
    evaluator: _Evaluator

    def __init__(self, referee: Referee, settings: GameSettings, given: Given) -> None:
        if settings.surrogate or settings.balance:
            idle = "surrogate" if settings.surrogate else "balance"
            raise ArenaError(f"--{idle} needs populations that play each other. Leave out --{idle} or --against.")
        self.referee, self.settings, self.operators = referee, settings, given.operators
        self._opponents, languages = given.opponents[::-1], given.languages
        """Those that each role meets."""
        sizes = [settings.population, settings.second_population or settings.population]
        sizes = [size if opponents else 0 for size, opponents in zip(sizes, self._opponents)]
        self._bests = [_Bests(language, 0) for language in languages]
        evaluator = _Evaluator(
            referee, Opponents(sizes, self._bests, sides=referee.engine.sides), settings.sharing, given.opponents
        )
        check_match_count(evaluator.cost(1))
        gas = []
        for role in evaluator.roles:
            founders, cases = given.founders[role], partial(self._cases, role)
            gas.append(
                tree_ga(languages[role], settings, sizes[role], founders, settings.islands, self.operators, cases)
            )
        super().__init__(gas, evaluator, settings.seed)

    def cost(self, generation: int) -> int:
        matches = (1 + len(self.operators.names)) * super().cost(generation)
        return matches + Plan.allowance(self.spent + matches)

    def finish(self) -> dict[int, Champion]:
        """The latest bests meet the opponents again, from more starts, as each owes its place partly to luck."""
        allowance, champions = Plan.allowance(self.spent) // len(self.evaluator.roles), {}
        for role in self.evaluator.roles:
            bests, matches = self._bests[role], allowance // len(self._opponents[role])
            entrants = min(self.settings.playoff, len(bests.programs), max(matches // 4, 1))
            places = np.arange(len(bests.programs))[::-1][:entrants]
            if entrants > 1:
                programs, repeats = bests.programs.take(places), min(matches // entrants, _MOST_REPEATS)
                with self.referee.checking():
                    tables = [self._table(role, programs, repeat, Use.PLAYOFF) for repeat in range(repeats)]
                places = places[ranking(np.mean(tables, axis=(0, 2)), programs.sizes, 1)]
            about = f"the best of generation {bests.archive.generations[places[0]]} won the play-off"
            champions[role] = Champion(bests.programs[int(places[0])], about)
        return champions

    def _cases(self, role: int, members: Programs) -> np.ndarray:
        results = self._table(role, members, int(self._bests[role].archive.generations[-1]), Use.CASES)
        return np.where(np.isfinite(results), results, np.finfo(np.float32).min)

    def _table(self, role: int, members: Programs, starts: int, use: Use) -> np.ndarray:
        """A row for each member, with its result against each opponent."""
        opponents, sides = self._opponents[role], self.referee.engine.sides
        runner = self.referee.runner(lineup(role, mine=members, theirs=opponents, sides=sides))
        pairs = lineups(role, mine=np.arange(len(members))[:, None], theirs=np.arange(len(opponents)), sides=sides)
        return self.referee.play(runner, pairs, starts, use=use).results[:, role].reshape(len(members), -1)
