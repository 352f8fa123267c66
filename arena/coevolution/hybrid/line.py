"""The search for one role: a leader that is improved in every generation, and challengers that take turns."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace

import numpy as np

from arena.coevolution.hybrid.effort import Effort
from arena.coevolution.hybrid.finishing import pruned, soundest
from arena.coevolution.hybrid.improving import improve, polish
from arena.coevolution.hybrid.pool import CAPACITY, FixedPool, WeightedPool, soundness
from arena.coevolution.hybrid.side import Side
from arena.coevolution.hybrid.tuning import Tuned
from arena.evolution.ga import Evaluated, GeneticAlgorithm
from arena.gp.language import Language
from arena.gp.programs import Program, Programs
from arena.matches.runner import Results

LOGGED_MATCHES = 4
_FINE = 0.4
_SELF_PLAY = 0.1
_FINALISTS = 8
_SEEDS = 8
_RIVAL_ROUNDS = _EXPLOITER_ROUNDS = 4
_WIDE_SHARE = 0.3
"""The share of a response's generations that meet the pool. The others meet the other role's leader."""
_MOST_RESPONSE_GENERATIONS = 60
_RESPONSE_FINALISTS, _RESPONSE_OPPONENTS = 12, 4


def _nobody() -> Programs:
    return Programs.of([])


@dataclass
class Candidate:
    """A program that is being improved."""

    programs: Programs = field(default_factory=_nobody)
    """Just one, or none."""
    rounds: int = 0


@dataclass
class LineState:
    language: Language
    pool: WeightedPool
    leader: Candidate = field(default_factory=Candidate)
    rival: Candidate = field(default_factory=Candidate)
    exploiter: Candidate = field(default_factory=Candidate)
    rival_behind: int = 0
    """The rounds for which the rival has failed to pass the leader."""
    waiting: Programs = field(default_factory=_nobody)
    """The next rivals."""
    seeds: Programs = field(default_factory=_nobody)
    """The winners of the latest populations, from which the next one starts."""
    trials: Evaluated = field(default_factory=lambda: Evaluated(_nobody(), np.empty(0)))
    """The leader's latest."""
    finalists: Programs = field(default_factory=_nobody)
    """The latest leaders."""


