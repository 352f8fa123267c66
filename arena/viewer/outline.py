"""A strategy's program as an outline, with the value of each row and the branches taken."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast

from arena.gp.evaluate import evaluate_tree
from arena.gp.language import Language
from arena.gp.parsing import Tree, output_lines, parse_parts
from arena.lanes.value import Number, Value
from arena.lanes.vec import Vec

WIDTH = 40
"""An expression that is longer than this, or that holds a branch, is opened into its parts."""
_SIGNS_OF_A_LONG_SUM = 3
"""With so many, each term's row carries its own sign, as a label of gaps could not be matched to them."""

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.USub: "-", ast.UAdd: "+", ast.Not: "not ",
          ast.And: "and", ast.Or: "or", ast.Gt: ">", ast.GtE: ">=", ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==",
          ast.NotEq: "!="}  # fmt: skip


@dataclass(frozen=True)
class Row:
    depth: int
    text: str
    value: Number | bool | None
    taken: bool
    """Whether it has a say in the actions at this step."""
    reads: frozenset[str] = frozenset()


class Outline:
    """The program keeps its author's names and wording. Every value comes from the engine's own primitives."""

    def __init__(self, language: Language, lines: Mapping[str, str]) -> None:
        self.language = language
        self._lines, self._trees = parse_parts(language, lines)
        self._outputs = output_lines(language, lines)

    def rows(self, senses: Mapping[str, Number]) -> list[Row]:
        """Actions and registers come first, then the named values from last to first, so that detail follows gist."""
        self._senses = {name: _lifted(value) for name, value in senses.items()}
        self._values: dict[Tree, Number] = {}
        blocks = {}
        for name, node in self._lines.items():
            first, *rest = self._rows(node, 0, True, room=WIDTH - len(name) - 3)
            if isinstance(node, ast.IfExp):
                first, rest = Row(0, "", self._value(node), True), [*self._rows(node, 1, True)]
            blocks[name] = [replace(first, text=f"{name} = {first.text}"), *rest]
        needed = set(self._outputs)
        for name, block in reversed(blocks.items()):
            if name in needed:
                needed.update(*(row.reads for row in block if row.taken))
            else:
                block[:] = [replace(row, taken=False) for row in block]
        order = [*self._outputs, *(name for name in reversed(blocks) if name not in self._outputs)]
        return [row for name in order for row in blocks[name]]

    def _rows(self, node: ast.expr, depth: int, taken: bool, word: str = "if", room: int = WIDTH) -> Iterator[Row]:
        if isinstance(node, ast.IfExp):
            holds = bool(self._value(node.test))
            test, *parts = self._rows(node.test, depth, taken, room=WIDTH - len(word) - 1)
            if isinstance(node.test, ast.IfExp):
                test, parts = Row(depth, "…", None, taken), list(self._rows(node.test, depth + 1, taken))
            yield replace(test, text=f"{word} {test.text}", value=holds)
            yield from (replace(part, depth=part.depth + 1) for part in parts)
            yield from self._rows(node.body, depth + 1, taken and holds)
            if isinstance(node.orelse, ast.IfExp):
                yield from self._rows(node.orelse, depth, taken and not holds, "else if")
            else:
                yield Row(depth, "else", None, taken and not holds)
                yield from self._rows(node.orelse, depth + 1, taken and not holds)
            return
        text, value = _text_of(node), self._value(node)
        label, children = _opened(node)
        is_long, signs = len(text) > max(room - 2 * depth, 16), re.findall(" ([-+]) ", label)
        if is_long and len(signs) >= _SIGNS_OF_A_LONG_SUM and " if " not in text:
            yield Row(depth, "the sum of", value, taken)
            for sign, part in zip(["+", *signs], children):
                first, *rest = self._rows(part, depth + 1, taken)
                yield _subtracted(first, part) if sign == "-" else first
                yield from rest
        elif children and (is_long or " if " in text):
            # Names and constants stay in the label, as their values can be read elsewhere.
            leaves = [part for part in children if isinstance(part, ast.Name | ast.Constant) and len(children) < 4]
            words = (_text_of(part) if part in leaves else "…" for part in children)
            yield Row(depth, label.format(*words), value, taken, frozenset().union(*map(_names_in, leaves)))
            for part in children:
                if part not in leaves:
                    yield from self._rows(part, depth + 1, taken)
        else:
            yield Row(depth, text, value, taken, _names_in(node))

    def _value(self, node: ast.expr) -> Number:
        return _plain(evaluate_tree(self.language, self._trees[node], self._senses, self._values))


def _subtracted(row: Row, part: ast.expr) -> Row:
    is_sum = isinstance(part, ast.BinOp) and isinstance(part.op, ast.Add | ast.Sub)
    return replace(row, text=f"-({row.text})" if is_sum else f"-{row.text}", value=-cast(Number, row.value))


def _opened(node: ast.expr) -> tuple[str, list[ast.expr]]:
    """A label with a gap for each part, and the parts."""
    match node:
        case ast.BinOp(ast.BinOp(op=ast.Add() | ast.Sub()) as terms, ast.Add() | ast.Sub() as sign, last):
            label, parts = _opened(terms)
            return f"{label} {_SIGNS[type(sign)]} {{}}", [*parts, last]
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            return f"{{}} {_SIGNS[type(sign)]} {{}}", [left, right]
        case ast.BoolOp(joiner, parts):
            return f" {_SIGNS[type(joiner)]} ".join(["{}"] * len(parts)), parts
        case ast.UnaryOp(prefix, operand):
            return f"{_SIGNS[type(prefix)]}{{}}", [operand]
        case ast.Attribute(vector, part):
            return f"{{}}.{part}", [vector]
        case ast.Call(ast.Name(name), parts):
            return f"{name}({', '.join(['{}'] * len(parts))})", parts
        case ast.Tuple(parts):
            return "({}, {})", parts
    return "", []


_text_of = lru_cache(maxsize=4096)(ast.unparse)


@lru_cache(maxsize=4096)
def _names_in(node: ast.expr) -> frozenset[str]:
    return frozenset(part.id for part in ast.walk(node) if isinstance(part, ast.Name))


def _lifted(value: Number) -> Number:
    return Vec(*map(_lifted, value)) if isinstance(value, Vec) else Value.of(float(value))


def _plain(value: Number) -> Number:
    if isinstance(value, Vec):
        return Vec(*map(_plain, value))
    return float(value.data.item() if isinstance(value, Value) else value)
