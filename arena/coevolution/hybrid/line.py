"""The search for one role: a leader that is improved in every generation, and challengers that take turns."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace

import numpy as np

from arena.coevolution.hybrid.effort import EVEN_SHARE, Effort
from arena.coevolution.hybrid.finishing import champion
from arena.coevolution.hybrid.improving import improve
from arena.coevolution.hybrid.judging import judge, matches_to_judge
from arena.coevolution.hybrid.pool import CAPACITY, FixedPool, WeightedPool, soundness
from arena.coevolution.hybrid.side import Side
from arena.coevolution.hybrid.tuning import Tuned
from arena.evolution.ga import Evaluated, GeneticAlgorithm
from arena.gp.language import Language
from arena.gp.programs import Program, Programs
from arena.matches.players import PlayerLike
from arena.matches.runner import Results

LOGGED_MATCHES = 4
_CLEARLY = 1.5
"""Standard errors."""
_FINER, _COARSER, _FINEST = 0.7, 1.3, 1e-4
"""Steps stay as they are while about four rounds in ten are undone."""
_SELF_PLAY = 0.1
_FINALISTS = _SEEDS = 8
_PATIENCE = 3
"""The rounds for which a rival may fail to come nearer to the leader."""
_EXPLOITER_ROUNDS = 3
_WIDE_SHARE = 0.7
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
    exploiters: int = 0
    """How many have begun."""
    fineness: float = 1.0
    """Of the leader's rounds."""
    rival_best: float = 0.0
    """The nearest that the rival has come to the leader."""
    rival_stalled: int = 0
    """The rounds since then."""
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
        """The soundest of the first populations' winners leads. The runner-up and a blank program will challenge it."""
        state = self.state
        results = self.side.table(winners, state.pool.players, repeats, rng)
        order = np.argsort(-soundness(results, EVEN_SHARE, self.side.referee.by_score), kind="stable")
        state.seeds, state.finalists = winners, winners.take(order[:1])
        state.leader = Candidate(state.finalists)
        state.waiting = Programs.joined([self._blank(), winners.take(order[1:2])])

    def improve_leader(self, effort: Effort, rng: np.random.Generator) -> Program:
        """A round that clearly does harm is undone, and makes the next ones finer. A precise game needs fine steps."""
        state = self.state
        effort = replace(effort, fineness=state.fineness)
        meets_itself = self.side.referee.engine.symmetric and not isinstance(state.pool, FixedPool)
        improved, tuned = self._improved(state.leader, state.pool, effort, rng, _SELF_PLAY * meets_itself)
        state.trials = tuned.trials if tuned else state.trials
        gain, luck = self._lead_of(improved, effort, rng)
        if gain < -_CLEARLY * luck:
            state.fineness = max(state.fineness * _FINER, _FINEST)
        else:
            state.leader, state.fineness = improved, min(state.fineness * _COARSER, 1.0)
            state.finalists = _with_latest(state.finalists, self.leader, _FINALISTS)
        return improved.programs[0]

    def challenge(self, target: Program | None, effort: Effort, rng: np.random.Generator) -> Program:
        """A round for the rival, who leads if it proves the sounder. One that has stopped gaining gives way."""
        state = self.state
        if not len(state.rival.programs):
            if not len(state.waiting):
                return self.respond(target, effort, rng)
            state.rival, state.rival_best, state.rival_stalled = Candidate(state.waiting.take([0])), -np.inf, 0
            state.waiting = state.waiting.take(range(1, len(state.waiting)))
        # The pool's weights are the leader's, so the rival gets a copy.
        state.rival, _ = self._improved(state.rival, copy(state.pool), effort, rng)
        rival = state.rival.programs[0]
        lead, luck = self._lead_of(state.rival, effort, rng)
        state.rival_stalled = 0 if lead > state.rival_best else state.rival_stalled + 1
        state.rival_best = max(lead, state.rival_best)
        if lead > luck / 2:
            state.leader, state.rival, state.rival_best = state.rival, state.leader, -lead
            state.finalists = _with_latest(state.finalists, rival, _FINALISTS)
        elif state.rival_stalled >= _PATIENCE:
            state.rival = Candidate()
        return rival

    def _lead_of(self, candidate: Candidate, effort: Effort, rng: np.random.Generator) -> tuple[float, float]:
        """Over the leader, and how large luck alone would make it."""
        state = self.state
        both = Programs.joined([state.leader.programs, candidate.programs])
        even = replace(effort, fineness=state.fineness).even_share
        marks, luck = judge(self.side, both, state.pool, effort.repeats, even, rng)
        return float(marks[1] - marks[0]), luck

    def exploit(self, target: Program, effort: Effort, rng: np.random.Generator) -> Program:
        """A round for a program that meets only the other role's leader, to find its weak spots.

        A blank start finds the most surprising ones, but in some games only learns to draw. So starts take turns.
        """
        state = self.state
        if state.exploiter.rounds % _EXPLOITER_ROUNDS == 0:
            starts = Programs.joined([self._blank(), state.leader.programs, Programs.of([state.seeds[-1]])])
            state.exploiter = Candidate(starts.take([state.exploiters % len(starts)]))
            state.exploiters += 1
        with self.side.selfish():
            state.exploiter, _ = self._improved(state.exploiter, FixedPool(state.pool.language, [target]), effort, rng)
        return state.exploiter.programs[0]

    def respond(self, target: Program | None, effort: Effort, rng: np.random.Generator) -> Program:
        """The winner of a population that evolves against the target and the pool. It can find what tuning cannot."""
        state, ga = self.state, self.new_ga([self.state.seeds[index] for index in range(len(self.state.seeds))])

        def opponent() -> list[PlayerLike]:
            if target is None or rng.random() < _WIDE_SHARE:
                return state.pool.sample(1, rng)
            return [target]

        generations = max(2 * effort.pairs * effort.steps * effort.repeats // ga.size, 1)
        repeats = min(-(-generations // _MOST_RESPONSE_GENERATIONS), effort.repeats)
        for _ in range(generations // repeats):
            members = ga.ask(rng)
            ga.tell(members, self.side.table(members, opponent(), repeats, rng)[:, 0])
        best = ga.population.members.take(ga.population.best(_RESPONSE_FINALISTS))
        opponents = [player for _ in range(_RESPONSE_OPPONENTS) for player in opponent()]
        winner = best[int(self.side.table(best, opponents, effort.repeats, rng).mean(axis=1).argmax())]
        state.seeds = _with_latest(state.seeds, winner, min(_SEEDS, ga.size))
        state.waiting = state.waiting if len(state.waiting) else Programs.of([winner])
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
        judging = 2 * max(matches_to_judge(count) for count in range(1, opponents + 1))
        deciding = (judging + max(judging, _RESPONSE_FINALISTS * _RESPONSE_OPPONENTS)) * effort.repeats
        return effort.matches(opponents) + max(effort.matches(opponents), population) + deciding

    def champion(self, matches: int, effort: Effort, rng: np.random.Generator) -> Program:
        state, effort = self.state, replace(effort, fineness=self.state.fineness)
        return champion(self.side, state.finalists, state.pool, effort, matches, self.max_nodes, rng)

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