class Line:
    """`new_ga` makes a population from some founders. `pool` has this role's opponents."""

    def __init__(
        self, side: Side, pool: WeightedPool, new_ga: Callable[[list[Program]], GeneticAlgorithm], max_nodes: int
    ) -> None:
        self.side, self.new_ga, self.max_nodes = side, new_ga, max_nodes
        self.state = LineState(side.seat.language, pool)

    @property
    def leader(self) -> Program:
        return self.state.leader.programs[0]

    def start_from(self, winners: Programs, repeats: int, rng: np.random.Generator) -> None:
        """The soundest of the first populations' winners leads. A blank program and the runner-up will challenge it."""
        state = self.state
        order = np.argsort(-soundness(self.side.table(winners, state.pool.players, repeats, rng)), kind="stable")
        state.seeds, state.finalists, state.leader = (
            winners,
            winners.take(order[:1]),
            Candidate(winners.take(order[:1])),
        )
        state.waiting = Programs.joined([self._blank(), winners.take(order[1:2])])

    def improve_leader(self, effort: Effort, rng: np.random.Generator) -> Program:
        state = self.state
        meets_itself = self.side.referee.engine.symmetric and not isinstance(state.pool, FixedPool)
        state.leader, tuned = self._improved(state.leader, state.pool, effort, rng, _SELF_PLAY * meets_itself)
        if tuned:
            state.trials = tuned.trials
        state.finalists = _with_latest(state.finalists, self.leader, _FINALISTS)
        return self.leader

    def challenge(self, target: Program | None, effort: Effort, rng: np.random.Generator) -> Program:
        """A round for the rival, who leads if it proves the sounder. One that stays behind gives way to a new one."""
        state = self.state
        if not len(state.rival.programs):
            if not len(state.waiting):
                state.waiting = Programs.of([self.respond(target, effort, rng)])
                return state.waiting[0]
            state.rival, state.rival_behind = Candidate(state.waiting.take([0])), 0
            state.waiting = state.waiting.take(range(1, len(state.waiting)))
        # The pool's weights are the leader's, so the rival gets a copy.
        state.rival, _ = self._improved(state.rival, copy(state.pool), effort, rng)
        rival = state.rival.programs[0]
        marks = soundness(
            self.side.table(Programs.of([self.leader, rival]), state.pool.players, 2 * effort.repeats, rng)
        )
        state.rival_behind += 1
        if marks[1] > marks[0]:
            state.leader, state.rival, state.rival_behind = state.rival, state.leader, 0
            state.finalists = _with_latest(state.finalists, rival, _FINALISTS)
        if state.rival_behind >= _RIVAL_ROUNDS:
            state.rival = Candidate()
        return rival

    def exploit(self, target: Program, effort: Effort, rng: np.random.Generator) -> Program:
        """A round for a program that began blank, and meets only the other role's leader, to find its weak spots."""
        state = self.state
        if state.exploiter.rounds % _EXPLOITER_ROUNDS == 0:
            state.exploiter = Candidate(self._blank())
        state.exploiter, _ = self._improved(state.exploiter, FixedPool(state.pool.language, [target]), effort, rng)
        return state.exploiter.programs[0]

    def respond(self, target: Program | None, effort: Effort, rng: np.random.Generator) -> Program:
        """The winner of a population that evolves against the target and the pool. It can find what tuning cannot."""
        state, ga = self.state, self.new_ga([self.state.seeds[index] for index in range(len(self.state.seeds))])

        def opponent() -> list:
            is_wide = target is None or rng.random() < _WIDE_SHARE
            return [state.pool.players[state.pool.draw(1, rng)[0]] if is_wide else target]

        generations = max(2 * effort.pairs * effort.steps * effort.repeats // ga.size, 1)
        repeats = min(-(-generations // _MOST_RESPONSE_GENERATIONS), effort.repeats)
        for _ in range(generations // repeats):
            members = ga.ask(rng)
            ga.tell(members, self.side.table(members, opponent(), repeats, rng)[:, 0])
        best = ga.population.members.take(ga.population.best(_RESPONSE_FINALISTS))
        opponents = [player for _ in range(_RESPONSE_OPPONENTS) for player in opponent()]
        winner = best[int(self.side.table(best, opponents, effort.repeats, rng).mean(axis=1).argmax())]
        state.seeds = _with_latest(state.seeds, winner, _SEEDS)
        return winner

    def meet_pool(self, rng: np.random.Generator) -> Results:
        """A few matches of the leader's, for the log."""
        pool = self.state.pool
        pairs = np.stack([np.zeros(LOGGED_MATCHES, int), pool.draw(LOGGED_MATCHES, rng)])
        with self.side.referee.checking():
            return self.side.play(self.state.leader.programs, pool.players, pairs, np.arange(LOGGED_MATCHES), 1, rng)

    def most_matches(self, effort: Effort, population: int) -> int:
        """In one generation."""
        opponents = max(min(len(self.state.pool) + 2, CAPACITY), len(self.state.pool))
        deciding = max(4 * opponents, _RESPONSE_FINALISTS * _RESPONSE_OPPONENTS) * effort.repeats
        return effort.matches(opponents) + max(effort.matches(opponents), population) + deciding

    def champion(self, matches: int, effort: Effort, rng: np.random.Generator) -> Program:
        state = self.state
        best = state.finalists[soundest(self.side, state.finalists, state.pool, matches // 6, rng)]
        best = pruned(self.side, best, state.pool, matches // 6, rng)
        steps = int(effort.steps * (matches * 2 // 3 - 100) / effort.matches(len(state.pool)))
        if steps < 12 or not _FINE:
            return best
        return polish(
            self.side, best, state.pool, replace(effort, steps=steps, fineness=effort.fineness * _FINE), rng, 0.0
        )

    def _improved(
        self, candidate: Candidate, pool: WeightedPool, effort: Effort, rng: np.random.Generator, self_play: float = 0.0
    ) -> tuple[Candidate, Tuned | None]:
        is_new = candidate.rounds == 0
        program, tuned = improve(
            self.side, candidate.programs[0], pool, effort, self.max_nodes, rng, is_new=is_new, self_play=self_play
        )
        return Candidate(Programs.of([program]), candidate.rounds + 1), tuned

    def _blank(self) -> Programs:
        return Programs.of([self.side.algebra.to_program(((),) * len(self.state.language.outputs))])


def _with_latest(programs: Programs, program: Program, most: int) -> Programs:
    return Programs.joined([programs.take(range(len(programs))[1 - most :]), Programs.of([program])])
