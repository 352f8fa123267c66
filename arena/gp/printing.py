"""Writes a program in its text form. Reading that back gives the very same program."""

from itertools import count
from typing import NamedTuple

import numpy as np

from arena.gp.language import Language
from arena.gp.primitives import Primitive
from arena.gp.programs import Program

IF, SUM, PRODUCT, SIGN, ATOM = range(5)
_BINDING = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT}


class Phrase(NamedTuple):
    """An expression, and how tightly its outermost operator binds."""

    text: str
    binding: int

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def constant_text(constant: np.float32) -> str:
    """The fewest digits that read back as this float32."""
    text = str(constant).removesuffix(".0")
    return text if np.float32(float(text)) == constant else repr(float(constant))


def leaf_phrase(content: str | np.float32) -> Phrase:
    text = content if isinstance(content, str) else constant_text(content)
    return Phrase(text, SIGN if text[0] == "-" else ATOM)


def phrase_of(primitive: Primitive, arguments: list[Phrase]) -> Phrase:
    match primitive.name, arguments:
        case "if", [left, right, then, otherwise]:
            test = f"{left.within(SUM)} > {right.within(SUM)}"
            return Phrase(f"{then.within(SUM)} if {test} else {otherwise.text}", IF)
        case "-", [operand]:  # -3 is a constant, and -(3) the negation of one
            return Phrase(f"-({operand.text})" if operand.text[0].isdigit() else f"-{operand.within(ATOM)}", SIGN)
        case name, [left, right] if name in _BINDING:
            return Phrase(f"{left.within(_BINDING[name])} {name} {right.within(_BINDING[name] + 1)}", _BINDING[name])
        case (".x" | ".y") as part, [vector]:
            return Phrase(vector.within(ATOM) + part, ATOM)
    return Phrase(f"{primitive.name}({', '.join(argument.text for argument in arguments)})", ATOM)


def to_lines(language: Language, program: Program, width: float = 90) -> dict[str, str]:
    """An expression for each output, after the named parts that keep each line within about `width` characters."""
    taken = language.inputs.keys() | language.outputs.keys()
    fresh_names = (name for number in count(1) if (name := f"part{number}") not in taken)
    parts: dict[str, str] = {}

    def named(text: str) -> Phrase:
        if text not in parts:
            parts[text] = next(fresh_names)
        return Phrase(parts[text], ATOM)

    def branch(_: int, primitive: Primitive, arguments: list[Phrase]) -> Phrase:
        if len((phrase := phrase_of(primitive, arguments)).text) <= width:
            return phrase
        for index in sorted(range(len(arguments)), key=lambda index: -len(arguments[index].text)):
            if len(phrase_of(primitive, arguments).text) > width and not arguments[index].text.isidentifier():
                arguments[index] = named(arguments[index].text)
        return phrase_of(primitive, arguments)

    outputs = language.fold(program, lambda _, content: leaf_phrase(content), branch)
    return {name: text for text, name in parts.items()} | {name: phrase.text for name, phrase in outputs.items()}
