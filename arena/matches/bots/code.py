"""Loads a bot's code, and finds what in it is to be called."""

import hashlib
import inspect
import linecache
import re
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from arena.errors import suggest
from arena.game.neighbours import code_of, importing_from
from arena.matches.bots.faults import Fault

EACH_OPTION, CHOOSE, BATCH = FORMS = ("act", "choose", "act_batch")
"""The names that a bot's function may have."""

OTHER_ROLE = "Its ROLE is"
"""How the reason begins when a bot says that it is for another role."""


class BotFile(NamedTuple):
    path: Path
    source: bytes
    """As it was when the bot was named."""


Code = BotFile | Callable[..., Any]
"""A file, a function, a class, or an object that has one of the methods."""


class Entry(NamedTuple):
    """The way into a loaded bot."""

    form: str
    function: Callable[..., Any]
    """For a class, its method, which is only to be inspected."""
    class_: type | None

    @property
    def file(self) -> str:
        return getattr(getattr(self.function, "__code__", None), "co_filename", "")

    @property
    def lines(self) -> str:
        """Where it is defined, as a traceback would say."""
        if not self.file:
            return ""
        line = self.function.__code__.co_firstlineno
        return f'  File "{self.file}", line {line}\n    {linecache.getline(self.file, line).strip()}\n'

    def senses_taken(self, offered: Collection[str]) -> list[str]:
        """Those that it names, or all if it has `**senses`. A name such as `**_unused` asks for nothing."""
        parameters = list(inspect.signature(self.function).parameters.values())
        if self.class_ and inspect.isfunction(inspect.getattr_static(self.class_, self.form)):
            parameters = parameters[1:]
        named = [one for one in parameters if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)]
        for name in (one.name for one in named if one.default is one.empty and one.name not in offered):
            hint = "Write **senses to take them all." if name == "senses" else suggest(name, offered)
            raise Fault(f"Its {self.form}() takes '{name}', which is not a sense. {hint}", lines=self.lines)
        if any(one.kind == one.VAR_KEYWORD and not one.name.startswith("_") for one in parameters):
            return list(offered)
        return [one.name for one in named if one.name in offered]


def load(code: Code, role: str) -> Entry:
    """A file is run anew each time, so that it keeps nothing from earlier use."""
    holder = _run(code) if isinstance(code, BotFile) else code
    own = getattr(holder, "Bot", holder) if isinstance(holder, ModuleType) else holder
    declared = getattr(own, "ROLE", getattr(holder, "ROLE", role))
    if declared != role:
        raise Fault(f"{OTHER_ROLE} {declared!r:.40}, so it does not play {role}.")
    suffix = re.sub(r"\W", "_", role)  # `arena show` writes a function or class for each role of a run
    own = getattr(holder, f"Bot_{suffix}", own)
    for form in reversed(FORMS):
        if callable(function := getattr(own, f"{form}_{suffix}", None) or getattr(own, form, None)):
            return Entry(form, function, own if isinstance(own, type) else None)
    if callable(own) and not isinstance(own, type):
        name = getattr(own, "__name__", "")
        return Entry(name if name in FORMS else EACH_OPTION, own, None)
    raise Fault("It defines neither a function act(**senses) nor a class Bot with that method.")


def _run(file: BotFile) -> ModuleType:
    path, source = file
    module = ModuleType(f"arena_bot_{hashlib.sha256(bytes(path)).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up there
    linecache.cache.pop(str(path), None)
    files = code_of(path, lambda other: source if other == path else other.read_bytes())
    with importing_from(path.parent, files):
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    return module
