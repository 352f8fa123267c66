"""A strategy as it is kept: a short TOML file."""

import logging
import unicodedata
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Annotated, Any, Self

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic_core import to_jsonable_python

from arena.errors import ArenaError
from arena.game.interface import MAX_PLAYERS
from arena.gp.memory import MAX_REGISTERS, for_each_player, size_of
from arena.gp.printing import to_lines
from arena.gp.programs import Program
from arena.matches.rules.engine import Engine
from arena.matches.rules.seats import PLAYER
from arena.matches.strategies.members import Member, Start
from arena.store.files import check_format, read_document, write_text
from arena.validation import validated

FORMAT = 2
"""A file with no memory and no players of its own is written as format 1, which Arena 0.1 reads."""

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
    memory: dict[str, Start] = {}
    """The registers of `program`, and what each holds when an episode starts."""
    program: dict[str, str] = {}
    players: dict[Annotated[int, Field(ge=1, le=MAX_PLAYERS)], Member] = {}
    """Those, numbered from 1, that run a program of their own in place of `program`."""
    name: str = Field("strategy", exclude=True)
    """What to call it; it comes from where it was found."""

    @model_validator(mode="after")
    def _has_program(self) -> Self:
        if "program" not in self.model_fields_set and not self.players:
            raise ValueError("the key 'program' is missing")
        if self.memory and self.players and not self.program:
            raise ValueError(
                "[memory] belongs to [program]. A player's registers go under [players.1.memory] and so on"
            )
        return self

    @classmethod
    def read(cls, path: Path) -> "Strategy":
        if path.suffix.lower() == ".py":
            raise ArenaError(f"{path} is Python, and only a strategy will do here. Try a bot with `arena play`.")
        return cls.from_document(read_document(path), path)

    @classmethod
    def from_document(cls, document: dict[str, Any], path: Path) -> "Strategy":
        check_format(document, FORMAT if "format" in document else 1, path)  # advise the one that most files need
        del document["format"]
        return validated(cls, {"name": path.stem} | document, path)

    @classmethod
    def of(cls, engine: Engine, role: str, program: Program, name: str, about: str = "") -> "Strategy":
        senses = engine.seats[engine.side_of(role)].sense_names
        language, game = engine.language(role), engine.game
        member = Member.evolved(to_lines(language, program), language.actions)
        return cls(
            game=game.name, role=role, about=about, senses=senses, options=game.options, name=name, **dict(member)
        )

    @classmethod
    def team(cls, members: Sequence["Strategy"], name: str = "") -> "Strategy":
        """A mixed team, in which each player does what it would do in its own one of `members`."""
        if not 1 <= len(members) <= MAX_PLAYERS:
            raise ArenaError(f"A team has 1 to {MAX_PLAYERS} members, not {len(members)}.")
        first, roles = members[0], sorted({member.role for member in members if member.role})
        for other in members:
            if not other.is_for(first.game):
                raise ArenaError(f"'{first.name}' is for {first.game} and '{other.name}' for {other.game}.")
        if len(roles) > 1:
            raise ArenaError(f"A team plays one role, but its members play {' and '.join(roles)}.")
        players = {index + 1: member.member(index) for index, member in enumerate(members)}
        name = name or "+".join(member.name for member in members)
        return cls(game=first.game, role="".join(roles), players=players, name=name)

    def member(self, player: int) -> Member:
        """What the player with this index, from 0, runs."""
        if self.players and not self.program and player + 1 not in self.players:
            raise ArenaError(
                f"'{self.name}' has no program for player {player + 1}. "
                f"Add [players.{player + 1}.program], or a [program] for all who have none of their own."
            )
        return self.players.get(player + 1) or Member(memory=self.memory, program=self.program)

    def members(self) -> dict[int | None, Member]:
        """By the player's number. Under None is the program of all the others."""
        members: dict[int | None, Member] = dict(sorted(self.players.items()))
        if self.program or not self.players:
            members[None] = Member(memory=self.memory, program=self.program)
        return members

    def text(self) -> str:
        """Its programs, for people to read."""
        if not self.players:
            return self.member(0).text()
        return "\n\n".join(f"# {title_of(number)}\n{member.text()}" for number, member in self.members().items())

    def to_toml(self) -> str:
        fields = {key: value for key, value in self.model_dump(mode="json", exclude_none=True).items() if value}
        if "options" in fields:  # TOML cannot say None
            fields["options"] = {name: value for name, value in fields["options"].items() if value is not None}
        for player in fields.get("players", {}).values():
            if not player["memory"]:
                del player["memory"]
        return tomli_w.dumps({"format": FORMAT if self.memory or self.players else 1, **fields}, multiline_strings=True)

    def save(self, path: Path | str) -> None:
        write_text(Path(path), self.to_toml())

    def _repr_html_(self) -> str:
        heading = f"<b>{escape(self.name)}</b>: {escape(' '.join([self.game, self.role]).strip())}"
        about = f"<p>{escape(self.about)}</p>" if self.about else ""
        # The classes keep a notebook from reading dollar signs as mathematics.
        body = f'<p>{heading}</p>{about}<pre style="white-space: pre-wrap">{escape(self.text())}</pre>'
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
        """One program for the whole team. It has the engine's memory, or more if it needs more."""
        role = self.role_in(engine)
        if not self.players:
            return self._compiled(self.member(0), engine, role)
        count = engine.roles[engine.side_of(role)].players
        if max(self.players) > count:
            raise ArenaError(
                f"'{self.name}' has a program for player {max(self.players)}, "
                f"but a {role} of {engine.game.name} has only {count}, numbered from 1."
            )
        members = [self.member(player) for player in range(count)]
        # Only a seat with memory tells its players apart. A size past the limit is refused as its member is compiled.
        sizes = [min(size_of(member.memory), MAX_REGISTERS + 1) for member in members]
        engine = engine.with_memory(max(1, engine.memory, *sizes))
        programs = [
            self._compiled(member, engine, role, f" by player {number}") for number, member in enumerate(members, 1)
        ]
        return for_each_player(engine.language(role), PLAYER, programs)

    def _compiled(self, member: Member, engine: Engine, role: str, by_whom: str = "") -> Program:
        try:
            return member.compile(engine, role)
        except ArenaError as error:
            gone = [sense for sense in self.senses if sense not in engine.language(role).inputs]
            change = f"\n{self.game} has changed since this was evolved: it no longer has {', '.join(gone)}."
            problem = f"The strategy '{self.name}' cannot be used{by_whom}. {error}"
            raise ArenaError(problem + (change if gone else "")) from None

    def note_changes(self, engine: Engine) -> None:
        """Say so if the game's options are not those that it was evolved under. It plays all the same."""
        now, then = to_jsonable_python((engine.game.options, self.options))
        changes = [f"{name} was {value} and is now {now.get(name, 'gone')}" for name, value in then.items()
                   if now.get(name) != value]  # fmt: skip
        if changes:
            log.warning("'%s' was evolved under other options: %s.", self.name, "; ".join(changes))


def title_of(number: int | None) -> str:
    """For a key of `Strategy.members`."""
    return "the other players" if number is None else f"player {number}"


def engine_to_evolve(engine: Engine, memory: int, start: Sequence[Strategy]) -> Engine:
    """The engine with `memory` registers of each type, or with more if a strategy of the first generation needs it."""
    for strategy in start:
        if strategy.players:
            raise ArenaError(
                f"Evolution breeds one program for a whole team, so it cannot start from the mixed team "
                f"'{strategy.name}'. Put one of its programs in a file of its own."
            )
        strategy.compile(engine)  # so that its faults are found before kernels are made for it
    return engine.with_memory(max([memory, *(size_of(strategy.memory) for strategy in start)]))
