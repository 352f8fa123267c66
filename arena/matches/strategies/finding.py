"""Turns what a user calls a strategy into one: a file, a built-in name, a run folder or RUN@12."""

import re
from pathlib import Path

from arena.errors import ArenaError, suggest
from arena.game.loader import BUNDLE, is_built_in
from arena.lanes.vec import Vec
from arena.matches.rules.engine import Engine
from arena.matches.strategies.game_runs import GameRun
from arena.matches.strategies.strategy import Strategy
from arena.store.runs import is_run

StrategyLike = Strategy | str | Path


def shipped(game_name: str) -> list[Strategy]:
    return [Strategy.read(path) for path in sorted((BUNDLE / "strategies" / game_name).glob("*.toml"))]


def built_in_strategies(engine: Engine, role: str) -> dict[str, Strategy]:
    """By name: `random`, those in the game's own file, and those shipped with a built-in game."""
    game, declared = engine.game, engine.roles[engine.side_of(role)]
    at_random = {name: "noise_vector" if kind is Vec else "noise" for name, kind in declared.actions.items()}
    programs = {"random": at_random, **declared.baselines}
    strategies = [Strategy(game=game.name, role=role, program=dict(lines), name=n) for n, lines in programs.items()]
    strategies += [s for s in shipped(game.name) if s.role_in(engine) == role] if is_built_in(game) else []
    return {strategy.name: strategy for strategy in strategies}


def baselines(engine: Engine, role: str) -> dict[str, Strategy]:
    """The scripted strategies. Only an evolved one records the senses that it was evolved with."""
    return {name: s for name, s in built_in_strategies(engine, role).items() if not s.senses}


def run_of(name: str | Path) -> tuple[GameRun, int | None] | None:
    """The run and generation that `name` points to, if it is RUN or RUN@12."""
    if is_run(Path(name)):
        return GameRun(name), None
    match = re.fullmatch(r"(.+)@(\d{1,9})", str(name))
    return (GameRun(match[1]), int(match[2])) if match and is_run(Path(match[1])) else None


def run_range(name: str | Path) -> tuple[GameRun, range] | None:
    """The run and generations that `name` points to, if it is RUN@10..200:10. Any of the three may be left out."""
    match = re.fullmatch(r"(.+)@(\d{0,9})\.\.(\d{0,9})(?::(\d{1,9}))?", str(name))
    if not match or not is_run(Path(match[1])):
        return None
    run = GameRun(match[1])
    total = run.generations
    first, last, step = int(match[2] or 1), int(match[3] or total), int(match[4] or 1)
    if not 1 <= first <= last <= total or step < 1:
        raise ArenaError(f"{run.folder} has generations 1 to {total}. Write RUN@FIRST..LAST:STEP within those.")
    return run, range(first, last + 1, step)


def find_strategies(name: StrategyLike, engine: Engine) -> list[Strategy]:
    """All that `name` stands for in this game. A run, or `random`, gives one for each role."""
    if isinstance(name, Strategy):
        return [name]
    if Path(name).is_file():
        return [Strategy.read(Path(name))]
    if place := run_of(name):
        run, generation = place
        return [run.champion(role, generation) for role in run.evolved_roles]
    if run_range(name):
        raise ArenaError(f"'{name}' is a range of generations, which only a league takes. Name one, as in RUN@12.")
    known = [built_in_strategies(engine, role.name) for role in engine.roles]
    if found := [strategies[str(name)] for strategies in known if str(name) in strategies]:
        return found
    hint = suggest(str(name), (known_name for strategies in known for known_name in strategies))
    raise ArenaError(f"'{name}' is no file, run folder or built-in strategy of {engine.game.name}. {hint}")


def find_strategy(name: StrategyLike, engine: Engine, role: str) -> Strategy:
    found = find_strategies(name, engine)
    for strategy in found:
        if strategy.role_in(engine) == role:
            strategy.note_changes(engine)
            return strategy
    order = " and then ".join(f"a {known.name} strategy" for known in engine.roles)
    raise ArenaError(f"'{found[0].name}' plays {found[0].role}, not {role}. {engine.game.name} takes {order}.")
