"""Chooses a run's champions among its past ones, as the latest may have forgotten much.

A round robin picks a few finalists, who then meet every entrant again on more starts. A strategy is judged on its
mean result and on its worst results alike, so one that some rival can exploit does not win by crushing the weak.
Every opponent is met from other starts, or the luck of a few starts would choose among close rivals.

Where the game is judged by score, the worst results do not count apart: the safest strategy trusts nobody. With two
roles the result with the other champion counts in their place, as the two may rest on a convention that they share.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.coevolution.referee import Referee
from arena.evolution.population import ranking
from arena.evolution.streams import Use, stream
from arena.gp.programs import Programs
from arena.tournament.lineups import lineups
from arena.tournament.topologies import Topology

_SHARE_OF_RUN = 0.06
_FINALISTS_SHARE = _WORST_SHARE = 1 / 8
_MOST_REPEATS = 12


class Plan(NamedTuple):
    roles: int
    entrants: int
    repeats: int
    """The matches that a finalist plays against each entrant."""
    sides: int = 2

    @classmethod
    def after(cls, spent: int, roles: int, most_entrants: int, sides: int = 2) -> "Plan":
        """The largest play-off that costs a small share of the `spent` matches of the run."""
        allowance = cls.allowance(spent, roles)
        plan = cls(roles, most_entrants, 0, sides)
        while plan.entrants > 2 and plan.matches > allowance / 2:
            plan = plan._replace(entrants=plan.entrants - 1)
        repeats = (allowance - plan.matches) // (roles * plan.finalists * plan.entrants)
        return plan._replace(repeats=min(repeats, _MOST_REPEATS))

    @classmethod
    def reserve(cls, spent: int, roles: int, most_entrants: int, sides: int = 2) -> int:
        """The most matches that the play-off can need after `spent` matches or fewer."""
        return min(cls.allowance(spent, roles), cls(roles, most_entrants, _MOST_REPEATS, sides).matches)

    @staticmethod
    def allowance(spent: int, roles: int = 2) -> int:
        return max(int(spent * _SHARE_OF_RUN), 4 if roles <= 2 else 4 * roles)  # enough for two entrants a role

    @property
    def finalists(self) -> int:
        return max(int(self.entrants * _FINALISTS_SHARE), 2)

    @property
    def round_robin(self) -> Topology:
        return Topology("round-robin", [self.entrants] * self.roles)

    @property
    def matches(self) -> int:
        finals = self.roles * self.finalists * self.entrants * self.repeats
        first_stage = self.round_robin.matches if self.sides == 2 else self.roles * self.entrants**2
        return first_stage + finals if self.entrants > 1 else 0


def play_off(referee: Referee, plan: Plan, champions: Sequence[Programs]) -> list[int]:
    """For each role, the winner's index in `champions`. The entrants are spread evenly over them."""
    places = np.linspace(len(champions[0]) - 1, 0, plan.entrants).round().astype(int)
    if plan.entrants == 1:
        return [int(places[0])] * plan.roles
    runner = referee.runner([programs.take(places) for programs in champions])
    referee.count_checks(plan.matches)

    def play(pairs: np.ndarray, starts: int, repeats: int = 1) -> np.ndarray:
        return runner.play(pairs, (referee.seed, starts, Use.PLAYOFF), referee.episodes * repeats).fitness * repeats

    def play_in_rounds(pairs: np.ndarray) -> np.ndarray:
        """Each entrant plays at most once a round, so all get the same starts in the end."""
        results, rounds = np.empty(pairs.shape), pairs.sum(axis=1) % plan.entrants
        for number in np.unique(rounds).tolist():
            results[rounds == number] = play(pairs[rounds == number], number)
        return results

    def against(role: int, entrants: np.ndarray, other: int, starts: int, repeats: int = 1) -> np.ndarray:
        """Entrant `other` takes all the other sides. With one side, only the starts differ."""
        return play(lineups(role, mine=entrants, theirs=other, sides=plan.sides), starts, repeats)[:, role]

    tables = np.zeros((plan.roles, plan.entrants, plan.entrants))  # [role, entrant, opponent]
    if plan.sides == 2:
        round_robin = plan.round_robin.run(play_in_rounds, stream(referee.seed, 0, Use.PLAYOFF))
        first, second = round_robin.pairs.T
        tables[0, first, second], tables[-1, second, first] = round_robin.results.T
        if referee.engine.symmetric:  # nobody has met itself, which counts as an average result
            np.fill_diagonal(tables[0], round_robin.results.mean())
    else:
        for role, other in np.ndindex(plan.roles, plan.entrants):
            tables[role, :, other] = against(role, np.arange(plan.entrants), other, starts=other)
    winners: list[int] = []

    def best(results: np.ndarray, entrants: np.ndarray, count: int) -> np.ndarray:
        if not referee.by_score:
            return entrants[_soundest(results, count)]
        if plan.roles == 1:
            return entrants[_best_earners(results, None, count)]
        # The first role's partner is the best of its own generation, and any other's is the first's winner.
        return entrants[_best_earners(results, np.full_like(entrants, winners[0]) if winners else entrants, count)]

    for role, table in enumerate(tables):
        finalists = best(table, np.arange(plan.entrants), plan.finalists)
        totals = table[finalists]
        for other in range(plan.entrants if plan.repeats else 0):
            totals[:, other] += against(role, finalists, other, plan.entrants + other, plan.repeats)
        winners.append(int(best(totals, finalists, 1)[0]))
    return places[winners].tolist()


def _best_earners(results: np.ndarray, partners: np.ndarray | None, count: int) -> np.ndarray:
    """As `_soundest`. `partners` has a column for each row."""
    results, rows = np.where(np.isfinite(results), results, np.nan), np.arange(len(results))
    return ranking(results.mean(axis=1) + (0 if partners is None else results[rows, partners]), rows, count)


def _soundest(results: np.ndarray, count: int) -> np.ndarray:
    """The best `count` rows; of equals, the earlier."""
    results = np.where(np.isfinite(results), results, np.nan)
    worst = np.sort(results, axis=1)[:, : max(int(results.shape[1] * _WORST_SHARE), 1)]
    return ranking(results.mean(axis=1) + worst.mean(axis=1), np.arange(len(results)), count)
