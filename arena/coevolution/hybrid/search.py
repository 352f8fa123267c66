"""The schedule of the hybrid method. It never looks at the run's limit, so a run can be stopped or resumed anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from arena.coevolution.evaluator import MatchEvaluator
from arena.coevolution.hybrid.effort import Effort
from arena.coevolution.hybrid.line import LOGGED_MATCHES, Line
from arena.coevolution.hybrid.pool import FixedPool, WeightedPool
from arena.coevolution.hybrid.side import Side
from arena.coevolution.opponents import Opponents, Pool
from arena.coevolution.referee import Referee
from arena.coevolution.search import Champion, Given
from arena.evolution.figures import diversity, loggable, tied_share
from arena.evolution.ga import GeneticAlgorithm
from arena.evolution.game_settings import GameSettings
from arena.evolution.population import Population
from arena.evolution.search import Record
from arena.evolution.streams import Use, stream
from arena.evolution.trees import tree_ga
from arena.gp.printing import to_lines
from arena.gp.programs import Programs
from arena.matches.players import IdlePlayer
from arena.matches.runner import Roster
from arena.tournament.groups import topology_for
from arena.tournament.topologies import check_match_count

T = TypeVar("T")

START_GENERATIONS = 20
_STARTS = 4
_SMALLEST_START = 24
_EVOLVED_NODES, _NODES_AN_OUTPUT = 40, 8
"""The size cap within a population. Small programs are quick to play, and tuning adds what they lack."""
_CHALLENGES = (Line.respond, Line.challenge, Line.respond, Line.exploit, Line.respond, Line.challenge)
"""They take turns, one a generation. Responses have the most, as a pool of many forms makes the best teacher."""


@dataclass
class HybridState:
    referee: Referee
    starts: list[list[GeneticAlgorithm]]
    """For each of the first populations, one for each line."""
    lines: list[Line]
    generation: int = 0


def _from_next(by_role: list[T]) -> list[T]:
    """For each role, the item of the next."""
    return by_role[1:] + by_role[:1]


class HybridSearch:
    """A few populations evolve apart. Then each role's best is improved, round by round, against a pool.

    The pool gains every leader, and every challenger of the leaders. Opponents that are given take its place.
    """

    finishing_share = 0.12

    def __init__(self, referee: Referee, settings: GameSettings, given: Given) -> None:
        self.referee, self.settings = referee, settings
        roles, starts = range(len(given.languages)), int(np.clip(settings.population // _SMALLEST_START, 1, _STARTS))
        self._size = settings.population // starts
        sides = referee.engine.sides
        given_opponents = given.opponents if sides > 1 else [[IdlePlayer()]]  # who is never seated
        self._is_self_play = not any(given_opponents)
        outputs = max(len(language.outputs) for language in given.languages)
        most_nodes = min(settings.max_nodes, max(_EVOLVED_NODES, _NODES_AN_OUTPUT * outputs))
        breeding = settings.model_copy(update={"max_nodes": most_nodes, "elites": settings.elites // starts})
        twins = self._is_self_play and referee.by_score and referee.engine.symmetric and referee.engine.sides == 2
        self.lines = []
        for role in roles:
            rival = (role + 1) % len(roles)
            language, opponents = given.languages[rival], given_opponents[rival]
            if opponents or self._is_self_play:
                pool = FixedPool(language, opponents) if opponents else WeightedPool(language)
                new_ga = partial(tree_ga, given.languages[role], breeding, self._size)
                self.lines.append(Line(Side(referee, role, self._crowd, twins), pool, new_ga, settings.max_nodes))
        sizes = [self._size] * len(roles)
        topology = topology_for(settings.topology, sizes, settings.opponents, sides, referee.by_score)
        check_match_count(topology.matches * starts)
        no_guests = [Pool(language, 0) for language in given.languages]
        self._peers = MatchEvaluator(referee, Opponents(topology.sizes, no_guests, topology, sides))
        founders = [list(given.founders[line.side.role]) for line in self.lines]
        gas = [[line.new_ga(own) for line, own in zip(self.lines, founders)] for _ in range(starts)]
        self.state = HybridState(referee, gas, self.lines)

    def _crowd(self, side: int) -> Roster:
        """Each line's pool has players of the next role."""
        return self.lines[(side - 1) % len(self.lines)].state.pool.players

    @property
    def spent(self) -> int:
        return self.referee.state.spent

    @property
    def populations(self) -> list[Population]:
        """The leaders' latest trials; or before there are any, the first populations together."""
        populations = []
        for line, gas in zip(self.lines, zip(*self.state.starts)):
            parts = [line.state.trials] if len(line.state.trials.fitness) else [ga.state for ga in gas]
            members: list = [part.members for part in parts]
            fitness = [part.fitness for part in parts]
            populations.append(Population(Programs.joined(members), np.concatenate(fitness), line.state.language))
        return populations

    def cost(self, generation: int) -> int:
        if generation > START_GENERATIONS:
            matches = sum(line.most_matches(self._effort(), self._size) for line in self.lines)
        else:
            starts = len(self.state.starts)
            each = self._peers.cost(generation) if self._is_self_play else self._size * len(self.lines)
            choosing = sum(starts * max(starts, len(line.state.pool)) for line in self.lines)
            matches = starts * each + choosing * self._choosing_repeats(generation)
        matches += LOGGED_MATCHES * len(self.lines)
        return matches + self._finishing_matches(self.spent + matches)

    def step(self, generation: int, done: float) -> None:
        rng = stream(self.settings.seed, generation, Use.TUNING)
        if generation > START_GENERATIONS:
            self._improve(generation, rng)
        else:
            self._evolve_starts(generation, rng)
        self.state.generation = generation
        self._meetings = [line.meet_pool(rng) for line in self.lines]

    def _evolve_starts(self, generation: int, rng: np.random.Generator) -> None:
        for gas in self.state.starts:
            populations = [ga.ask(rng) for ga in gas]
            for ga, members, fitness in zip(gas, populations, self._fitness(populations, generation, rng)):
                ga.tell(members, fitness)
        by_line = list(zip(*self.state.starts))
        winners = [Programs.joined([ga.population.take(ga.population.best()).members for ga in gas]) for gas in by_line]
        for line, theirs in zip(self.lines, _from_next(winners)):
            line.state.pool.replace(theirs)
        for line, own in zip(self.lines, winners):
            line.start_from(own, self._choosing_repeats(generation), rng)

    def _fitness(self, populations: Sequence[Programs], generation: int, rng: np.random.Generator) -> list[np.ndarray]:
        if self._is_self_play:
            return self._peers.evaluate(populations, generation)
        pools = [line.state.pool for line in self.lines]
        return [
            line.side.table(members, pool.sample(1, rng), 1, rng)[:, 0]
            for line, pool, members in zip(self.lines, pools, populations)
        ]

    def _choosing_repeats(self, generation: int) -> int:
        """Until the last of these generations, the leader is only for show."""
        return 4 if generation == START_GENERATIONS else 1

    def _improve(self, generation: int, rng: np.random.Generator) -> None:
        effort, following = self._effort(), _from_next(self.lines)
        pools = [self.lines[index - 1].state.pool for index in range(len(self.lines))]  # that each line's role joins
        for line, pool in zip(self.lines, pools):
            leader = line.improve_leader(effort, rng)
            pool.add(leader, line.side.latest.few())
        for line, other, pool in zip(self.lines, following, pools):
            if self._is_self_play:
                challenge = _CHALLENGES[(generation - START_GENERATIONS - 1) % len(_CHALLENGES)]
                challenger = challenge(line, other.leader, effort, rng)
                pool.add(challenger, line.side.latest.few())
            else:  # given opponents have no weak spots to mend
                line.challenge(None, effort, rng)

    def record(self) -> Record:
        """The scores are those of the leader against a few of the pool."""
        roles, is_evolving = {}, self.state.generation <= START_GENERATIONS
        for line, population, meeting in zip(self.lines, self.populations, self._meetings):
            role = line.side.role
            roles[line.side.seat.role.name] = {
                "mean_score": loggable(meeting.scores[:, role].mean(), 4),
                "best_score": loggable(meeting.scores[:, role].mean(), 4),
                "win_share": loggable(meeting.success[:, role].mean(), 4) if len(self.lines) > 1 else 0.5,
                "fitness_ties": loggable(tied_share(population.fitness), 4) if is_evolving else None,
                "mean_nodes": loggable(population.sizes.mean(), 4),
                "best_nodes": len(line.leader.symbols),
                "diversity": diversity(population.members) if is_evolving else None,
                "program": to_lines(line.state.language, line.leader),
            }
        return {"matches": self.spent, "roles": roles}

    def _effort(self) -> Effort:
        return Effort.next(self.referee, self.settings.population, len(self.lines))

    def _finishing_matches(self, spent: int) -> int:
        return int(spent * self.finishing_share)

    def finish(self) -> dict[int, Champion]:
        generation, effort, champions = self.state.generation, self._effort(), {}
        rng = stream(self.settings.seed, generation, Use.PLAYOFF)
        matches = self._finishing_matches(self.spent) // len(self.lines)
        with self.referee.checking():
            for line in self.lines:
                program = line.champion(matches, effort, rng)
                champions[line.side.role] = Champion(program, f"the best after {generation} generations")
        return champions

    def surrogate_stats(self) -> None:
        return None
