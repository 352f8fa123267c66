"""A Python bot as users name it."""

import inspect
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from textwrap import dedent
from typing import Any

from arena.errors import ArenaError
from arena.matches.bots.code import BotFile, Code
from arena.matches.bots.player import BotPlayer, LocalBrains
from arena.matches.bots.process import Processes
from arena.matches.rules.engine import Engine

MAX_BOT_BYTES = 10_000_000

_NAME_NOTE = "\n# Entered as "
_NAME_NOTE_PATTERN = re.compile(re.escape(_NAME_NOTE.encode()) + rb'(".{0,999}")\n\Z')


@dataclass(frozen=True)
class Bot:
    """None of its code runs until it is compiled."""

    name: str
    code: Code = field(repr=False)
    role: str = ""
    processes: Processes | None = field(default=None, repr=False)
    """If given, the bot runs in one of these, and never in this process."""

    @classmethod
    def read(cls, path: Path) -> "Bot":
        if path.stat().st_size > MAX_BOT_BYTES:
            raise ArenaError(f"{path} is over the limit of {MAX_BOT_BYTES:,} bytes. Keep weights in a file beside it.")
        name, source = path.stem, path.read_bytes()
        if note := _NAME_NOTE_PATTERN.search(source):
            with suppress(ValueError):
                name, source = json.loads(note[1]), source[: note.start()]
        return cls(name, BotFile(path.resolve(), source))

    @classmethod
    def of(cls, code: Callable[..., Any]) -> "Bot":
        return cls(getattr(code, "__name__", type(code).__name__).strip("<>"), code)

    def role_in(self, engine: Engine) -> str:
        return self.role or engine.roles[0].name

    def compile(self, engine: Engine, players: Sequence[int] = ()) -> BotPlayer:
        """Loads the bot, and checks that it fits its role. In a team it plays only some `players`."""
        brains = partial(self.processes.brain, self.code) if self.processes else LocalBrains(self.code)
        return BotPlayer(self.name, brains, engine, self.role_in(engine), players)

    def note_changes(self, engine: Engine) -> None:
        """A bot does not record the options that it was made for."""

    def to_python(self, name: str) -> bytes:
        """A copy of its file that is read back under `name`. A function or class gives its own source alone."""
        source = self.code.source if isinstance(self.code, BotFile) else _source_of(self.code).encode()
        return source + f"{_NAME_NOTE}{json.dumps(name)}\n".encode()


def _source_of(code: Any) -> str:
    note = "# This bot was given in Python. To play from this file, it needs whatever it used from outside itself.\n"
    try:
        source, name = dedent(inspect.getsource(code)), code.__name__
    except (OSError, TypeError):
        return note
    if not name.isidentifier():
        return note
    entry = "Bot" if isinstance(code, type) else name if name in ("choose", "act_batch") else "act"
    return note + source + (f"\n\n{entry} = {name}\n" if entry != name else "")
