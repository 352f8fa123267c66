"""Reads a game's source: where a name is defined, what the comment beside it says, and which lines run."""

import ast
import linecache
import re
import sys
import time
import tokenize
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

_FOLLOW_SECONDS = 2.0


class _Enough(BaseException):
    """Not an Exception, which would be blamed on the game."""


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

    def meaning(self, key: str, lines_run: set[int]) -> str:
        """The comment beside a key. Where several places have one, that on a line which ran is preferred."""
        tokens = tokenize.generate_tokens(iter(self._lines).__next__)
        comments = {token.start[0]: token.string for token in tokens if token.type == tokenize.COMMENT}
        for first, last in sorted(self._entries(key), key=lambda entry: entry[0] not in lines_run):
            comment = comments.get(first) or comments.get(last) or ""
            if meaning := re.sub(r"#\s*(noqa|type:|fmt:).*", "", comment).strip("# "):
                return meaning
        return ""

    def quote(self, line: int | None) -> str:
        """A line as a traceback shows it, so that editors link to it; empty if there is none."""
        if not line or line > len(self._lines):
            return ""
        return f'  File "{self.file}", line {line}\n    {self._lines[line - 1].strip()}\n'

    def first_line(self, action: Callable[[], object], test: Callable[[dict[str, Any]], bool]) -> int | None:
        """Run `action` as far as the first of this file's lines after which `test(local variables)` holds."""
        trail = self.follow(action, test, until=bool)
        return trail[-1][0] if trail and trail[-1][1] else None

    def follow(
        self,
        action: Callable[[], object],
        probe: Callable[[dict[str, Any]], T],
        until: Callable[[T], bool] | None = None,
    ) -> list[tuple[int, T]]:
        """Run `action`, and after each of this file's lines note its number and `probe(local variables)`.

        It is slow, so it breaks the action off after a while.
        """
        trail: list[tuple[int, T]] = []
        running, deadline = 0, time.monotonic() + _FOLLOW_SECONDS

        def note(frame: FrameType, event: str, returned: Any) -> Any:
            nonlocal running
            if frame.f_code.co_filename != self.file:
                return None
            if running:
                trail.append((running, probe({**frame.f_locals, "(result)": returned if event == "return" else None})))
                if time.monotonic() > deadline or (until and until(trail[-1][1])):
                    raise _Enough
            place = frame.f_back if event == "return" else frame
            while place and place.f_code.co_filename != self.file:
                place = place.f_back
            running = place.f_lineno if place else 0
            return note

        earlier = sys.gettrace()
        sys.settrace(note)
        try:
            with suppress(_Enough):
                action()
        finally:
            sys.settrace(earlier)
        return trail


def _spells(key: ast.expr, name: str) -> bool:
    """Whether a string or an f-string in the source can be `name`."""
    if isinstance(key, ast.JoinedStr):
        parts = [re.escape(str(part.value)) if isinstance(part, ast.Constant) else ".+" for part in key.values]
        return bool(re.fullmatch("".join(parts), name))
    return isinstance(key, ast.Constant) and key.value == name
