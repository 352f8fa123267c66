"""`arena.games` and `arena.show`: what there is to play, and what a strategy says."""

from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError, suggest
from arena.game.loader import GameLike, built_in_games
from arena.gp.export import to_dot, to_python
from arena.gp.printing import to_lines
from arena.gp.simplifying import simplified
from arena.matches.common import Options, engine_of
from arena.matches.engine import Engine, engine_for
from arena.matches.finding import StrategyLike, built_in_strategies, find_strategies, run_of, shipped
from arena.matches.strategies import Strategy

FORMATS = ("text", "python", "dot")


@dataclass(frozen=True)
class GameInfo:
    name: str
    summary: str
    roles: list[str]
    strategies: dict[str, list[str]]


def games() -> list[GameInfo]:
    """The built-in games."""
    listed = []
    for name in built_in_games():
        engine = engine_of(name)
        strategies = {role.name: list(built_in_strategies(engine, role.name)) for role in engine.roles}
        listed.append(GameInfo(name, engine.game.summary, list(strategies), strategies))
    return listed


def show(
    strategy: StrategyLike,
    *,
    format: str = "text",
    game: GameLike | None = None,
    role: str | None = None,
    options: Options = None,
    raw: bool = False,
) -> str:
    """A strategy as a strategy file, as Python or as a Graphviz picture. What stands for two roles gives both.

    An evolved strategy is simplified, in ways that change none of its moves, unless `raw` is set.
    """
    if format not in FORMATS:
        raise ArenaError(f"There is no format '{format}'. {suggest(format, FORMATS)}")
    if not isinstance(strategy, Strategy) and Path(strategy).is_file():
        strategy = Strategy.read(Path(strategy))
    if isinstance(strategy, Strategy) and game is None and strategy.game not in built_in_games():
        if format == "text":  # it cannot be checked, but it can be read
            return strategy.to_toml()
        raise ArenaError(f"'{strategy.name}' is for {strategy.game}, which is not built in. Name its file with --game.")
    engine = engine_of(game, options) if game else _engine_behind(strategy, options)
    found = find_strategies(strategy, engine)
    if role:
        engine.side_of(role)
        found = [candidate for candidate in found if candidate.role_in(engine) == role]
    if not found:
        raise ArenaError(f"'{getattr(strategy, 'name', strategy)}' does not play {role}.")
    return "\n".join(_written(one, engine, format, raw, alone=len(found) == 1) for one in found)


def _written(strategy: Strategy, engine: Engine, format: str, raw: bool, alone: bool) -> str:
    role = strategy.role_in(engine)
    language, whole = engine.language(role), strategy.compile(engine)
    program = simplified(language, whole) if strategy.senses and not raw else whole  # only evolution lists the senses
    notes = [] if alone else [f"The {role}. To have it alone, add --role {role}."]
    if len(program.symbols) < len(whole.symbols):
        notes.append(f"Simplified from {len(whole.symbols)} nodes to {len(program.symbols)}. It plays just the same.")
        strategy = strategy.model_copy(update={"program": to_lines(language, program)})
    if format == "dot":
        return to_dot(language, program)
    function = "act" if alone else f"act_{role.replace('-', '_')}"
    text = strategy.to_toml() if format == "text" else to_python(language, program, function)
    return "".join(f"# {note}\n" for note in notes) + text


def _engine_behind(strategy: StrategyLike, options: Options) -> Engine:
    if isinstance(strategy, Strategy):
        return engine_of(strategy.game, options)
    if place := run_of(strategy):
        return engine_for(place[0].load_game())
    names = {game: ["random", *(known.name for known in shipped(game))] for game in built_in_games()}
    owners = [game for game, known in names.items() if str(strategy) in known]
    if not owners:
        hint = suggest(str(strategy), (name for known in names.values() for name in known))
        raise ArenaError(f"'{strategy}' is no file, run folder or built-in strategy. {hint}")
    if len(owners) > 1:
        raise ArenaError(f"Several games have a '{strategy}'. Add --game {' or '.join(owners)}.")
    return engine_of(owners[0], options)
