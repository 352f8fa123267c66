"""The plain method: one population for each role, which meets its peers under a topology and its past champions."""

from functools import partial

import numpy as np

from arena.coevolution.evaluator import MatchEvaluator
from arena.coevolution.opponents import Opponents, PastChampions
from arena.coevolution.playoff import Plan, play_off
from arena.coevolution.referee import Referee
from arena.coevolution.search import Champion, Given
from arena.errors import ArenaError
from arena.evolution.game_settings import GameSettings
from arena.evolution.population import Members
from arena.evolution.search import PopulationSearch
from arena.evolution.streams import Use, stream
from arena.evolution.trees import tree_ga
from arena.gp.programs import Programs
from arena.tournament.groups import topology_for
from arena.tournament.lineups import lineups
from arena.tournament.topologies import check_match_count

_OUTRUNNING = 0.95
"""With `balance`, a population that takes more than this share of points waits for the other."""
_LEAST_CASES = 8
"""The opponents that every member meets when its results by case are asked for, unless `opponents` is more."""


class PlainSearch(PopulationSearch):
    evaluator: MatchEvaluator

    def __init__(self, referee: Referee, settings: GameSettings, given: Given) -> None:
        languages, founders, _, operators = given
        self.referee, self.settings, self.operators = referee, settings, operators
        if len(languages) == 1 and settings.second_population:
            raise ArenaError(f"{referee.engine.game.name} has one role, so it has no second population.")
        self.sides = sides = referee.engine.sides
        self.sizes = [settings.population, *[settings.second_population or settings.population] * (len(languages) - 1)]
        gas = [
            tree_ga(language, settings, size, founders[role], settings.islands, operators, partial(self._cases, role))
            for role, (language, size) in enumerate(zip(languages, self.sizes))
        ]
        topology = topology_for(settings.topology, self.sizes, settings.opponents, sides, referee.by_score)
        check_match_count(topology.matches)
        # By score, a champion that yields little to anyone is no challenge to rise to, but only a poor partner.
        unbeaten = settings.archive_choice == "unbeaten" and not referee.by_score
        guests = settings.archive if sides > 1 else 0
        self.champions = [PastChampions(language, guests, favour_unbeaten=unbeaten) for language in languages]
        evaluator = MatchEvaluator(referee, Opponents(self.sizes, self.champions, topology, sides), settings.sharing)
        surrogate = None
        if settings.surrogate:
            from arena.coevolution.screening import MatchScreening  # scikit-learn is slow to import

            surrogate = MatchScreening(gas, evaluator, settings)
        super().__init__(gas, evaluator, settings.seed, surrogate)

    def cost(self, generation: int) -> int:
        for_cases = len(self.operators.names) * sum(self.sizes) * self._case_count(generation)
        matches = super().cost(generation) + for_cases
        return matches + Plan.reserve(
            self.spent + matches, len(self.sizes), min(self.settings.playoff, generation), self.sides
        )

    def ask(self, index: int, generation: int) -> Members:
        is_race = len(self.sizes) == 2 and not self.referee.by_score
        if self.settings.balance and is_race and self.evaluator.state.win_shares[index] > _OUTRUNNING:
            return self.optimizers[index].population.members
        return super().ask(index, generation)

    def finish(self) -> dict[int, Champion]:
        programs = [pool.programs for pool in self.champions]
        plan = Plan.after(self.spent, len(programs), min(self.settings.playoff, len(programs[0])), self.sides)
        champions = {}
        for role, (pool, place) in enumerate(zip(self.champions, play_off(self.referee, plan, programs))):
            about = f"the best of generation {pool.archive.generations[place]} won the play-off"
            champions[role] = Champion(pool.programs[place], about)
        return champions

    def _case_count(self, champions: int) -> int:
        return min(max(self.settings.opponents, _LEAST_CASES) if self.sides > 1 else 1, champions)

    def _cases(self, role: int, members: Programs) -> np.ndarray:
        """Results against some of the other role's past champions. Peers will not do, as each member meets others."""
        rivals = self.champions[-1 - role]
        generation, count = int(rivals.archive.generations[-1]), self._case_count(len(rivals.programs))
        drawn = stream(self.seed, generation, Use.CASES, role).choice(len(rivals.programs), count, replace=False)
        pools = self.referee.engine.for_each_seat(self.champions)
        runner = self.referee.runner(
            [members if side == role else pool.programs.take(drawn) for side, pool in enumerate(pools)]
        )
        pairs = lineups(role, mine=np.arange(len(members))[:, None], theirs=np.arange(count), sides=self.sides)
        results = self.referee.play(runner, pairs, generation, use=Use.CASES).results[:, role]
        return np.where(np.isfinite(results), results, np.finfo(np.float32).min).reshape(len(members), count)
