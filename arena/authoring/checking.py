"""`arena.new_game`, `arena.check` and `arena.describe`: for those who write games."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from arena.authoring import description
from arena.authoring.checks.findings import Findings
from arena.authoring.checks.suite import check_game
from arena.authoring.checks.watchdog import watched
from arena.authoring.template import write_template
from arena.errors import ArenaError, GameError
from arena.evolution.game_settings import game_settings, own_settings
from arena.game.global_random import restoring_global_random
from arena.game.loader import GameLike
from arena.game.source import Source
from arena.gp.programs import Program
from arena.lanes.threads import thread_count
from arena.matches.measuring import measure, why_unmeasured
from arena.matches.rules.engine import Engine, Options, engine_of
from arena.matches.strategies.feedback import Proofreader
from arena.matches.strategies.finding import StrategyLike, baselines, built_in_strategies, find_strategies
from arena.matches.strategies.strategy import Strategy
from arena.seeds import given_or_drawn


@dataclass
class Checked:
    seed: int
    problems: list[str] = field(default_factory=list)
    """Each says what is wrong, at which line, and the likely fix. A sound game has none."""
    notes: list[str] = field(default_factory=list)
    """What is worth knowing, but may well be meant."""
    measures: dict[str, float] = field(default_factory=dict)
    """The game's measures of the strategy. If that stands for several roles, each name begins with its role."""
    steps_per_second: float | None = None


def new_game(name: str | Path, kind: str = "duel") -> Path:
    """Write NAME.py, a small game to change into one's own. It never overwrites a file.

    `kind` is "duel", "board" for turns on a board, or "crowd" for one to eight sides.
    """
    path = Path(f"{str(name).removesuffix('.py')}.py")
    write_template(path, kind)
    return path


def describe(game: GameLike, *, options: Options = None) -> str:
    """A game's rules, options, senses, actions and strategies, in Markdown."""
    engine = engine_of(game, options)
    strategies = {role.name: built_in_strategies(engine, role.name).values() for role in engine.roles}
    about = {role: {s.name: _about(s) for s in known} for role, known in strategies.items()}
    settings = {method: own_settings(engine.game, method) for method in ("hybrid", "plain")}
    return description.describe(engine, about, settings)


def _about(strategy: Strategy) -> str:
    return strategy.about or "; ".join(f"`{name} = {text}`" for name, text in strategy.program.items())


@restoring_global_random()
def check(
    game: GameLike,
    strategy: StrategyLike | None = None,
    *,
    options: Options = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Checked:
    """Look for faults in a game, and in a strategy for it. Only what cannot be found at all raises an error."""
    findings, workers = Findings(), thread_count(threads)
    checked = Checked(given_or_drawn(seed), findings.problems, findings.notes)
    try:
        engine = watched(lambda: engine_of(game, options))
        findings.source = Source(engine.game.path)
        programs = [] if strategy is None else _programs(strategy, engine, findings)
        cast = _cast(engine, findings)
        _check_settings(engine, findings)
        checked.steps_per_second = watched(lambda: check_game(engine, cast, checked.seed, workers, findings))
        # Not watched: an exact measure may rightly take its time.
        for role, program in programs if checked.steps_per_second else ():
            prefix = f"{role} " if len(programs) > 1 else ""
            checked.measures |= {prefix + name: value for name, value in measure(engine, role, program).items()}
            if reason := why_unmeasured(engine, role, program):
                checked.notes.append(reason)
    except GameError as error:
        findings.problems.append(str(error))
    return checked


def _programs(name: StrategyLike, engine: Engine, findings: Findings) -> list[tuple[str, Program]]:
    found = []
    is_file = Path(str(name)).suffix.lower() == ".toml" and os.path.isfile(str(name))  # noqa: PTH113
    if is_file:
        feedback = watched(lambda: Proofreader(engine).of_file(Path(str(name))))  # it may play the game
        findings.problems += feedback.problems
        findings.notes += feedback.notes
        if feedback.problems:
            return []
    try:
        found = find_strategies(name, engine)
        programs = [(strategy.role_in(engine), strategy.compile(engine)) for strategy in found]
    except ArenaError as error:
        if not found and not Path(str(name)).is_file():
            raise
        findings.problems.append(str(error))
        return []
    for strategy in found:
        strategy.note_changes(engine)
    return programs


def _cast(engine: Engine, findings: Findings) -> list[dict[str, Program]]:
    cast = []
    for role in engine.roles:
        programs = {}
        for name, strategy in baselines(engine, role.name).items():
            try:
                programs[name] = strategy.compile(engine)
            except ArenaError as error:
                if name == "random":
                    raise GameError(str(error)) from None
                findings.add(str(error), findings.source.line_of_key(name), "Mend or remove this baseline.")
        cast.append(programs)
    return engine.for_each_seat(cast)


def _check_settings(engine: Engine, findings: Findings) -> None:
    try:
        game_settings(engine, {})
        game_settings(engine, {"method": "plain"})
    except ArenaError as error:
        fix = 'The game\'s `settings` are a dict of the flags of `arena evolve`, such as {"budget": 50_000}.'
        findings.add(str(error), findings.source.line_of("settings"), fix)
