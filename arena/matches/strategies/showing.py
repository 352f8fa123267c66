"""`arena.games` and `arena.show`: what there is to play, and what a strategy says."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast

from arena.errors import ArenaError, suggest
from arena.game.loader import GameLike, built_in_games
from arena.gp.export import to_dot, to_python
from arena.gp.export_bot import Part, to_bot
from arena.gp.language import Language
from arena.gp.parsing import parse
from arena.matches.rules.engine import Engine, Options, engine_of
from arena.matches.strategies.finding import StrategyLike, built_in_strategies, find_strategies, run_of, shipped
from arena.matches.strategies.game_runs import GameRun
from arena.matches.strategies.members import Member
from arena.matches.strategies.readable import readable
from arena.matches.strategies.stored_language import stored_language, untyped_language
from arena.matches.strategies.strategy import Strategy, title_of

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
        found = [(name, run.champion(name, generation)) for name in ([role] if role else run.evolved_roles)]
        languages = run.stored.languages
    found = [(name, one) for name, one in found if not role or name == role]
    if not found:
        raise ArenaError(f"'{getattr(strategy, 'name', strategy)}' does not play {role}.")
    texts = []
    for name, one in found:
        parsed = _parsed(one, engine, name) if engine else _parsed_without_game(one, languages.get(name))
        text = _written(one, parsed, format, raw, role=name if len(found) > 1 else None)
        is_one_of_two_roles = len(found) == 1 and (not engine.symmetric if engine else len(languages) > 1)
        texts.append(f"{text}\n\nROLE = {name!r}\n" if format == "python" and is_one_of_two_roles else text)
    return "\n".join(texts)


class _Parsed(NamedTuple):
    parts: dict[int | None, Part]
    """As `Strategy.members` has them."""
    has_types: bool
    """Whether the languages tell vectors from numbers, which simplifying needs."""
    has_choice: bool | None = None
    """None if the game is not at hand."""


def _part(member: Member, language: Language) -> Part:
    return Part(language, parse(language, member.program), member.memory)


def _parsed(strategy: Strategy, engine: Engine, role: str) -> _Parsed:
    strategy.compile(engine)  # which explains any fault
    seat = engine.seats[engine.side_of(role)]
    parts = {number: _part(member, member.language(seat.language)) for number, member in strategy.members().items()}
    return _Parsed(parts, has_types=True, has_choice=bool(seat.role.choice))


def _parsed_without_game(strategy: Strategy, described: dict[str, list[str]] | None) -> _Parsed:
    members = strategy.members()
    if described:
        with suppress(ArenaError, KeyError):  # it may call the game's own functions
            language = stored_language(strategy, described)
            parts = {number: _part(member, member.language(language)) for number, member in members.items()}
            return _Parsed(parts, has_types=True)
    parts = {number: _part(member, untyped_language(strategy, member)) for number, member in members.items()}
    return _Parsed(parts, has_types=False)


def _written(strategy: Strategy, parsed: _Parsed, format: str, raw: bool, role: str | None) -> str:
    """`role` is given where the strategy is one of several."""
    parts = parsed.parts
    notes = [f"The {role}. To have it alone, add --role {role}."] if role else []
    if parsed.has_types and not strategy.players and not raw:
        language, whole, starts = parts[None]
        strategy = readable(strategy, language)
        parts = {None: Part(language, parse(language, strategy.program), starts)}
        if (nodes := len(parts[None].program.symbols)) < len(whole.symbols):
            notes.append(f"Simplified from {len(whole.symbols)} nodes to {nodes}. It plays just the same.")
    if format == "dot":
        titles = {number: _caption(strategy, number, part) for number, part in parts.items()}
        return "\n".join(to_dot(part.language, part.program, titles[number]) for number, part in parts.items())
    suffix = re.sub(r"\W", "_", f"_{role}") if role else ""
    if format == "text":
        text = strategy.to_toml()
    elif strategy.memory or strategy.players:
        text = to_bot(parts, parsed.has_choice, suffix)
    else:
        text = to_python(parts[None].language, parts[None].program, f"act{suffix}")
    return "".join(f"# {' '.join(note.split())}\n" for note in notes) + text


def _caption(strategy: Strategy, number: int | None, part: Part) -> str:
    starts = [f"{name} starts at {start}" for name, start in part.starts.items()]
    return "; ".join([title_of(number), *starts] if strategy.players else starts)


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
