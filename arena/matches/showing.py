"""`arena.games` and `arena.show`: what there is to play, and what a strategy says."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast

from arena.errors import ArenaError, suggest
from arena.game.loader import GameLike, built_in_games
from arena.gp.export import to_dot, to_python
from arena.gp.language import Language
from arena.gp.parsing import parse
from arena.gp.printing import to_lines
from arena.gp.programs import Program
from arena.gp.simplifying import simplified
from arena.matches.engine import Engine, Options, engine_of
from arena.matches.finding import StrategyLike, built_in_strategies, find_strategies, run_of, shipped
from arena.matches.game_runs import GameRun
from arena.matches.stored_language import stored_language, untyped_language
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
    The only code that runs is that of a built-in game, or of the `game` that is named.
    """
    if format not in FORMATS:
        raise ArenaError(f"There is no format '{format}'. {suggest(format, FORMATS)}")
    if not isinstance(strategy, Strategy) and Path(strategy).is_file():
        strategy = Strategy.read(Path(strategy))
    engine = engine_of(game, options) if game else _built_in_engine(strategy, options)
    languages: dict[str, dict[str, list[str]]] = {}
    if engine:
        found = [(one.role_in(engine), one) for one in find_strategies(strategy, engine)]
        if role:
            engine.side_of(role)
    elif isinstance(strategy, Strategy):
        if format == "text":  # it cannot be checked, but it can be read
            return strategy.to_toml()
        found = [(strategy.role or role or "", strategy)]
    else:
        run, generation = cast(tuple[GameRun, int | None], run_of(strategy))
        found = [(name, run.champion(name, generation)) for name in ([role] if role else run.roles)]
        languages = run.stored.languages
    found = [(name, one) for name, one in found if not role or name == role]
    if not found:
        raise ArenaError(f"'{getattr(strategy, 'name', strategy)}' does not play {role}.")
    texts = []
    for name, one in found:
        if engine:
            parsed = _Parsed(engine.language(name), one.compile(engine), has_types=True)
        else:
            parsed = _parsed_without_game(one, languages.get(name))
        texts.append(_written(one, parsed, format, raw, role=name if len(found) > 1 else None))
    return "\n".join(texts)


class _Parsed(NamedTuple):
    language: Language
    program: Program
    has_types: bool
    """Whether the language tells vectors from numbers, which simplifying needs."""


def _parsed_without_game(strategy: Strategy, described: dict[str, list[str]] | None) -> _Parsed:
    if described:
        with suppress(ArenaError, KeyError):  # it may call the game's own functions
            language = stored_language(strategy, described)
            return _Parsed(language, parse(language, strategy.program), has_types=True)
    language = untyped_language(strategy)
    return _Parsed(language, parse(language, strategy.program), has_types=False)


def _written(strategy: Strategy, parsed: _Parsed, format: str, raw: bool, role: str | None) -> str:
    """`role` is given where the strategy is one of several."""
    language, whole = parsed.language, parsed.program
    is_evolved = bool(strategy.senses)  # only evolution lists the senses
    program = simplified(language, whole) if is_evolved and parsed.has_types and not raw else whole
    notes = [f"The {role}. To have it alone, add --role {role}."] if role else []
    if len(program.symbols) < len(whole.symbols):
        notes.append(f"Simplified from {len(whole.symbols)} nodes to {len(program.symbols)}. It plays just the same.")
        strategy = strategy.model_copy(update={"program": to_lines(language, program)})
    if format == "dot":
        return to_dot(language, program)
    function = re.sub(r"\W", "_", f"act_{role}") if role else "act"
    text = strategy.to_toml() if format == "text" else to_python(language, program, function)
    return "".join(f"# {' '.join(note.split())}\n" for note in notes) + text


def _built_in_engine(strategy: StrategyLike, options: Options) -> Engine | None:
    """None if the strategy is for a user's game."""
    if isinstance(strategy, Strategy):
        name = next(filter(strategy.is_for, built_in_games()), None)
        if name is None:
            return None
        engine = engine_of(name, options)
        senses = {name for seat in engine.seats for name in seat.language.inputs}
        return engine if senses.issuperset(strategy.senses) else None  # a user's game may have the same name
    if place := run_of(strategy):
        return engine_of(place[0].load_game()) if place[0].is_of_built_in_game else None
    names = {game: ["random", *(known.name for known in shipped(game))] for game in built_in_games()}
    owners = [game for game, known in names.items() if str(strategy) in known]
    if not owners:
        hint = suggest(str(strategy), (name for known in names.values() for name in known))
        raise ArenaError(f"'{strategy}' is no file, run folder or built-in strategy. {hint}")
    if len(owners) > 1:
        raise ArenaError(f"Several games have a '{strategy}'. Add --game {' or '.join(owners)}.")
    return engine_of(owners[0], options)
