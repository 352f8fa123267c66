"""Fitness from matches: against the current populations under a topology, and against past champions."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from arena.errors import ArenaError
from arena.evolution.loop import Task, Use, nested, part, stream
from arena.evolution.playoff import Plan, play_off
from arena.evolution.scoring import Meetings, fitness_from
from arena.evolution.settings import GameSettings
from arena.evolution.trees import TreeGenome
from arena.gp.printing import to_lines
from arena.gp.programs import Program, Programs
from arena.gp.selection import ranking
from arena.matches.engine import Engine
from arena.matches.runner import Runner
from arena.store.runs import Arrays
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
            TreeGenome(seat.language, settings, size, founders.get(seat.role.name, ()))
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
        self._meetings: list[Meetings] = []

    def cost(self, generation: int) -> int:
        matches = self.topology.matches + min(self.settings.archive, generation - 1) * sum(self.sizes)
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
        runner = Runner(self.engine, programs, self.threads)
        self._meetings = []

        def play(pairs: np.ndarray) -> np.ndarray:
            results = runner.play(pairs, (settings.seed, generation, Use.STARTS), settings.episodes)
            self.spent += len(pairs)
            self.steps += int(results.steps.sum())
            self._meetings.append(Meetings(pairs, results.fitness, results.scores, results.success))
            return results.fitness

        outcome = self.topology.run(play, stream(settings.seed, generation, Use.PAIRING))
        self.win_shares = np.resize(Meetings.joined(self._meetings).success.mean(axis=0), len(roles))
        if len(met[0]):
            play(np.concatenate([self._against_past(role, len(met[-1 - role])) for role in roles]))
        meetings = Meetings.joined(self._meetings)
        levels = outcome.fitness if outcome.rounds else None
        fitness = fitness_from(meetings, self.sizes, settings.sharing, levels)
        for role in roles:
            past = self.sizes[role] + np.arange(len(met[role]))
            self.archives[role] = self.archives[role].after_meeting(
                met[role], meetings.beaten(past, 1 if self.engine.symmetric else role)
            )
            best = populations[role].take(ranking(fitness[role], populations[role].sizes, 1))
            self.archives[role], kept = self.archives[role].with_champion(generation)
            self.champions[role] = Programs.joined([self.champions[role], best]).take(kept)
        return fitness

    def _against_past(self, role: int, count: int) -> np.ndarray:
        """Every member meets the same past champions, so that their results can be compared."""
        members, past = np.divmod(np.arange(self.sizes[role] * count), count)
        return np.stack([members, past + self.sizes[-1 - role]][:: 1 - 2 * role], axis=1)

    def breed(self, index: int, population: Programs, fitness: np.ndarray, rng: np.random.Generator) -> Programs:
        if self.settings.balance and len(self.sizes) == 2 and self.win_shares[index] > _OUTRUNNING:
            return population
        return super().breed(index, population, fitness, rng)

    def finish(self) -> tuple[list[Winner], int]:
        """Each role's champion, and the matches that choosing them took."""
        plan = Plan.after(self.spent, len(self.sizes), min(self.settings.playoff, len(self.archives[0])))
        places = play_off(self.engine, self.settings, plan, self.champions, self.threads)
        kept = zip(self.archives, self.champions, places)
        return [Winner(int(archive.generations[at]), programs[at]) for archive, programs, at in kept], plan.matches

    def record(self, populations: Sequence[Programs], fitness: Sequence[np.ndarray]) -> dict[str, Any]:
        meetings, roles = Meetings.joined(self._meetings), {}
        for role, (seat, population) in enumerate(zip(self.engine.seats, populations)):
            scores = meetings.mean_scores(self.sizes)[role]
            roles[seat.role.name] = {
                "mean_score": _rounded(scores.mean()),
                "best_score": _rounded(scores[ranking(fitness[role], population.sizes, 1)[0]]),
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
