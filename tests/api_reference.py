"""Makes docs/api.md from the names that `arena` exports, their docstrings, and the fields of the settings."""

import ast
import inspect
from importlib import import_module
from pathlib import Path

import arena
from arena.bitstrings.settings import BitSettings
from arena.evolution.game_settings import GameSettings
from arena.regression.settings import FitSettings, SolveSettings

PAGE = Path(__file__).resolve().parents[1] / "docs" / "api.md"
SECTIONS = {
    "Evolving": ("coevolution", "jobs", "evolution", "bitstrings", "sweeps"),
    "Playing, ranking and watching": ("matches", "leagues", "viewer", "adapters"),
    "Tables and formulas": ("regression", "tables"),
    "Writing a game": ("game", "authoring", "lanes"),
    "Errors": ("errors",),
}
"""Each with the folders whose names it lists."""
SETTINGS = {
    "`evolve`": GameSettings,
    "`fit`": FitSettings,
    "`solve`, for formulas": SolveSettings,
    "`solve`, for bit strings": BitSettings,
}
WIDTH = 110


def exported():
    """Each public name, with the module that defines it."""
    stub = ast.parse(Path(arena.__file__).with_suffix(".pyi").read_bytes())
    return {alias.name: line.module for line in stub.body for alias in line.names}


def definitions(body):
    """By name: each statement that defines something, and its docstring."""
    found = {}
    for node, following in zip(body, [*body[1:], None]):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = node, ast.get_docstring(node) or ""
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            is_documented = isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant)
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            found[ast.unparse(target)] = node, inspect.cleandoc(following.value.value) if is_documented else ""
    return found


def in_module(module, name):
    return definitions(ast.parse(Path(module.__file__).read_bytes()).body)[name]


def parameters(function):
    """Without their types, which an editor shows."""
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return ast.unparse(function.args).removeprefix("self").removeprefix("cls").removeprefix(", ")


def gives(node):
    """The type of a function's result, or the type and any plain default of a field."""
    annotation = getattr(node, "returns", None) or getattr(node, "annotation", None)
    text = ast.unparse(annotation).replace("'", "") if annotation else ""
    default = getattr(node, "value", None)
    return text if default is None or isinstance(default, ast.Call) else f"{text} = {ast.unparse(default)}".strip()


def signature(name, function):
    result = f" -> {gives(function)}" if function.returns else ""
    lines = [f"{name}("]
    for number, part in enumerate(parameters(function).split(", ")):
        if number and len(lines[-1] + part) > WIDTH:
            lines[-1:] = [f"{lines[-1]},", f"    {part}"]
        else:
            lines[-1] += f", {part}" if number else part
    return "```text\n" + "\n".join(lines) + f"){result}\n```"


def cell(text):
    return " ".join(str(text).split()).replace("|", r"\|")


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def attributes(cls):
    """The definitions in a class, and then those that it inherits from Arena's classes."""
    found = {}
    for owner in (owner for owner in cls.__mro__ if owner.__module__.startswith("arena.")):
        own = definitions(in_module(inspect.getmodule(owner), owner.__name__)[0].body)
        found |= {name: definition for name, definition in own.items() if name not in found}
    return found


def member_row(name, node, about):
    is_method = isinstance(node, ast.FunctionDef) and "property" not in ast.unparse(node.decorator_list)
    return [f"`{name}({parameters(node)})`" if is_method else f"`{name}`", gives(node) and f"`{gives(node)}`", about]


def entry(name, module):
    node, about = in_module(import_module(f"arena.{module}"), name)
    parts = [f"### `{name}`"]
    if isinstance(node, ast.FunctionDef):
        parts += [signature(f"arena.{name}", node), about]
    elif isinstance(node, ast.ClassDef):
        own = attributes(getattr(arena, name))
        public = [key for key in own if key.isidentifier() and not key.startswith(("_", "model_config"))]
        constructor, rows = own.get("__init__"), [member_row(key, *own[key]) for key in public]
        parts += [signature(f"arena.{name}", constructor[0]).replace(" -> None", "") if constructor else "", about]
        parts += [table(["Member", "Type", "Meaning"], rows) if rows else ""]
    else:
        parts += [f"```text\n{ast.unparse(node)}\n```", about]
    return "\n\n".join(filter(None, parts))


def settings_table(model):
    rows = [
        [f"`{name}`", "" if field.default is None or field.default_factory else f"`{field.default}`", field.description]
        for name, field in model.model_fields.items()
    ]
    return table(["Setting", "Default", "Meaning"], rows)


def page():
    parts = [
        "# API reference",
        "These are the names that `import arena` gives. `python tests/regenerate.py` writes this page.\n"
        "[Arena for researchers](research.md) has examples, and the [glossary](glossary.md) explains the terms.",
    ]
    names = exported()
    folders = {name: module.partition(".")[0] for name, module in names.items()}
    assert set(folders.values()) <= {folder for own in SECTIONS.values() for folder in own}, "a folder has no section"
    for title, own in SECTIONS.items():
        listed = [name for name in names if folders[name] in own]
        listed.sort(key=lambda name: (name[0].isupper(), name))  # calls, and then classes
        parts += [f"## {title}", *(entry(name, names[name]) for name in listed)]
    parts += ["## Settings", "Each is a keyword argument and a flag. A game or a problem may have defaults of its own."]
    for title, model in SETTINGS.items():
        parts += [f"### Of {title}", settings_table(model)]
    return "\n\n".join(parts) + "\n"
