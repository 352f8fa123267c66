"""Writes a program in its text form. Reading that back gives the very same program."""

from itertools import count
from typing import NamedTuple

import numpy as np

from arena.gp.language import Language
from arena.gp.primitives import Primitive
from arena.gp.programs import Program

_IF, _SUM, _PRODUCT, _SIGN, _ATOM = range(5)
_BINDING = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT}


class _Phrase(NamedTuple):
    text: str
    binding: int

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def constant_text(constant: np.float32) -> str:
    """The fewest digits that read back as this float32."""
    text = str(constant).removesuffix(".0")
    return text if np.float32(float(text)) == constant else repr(float(constant))


def _phrase(primitive: Primitive, arguments: list[_Phrase]) -> _Phrase:
    match primitive.name, arguments:
        case "if", [left, right, then, otherwise]:
            test = f"{left.within(_SUM)} > {right.within(_SUM)}"
            return _Phrase(f"{then.within(_SUM)} if {test} else {otherwise.text}", _IF)
        case "-", [operand]:  # -3 is a constant, and -(3) the negation of one
            return _Phrase(f"-({operand.text})" if operand.text[0].isdigit() else f"-{operand.within(_ATOM)}", _SIGN)
        case name, [left, right] if name in _BINDING:
            return _Phrase(f"{left.within(_BINDING[name])} {name} {right.within(_BINDING[name] + 1)}", _BINDING[name])
        case (".x" | ".y") as part, [vector]:
            return _Phrase(vector.within(_ATOM) + part, _ATOM)
    return _Phrase(f"{primitive.name}({', '.join(argument.text for argument in arguments)})", _ATOM)


def to_lines(language: Language, program: Program, width: float = 90) -> dict[str, str]:
    """An expression for each output, after the named parts that keep each line within about `width` characters."""
    taken = language.inputs.keys() | language.outputs.keys()
    fresh_names = (name for number in count(1) if (name := f"part{number}") not in taken)
    parts: dict[str, str] = {}

    def named(text: str) -> _Phrase:
        if text not in parts:
            parts[text] = next(fresh_names)
        return _Phrase(parts[text], _ATOM)

    def leaf(_: int, content: str | np.float32) -> _Phrase:
        text = content if isinstance(content, str) else constant_text(content)
        return _Phrase(text, _SIGN if text[0] == "-" else _ATOM)

    def branch(_: int, primitive: Primitive, arguments: list[_Phrase]) -> _Phrase:
        if len((phrase := _phrase(primitive, arguments)).text) <= width:
            return phrase
        for index in sorted(range(len(arguments)), key=lambda index: -len(arguments[index].text)):
            if len(_phrase(primitive, arguments).text) > width and not arguments[index].text.isidentifier():
                arguments[index] = named(arguments[index].text)
        return _phrase(primitive, arguments)

    outputs = {name: phrase.text for name, phrase in language.fold(program, leaf, branch).items()}
    return {name: text for text, name in parts.items()} | outputs
