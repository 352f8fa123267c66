"""`arena.evolve`: coevolve strategies for a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from arena.coevolution.evaluator import Coevolution
from arena.errors import ArenaError, GameError
from arena.evolution.loop import Evolution, Progress, check_budget
from arena.evolution.settings import GameSettings, plain_keys
from arena.evolution.surrogate_settings import ScreeningSettings, game_defaults, point_out_idle
from arena.game.blame import blame
from arena.game.global_random import FROZEN, USE_RANDOM
from arena.game.interface import Game
from arena.game.loader import GameLike
from arena.matches.common import Options, engine_of, stored_payoff, thread_count
from arena.matches.engine import Engine, engine_for
from arena.matches.finding import StrategyLike, find_strategies
from arena.matches.game_runs import GameRun, describe_game
from arena.matches.strategies import Strategy
from arena.store.files import read_document
from arena.store.runs import LIMITS
from arena.surrogate.payoff import Payoff
from arena.validation import validated

OnProgress = Callable[[Progress], object] | None

_UNCOMPILED = {"budget": 3_000, "population": 48, "episodes": 2, "archive": 1}
"""Minutes of Python, where the general defaults would take hours."""


@dataclass(frozen=True)
class Evolved:
    champions: dict[str, Strategy]
    """For each role, the winner of the play-off among the generations' best."""
    generations: int
    matches: int
    """Those played to assign fitness."""
    all_matches: int
    """With the play-off, and a surrogate's audits and probes."""
    steps: int
    """World steps in `matches`, over all episodes."""
    seconds: float
    """All but imports and compiling."""
    mean_nodes: float
    """The mean size of a strategy in the last generation."""
    settings: GameSettings
    folder: Path | None
    surrogate: Payoff | None = None


def evolve(
    game: GameLike,
    *,
    options: Options = None,
    config: Path | str | None = None,
    start: Sequence[StrategyLike] = (),
    out: Path | str | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: OnProgress = None,
    **settings: Any,
) -> Evolved:
    """`settings` are the fields of GameSettings. They override the `config` file, which overrides the game's own.

    `start` puts given strategies in the first generation. Without `out`, nothing is written to disk.
    """
    from_file = plain_keys(read_document(Path(config))) if config else {}
    file_options = from_file.pop("options", {})
    if not isinstance(file_options, dict):
        raise ArenaError(f"{config}: the game's options belong in a table, under a line [options].")
    validated(GameSettings, from_file, config)
    engine = engine_of(game, {**{k.replace("-", "_"): v for k, v in file_options.items()}, **(options or {})})
    chosen = game_settings(engine, from_file | settings)
    founders = [strategy for name in start for strategy in find_strategies(name, engine)]
    task = game_task(engine, chosen, founders, threads)
    if out is None:
        return carry_out(task, None, progress)
    description = describe_game(engine) | {
        "settings": chosen.model_dump(mode="json"),
        "start": [strategy.model_dump(mode="json") for strategy in founders],
    }
    run = GameRun(out)
    with run.creating(description, overwrite):
        return carry_out(task, run, progress)


def own_settings(game: Game) -> dict[str, Any]:
    """What a game uses in place of the general defaults."""
    with blame(game.path):
        declared = plain_keys(dict(game.settings))
    return declared if game.compiled else _overridden(_UNCOMPILED, declared)


def _overridden(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    """A run's length is set as a whole: either limit in `upper` replaces both of `lower`."""
    replaced = LIMITS if any(upper.get(name) is not None for name in LIMITS) else ()
    return {name: value for name, value in lower.items() if name not in replaced} | dict(upper)


def game_settings(engine: Engine, given: Mapping[str, Any]) -> GameSettings:
    """What is given, over the game's own settings, over the defaults. The surrogate has a few of its own."""
    given = plain_keys(given)
    merged = _overridden(own_settings(engine.game), given)
    if "opponents" in given and "topology" not in given:  # K would mean nothing in a game's own knock-out
        merged["topology"] = "k-random"
    surrogate = validated(ScreeningSettings, {"surrogate": merged.get("surrogate", False)}, "Settings").surrogate
    if surrogate and "islands" not in given:
        merged.pop("islands", None)
    settings = validated(GameSettings, merged, "Settings")
    point_out_idle(settings)
    if not surrogate:
        return settings
    own, given = (settings.model_dump(include=names) for names in (merged.keys() - given.keys(), set(given)))
    return validated(GameSettings, own | game_defaults(len(engine.roles), own, given) | given, "Settings")


def resume_game(run: GameRun, settings: Mapping[str, Any], threads: int | None, progress: OnProgress) -> Evolved:
    """Carry on a run that the caller holds."""
    founders = [validated(Strategy, fields, run.folder) for fields in run.description.get("start", [])]
    task = game_task(engine_for(run.load_game()), validated(GameSettings, settings, run.folder), founders, threads)
    return carry_out(task, run, progress)


def game_task(engine: Engine, settings: GameSettings, founders: Sequence[Strategy], threads: int | None) -> Coevolution:
    programs = {
        role.name: [s.compile(engine) for s in founders if s.role_in(engine) == role.name] for role in engine.roles
    }
    kind = Coevolution
    if settings.surrogate:  # scikit-learn is slow to import
        from arena.coevolution.screened import ScreenedCoevolution

        kind = ScreenedCoevolution
    task = kind(engine, settings, thread_count(threads), programs)
    check_budget(task, settings)
    if engine.freezes_chance:
        raise GameError(f"The rules use a global `random`.{FROZEN} {USE_RANDOM} `arena check` finds the line.")
    engine.compile()
    return task


def carry_out(task: Coevolution, run: GameRun | None, progress: OnProgress) -> Evolved:
    engine, settings = task.engine, task.settings
    if run:
        run.keep_copy(engine.game)
    evolution = Evolution(task, settings, run)
    evolution.evolve(progress)
    champions = {}
    with evolution.timing():
        winners, playoff_matches = task.finish()
        for role, winner in zip(engine.roles, winners):
            about = f"Evolved with seed {settings.seed}; the best of generation {winner.generation} won the play-off."
            champions[role.name] = Strategy.of(engine, role.name, winner.program, f"{role.name}-champion", about)
            if run:
                champions[role.name].save(run.champion_file(role.name))
    return Evolved(
        champions,
        evolution.generation,
        task.spent - task.checks,
        task.spent + playoff_matches,
        task.steps,
        evolution.seconds,
        float(np.concatenate([population.sizes for population in evolution.populations]).mean()),
        settings,
        run.folder if run else None,
        stored_payoff(task.payoff(), run),
    )
