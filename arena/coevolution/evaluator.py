"""Fitness from matches: against the current populations under a topology, and against past champions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from arena.coevolution.playoff import Plan, play_off
from arena.errors import ArenaError
from arena.evolution.loop import Task, Use, nested, part, stream
from arena.evolution.scoring import Meetings, fitness_from
from arena.evolution.settings import GameSettings
from arena.evolution.trees import TreeGenome
from arena.gp.printing import to_lines
from arena.gp.programs import Program, Programs
from arena.gp.selection import ranking
from arena.matches.engine import Engine
from arena.matches.runner import Runner
from arena.store.runs import Arrays
from arena.surrogate.payoff import Payoff
from arena.tournament.archive import Archive
from arena.tournament.topologies import Topology

MAX_MATCHES_A_GENERATION = 20_000_000
_OUTRUNNING = 0.95
"""With `balance`, a population that wins more than this share of episodes waits for the other."""


class Winner(NamedTuple):
    generation: int
    program: Program


class Coevolution(Task):
    """One population for each role. Lists here have an entry for each role."""

    def __init__(
        self, engine: Engine, settings: GameSettings, threads: int, founders: Mapping[str, Sequence[Program]]
    ) -> None:
        self.engine, self.settings, self.threads = engine, settings, threads
        if engine.symmetric and settings.second_population:
            raise ArenaError(f"{engine.game.name} has one role, so it has no second population.")
        self.sizes = [settings.population, settings.second_population or settings.population][: len(engine.roles)]
        self.genomes: list[TreeGenome] = [
            TreeGenome(seat.language, settings, size, founders.get(seat.role.name, ()), settings.islands)
            for seat, size in zip(engine.seats, self.sizes)
        ]
        self.topology = Topology(settings.topology, self.sizes, settings.opponents)
        if self.topology.matches > MAX_MATCHES_A_GENERATION:
            raise ArenaError(
                f"That is {self.topology.matches:,} matches a generation, and the limit is "
                f"{MAX_MATCHES_A_GENERATION:,}. Use a smaller population or fewer opponents."
            )
        self.archives = [Archive() for _ in self.sizes]
        self.champions = [Programs.of([]) for _ in self.sizes]
        """The programs of each archive."""
        self.win_shares = np.full(len(self.sizes), 0.5)
        self.steps = 0
        self.checks = 0
        """Those of the `spent` matches that were played only for a surrogate's sake. Their steps are not counted."""
        self._real: list[Meetings] = []
        self._best = [0] * len(self.sizes)

    def cost(self, generation: int) -> int:
        return self._with_playoff(self._scheduled(generation), generation)

    def _scheduled(self, generation: int) -> int:
        return self.topology.matches + min(self.settings.archive, generation - 1) * sum(self.sizes)

    def _with_playoff(self, matches: int, generation: int) -> int:
        return matches + Plan.reserve(self.spent + matches, len(self.sizes), min(self.settings.playoff, generation))

    def evaluate(self, populations: Sequence[Programs], generation: int) -> list[np.ndarray]:
        settings, roles = self.settings, range(len(self.sizes))
        favour_unbeaten = settings.archive_choice == "unbeaten"
        met = [
            archive.sample(settings.archive, favour_unbeaten, stream(settings.seed, generation, Use.ARCHIVE, role))
            for role, archive in enumerate(self.archives)
        ]
        # Past champions follow the population in the list of a role's programs.
        programs = [Programs.joined([populations[role], self.champions[role].take(met[role])]) for role in roles]
        settle, settled, self._real = self._referee(programs, generation), [], []

        def play(pairs: np.ndarray) -> np.ndarray:
            settled.append(settle(pairs))
            return settled[-1].results

        outcome = self.topology.run(play, stream(settings.seed, generation, Use.PAIRING))
        self.win_shares = np.resize(Meetings.joined(self._real).success.mean(axis=0), len(roles))
        if len(met[0]):
            play(np.concatenate([self._against_past(role, len(met[-1 - role])) for role in roles]))
        meetings = Meetings.joined(settled)
        levels = outcome.fitness if outcome.rounds else None
        fitness = self._revised(fitness_from(meetings, self.sizes, settings.sharing, levels), programs, generation)
        tried = [np.flatnonzero(played) for played in Meetings.joined(self._real).have_played(self.sizes)]
        for role in roles:
            past = self.sizes[role] + np.arange(len(met[role]))
            self.archives[role] = self.archives[role].after_meeting(
                met[role], meetings.beaten(past, 1 if self.engine.symmetric else role)
            )
            # Only a strategy that has really played can be a champion.
            contenders = tried[role]
            self._best[role] = contenders[ranking(fitness[role][contenders], populations[role].sizes[contenders], 1)[0]]
            best = populations[role].take([self._best[role]])
            self.archives[role], kept = self.archives[role].with_champion(generation)
            self.champions[role] = Programs.joined([self.champions[role], best]).take(kept)
        return fitness

    def _referee(self, programs: Sequence[Programs], generation: int) -> Callable[[np.ndarray], Meetings]:
        """What settles this generation's matches. Here, all are really played."""
        runner = Runner(self.engine, programs, self.threads)
        return lambda pairs: self._play(runner, pairs, generation)

    def _play(self, runner: Runner, pairs: np.ndarray, generation: int, audits: np.ndarray | None = None) -> Meetings:
        results = runner.play(pairs, (self.settings.seed, generation, Use.STARTS), self.settings.episodes)
        audits = np.zeros(len(pairs), bool) if audits is None else audits
        self.spent, self.checks = self.spent + len(pairs), self.checks + int(audits.sum())
        self.steps += int(results.steps[~audits].sum())
        self._real.append(Meetings(pairs, results.fitness, results.scores, results.success))
        return self._real[-1]

    def _revised(self, fitness: list[np.ndarray], programs: Sequence[Programs], generation: int) -> list[np.ndarray]:
        """Fitness, once a surrogate has had its say."""
        return fitness

    def payoff(self) -> Payoff | None:
        return None

    def _against_past(self, role: int, count: int) -> np.ndarray:
        """Every member meets the same past champions, so that their results can be compared."""
        members, past = np.divmod(np.arange(self.sizes[role] * count), count)
        return np.stack([members, past + self.sizes[-1 - role]][:: 1 - 2 * role], axis=1)

    def breed(self, index: int, population: Programs, fitness: np.ndarray, rng: np.random.Generator) -> Programs:
        if self.settings.balance and len(self.sizes) == 2 and self.win_shares[index] > _OUTRUNNING:
            return population
        return self._offspring(index, population, fitness, rng)

    def _offspring(self, role: int, population: Programs, fitness: np.ndarray, rng: np.random.Generator) -> Programs:
        return self.genomes[role].breed(population, fitness, rng)

    def finish(self) -> tuple[list[Winner], int]:
        """Each role's champion, and the matches that choosing them took."""
        plan = Plan.after(self.spent, len(self.sizes), min(self.settings.playoff, len(self.archives[0])))
        places = play_off(self.engine, self.settings, plan, self.champions, self.threads)
        kept = zip(self.archives, self.champions, places)
        return [Winner(int(archive.generations[at]), programs[at]) for archive, programs, at in kept], plan.matches

    def record(self, populations: Sequence[Programs], fitness: Sequence[np.ndarray]) -> dict[str, Any]:
        meetings, roles = Meetings.joined(self._real), {}
        for role, (seat, population) in enumerate(zip(self.engine.seats, populations)):
            scores = meetings.mean_scores(self.sizes)[role]
            roles[seat.role.name] = {
                "mean_score": _rounded(scores[meetings.have_played(self.sizes)[role]].mean()),
                "best_score": _rounded(scores[self._best[role]]),
                "win_share": _rounded(self.win_shares[role]) if len(self.sizes) == 2 else 0.5,
                "fitness_ties": _rounded(np.unique(fitness[role], return_counts=True)[1].max() / len(population)),
                "mean_nodes": _rounded(population.sizes.mean()),
                "best_nodes": int(self.champions[role].sizes[-1]),
                "diversity": _rounded(population.distinct() / len(population)),
                "program": to_lines(seat.language, self.champions[role][-1]),
            }
        return {"matches": self.spent, "roles": roles}

    def pack(self) -> Arrays:
        arrays = {"steps": np.array(self.steps), "win_shares": self.win_shares}
        for role, genome in enumerate(self.genomes):
            arrays |= nested(f"archive{role}", vars(self.archives[role]))
            arrays |= nested(f"champions{role}", genome.pack(self.champions[role]))
        return arrays

    def unpack(self, arrays: Arrays) -> None:
        self.steps, self.win_shares = int(arrays["steps"]), arrays["win_shares"]
        for role, genome in enumerate(self.genomes):
            self.archives[role] = Archive(**part(f"archive{role}", arrays))
            self.champions[role] = genome.unpack(part(f"champions{role}", arrays))


def _rounded(number: float) -> float | None:
    """JSON has no NaN."""
    return round(float(number), 4) if np.isfinite(number) else None
