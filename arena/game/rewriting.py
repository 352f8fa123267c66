"""Recompiles an author's functions, so that the few spellings which no object can overload go through `spellings`.

Those are `~` on a bool, `is`, `isinstance`, `type` and `match`. File names and line numbers stay as they were.
"""

import ast
import dis
import linecache
import random
import warnings
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from arena.game import spellings
from arena.game.global_random import global_generator_of
from arena.game.interface import Game
from arena.game.reach import Reach, codes_in

_PLACEHOLDER = "<arena.game.spellings>"
"""A constant that is swapped for the module after compiling, which leaves the author's namespace alone."""

_DRAWS = {*random.__all__, *np.random.__all__}


def rewrite(game: Game) -> bool:
    """Change the game's functions in place. False if one of them has a `~` but no source, as when typed at a prompt."""
    reach = Reach(game)
    calls = _DRAWS | {name for name, value in reach.variables.items() if global_generator_of(value)}
    calls |= {"isinstance", "type", "print", "sum"} if game.compiled else set()
    files: dict[str, dict[Any, CodeType]] = {}
    for function in reach.functions:
        file = function.__code__.co_filename
        if _is_rewritten(function.__code__):
            continue
        if file not in files:
            source = game.source if file == str(game.path) else "".join(linecache.getlines(file))
            files[file] = _rewritten_codes(source, file, _Rewriter(calls, bool(game.compiled)))
        function.__code__ = files[file].get(_key(function.__code__, Path(file).is_file()), function.__code__)
    return not any(map(_has_raw_tilde, reach.functions))


def _is_rewritten(code: CodeType) -> bool:
    return any(constant is spellings for inner in codes_in(code) for constant in inner.co_consts)


def _has_raw_tilde(function: FunctionType) -> bool:
    return any(dis.opmap["UNARY_INVERT"] in code.co_code[::2] for code in codes_in(function.__code__))


def _key(code: CodeType, on_disk: bool) -> Any:
    """A file may have changed since it ran, so its code must be equal. A notebook compiles its cells piecemeal."""
    return code if on_disk else (code.co_qualname, code.co_firstlineno, frozenset(code.co_names), code.co_freevars)


def _rewritten_codes(source: str | bytes, file: str, rewriter: "_Rewriter") -> dict[Any, CodeType]:
    try:
        with warnings.catch_warnings(action="ignore"):  # the author saw them when the file first ran
            tree = ast.parse(source)
            before = compile(tree, file, "exec", dont_inherit=True)
            after = compile(ast.fix_missing_locations(rewriter.visit(tree)), file, "exec", dont_inherit=True)
    except SyntaxError:
        return {}
    on_disk, pairs = Path(file).is_file(), zip(codes_in(before), codes_in(_linked(after)))
    return {_key(old, on_disk): new for old, new in pairs if old.co_qualname == new.co_qualname and _is_rewritten(new)}


def _linked(code: CodeType) -> CodeType:
    def link(constant: Any) -> Any:
        if isinstance(constant, CodeType):
            return _linked(constant)
        return spellings if isinstance(constant, str) and constant == _PLACEHOLDER else constant

    return code.replace(co_consts=tuple(map(link, code.co_consts)))


def _spelling(name: str) -> ast.expr:
    return ast.Attribute(ast.Constant(_PLACEHOLDER), name, ast.Load())


def _through(name: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(_spelling(name), list(arguments), []), place)


def _looks_at_a_number(pattern: ast.AST) -> bool:
    if isinstance(pattern, ast.MatchClass):
        return ast.unparse(pattern.cls) in ("bool", "int", "float")
    return isinstance(pattern, ast.MatchSingleton) and pattern.value is not None


class _Rewriter(ast.NodeTransformer):
    def __init__(self, calls: set[str], compiled: bool) -> None:
        self.calls, self.compiled = calls, compiled

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        return _through("invert", node, node.operand) if isinstance(node.op, ast.Invert) else node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        sides = [node.left, *node.comparators]
        if not self.compiled:
            return node
        if len(sides) > 2 or not isinstance(node.ops[0], ast.Is | ast.IsNot):
            return _through("compared", node, node)
        same = _through("is_same", node, *sides)
        return same if isinstance(node.ops[0], ast.Is) else _through("invert", node, same)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if getattr(node.func, "id", getattr(node.func, "attr", "")) in self.calls:
            node.func = _through("called", node.func, node.func)
        return node

    def visit_Match(self, node: ast.Match) -> ast.Match:
        self.generic_visit(node)
        patterns = [pattern for case in node.cases for pattern in ast.walk(case.pattern)]
        if self.compiled and any(map(_looks_at_a_number, patterns)):
            node.subject = _through("matched", node.subject, node.subject)
        return node

    def visit_While(self, node: ast.While | ast.For) -> ast.stmt:
        """Each turn of a loop looks whether `arena check` has given up waiting for it."""
        self.generic_visit(node)
        stop = ast.If(_spelling("abandoned"), [ast.Expr(_through("stop_if_abandoned", node))], [])
        node.body.insert(0, ast.copy_location(stop, node))
        return node

    visit_For = visit_While
