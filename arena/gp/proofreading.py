"""Finds all the errors of a program where `parse` stops at the first, and the tests that can go only one way."""

import ast
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from arena.errors import ArenaError
from arena.gp.advice import is_module
from arena.gp.language import CONSTANT, Language
from arena.gp.parsing import Line, Tree, input_trees, missing_actions, output_lines

MAX_ERRORS = 50
_MOST_SENSES, _MOST_NODES = 6, 200


class FixedTest(NamedTuple):
    line: str
    text: str
    senses: list[str]
    outcome: bool
    is_inequality: bool


class Reading(NamedTuple):
    errors: list[str]
    tests: list[tuple[Line, ast.expr]]
    """Whatever the program takes as true or false."""


class _UsesFaultyLine(Exception):
    """That line's own error is enough."""


class _Names(dict[str, Tree]):
    def __getitem__(self, name: str) -> Tree:
        if (tree := super().__getitem__(name)) is _FAULTY:
            raise _UsesFaultyLine
        return tree


_FAULTY = Tree(CONSTANT)


def proofread(language: Language, lines: Mapping[str, str], faulty: Collection[str] = ()) -> Reading:
    """`faulty` names lines that could not be read at all, and whose errors are known."""
    names = _Names(input_trees(language) | dict.fromkeys(faulty, _FAULTY))
    present = dict.fromkeys(faulty, "") | dict(lines)
    reading = Reading(list(missing_actions(language, present)), [])
    try:
        output_lines(language, present)
    except ArenaError as error:
        reading.errors.append(str(error))
    for name, text in lines.items():
        if len(reading.errors) < MAX_ERRORS:
            names[name] = _read(language, names, name, text, lines, reading)
    return reading


def _read(language: Language, names: _Names, name: str, text: str, lines: Collection[str], reading: Reading) -> Tree:
    try:
        line = Line(language, names, name, text, lines)
    except ArenaError as error:
        reading.errors.append(str(error))
        return _FAULTY
    errors: dict[str, None] = {}
    tree = _FAULTY
    # An error in one part hides those in the others, so each part is also read alone.
    for node in _parts(line.syntax):
        line.depth = 0
        try:
            if node is line.syntax:
                tree = line.read()
            else:
                line.value(node)
        except _UsesFaultyLine:
            pass
        except ArenaError as error:
            errors[str(error)] = None
            if "limit of" in str(error) or len(errors) >= MAX_ERRORS:  # the parts would each pass it again
                break
        reading.tests.extend((line, test) for test in _tests_in(node))
    reading.errors.extend(errors)
    return tree


def _parts(whole: ast.expr) -> Iterator[ast.expr]:
    """The whole, and then all within it that should have a value, in the order of the text."""
    stack = [whole]
    while stack:
        yield (node := stack.pop())
        match node:
            case ast.Call(ast.Attribute(owner), arguments):
                inner = [owner, *arguments]
            case ast.Call(_, arguments):
                inner = arguments
            case ast.Subscript(owner) | ast.Attribute(owner):
                inner = [owner]
            case ast.BinOp() | ast.UnaryOp() | ast.BoolOp() | ast.Compare() | ast.IfExp() | ast.Tuple() | ast.List():
                inner = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
            case _:
                inner = []
        if isinstance(node, ast.Call | ast.Attribute):
            inner = [part for part in inner if not (is_module(part) and part.col_offset == node.col_offset)]
        stack += sorted(inner, key=lambda part: -part.col_offset)


def _tests_in(node: ast.expr) -> list[ast.expr]:
    """Only the innermost, since `not`, `and` and `or` merely pass a mistake on."""
    match node:
        case ast.Compare():
            return [node]
        case ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
            tests = [test]
        case ast.BoolOp(_, parts):
            tests = parts
        case _:
            tests = []
    return [test for test in tests if not isinstance(test, ast.Compare | ast.BoolOp) and not _is_not(test)]


def _is_not(node: ast.expr) -> bool:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)


def fixed_tests(language: Language, reading: Reading, signs: Collection[str]) -> Iterator[FixedTest]:
    """Tests that read only `signs`, the senses that are 1 or -1, and come out the same whichever they are."""
    for line, test in reading.tests:
        tree = line.trees.get(test)
        if tree is None or tree.size > _MOST_NODES or line.type(tree):
            continue
        senses = sorted(_inputs_of(language, tree))
        if not 0 < len(senses) <= _MOST_SENSES or not set(senses) <= set(signs):
            continue
        cases = [dict(zip(senses, values)) for values in product((1.0, -1.0), repeat=len(senses))]
        with suppress(ArithmeticError, ValueError):
            outcomes = {bool(_value(language, tree, case)) for case in cases}
            if len(outcomes) == 1:
                is_inequality = isinstance(test, ast.Compare) and not isinstance(test.ops[0], ast.Eq | ast.NotEq)
                yield FixedTest(line.name, ast.unparse(test), senses, outcomes.pop(), is_inequality)


def _inputs_of(language: Language, tree: Tree) -> set[str]:
    if tree.symbol >= language.first_input:
        return {language.input_names[tree.symbol - language.first_input]}
    return {name for child in tree.children for name in _inputs_of(language, child)}


def _value(language: Language, tree: Tree, senses: Mapping[str, float]) -> object:
    if primitive := language.primitive(tree.symbol):
        return primitive.function(*(_value(language, child, senses) for child in tree.children))
    return (
        tree.constant if tree.symbol == CONSTANT else senses[language.input_names[tree.symbol - language.first_input]]
    )
