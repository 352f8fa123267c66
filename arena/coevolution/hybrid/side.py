"""One role's view of a run's matches: its own programs against players of the other sides."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product

import numpy as np

from arena.coevolution.hybrid.behaviour import Behaviour
from arena.coevolution.hybrid.terms import Vocabulary
from arena.coevolution.probes import draw_probes
from arena.coevolution.referee import Referee
from arena.gp.programs import Program, Programs
from arena.gp.sums import Algebra
from arena.matches.players import PlayerLike
from arena.matches.runner import Results, Roster
from arena.tournament.lineups import lineup, lineups

_SITUATIONS = 768
_TWIN_SHARE = 0.25
"""Enough to find what pays when both do it. At a half, a program would give way even where nothing can answer it."""


class Side:
    """Wherever it takes `repeats`, each pairing is that many matches long.

    An opponent takes the next side. Any further sides are drawn from the players that `crowd` gives for each.

    With `twins`, a program earns some of its fitness with a copy of itself. No gain that needs both sides to change,
    such as cooperation among defectors, can be found against fixed opponents alone.
    """

    def __init__(
        self, referee: Referee, role: int, crowd: Callable[[int], Roster] = lambda side: (), twins: bool = False
    ) -> None:
        self.referee, self.role, self._crowd, self.twins = referee, role, crowd, twins
        self._sides = sides = referee.engine.sides
        self._further = [side for side in range(sides) if side not in (role, (role + 1) % sides)]
        self.seat = referee.engine.seats[role]
        self.algebra = Algebra(self.seat.language)
        self.vocabulary = Vocabulary(self.seat, self.algebra)
        self.latest: Behaviour
        """What `observe` last gave."""

    def play(
        self,
        mine: Programs,
        theirs: Roster,
        pairs: np.ndarray,
        starts: np.ndarray,
        repeats: int,
        rng: np.random.Generator,
    ) -> Results:
        """`pairs` has a row of indices into `mine` and one into `theirs`. `starts` is as for `Runner.play`."""
        referee = self.referee
        rosters: list[Roster] = lineup(self.role, mine=mine, theirs=theirs, sides=self._sides)
        sides = lineups(self.role, mine=pairs[0], theirs=pairs[1], sides=self._sides)
        for side in self._further:  # rivals that share their starts also share the rest of the line-up
            rosters[side] = self._crowd(side)
            sides[:, side] = rng.integers(len(rosters[side]), size=starts.max() + 1)[starts]
        runner = referee.runner(rosters)
        results = runner.play(sides, int(rng.integers(2**63)), referee.episodes * repeats, starts)
        referee.count(len(sides) * repeats, int(results.steps.sum()))
        return results

    def fitness(
        self,
        mine: Programs,
        theirs: Roster,
        pairs: np.ndarray,
        starts: np.ndarray,
        repeats: int,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Mine, in each of the matches that `play` would play. Twins take some of each match's episodes."""
        referee, episodes = self.referee, self.referee.episodes * repeats
        if not self.twins or episodes == 1:
            return self.play(mine, theirs, pairs, starts, repeats, rng).fitness[:, self.role]
        runner, with_twin = referee.runner([mine, theirs]), max(int(episodes * _TWIN_SHARE), 1)
        results = runner.play(pairs.T, int(rng.integers(2**63)), episodes - with_twin, starts)
        own = referee.runner([mine]).play(pairs[[0, 0]].T, int(rng.integers(2**63)), with_twin, starts)
        referee.count(len(starts) * repeats, int(results.steps.sum() + own.steps.sum()))
        return (1 - _TWIN_SHARE) * results.fitness[:, 0] + _TWIN_SHARE * own.fitness.mean(axis=1)

    @contextmanager
    def selfish(self) -> Iterator[None]:
        """Without twins. The pool needs programs that take what they can, or the leader never learns to answer them."""
        twins, self.twins = self.twins, False
        yield
        self.twins = twins

    def table(
        self, mine: Programs, theirs: Roster, repeats: int, rng: np.random.Generator, same_starts: bool = False
    ) -> np.ndarray:
        """A row of fitness for each of mine. Each opponent has its own starts, so that one lucky set cannot decide."""
        pairs = np.indices((len(mine), len(theirs))).reshape(2, -1)
        starts = np.zeros_like(pairs[1]) if same_starts else pairs[1]
        results = self.fitness(mine, theirs, pairs, starts, repeats, rng).reshape(len(mine), -1)
        finite = np.isfinite(results)
        return np.where(finite, results, results[finite].min(initial=0.0) - 1)  # an overflow never scores well

    def observe(self, program: Program, opponents: Sequence[PlayerLike], rng: np.random.Generator) -> Behaviour:
        """Situations from one match against each opponent."""
        engine, each = self.referee.engine, _SITUATIONS // len(opponents)
        matches = [lineup(self.role, mine=program, theirs=opponent, sides=self._sides) for opponent in opponents]
        for players, side in product(matches, self._further):
            crowd = self._crowd(side)
            players[side] = crowd[int(rng.integers(len(crowd)))]
        drawn = [draw_probes(engine, players, self.referee.episodes, rng, each)[self.role] for players in matches]
        self.referee.count_checks(len(opponents))
        situations = np.concatenate(drawn, axis=1)
        # A stalemate repeats one situation many times, and must not crowd out those that decide the game.
        senses = situations[: self.seat.language.input_registers["noise"]].swapaxes(0, 1)
        keys = [situation.tobytes() for situation in senses]
        counts = Counter(keys)
        chances = np.array([1 / counts[key] for key in keys])
        order = (
            rng.permutation(len(keys))
            if len(counts) == len(keys)
            else rng.choice(len(keys), len(keys), p=chances / chances.sum())
        )
        self.latest = Behaviour(engine, self.role, situations[:, order])
        return self.latest
