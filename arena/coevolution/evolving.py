"""`arena.evolve` and `arena.strategy_optimizer`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.coevolution.job import Evolved, GameJob, language_for
from arena.errors import ArenaError
from arena.evolution.ask_tell import AskAndTell, breeding_arguments
from arena.evolution.game_settings import GameSettings, game_settings
from arena.evolution.loop import Callback, OnProgress
from arena.evolution.operators import Operators
from arena.evolution.settings import plain_keys, sets_length
from arena.evolution.trees import tree_ga
from arena.game.loader import GameLike
from arena.matches.competitors import Competitor, CompetitorLike
from arena.matches.given_opponents import find_opponents
from arena.matches.players import Player
from arena.matches.rules.engine import Engine, Options, engine_of
from arena.matches.strategies.finding import StrategyLike, find_strategies, find_strategy
from arena.matches.strategies.strategy import Strategy, engine_to_evolve
from arena.store.files import read_document
from arena.validation import validated

_SECONDS_AGAINST_BOTS = 60.0
_BATCH_WIDTH = 1024
"""A bot that cannot take so many episodes at once is called for each player, and is slow."""
_SLOW_POPULATION, _SLOW_EPISODES = 48, 2


def evolve(
    game: GameLike,
    *,
    options: Options = None,
    config: Path | str | None = None,
    start: Sequence[StrategyLike] = (),
    against: Sequence[CompetitorLike] | CompetitorLike = (),
    out: Path | str | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: OnProgress = None,
    callback: Callback = None,
    **settings: Any,
) -> Evolved:
    """Coevolve strategies for a game. Without `out`, nothing is written to disk.

    `settings` are the flags of `arena evolve`. They override the `config` file, which overrides the game's own.
    `select`, `vary` and `fitness` may be your own functions. `start` puts given strategies in the first generation.
    With `against`, the champions are evolved to beat those strategies or bots in place of each other.
    """
    operators, settings = Operators.among(settings)
    file_settings, file_options = _read_config(Path(config)) if config else ({}, {})
    engine = engine_of(game, {**file_options, **(options or {})})
    given, opponents = plain_keys(file_settings | settings), find_opponents(against, engine)
    job = GameJob(
        game=engine.game,
        settings=_suited_to_bots(game_settings(engine, given, operators.names), given, opponents, engine),
        start=[strategy for name in start for strategy in find_strategies(name, engine)],
        against=opponents,
        operators=operators,
    )
    return job.run(out, overwrite, threads, progress, callback)


def _suited_to_bots(
    settings: GameSettings, given: Mapping[str, Any], opponents: Sequence[Competitor], engine: Engine
) -> GameSettings:
    """A game's own settings count on machine code, and against Python they would take hours."""
    bots = [player for opponent in opponents if isinstance(player := opponent.compile(engine), Player)]
    suited: dict[str, Any] = {}
    if any(bot.widest < _BATCH_WIDTH for bot in bots):
        suited["episodes"] = min(settings.episodes, _SLOW_EPISODES)
        if "population" not in given and settings.population > _SLOW_POPULATION:
            elites = settings.elites * _SLOW_POPULATION // settings.population
            suited |= {"population": _SLOW_POPULATION, "elites": max(elites, min(settings.elites, 1))}
    if bots and not sets_length(given):
        suited["time"] = _SECONDS_AGAINST_BOTS
    return settings.model_copy(update={name: value for name, value in suited.items() if name not in given})


def _read_config(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its settings, and its options of the game."""
    settings = plain_keys(read_document(path))
    options = settings.pop("options", {})
    if not isinstance(options, dict):
        raise ArenaError(f"{path}: the game's options belong in a table, under a line [options].")
    validated(GameSettings, settings, path)  # so that a fault in the file is reported under its name
    return settings, {name.replace("-", "_"): value for name, value in options.items()}


def strategy_optimizer(
    game: GameLike,
    role: str | None = None,
    *,
    options: Options = None,
    start: Sequence[StrategyLike] = (),
    **settings: Any,
) -> AskAndTell[Strategy]:
    """Breeds strategies for one role, which you evaluate yourself. It takes the breeding settings of `evolve`."""
    operators, settings = breeding_arguments(settings)
    engine = engine_of(game, options)
    if role is None and not engine.symmetric:
        raise ArenaError(f"Say which role to breed: {' or '.join(known.name for known in engine.roles)}.")
    name, chosen = role or engine.roles[0].name, game_settings(engine, {"method": "plain", **settings})
    found = [find_strategy(given, engine, name) for given in start]
    engine = engine_to_evolve(engine, chosen.memory, found)
    language, founders = language_for(engine, name, chosen), [strategy.compile(engine) for strategy in found]
    ga = tree_ga(language, chosen, founders=founders, operators=operators)
    return AskAndTell(ga, chosen.seed, lambda program: Strategy.of(engine, name, program, name))
