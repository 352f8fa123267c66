"""The functions that formulas are made of."""

import re
from dataclasses import replace

from arena.errors import ArenaError, suggest
from arena.gp.language import Language
from arena.gp.primitives import NUMBER, PRIMITIVES, Primitive
from arena.lanes.value import Number


def square(a: Number) -> Number:
    return a * a


_WEIGHTS = {"+": 3.0, "-": 3.0, "*": 4.0, "/": 2.0, "square": 1.0, "if": 1.5, "sin": 1.0, "cos": 1.0}
"""How often evolution draws a function. The others have 0.5."""

FUNCTIONS = {
    primitive.name: replace(primitive, weight=_WEIGHTS.get(primitive.name, 0.5))
    for primitive in (*PRIMITIVES, Primitive.of(square))
    if {*primitive.arguments, primitive.result} == {NUMBER} and (primitive.name, len(primitive.arguments)) != ("-", 1)
}


def language_of(inputs: list[str], terms: int, functions: str, rarity: dict[str, float] | None = None) -> Language:
    """Programs of `terms` trees. `functions` are names with spaces or commas between them."""
    names = re.findall(r"[^\s,]+", functions.lower())
    for name in names or [""]:
        if name not in FUNCTIONS:
            raise ArenaError(f"There is no function '{name}' for formulas. {suggest(name, FUNCTIONS)}")
    outputs = ["result"] if terms == 1 else [f"term {number + 1}" for number in range(terms)]
    primitives = [primitive for name, primitive in FUNCTIONS.items() if name in names]
    return Language(dict.fromkeys(inputs, NUMBER), dict.fromkeys(outputs, NUMBER), primitives, rarity)
