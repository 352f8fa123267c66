"""Reads a game's source: where a name is defined, and what the comment beside it says."""

import ast
import linecache
import re
import tokenize
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arena.lanes.probe import CodeLine


class Source:
    """A game's file. A game that has none, as in a notebook, has no lines and no comments."""

    def __init__(self, path: Path | None) -> None:
        self.file = str(path or "")
        self._lines = linecache.getlines(self.file) if path else []

    def _nodes(self) -> list[Any]:
        nodes = [node for node in ast.walk(ast.parse("".join(self._lines))) if hasattr(node, "lineno")]
        return sorted(nodes, key=lambda node: vars(node)["lineno"])

    def _entries(self, name: str) -> Iterator[tuple[int, int]]:
        """The first and last line of each place where `name` is made a key of a dict."""
        for node in self._nodes():
            if isinstance(node, ast.Dict):
                yield from (
                    (k.lineno, v.end_lineno or 0) for k, v in zip(node.keys, node.values) if k and _spells(k, name)
                )
            elif isinstance(node, ast.DictComp) and _spells(node.key, name):
                yield node.key.lineno, node.end_lineno or 0
            elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store) and _spells(node.slice, name):
                yield node.lineno, node.lineno
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "dict":
                yield from ((word.lineno, word.end_lineno or 0) for word in node.keywords if word.arg == name)

    def line_of_key(self, name: str) -> int | None:
        return next((first for first, _ in self._entries(name)), None)

    def line_of(self, name: str) -> int | None:
        """Where a method, field or key of this name is first defined."""
        nodes = self._nodes()
        members: list[Any] = [member for node in nodes if isinstance(node, ast.ClassDef) for member in node.body]
        members += [target for x in members for target in getattr(x, "targets", [getattr(x, "target", x)])]
        members += [node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)]
        named = (x for x in members if name in (getattr(x, label, None) for label in ("name", "id", "attr")))
        return next((member.lineno for member in named), None) or self.line_of_key(name)

    def meaning(self, key: str, side: int, keys: set[str]) -> str:
        """The comment beside a key. Two roles may explain one key differently, so the side's own dict is preferred."""
        skipped = self._skipped_lines(side)
        strange = {  # the lines of dicts that hold a key which this side does not have
            key.lineno
            for node in self._nodes()
            if isinstance(node, ast.Dict)
            and any(isinstance(k, ast.Constant) and k.value not in keys for k in node.keys)
            for key in filter(None, node.keys)
        }
        tokens = tokenize.generate_tokens(iter(self._lines).__next__)
        comments = {token.start[0]: token.string for token in tokens if token.type == tokenize.COMMENT}
        for first, last in sorted(self._entries(key), key=lambda entry: (entry[0] in skipped, entry[0] in strange)):
            comment = comments.get(first) or comments.get(last) or ""
            if meaning := re.sub(r"#\s*(noqa|type:|fmt:).*", "", comment).strip("# "):
                return meaning
        return ""

    def _skipped_lines(self, side: int) -> set[int]:
        """Those that an `if` on `side` alone keeps this side from reaching."""
        skipped: set[int] = set()
        for function in (node for node in self._nodes() if isinstance(node, ast.FunctionDef)):
            for branch in (node for node in function.body if isinstance(node, ast.If)):
                if (holds := _holds_for(branch.test, side)) is None:
                    continue
                taken, others = (branch.body, branch.orelse) if holds else (branch.orelse, branch.body)
                if taken and isinstance(taken[-1], ast.Return):
                    others = [*others, *function.body[function.body.index(branch) + 1 :]]
                skipped.update(line for other in others for line in range(other.lineno, (other.end_lineno or 0) + 1))
        return skipped

    def quote(self, line: int | CodeLine | None) -> str:
        """A line as a traceback shows it, so that editors link to it; empty if there is none."""
        if isinstance(line, CodeLine):
            return line.quote()
        return CodeLine(self.file, line).quote() if line and line <= len(self._lines) else ""


def _holds_for(test: ast.expr, side: int) -> bool | None:
    """None for a test that is not simply of the side."""
    first, second = ("side == 0", "side != 1", "not side"), ("side == 1", "side != 0", "side")
    spelling = ast.unparse(test)
    return side == 0 if spelling in first else side == 1 if spelling in second else None


def _spells(key: ast.expr, name: str) -> bool:
    """Whether a string or an f-string in the source can be `name`."""
    if isinstance(key, ast.JoinedStr):
        parts = [re.escape(str(part.value)) if isinstance(part, ast.Constant) else ".+" for part in key.values]
        return bool(re.fullmatch("".join(parts), name))
    return isinstance(key, ast.Constant) and key.value == name
