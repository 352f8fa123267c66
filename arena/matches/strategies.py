"""A strategy as it is kept: a short TOML file."""

import logging
import unicodedata
from html import escape
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_jsonable_python

from arena.errors import ArenaError
from arena.gp.parsing import parse
from arena.gp.printing import to_lines
from arena.gp.programs import Program
from arena.matches.engine import Engine
from arena.store.files import check_format, read_document, write_text
from arena.validation import validated

FORMAT = 1

log = logging.getLogger("arena")


def _plain(name: str) -> str:
    """A game's name, however it was typed."""
    return unicodedata.normalize("NFKC", name).lower().replace("_", "-").strip(". ")


class Strategy(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    game: str
    role: str = ""
    """May be left out in a one-role game."""
    about: str = ""
    senses: list[str] = []
    """The senses that the game had when this was evolved."""
    options: dict[str, Any] = {}
    """The game's options when this was evolved."""
    program: dict[str, str]
    name: str = Field("strategy", exclude=True)
    """What to call it; it comes from where it was found."""

    @classmethod
    def read(cls, path: Path, encoding: str | None = None) -> "Strategy":
        document = read_document(path, encoding=encoding)
        check_format(document, FORMAT, path)
        del document["format"]
        return validated(cls, {"name": path.stem} | document, path)

    @classmethod
    def of(cls, engine: Engine, role: str, program: Program, name: str, about: str = "") -> "Strategy":
        senses = engine.seats[engine.side_of(role)].sense_names
        lines = to_lines(engine.language(role), program)
        game = engine.game
        return cls(
            game=game.name, role=role, about=about, senses=senses, options=game.options, program=lines, name=name
        )

    def to_toml(self) -> str:
        fields = {key: value for key, value in self.model_dump(mode="json", exclude_none=True).items() if value}
        if "options" in fields:  # TOML cannot say None
            fields["options"] = {name: value for name, value in fields["options"].items() if value is not None}
        return tomli_w.dumps({"format": FORMAT, **fields})

    def save(self, path: Path | str) -> None:
        write_text(Path(path), self.to_toml())

    def _repr_html_(self) -> str:
        heading = f"<b>{escape(self.name)}</b>: {escape(' '.join([self.game, self.role]).strip())}"
        about = f"<p>{escape(self.about)}</p>" if self.about else ""
        lines = "\n".join(f"{escape(name)} = {escape(text.strip())}" for name, text in self.program.items())
        # The classes keep a notebook from reading dollar signs as mathematics.
        body = f'<p>{heading}</p>{about}<pre style="white-space: pre-wrap">{lines}</pre>'
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'

    def is_for(self, game: str) -> bool:
        return _plain(self.game) == _plain(game)

    def role_in(self, engine: Engine) -> str:
        """Its role, after checking that it is for this game."""
        game = engine.game.name
        if not self.is_for(game):
            raise ArenaError(f"'{self.name}' is a strategy for {self.game}, not for {game}.")
        if not self.role and not engine.symmetric:
            names = " or ".join(f'role = "{role.name}"' for role in engine.roles)
            raise ArenaError(f"'{self.name}' needs a line {names}.")
        return engine.roles[engine.side_of(self.role) if self.role else 0].name

    def compile(self, engine: Engine) -> Program:
        language = engine.language(self.role_in(engine))
        try:
            return parse(language, self.program)
        except ArenaError as error:
            gone = [sense for sense in self.senses if sense not in language.inputs]
            change = f"\n{self.game} has changed since this was evolved: it no longer has {', '.join(gone)}."
            raise ArenaError(f"The strategy '{self.name}' cannot be used. {error}{change if gone else ''}") from None

    def note_changes(self, engine: Engine) -> None:
        """Say so if the game's options are not those that it was evolved under. It plays all the same."""
        now, then = to_jsonable_python((engine.game.options, self.options))
        changes = [f"{name} was {value} and is now {now.get(name, 'gone')}" for name, value in then.items()
                   if now.get(name) != value]  # fmt: skip
        if changes:
            log.warning("'%s' was evolved under other options: %s.", self.name, "; ".join(changes))
