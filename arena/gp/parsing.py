"""Reads a program from its text form: named expressions in a small part of Python's syntax, never executed."""

import ast
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple, NoReturn

import numpy as np

from arena.errors import ArenaError, suggest
from arena.gp import advice
from arena.gp.expressions import TOO_DEEP, ExpressionError, one_line, syntax_tree
from arena.gp.language import CONSTANT, NEXT, Language
from arena.gp.primitives import NUMBER, TYPE_NAMES, VECTOR
from arena.gp.programs import Program

MAX_NODES = 20_000
MAX_DEPTH = 100
MAX_CHARACTERS = 20_000
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_TOO_DEEP = f"it is nested deeper than the limit of {MAX_DEPTH}. Give its parts names of their own"


@dataclass(eq=False, slots=True)
class Tree:
    """A named value is shared, not copied, wherever it is used, so a blow-up is seen before it is built."""

    symbol: int
    children: tuple["Tree", ...] = ()
    constant: float = 0.0
    size: int = 1


class Parts(NamedTuple):
    """A program as its author wrote it, and what every part of that means."""

    lines: dict[str, ast.expr]
    trees: dict[ast.expr, Tree]


_ZERO, _ONE = Tree(CONSTANT), Tree(CONSTANT, constant=1.0)


def parse(language: Language, lines: Mapping[str, str]) -> Program:
    """`lines` gives each output an expression. Other names are values that later lines may use."""
    names = input_trees(language)
    for problem in missing_actions(language, lines):
        raise ArenaError(problem)
    results = output_lines(language, lines)
    for name, text in lines.items():
        names[name] = Line(language, names, name, text, lines).read()
    stack = [names[name] for name in reversed(results)]
    if sum(tree.size for tree in stack) > MAX_NODES:
        raise ArenaError(f"The program has more than the limit of {MAX_NODES:,} nodes, with named values written out.")
    nodes = []
    while stack:
        nodes.append(stack.pop())
        stack += reversed(nodes[-1].children)
    return Program(np.array([n.symbol for n in nodes], np.int16), np.array([n.constant for n in nodes], np.float32))


def missing_actions(language: Language, lines: Collection[str]) -> Iterator[str]:
    for output in language.actions:
        if output not in lines:
            near = get_close_matches(output, [name for name in lines if name not in language.outputs], n=1)
            hint = f" Is '{near[0]}' meant for it?" if near else ""
            yield f"The program has no line for '{output}'. It needs: {', '.join(language.actions)}.{hint}"


def output_lines(language: Language, lines: Mapping[str, str]) -> list[str]:
    """The line that gives each output. A register is written by a line of its own name, or by `next_` and its name."""
    names = list(language.actions)
    for register in language.memory:
        writes = [name for name in (register, NEXT + register) if name in lines]
        if not writes:
            raise ArenaError(f"Nothing is written to the register '{register}'. Give it a line in the program.")
        if len(writes) > 1:
            raise ArenaError(f"Both '{register}' and '{NEXT}{register}' write the same register. Keep one of them.")
        names += writes
    return names


def parse_parts(language: Language, lines: Mapping[str, str]) -> Parts:
    """Reads lines as `parse` does, for showing a program at work."""
    names, parts = input_trees(language), Parts({}, {})
    for name, text in lines.items():
        line = Line(language, names, name, text)
        tree = line.read()
        for node in ast.walk(line.syntax):
            if isinstance(node, ast.IfExp):
                line.value(node.test)  # the program itself has no use for a test's value alone
        names[name], parts.lines[name] = tree, line.syntax
        parts.trees.update(line.trees)
    return parts


def input_trees(language: Language) -> dict[str, Tree]:
    return {name: Tree(symbol) for symbol, name in enumerate(language.inputs, language.first_input)}


