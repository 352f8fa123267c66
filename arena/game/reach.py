"""Finds the author's functions that a game can call, and the variables that outlive an episode."""

import dis
import inspect
import sys
import sysconfig
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from arena.game.interface import Game
from arena.lanes.probe import CodeLine

_LIBRARIES = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
_MAX_ITEMS = 1_000
"""How far into one list or dict functions are looked for."""


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Some code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


class Reach:
    """It follows names from the game's class, so it needs no file and passes over the rest of a notebook."""

    def __init__(self, game: Game) -> None:
        self.functions: list[FunctionType] = []
        self.variables: dict[str, Any] = {f"self.{name}": value for name, value in vars(game).items()}
        self._game = game
        self._packages = {kind.__module__.partition(".")[0] for kind in type(game).__mro__} - {"arena", "builtins"}
        waiting, seen = [type(game), *vars(game).values()], dict[int, Any]()
        for thing in waiting:  # it grows on the way
            if id(thing) not in seen:
                seen[id(thing)] = thing
                waiting += self._visit(thing)

    def line_that_sets(self, name: str) -> CodeLine | None:
        """Where the rules assign a variable or field, or else where they first use it. Local namesakes come last."""
        return self._first_line(
            lambda op: ("FAST" in op.opname, not op.opname.startswith("STORE")) if op.argval == name else None
        )

    def line_that_uses(self, names: set[str]) -> CodeLine | None:
        return self._first_line(lambda op: () if op.opname.startswith("LOAD") and op.argval in [*names] else None)

    def line_of_method(self, name: str) -> CodeLine | None:
        code = getattr(getattr(self._game, name, None), "__code__", None)
        is_own = any(code is function.__code__ for function in self.functions)
        return CodeLine(code.co_filename, code.co_firstlineno) if code and is_own else None

    def _first_line(self, rank_of: Any) -> CodeLine | None:
        """The line of the instruction that ranks lowest. Code that only prepares an episode comes last."""
        found: list[tuple[Any, ...]] = [
            (function.__name__ in ("__init__", "roles", "draw"), *rank, function.__name__ == "start", line)
            for function in self.functions
            for code in codes_in(function.__code__)
            for op in dis.get_instructions(code)
            if (rank := rank_of(op)) is not None and op.positions and op.positions.lineno
            for line in [CodeLine(code.co_filename, op.positions.lineno)]
        ]
        return min(found)[-1] if found else None

    def _is_authors(self, module: str | None, namespace: dict[str, Any] | None = None) -> bool:
        package = (module or "").partition(".")[0]
        if package in self._packages or package == "__main__":
            return True
        if package == "arena" or package in sys.stdlib_module_names:
            return False
        file = (namespace or getattr(sys.modules.get(module or ""), "__dict__", {})).get("__file__")
        return not file or not (file.startswith(_LIBRARIES) or "site-packages" in Path(file).parts)

    def _visit(self, thing: Any) -> list[Any]:
        """Note what `thing` holds, and give the things that it leads to."""
        if isinstance(thing, FunctionType):
            return self._visit_function(thing)
        if isinstance(thing, type):
            if not self._is_authors(thing.__module__):
                return []
            owner = "self" if issubclass(thing, Game) else thing.__name__
            for name, value in vars(thing).items():
                if not name.startswith("__"):
                    self.variables.setdefault(f"{owner}.{name}", value)
            return [*thing.__bases__, *vars(thing).values()]
        if isinstance(thing, list | tuple | dict):
            return [type(thing), *islice(thing.values() if isinstance(thing, dict) else thing, _MAX_ITEMS)]
        if isinstance(thing, property):
            return [thing.fget, thing.fset]
        if isinstance(thing, staticmethod | classmethod | MethodType):
            return [thing.__func__]
        if isinstance(thing, partial | cached_property):
            return [thing.func]
        attributes = {} if isinstance(thing, ModuleType) else getattr(thing, "__dict__", {})
        if "py_func" in attributes:  # numba compiles it, and would not understand it once rewritten
            return []
        is_own = self._is_authors(type(thing).__module__)
        return [type(thing), *attributes.values()] if is_own else [attributes.get("__wrapped__")]

    def _visit_function(self, function: FunctionType) -> list[Any]:
        namespace = function.__globals__
        if not self._is_authors(namespace.get("__name__"), namespace):
            return [vars(function).get("__wrapped__")]
        self.functions.append(function)
        names = sorted({name for code in codes_in(function.__code__) for name in code.co_names})
        used = {name: namespace[name] for name in names if name in namespace}
        for module in [thing for thing in used.values() if isinstance(thing, ModuleType)]:
            if self._is_authors(module.__name__, vars(module)):
                used |= {f"{module.__name__}.{name}": vars(module)[name] for name in names if name in vars(module)}
        own = {
            name: p.default for name, p in inspect.signature(function).parameters.items() if p.default is not p.empty
        }
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            own |= {} if cell == type(cell)() else {name: cell.cell_contents}
        used |= {f"{function.__name__}.{name}": value for name, value in (own | vars(function)).items()}
        self.variables |= used
        return list(used.values())
