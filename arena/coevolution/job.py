"""The job of evolving strategies for a game, and its result."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from arena.coevolution.hybrid.search import HybridSearch
from arena.coevolution.plain import PlainSearch
from arena.coevolution.referee import Referee
from arena.coevolution.search import GameSearch, Given
from arena.evolution.game_settings import GameSettings
from arena.evolution.job import Job
from arena.evolution.results import Measurements, RunResult
from arena.game.interface import Game
from arena.game.packed import PackedGame
from arena.gp.language import Language
from arena.matches.engine import Engine, engine_for
from arena.matches.game_runs import GameRun, describe_game
from arena.matches.measuring import measure
from arena.matches.strategies import Strategy, engine_to_evolve
from arena.validation import validated

METHODS: dict[str, Callable[[Referee, GameSettings, Given], GameSearch]] = {
    "hybrid": HybridSearch,
    "plain": PlainSearch,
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
    against: Sequence[Strategy] = ()
    """The opponents to beat, in place of the run's own."""

    @property
    def engine(self) -> Engine:
        engine = engine_for(self.game.load() if isinstance(self.game, PackedGame) else self.game)
        return engine_to_evolve(engine, self.settings.memory, self.start)

    def build(self, threads: int) -> GameSearch:
        engine, settings = self.engine, self.settings
        roles = [role.name for role in engine.roles]
        languages = [language_for(engine, role, settings) for role in roles]
        founders, opponents = (
            [[s.compile(engine) for s in strategies if s.role_in(engine) == role] for role in roles]
            for strategies in (self.start, self.against)
        )
        referee = Referee(engine, settings.seed, settings.episodes, threads)
        search = METHODS[settings.method](referee, settings, Given(languages, founders, opponents, self.operators))
        engine.compile()
        return search

    def finish(self, search: GameSearch, run: GameRun | None, **common: Any) -> Evolved:
        engine, tally, champions = search.referee.engine, search.referee.state, {}
        for index, champion in search.finish().items():
            role = engine.roles[index]
            about = f"Evolved with seed {self.settings.seed}; {champion.about}."
            champions[role.name] = Strategy.of(engine, role.name, champion.program, f"{role.name}-champion", about)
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

    def describe(self) -> dict[str, Any]:
        given = {"start": self.start, "against": self.against}
        stored = {name: [s.model_dump(mode="json") | {"name": s.name} for s in given[name]] for name in given}
        return describe_game(self.engine) | stored

    def store(self, run: GameRun) -> None:
        run.keep_copy(self.engine.game)

    @classmethod
    def from_run(cls, run: GameRun, problem: Any) -> Self:
        stored = {"method": "plain"} | run.description["settings"]  # the only method that Arena 0.1 had
        start, against = (
            [validated(Strategy, fields, run.folder) for fields in run.description.get(name, [])]
            for name in ("start", "against")
        )
        job = cls(
            game=run.load_game(), settings=validated(GameSettings, stored, run.folder), start=start, against=against
        )
        job.store(run)  # the user may have given new rules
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
