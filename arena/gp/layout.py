"""Sets a program out for a person to read. As with `to_lines`, reading the text back gives the very same program.

Each branch gets a line of its own, under a name that says when it applies, and a long sum runs over several lines.
"""

import re
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from arena.gp.language import Language
from arena.gp.parsing import MAX_DEPTH
from arena.gp.primitives import Primitive
from arena.gp.printing import ATOM, PRODUCT, SUM, Phrase, leaf_phrase, phrase_of, to_lines
from arena.gp.programs import Program

WIDTH = 88
_INDENT = "    "
_LONGEST_TERM = 64
_LONGEST_CONDITIONS, _LONGEST_TOPIC = 24, 18
"""In a name. Outer conditions and later words are left out to keep within these."""
_NO_VECTOR = "vec(0, 0)"
_OPPOSITES = {">": "<=", "<": ">="}


@dataclass(frozen=True)
class _Node:
    phrase: Phrase
    """All of it on one line."""
    primitive: Primitive | None = None
    arguments: tuple["_Node", ...] = ()
    is_constant: bool = False
    has_case: bool = False

    @property
    def is_case(self) -> bool:
        return self.primitive is not None and self.primitive.name == "if"

    @property
    def is_sum(self) -> bool:
        return self.phrase.binding == SUM

    @property
    def is_zero(self) -> bool:
        return self.phrase.text in ("0", _NO_VECTOR)


class _Place(NamedTuple):
    """Where a part stands: in which output, and under which conditions."""

    output: str
    conditions: tuple[str, ...] = ()

    def under(self, condition: str) -> "_Place":
        return _Place(self.output, (*self.conditions, condition))

    @property
    def name(self) -> str:
        kept = self.conditions
        while len(kept) > 1 and len("_and_".join(kept)) > _LONGEST_CONDITIONS:
            kept = kept[1:]
        return f"{self.output}_if_{'_and_'.join(kept)}" if kept else self.output


class _Case(NamedTuple):
    """`then if subject sign bound else otherwise`, with a constant as the bound and an empty branch last."""

    subject: _Node
    sign: str
    bound: _Node
    then: _Node
    otherwise: _Node

    @classmethod
    def of(cls, node: _Node) -> "_Case":
        left, right, then, otherwise = node.arguments
        subject, sign, bound = (right, "<", left) if left.is_constant else (left, ">", right)
        if then.is_zero and not otherwise.is_zero:
            return cls(subject, _OPPOSITES[sign], bound, otherwise, then)
        return cls(subject, sign, bound, then, otherwise)

    @property
    def topic(self) -> str:
        """What is tested. No few words describe a long test, which gets a line called `test`."""
        text = self.subject.phrase.text
        words = [word for word in dict.fromkeys(re.findall(r"\b[^\W\d]\w*", text)) if word not in ("if", "else", "vec")]
        while len(words) > 1 and len("_".join(words)) > _LONGEST_TOPIC:
            words.pop()
        return "_".join(words) if words and len(text) <= _LONGEST_TERM else "test"

    @property
    def conditions(self) -> tuple[str, str]:
        """Those of its two branches, as parts of a name."""
        is_flag = not self.subject.arguments and self.bound.phrase.text in ("0", "0.5")
        above, below = (self.topic, f"not_{self.topic}") if is_flag else (f"{self.topic}_high", f"{self.topic}_low")
        return (above, below) if self.sign[0] == ">" else (below, above)


def laid_out(language: Language, program: Program) -> dict[str, str]:
    """An expression for each output, each after the named parts that it uses."""
    depths = language.fold(program, lambda *_: 1, lambda _, __, below: 1 + max(below))
    if max(depths.values()) >= MAX_DEPTH:  # its sums might be longer than one line may be
        return to_lines(language, program)

    def leaf(_: int, content: str | np.float32) -> _Node:
        return _Node(leaf_phrase(content), is_constant=not isinstance(content, str))

    def branch(_: int, primitive: Primitive, arguments: list[_Node]) -> _Node:
        has_case = primitive.name == "if" or any(argument.has_case for argument in arguments)
        phrase = phrase_of(primitive, [argument.phrase for argument in arguments])
        return _Node(phrase, primitive, tuple(arguments), has_case=has_case)

    writer = _Writer({*language.inputs, *language.outputs})
    for output, node in language.fold(program, leaf, branch).items():
        writer.write(output, node, _Place(output))
    nothing = {name: text for name, text in writer.lines.items() if text == _NO_VECTOR and name not in language.outputs}
    return nothing | writer.lines


