"""Describes a game in Markdown, from its own file."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from arena.game.interface import Choice, Game, Option
from arena.game.source import Source
from arena.gp.primitives import TYPE_NAMES
from arena.lanes.vec import Vec
from arena.matches.rules.engine import Engine

_LISTED_OPTIONS = 12


def describe(
    engine: Engine, strategies: Mapping[str, Mapping[str, str]], settings: Mapping[str, Mapping[str, object]]
) -> str:
    """`strategies` has what is said about each role's built-in strategies, and `settings` the game's, by method."""
    game, source = engine.game, Source(engine.game.path)
    rules = inspect.cleandoc(type(game).__doc__ or "")
    one_role = {1: "There is one side.", 2: "Both sides play one role."}.get(
        engine.sides, f"All {engine.sides} sides play one role."
    )
    sides = one_role if engine.symmetric else "Each side has a role of its own."
    parts = [
        f"# {game.name}",
        game.summary,
        "## Rules",
        rules,
        f"{sides} An episode lasts at most {game.steps:,} steps.",
    ]
    titles = {"score": "Score", "lead": "Winner", "shaping": "Shaping", "measures": "Measures"}
    for method, title in (titles | {"sense_for_bots": "For bots"}).items():
        if getattr(type(game), method) is not getattr(Game, method) and (text := getattr(game, method).__doc__):
            parts.append(f"**{title}.** {inspect.cleandoc(text)}")
    if options := game.declared_options():
        rows = [(f"`{name}`", game.options[name], _range(spec), spec.meaning) for name, (_, spec) in options.items()]
        parts += [
            "## Options",
            "Change them with `--set NAME=VALUE`.",
            _table(("Option", "Value", "Range", "Meaning"), rows),
        ]
    for side, role in enumerate(engine.roles):
        parts += _role(engine, side, source)
        parts.append(_table(("Strategy", "About"), ((f"`{n}`", about) for n, about in strategies[role.name].items())))
    if game.primitives:
        rows_of = [
            (f"`{p.__name__}({', '.join(inspect.signature(p).parameters)})`", p.__doc__ or "") for p in game.primitives
        ]
        parts += ["## Primitives of its own", _table(("Primitive", "Meaning"), rows_of)]
    parts += _settings(settings["hybrid"], settings["plain"])
    return "\n\n".join(filter(None, parts)) + "\n"


def _settings(usual: Mapping[str, object], plain: Mapping[str, object]) -> list[str]:
    by_command = {"arena evolve": usual, "arena evolve --method plain": {} if plain == usual else plain}
    parts = []
    for command, settings in by_command.items():
        if settings:
            parts.append(f"`{command}` uses these in place of its general defaults.")
            parts.append(_table(("Setting", "Value"), ((f"`{name}`", value) for name, value in settings.items())))
    return ["## Settings", *parts] if parts else []


def _role(engine: Engine, side: int, source: Source) -> list[str]:
    seat = engine.seats[side]
    meaning = partial(source.meaning, side=side, keys={*seat.sense_names, *seat.role.actions})

    def senses(names: Iterable[str]) -> list[tuple[str, str, str]]:
        return [(f"`{name}`", TYPE_NAMES[seat.senses[name]], meaning(name)) for name in names]

    noise = [(f"`{name}`", TYPE_NAMES[type_], "a fresh draw from -1 to 1") for name, type_ in seat.noise.items()]
    shared = senses(name for name in seat.sense_names if name not in seat.option_senses)
    automatic = [
        (f"`{name}`", "number", "its index, from 0" if at is None else f"1 for {seat.role.options[at]}, else 0")
        for name, at in seat.automatic_senses.items()
    ]
    actions = [(f"`{name}`", _kind(kind), meaning(name)) for name, kind in seat.role.actions.items()]
    players = seat.role.players
    return [
        f"## Role: {seat.role.name}",
        "One player a side." if players == 1 else f"{players} players a side, who all run one strategy.",
        _table(("Action", "Type", "Meaning"), actions),
        "A strategy rates each legal option, and the one rated highest is taken." if seat.role.options else "",
        _table(("Sense", "Type", "Meaning"), shared + noise),
        _table(("Sense of an option", "Type", "Meaning"), senses(seat.option_senses) + automatic),
    ]


def _kind(kind: object) -> str:
    if not isinstance(kind, Choice):
        return "vector" if kind is Vec else "number"
    options = kind.options
    return f"choice of {', '.join(options) if len(options) <= _LISTED_OPTIONS else f'{options[0]} ... {options[-1]}'}"


def _range(spec: Option) -> str:
    if spec.low is None or spec.high is None:
        return f"from {spec.low}" if spec.low is not None else f"up to {spec.high}" if spec.high is not None else ""
    return f"{spec.low} to {spec.high}"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Padded, so that it reads as well in a terminal; empty without rows."""
    cells = [[" ".join(str(cell).split()).replace("|", r"\|") for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells)]
    widths[-1] = min(widths[-1], 72)  # one long text must not make every line wrap
    cells.insert(1, ["-" * width for width in widths])
    lines = [f"| {' | '.join(cell.ljust(width) for cell, width in zip(row, widths))} |" for row in cells]
    return "\n".join(lines) if len(lines) > 2 else ""
