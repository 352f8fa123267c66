"""Languages in which a strategy can be shown without its game, whose code `show` must not run."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from arena.errors import ArenaError
from arena.gp.expressions import ExpressionError, syntax_tree
from arena.gp.language import NEXT, Language
from arena.gp.parsing import MAX_CHARACTERS
from arena.gp.primitives import NUMBER, PRIMITIVES, VECTOR, Primitive, divide
from arena.lanes.operations import OPERANDS
from arena.matches.rules.seats import Seat
from arena.matches.strategies.members import Member
from arena.matches.strategies.strategy import Strategy


def describe_language(seat: Seat) -> dict[str, list[str]]:
    """What a run stores of a role's language, beside its senses."""
    types = seat.senses | seat.noise | seat.language.actions
    vectors = [name for name, type_ in types.items() if type_ == VECTOR]
    return {"actions": list(seat.role.actions), "vectors": vectors}


def stored_language(strategy: Strategy, described: Mapping[str, Any]) -> Language:
    """From `describe_language`. It lacks memory, and the game's own functions."""
    vectors = {*described["vectors"], "noise_vector"}
    inputs, outputs = (
        {name: VECTOR if name in vectors else NUMBER for name in _identifiers(names)}
        for names in ([*strategy.senses, "noise", "noise_vector"], described["actions"])
    )
    return Language(inputs, outputs)


def untyped_language(strategy: Strategy, member: Member) -> Language:
    """From one program's text alone. It takes vectors for numbers, so it can print the program but not run it."""
    senses: dict[str, None] = {}
    calls: dict[tuple[str, int], None] = {}
    named = set(_identifiers(list(member.memory)))
    used: set[str] = set()
    for name, text in member.program.items():
        nodes = _nodes(text)
        functions = {n.func: len(n.args) for n in nodes if isinstance(n, ast.Call) and isinstance(n.func, ast.Name)}
        calls |= {(function.id, count): None for function, count in functions.items()}
        words = [node.id for node in nodes if isinstance(node, ast.Name) and node not in functions]
        senses |= {word: None for word in words if word not in named}
        used |= named.intersection(words)
        named.add(name)
    # Evolution never reuses an action in a later line. A person may, so then every line is given.
    writes = {*member.memory, *(NEXT + name for name in member.memory)}
    lines = [name for name in _identifiers(list(member.program)) if name not in writes]
    outputs = [name for name in lines if name not in used or not strategy.senses]
    usual = {(primitive.name, len(primitive.arguments)): primitive for primitive in reversed(PRIMITIVES)}
    if not strategy.senses:  # nor does evolution divide a vector
        usual["/", 2] = Primitive.of(divide_number_or_vector, "/")
    primitives = [replace(p, arguments=(NUMBER,) * len(p.arguments), result=NUMBER) for p in usual.values()]
    known = {primitive.name for primitive in primitives}
    for name, count in calls:
        if name not in known and 1 <= count <= OPERANDS:
            primitives.append(Primitive(name, _GameFunction(name), (NUMBER,) * count, NUMBER, 0))
    if len(senses) + len(member.memory) + len(primitives) > 30_000:  # a symbol has 16 bits
        raise ArenaError(f"'{strategy.name}' uses more than the limit of 30,000 names.")
    memory = dict.fromkeys(member.memory, NUMBER)
    return Language(dict.fromkeys(senses, NUMBER), dict.fromkeys(outputs, NUMBER), primitives, memory=memory)


def divide_number_or_vector(a: Any, b: Any) -> Any:
    return a * divide(1.0, b) if hasattr(a, "x") else divide(a, b)


def _identifiers(names: list[str]) -> list[str]:
    """They are written into Python source."""
    for name in names:
        if not str(name).isidentifier():
            raise ArenaError(f"{name!r:.60} cannot name a sense or a line of a program. Use letters, digits and _.")
    return names


def _nodes(text: str) -> list[ast.AST]:
    """Empty if the text is faulty, which the parser of programs then explains."""
    with suppress(ExpressionError):
        return list(ast.walk(syntax_tree(text, MAX_CHARACTERS)))
    return []


class _GameFunction:
    """Stands for one of a game's own primitives. The Python export defines it by its `repr`."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, *arguments: Any) -> Any:
        raise ArenaError(f"{self.__name__} is the game's own function. Name the game's file with --game.")

    def __repr__(self) -> str:
        return "NotImplemented  # The game's own function. `arena show --game FILE` gives its source."
