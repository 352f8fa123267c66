"""The job of evolving strategies for a game, and its result."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from arena.coevolution.hybrid.search import HybridSearch
from arena.coevolution.influence import explained, with_senses_measured
from arena.coevolution.plain import PlainSearch
from arena.coevolution.plain_against import PlainAgainstSearch
from arena.coevolution.referee import Referee
from arena.coevolution.search import GameSearch, Given
from arena.errors import ArenaError
from arena.evolution.game_settings import GameSettings
from arena.evolution.job import Job
from arena.evolution.results import Measurements, RunResult
from arena.game.interface import Game
from arena.game.packed import PackedGame
from arena.gp.language import Language
from arena.matches.competitors import Competitor
from arena.matches.given_opponents import describe_opponents, find_opponents, keep_bots, stored_opponents
from arena.matches.measuring import measure
from arena.matches.rules.engine import Engine, engine_for
from arena.matches.strategies.game_runs import GameRun, describe_game
from arena.matches.strategies.strategy import Strategy, engine_to_evolve
from arena.validation import validated


def _plain_search(referee: Referee, settings: GameSettings, given: Given) -> GameSearch:
    return (PlainAgainstSearch if any(given.opponents) else PlainSearch)(referee, settings, given)


METHODS: dict[str, Callable[[Referee, GameSettings, Given], GameSearch]] = {
    "hybrid": HybridSearch,
    "plain": _plain_search,
}
"""By the setting `method`."""


@dataclass(frozen=True, kw_only=True)
class Evolved(RunResult):
    """What `evolve` returns."""

    champions: dict[str, Strategy]
    """One for each role that evolved."""
    matches: int
    """Those played to assign fitness."""
    all_matches: int
    """With the play-off, and a surrogate's audits and probes."""
    steps: int
    """World steps in `matches`, over all episodes."""
    mean_nodes: float
    """The mean size of a strategy in the last generation."""
    settings: GameSettings = field(repr=False)

    def _summary(self) -> tuple[dict[str, str], dict[str, str]]:
        game = next(iter(self.champions.values())).game
        programs = {
            f"Champion {role}": "\n".join(f"{name} = {formula}" for name, formula in champion.program.items())
            for role, champion in self.champions.items()
        }
        return {"game": game, "matches": f"{self.all_matches:,}"}, programs


def language_for(engine: Engine, role: str, settings: GameSettings) -> Language:
    """The role's language, in which evolution draws only the chosen functions."""
    language = engine.language(role)
    return language if settings.functions is None else language.using(re.findall(r"[^\s,]+", settings.functions))


@dataclass(frozen=True, kw_only=True)
class GameJob(Job):
    kind = "game"
    run_type = GameRun

    game: Game | PackedGame
    """Only a packed one can be sent to another process."""
    settings: GameSettings
    start: Sequence[Strategy] = ()
    """Strategies for the first generation."""
    against: Sequence[Competitor] = ()
    """The opponents to beat, in place of the run's own."""

    @property
    def engine(self) -> Engine:
        engine = engine_for(self.game.load() if isinstance(self.game, PackedGame) else self.game)
        return engine_to_evolve(engine, self.settings.memory, self.start)

    def build(self, threads: int) -> GameSearch:
        engine, settings = self.engine, self.settings
        roles = [role.name for role in engine.roles]
        languages = [language_for(engine, role, settings) for role in roles]
        founders = [[s.compile(engine) for s in self.start if s.role_in(engine) == role] for role in roles]
        opponents = [[one.compile(engine) for one in self.against if one.role_in(engine) == role] for role in roles]
        referee = Referee(engine, settings.seed, settings.episodes, threads)
        search = METHODS[settings.method](referee, settings, Given(languages, founders, opponents, self.operators))
        engine.compile()
        return search

    def finish(self, search: GameSearch, run: GameRun | None, **common: Any) -> Evolved:
        engine, tally, champions = search.referee.engine, search.referee.state, {}
        found = search.finish()
        # The plain method's champion is the very tree that it evolved. `show` makes that readable.
        described = with_senses_measured if self.settings.method == "plain" else explained
        for index, champion in found.items():
            role, given = engine.roles[index], self._opponents_of(index)
            against = f" against {', '.join(opponent.name for opponent in given)}" if given else ""
            about = f"Evolved{against} with seed {self.settings.seed}; {champion.about}."
            strategy = Strategy.of(engine, role.name, champion.program, f"{role.name}-champion", about)
            others = [
                given[0].compile(engine) if given else found.get(side, champion).program
                for side in range(engine.sides)
                if side != index
            ]
            champions[role.name] = described(strategy, engine, others)
            if run:
                champions[role.name].save(run.champion_file(role.name))
        return Evolved(
            champions=champions,
            matches=tally.spent - tally.checks,
            all_matches=tally.spent,
            steps=tally.steps,
            mean_nodes=float(np.concatenate([population.sizes for population in search.populations]).mean()),
            settings=self.settings,
            **common,
        )

    def _opponents_of(self, side: int) -> list[Competitor]:
        engine = self.engine
        return [one for one in self.against if one.role_in(engine) == engine.rival_of(side).role.name]

    def describe(self) -> dict[str, Any]:
        engine = self.engine
        given = {"start": describe_opponents(self.start), "against": describe_opponents(self.against)}
        evolved = [role.name for side, role in enumerate(engine.roles) if self._opponents_of(side)]
        return describe_game(engine) | given | ({"evolved_roles": evolved} if evolved else {})

    def store(self, run: GameRun) -> None:
        run.keep_copy(self.engine.game)
        keep_bots(run, self.against)

    @classmethod
    def from_run(cls, run: GameRun, problem: Any) -> Self:
        """`problem` is the run's opponents, if they are given again."""
        stored = {"method": "plain"} | run.description["settings"]  # the only method that Arena 0.1 had
        start = [validated(Strategy, fields, run.folder) for fields in run.description.get("start", [])]
        settings, game = validated(GameSettings, stored, run.folder), run.load_game()
        job = cls(game=game, settings=settings, start=start, against=_same_opponents(run, engine_for(game), problem))
        run.keep_copy(job.engine.game)  # the user may have given new rules
        return job

    @classmethod
    def report(cls, run: GameRun, **options: Any) -> list[Any]:
        from arena.coevolution.report.writing import write_report  # matplotlib is slow to import

        return write_report(run, **options)

    def measure(self, result: Evolved) -> Measurements:
        engine, figures = self.engine, {"mean_nodes": result.mean_nodes}
        for role, champion in result.champions.items():
            measures = measure(engine, role, champion.compile(engine))
            figures |= {name if engine.symmetric else f"{role} {name}": value for name, value in measures.items()}
        return Measurements(result.all_matches, figures, champions=result.champions)


def _same_opponents(run: GameRun, engine: Engine, again: Any) -> list[Competitor]:
    """Those that the run keeps, and from those given `again` the functions that it could not keep."""
    kept, stored = stored_opponents(run), run.stored.against
    names = ", ".join(str(fields.get("name")) for fields in stored) or "no given opponent"
    if again is None:
        if None in kept:
            raise ArenaError(
                f"{run.folder} was run against your own function, and a run folder stores none. "
                f"Resume it from Python, with the same opponents ({names}): arena.resume(folder, against=...)."
            )
        return [opponent for opponent in kept if opponent]
    given = find_opponents(again, engine)
    if describe_opponents(given) != stored:
        raise ArenaError(f"{run.folder} was run against {names}. Give the same opponents, or begin a new run.")
    return [own or other for own, other in zip(kept, given)]
