"""A program as Python source, or as a Graphviz picture."""

import ast
import inspect
import json
import textwrap
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from arena.gp.language import Language
from arena.gp.primitives import Primitive, add, multiply, negate, subtract
from arena.gp.printing import constant_text
from arena.gp.programs import Program
from arena.lanes.structures import where

_INLINE: dict[Callable[..., Any], str] = {
    add: "({} + {})",
    subtract: "({} - {})",
    multiply: "({} * {})",
    negate: "(-{})",
}
_WHERE = "def where(test, a, b):\n    return a if test else b"
_LINE = 90


def to_python(language: Language, program: Program, function_name: str = "act") -> str:
    """A module whose function takes the inputs by keyword and returns the outputs by name, in double precision.

    It imports only `math`, unless the program has vectors or a game's own primitives, which come from `arena`.
    """
    definitions: dict[str, str] = {}
    return module_source(definitions, [function_source(language, program, function_name, definitions)])


def module_source(definitions: dict[str, str], blocks: list[str]) -> str:
    imports = sorted(text for text in definitions.values() if text.startswith(("import ", "from ")))
    others = [text for text in definitions.values() if text not in imports]
    *earlier, last = filter(None, ["\n".join(imports), *others, *blocks])
    return "\n\n\n".join([*(text.rstrip() for text in earlier), last])


def function_source(language: Language, program: Program, function_name: str, definitions: dict[str, str]) -> str:
    """`definitions` gains, by name, the source of all that the function calls."""
    used: set[str] = set()
    steps: list[str] = []

    def leaf(_: int, content: str | np.float32) -> str:
        if not isinstance(content, str):
            return repr(float(constant_text(content)))
        used.add(content)
        return content

    def branch(position: int, primitive: Primitive, arguments: list[str]) -> str:
        if primitive.function in _INLINE:
            text = _INLINE[primitive.function].format(*arguments)
        else:
            _define(primitive.function.__name__, primitive.function, definitions)
            text = f"{primitive.function.__name__}({', '.join(arguments)})"
        if len(text) <= _LINE:
            return text
        steps.append(f"    _{position} = {text}\n")
        return f"_{position}"

    outputs = language.fold(program, leaf, branch)
    parameters = [name for name in language.inputs if name in used]
    body = "".join([*steps, "    return {\n", *(f'        "{k}": {v},\n' for k, v in outputs.items()), "    }\n"])
    return f"def {function_name}({''.join(f'{name}, ' for name in parameters)}**_unused):\n{body}"


def _define(name: str, thing: Any, definitions: dict[str, str]) -> None:
    """Add the source that gives `name` its meaning, and that of all it refers to."""
    if name in definitions:
        return
    if isinstance(thing, ModuleType):
        module = {"arena.lanes.maths": "math"}.get(thing.__name__, thing.__name__)
        definitions[name] = f"import {module}" + (f" as {name}" if name != module else "")
    elif thing is where and name == "where":
        definitions[name] = _WHERE
    elif getattr(thing, "__module__", "").startswith("arena.lanes") and hasattr(thing, "__name__"):
        definitions[name] = f"from arena import {thing.__name__}" + (f" as {name}" if name != thing.__name__ else "")
    elif isinstance(thing, FunctionType):
        definitions[name] = _without_annotations(textwrap.dedent(inspect.getsource(thing)))
        for other_name, other in inspect.getclosurevars(thing).globals.items():
            _define(other_name, other, definitions)
    else:
        definitions[name] = f"{name} = {thing!r}"


def _without_annotations(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return ast.unparse(tree)


def to_dot(language: Language, program: Program, title: str = "") -> str:
    """The trees in Graphviz's dot language. A register is drawn as a cylinder."""
    lines = ["digraph program {", "  ordering=out;", *([f"  label={json.dumps(title)};"] if title else [])]

    def node(position: int, label: str, shape: str) -> str:
        lines.append(f"  n{position} [label={json.dumps(label, ensure_ascii=False)}, shape={shape}];")
        return f"n{position}"

    def leaf(position: int, content: str | np.float32) -> str:
        label = content if isinstance(content, str) else constant_text(content)
        return node(position, label, "cylinder" if label in language.memory else "box")

    def branch(position: int, primitive: Primitive, arguments: list[str]) -> str:
        labels = ["a", "b", "then", "else"] if primitive.name == "if" else [""] * len(arguments)
        lines.extend(f'  n{position} -> {child} [label="{label}"];' for child, label in zip(arguments, labels))
        return node(position, "if a > b" if primitive.name == "if" else primitive.name, "ellipse")

    for number, (name, root) in enumerate(language.fold(program, leaf, branch).items()):
        shape = "plaintext" if name in language.actions else "cylinder"
        lines.append(f"  output{number} [label={json.dumps(name)}, shape={shape}];\n  output{number} -> {root};")
    return "\n".join([*lines, "}"])