class _Writer:
    def __init__(self, taken: set[str]) -> None:
        self.lines: dict[str, str] = {}
        self._taken = taken
        self._names: dict[str, str] = {}
        """Of the parts written so far, by their text on one line. A part that comes twice is written once."""

    def write(self, name: str, node: _Node, place: _Place) -> None:
        pieces = self._case(_Case.of(node), place) if node.is_case else self._terms(node, place)
        self.lines[name] = _wrapped(pieces, room=WIDTH - len(name))

    def _named(self, node: _Node, wanted: str, place: _Place) -> Phrase:
        if node.phrase.text not in self._names:
            numbered = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
            name = self._names[node.phrase.text] = next(name for name in numbered if name not in self._taken)
            self._taken.add(name)
            self.write(name, node, place)
        return Phrase(self._names[node.phrase.text], ATOM)

    def _terms(self, node: _Node, place: _Place) -> list[str]:
        """All but the first begin with their sign."""
        later: list[tuple[str, _Node]] = []
        while node.is_sum and node.primitive:
            later.insert(0, (node.primitive.name, node.arguments[1]))
            node = node.arguments[0]
        first = self._short(node, place).text
        return [first, *(f"{sign} {self._short(term, place).within(PRODUCT)}" for sign, term in later)]

    def _case(self, case: _Case, place: _Place) -> list[str]:
        subject, bound = (self._short(side, place, "test").within(SUM) for side in (case.subject, case.bound))
        test = f"if {subject} {case.sign} {bound} else"
        if_so, if_not = map(place.under, case.conditions)
        if not case.otherwise.is_zero:
            return [self._branch(case.then, if_so), f"{test} {self._branch(case.otherwise, if_not)}"]
        is_vector = case.otherwise.phrase.text == _NO_VECTOR
        nothing = self._named(case.otherwise, "nothing", place).text if is_vector else "0"
        return [*self._terms(case.then, if_so), f"{test} {nothing}"]

    def _branch(self, node: _Node, place: _Place) -> str:
        """One of two. Only a single short term is left in the line that chooses."""
        is_long = node.is_sum or node.has_case or len(node.phrase.text) > _LONGEST_TERM / 2
        return self._named(node, place.name, place).text if is_long else node.phrase.text

    def _short(self, node: _Node, place: _Place, kind: str = "part") -> Phrase:
        """With names in place of its cases, and of whatever makes it too long. `kind` ends such a name."""
        if not node.primitive or (not node.has_case and len(node.phrase.text) <= _LONGEST_TERM):
            return node.phrase
        if node.is_case:
            case = _Case.of(node)
            one_sided, two_sided = place.under(case.conditions[0]).name, f"{place.name}_by_{case.topic}"
            return self._named(node, one_sided if case.otherwise.is_zero else two_sided, place)
        if node.is_sum:
            phrase = Phrase(" ".join(self._terms(node, place)), SUM)
            return phrase if len(phrase.text) <= _LONGEST_TERM else self._named(node, f"{place.name}_{kind}", place)
        kind = "direction" if node.primitive.name == "unit" else kind
        phrases = [self._short(argument, place, kind) for argument in node.arguments]
        for index in sorted(range(len(phrases)), key=lambda index: -len(phrases[index].text)):
            is_too_long = len(phrase_of(node.primitive, phrases).text) > WIDTH - 2 * len(_INDENT)
            if is_too_long and node.arguments[index].arguments:
                phrases[index] = self._named(node.arguments[index], f"{place.name}_{kind}", place)
        return phrase_of(node.primitive, phrases)


def _wrapped(pieces: list[str], room: int) -> str:
    if len(whole := " ".join(pieces)) <= room:
        return whole
    rows = [_INDENT + pieces[0]]
    for piece in pieces[1:]:
        if piece.startswith("if ") or len(rows[-1]) + 1 + len(piece) > WIDTH:
            rows.append(_INDENT + piece)
        else:
            rows[-1] += f" {piece}"
    return "\n".join(rows) if len(rows) > 1 else whole