class Line:
    """`names` has the senses and the lines above this one, and `all_lines` the names of all the program's lines."""

    def __init__(
        self, language: Language, names: Mapping[str, Tree], name: str, text: str, all_lines: Collection[str] = ()
    ) -> None:
        self.language, self.names, self.name, self.all_lines = language, names, name, all_lines
        self.text = one_line(text)
        self.depth = 0
        self.trees: dict[ast.expr, Tree] = {}
        try:
            self.syntax = syntax_tree(self.text, MAX_CHARACTERS)
        except ExpressionError as error:
            if error.problem == TOO_DEEP:
                self.refuse(error.column, _TOO_DEEP)
            fix = "" if len(self.text) > MAX_CHARACTERS else advice.for_syntax(self.text)
            self.refuse(error.column, f"{error.problem.partition('. ')[0]}. {fix}" if fix else error.problem)

    @property
    def functions(self) -> list[str]:
        return [p.name for p in self.language.primitives if p.name.isidentifier() and p.name != "if"]

    def read(self) -> Tree:
        tree = self.value(self.syntax)
        wanted = self.language.outputs.get(self.name, self.language.memory.get(self.name, self.type(tree)))
        if self.type(tree) != wanted:
            self.refuse(0, f"it must be a {TYPE_NAMES[wanted]}, but this is a {TYPE_NAMES[self.type(tree)]}")
        return tree

    def refuse(self, place: ast.expr | int, problem: str) -> NoReturn:
        column = place if isinstance(place, int) else len(self.text.encode()[: place.col_offset].decode())
        begin = max(column - 60, 0)
        excerpt = f"    {self.text[begin : column + 40]}\n    {' ' * (column - begin)}^"
        stop = "" if problem[-1] in ".?" else "."
        raise ArenaError(f"In '{self.name}' at character {column + 1}: {problem}{stop}\n{excerpt}")

    def type(self, tree: Tree) -> int:
        return self.language.types[tree.symbol]

    def value(self, node: ast.expr) -> Tree:
        if node in self.trees:
            return self.trees[node]
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.refuse(node, _TOO_DEEP)
        tree = self.trees[node] = self._value(node)
        self.depth -= 1
        return tree

    def _value(self, node: ast.expr) -> Tree:
        match node:
            case ast.Constant(int() | float() as number):
                if abs(number) > 3.4028235e38:
                    self.refuse(node, "this number is beyond the limit of 3.4e38")
                return Tree(CONSTANT, constant=float(number))
            case ast.UnaryOp(ast.USub(), ast.Constant() as digits) if digits.col_offset == node.col_offset + 1:
                return Tree(CONSTANT, constant=-self.value(digits).constant)
            case ast.UnaryOp(ast.USub(), operand):
                return self.call(node, "-", self.value(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.value(operand)
            case ast.Name(name):
                if name not in self.names:
                    hint = advice.for_name(name) or suggest(name, self.names)
                    if name in self.all_lines and name != self.name:
                        hint = f"Move the line for '{name}' above the line for '{self.name}'"
                    elif name in self.functions:
                        hint = f"It is a function: write {name}(...)"
                    if self.name in (name, NEXT + name) and name not in self.language.outputs:
                        hint = f"To remember it from step to step, put `{name} = 0` under a heading [memory]"
                    self.refuse(node, f"'{name}' is neither a sense nor named above. {hint}")
                return self.names[name]
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                a, b = self.value(left), self.value(right)
                if isinstance(operator, ast.Mult) and self.type(a) == VECTOR:
                    a, b = b, a
                return self.call(node, _OPERATORS[type(operator)], a, b)
            case ast.Attribute(vector, "x" | "y" as part):
                return self.call(node, f".{part}", self.value(vector))
            case ast.Tuple(parts):
                return self.call(node, "vec", *map(self.value, parts))
            case ast.Call(ast.Name(name), arguments, []):
                if name not in self.functions:
                    hint = advice.for_function(name) or suggest(name, self.functions)
                    if name in self.names:
                        hint = "It is a value: leave out the brackets, or multiply with *"
                    self.refuse(node, f"there is no function '{name}'. {hint}")
                if name in ("min", "max") and len(arguments) > 2:
                    self.refuse(node, f"'{name}' takes two numbers. For three, write {name}(a, {name}(b, c))")
                return self.call(node, name, *map(self.value, arguments))
            case ast.IfExp(test, then, otherwise):
                return self.choose(test, self.value(then), self.value(otherwise))
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return self.choose(node, _ONE, _ZERO)
        allowed = "a program may use only numbers, names, + - * /, .x, .y, functions and 'a if test else b'"
        self.refuse(node, advice.for_node(node, self.functions) or allowed)

    def choose(self, test: ast.expr, then: Tree, otherwise: Tree) -> Tree:
        """Every test comes down to the one primitive, `then if left > right else otherwise`."""
        if self.type(then) != self.type(otherwise):
            self.refuse(test, "one branch of this test is a number and the other a vector")
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return self.call(test, "if", self.truth(operand), _ZERO, otherwise, then)
            case ast.BoolOp(operator, parts):
                joined, *others = map(self.truth, parts)
                for other in others:
                    joined = self.call(test, "min" if isinstance(operator, ast.And) else "max", joined, other)
                return self.call(test, "if", joined, _ZERO, then, otherwise)
            case ast.Compare(left, [operator], [right]) if not isinstance(
                operator, ast.In | ast.NotIn | ast.Is | ast.IsNot
            ):
                a, b = self.number(left), self.number(right)
                if isinstance(operator, ast.Eq | ast.NotEq):
                    a, b = self.call(test, "abs", self.call(test, "-", a, b)), _ZERO
                if isinstance(operator, ast.Lt | ast.GtE):
                    a, b = b, a
                if isinstance(operator, ast.LtE | ast.GtE | ast.Eq):
                    then, otherwise = otherwise, then
                return self.call(test, "if", a, b, then, otherwise)
            case ast.Compare():
                self.refuse(test, "compare two numbers at a time, as in 'a < b and b < c'")
        return self.call(test, "if", self.truth(test), _ZERO, then, otherwise)

    def truth(self, test: ast.expr) -> Tree:
        """A tree that is positive when Python would take `test` as true, and otherwise 0."""
        tree = self.number(test)
        return tree if isinstance(test, ast.Compare | ast.BoolOp) else self.call(test, "abs", tree)

    def number(self, node: ast.expr) -> Tree:
        tree = self.value(node)
        if self.type(tree) != NUMBER:
            self.refuse(node, "a test needs a number, but this is a vector. Take its length(...), .x or .y")
        return tree

    def call(self, node: ast.expr, name: str, *arguments: Tree) -> Tree:
        forms = {p.arguments: symbol for symbol, p in enumerate(self.language.primitives, 1) if p.name == name}
        given = tuple(map(self.type, arguments))
        if given not in forms:
            *known, got = ("(" + ", ".join(TYPE_NAMES[t] for t in types) + ")" for types in [*forms, given])
            self.refuse(node, f"'{name}' takes {' or '.join(known)}, not {got}" if known else f"there is no '{name}'")
        size = 1 + sum(argument.size for argument in arguments)
        if size > MAX_NODES:
            self.refuse(node, f"with named values written out it has more than the limit of {MAX_NODES:,} nodes")
        return Tree(forms[given], arguments, size=size)
