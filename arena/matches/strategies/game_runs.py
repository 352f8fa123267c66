"""The run folder of a game: its game, and its champions as strategies."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from arena.errors import ArenaError, suggest
from arena.game.copies import GameCopy
from arena.game.interface import Game
from arena.game.loader import GameLike, built_in_games, files_of, is_built_in, load_game, renamed
from arena.game.neighbours import code_of
from arena.matches.rules.engine import Engine, engine_for
from arena.matches.strategies.game_log import GameRecord
from arena.matches.strategies.members import Member
from arena.matches.strategies.stored_language import describe_language
from arena.matches.strategies.strategy import Strategy
from arena.store.files import replacing
from arena.store.migrations import upgraded
from arena.store.paths import shell_command
from arena.store.runs import Run
from arena.validation import validated

log = logging.getLogger("arena")


class StoredGame(BaseModel):
    """What run.json says of its game."""

    game: str
    source: str | None
    """A built-in name, or the name of the game's file. None for a game that has no file, as in a notebook."""
    copy_folder: str = "game"
    options: dict[str, Any]
    changed_options: list[str] | None = None
    """Those that were not the game's defaults. Format 1 does not say."""
    senses: dict[str, list[str]]
    languages: dict[str, dict[str, list[str]]] = {}
    earlier_rules: list[dict[str, Any]] = []
    against: list[dict[str, Any]] = []
    """The opponents that were given, as `given_opponents` describes them."""
    evolved_roles: list[str] | None = None
    """None if all the roles evolve."""


def describe_game(engine: Engine) -> dict[str, Any]:
    game = engine.game
    options = to_jsonable_python(game.options)
    return {
        "kind": "game",
        "game": game.name,
        "source": game.name if is_built_in(game) else next(iter(files_of(game)), None),
        "options": options,
        "changed_options": list(changed_options(game)),
        "senses": {seat.role.name: seat.sense_names for seat in engine.seats},
        "languages": {seat.role.name: describe_language(seat) for seat in engine.seats},
    }


def changed_options(game: Game) -> dict[str, Any]:
    """Those that are not the game's defaults."""
    declared = game.declared_options()
    return {name: value for name, value in game.options.items() if value != declared[name][1].default}


def _champion_name(role: str) -> str:
    return f"champions/{role}.toml"


class GameRun(Run):
    """A run keeps the rules that it was evolved under, unless the user gives a `game` to use in their place.

    `trust` lets the code that it carries run, even if the user has never named that code.
    """

    def __init__(self, folder: Path | str, game: GameLike | None = None, trust: bool = False) -> None:
        super().__init__(folder)
        self._given, self.trust = game, trust

    @property
    def stored(self) -> StoredGame:
        if self.description["kind"] != "game":
            raise ArenaError(f"{self.folder} is not a run of a game.")
        return validated(StoredGame, upgraded(self.description), self.folder)

    @property
    def roles(self) -> list[str]:
        return list(self.stored.senses)

    @property
    def evolved_roles(self) -> list[str]:
        """Those that have champions. A role that only the given opponents play has none."""
        return self.stored.evolved_roles or self.roles

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def is_of_built_in_game(self) -> bool:
        return self.stored.source in built_in_games()

    @contextmanager
    def creating(self, description: Mapping[str, Any], overwrite: bool, results: Iterable[str] = ()) -> Iterator[Self]:
        with super().creating(description, overwrite, [*results, *map(_champion_name, description["senses"])]):
            yield self

    def load_game(self) -> Game:
        stored = self.stored
        if self._given is not None:
            return self._load_given(self._given)
        if stored.source in built_in_games():
            return load_game(str(stored.source), **stored.options)
        if stored.source is None:
            raise ArenaError(
                f"The game of {self.folder} was defined in Python and not loaded from a file, so the run has no copy "
                "of it. Give it again, with game=YourGame() in Python or with --game FILE."
            )
        copy = GameCopy.read(self.folder, f"{stored.copy_folder}/{stored.source}")
        original = copy.original() or self._original_of_format_1()
        game = copy.load(stored.options, self.trust, original)
        if original and code_of(original) != copy.files:
            here = Path.cwd()
            log.warning(
                "%s or a module beside it has changed since %s was evolved, and the run keeps its own rules. "
                "To use the new ones, add: %s",
                original.name,
                self.folder,
                shell_command("--game", original.relative_to(here) if original.is_relative_to(here) else original),
            )
        return renamed(game, stored.game)

    def _original_of_format_1(self) -> Path | None:
        """Such a run names the file by its full path. That is only a stranger's word unless the run is trusted."""
        path = Path(self.description["source"])
        return path if self.trust and path.is_absolute() and os.access(path, os.R_OK) and path.is_file() else None

    def _load_given(self, given: GameLike) -> Game:
        """With the options that the user set for the run. The others follow the game's defaults, which may be new."""
        stored, game = self.stored, load_game(given)
        kept = stored.options if stored.changed_options is None else stored.changed_options
        options = {name: value for name, value in stored.options.items() if name in kept and name in game.options}
        game = load_game(game, **options | changed_options(game))
        roles = [role.name for role in engine_for(game).roles]
        if set(roles) != set(self.roles) or (is_built_in(game) and game.name != stored.game):
            raise ArenaError(
                f"{self.folder} is a run of {stored.game} ({', '.join(self.roles)}), "
                f"not of {game.name} ({', '.join(roles)}). Give the game that it was evolved in."
            )
        if not self._has_rules_of(game):
            log.warning("These are not the rules that %s was evolved under.", self.folder)
        return renamed(game, stored.game)

    def _has_rules_of(self, game: Game) -> bool:
        stored = self.stored
        if to_jsonable_python(game.options) != stored.options:
            return False
        if files_of(game):
            return self._holds(stored.copy_folder, game)
        return stored.source == (game.name if is_built_in(game) else None)

    def _holds(self, copy_folder: str, game: Game) -> bool:
        files = files_of(game)
        with suppress(ArenaError):
            return GameCopy.read(self.folder, f"{copy_folder}/{next(iter(files))}").files == files
        return False

    def copy_in(self, game: Game) -> str:
        """Copy a user's game into game/, or else game-2/ and so on, and say which. No copy is ever replaced."""
        names = ("game" if number == 1 else f"game-{number}" for number in count(1))
        files = files_of(game)
        if not files:
            return "game"
        name = next(name for name in names if not os.path.lexists(self.folder / name) or self._holds(name, game))
        if not self._holds(name, game):
            for file, source in reversed(list(files.items())):  # the game's own file last, when the rest are there
                with replacing(self.claim(f"{name}/{file}")) as copy:
                    copy.write(source)
        return name

    def keep_copy(self, game: Game) -> None:
        """Make `game` the rules that the run goes on under, so that it opens when it is moved or sent on."""
        for role in self.evolved_roles:
            self.claim(_champion_name(role))
        if self._has_rules_of(game):
            return
        self.upgrade()
        earlier = self.stored.earlier_rules
        if self.generations:
            rules = self.stored.model_dump(include={"source", "copy_folder", "options"})
            earlier = [*earlier, rules | {"last_generation": self.generations}]
        changes = describe_game(engine_for(game)) | {"copy_folder": self.copy_in(game), "earlier_rules": earlier}
        self.describe(self.description | changes)

    def champion_file(self, role: str) -> Path:
        return self.path(_champion_name(role))

    def champion(self, role: str, generation: int | None = None) -> Strategy:
        """The winner of the run's play-off, or the best of one generation."""
        if role not in self.roles:
            raise ArenaError(
                f"The run {self.folder} of {self.stored.game} has no role '{role}'. {suggest(role, self.roles)}"
            )
        if role not in self.evolved_roles:
            raise ArenaError(f"{self.folder} evolved no {role}: its opponents in that role were given.")
        if generation is None:
            if self.champion_file(role).exists():
                return Strategy.read(self.champion_file(role)).model_copy(update={"name": self.name})
            generation = self.generations
            log.warning("%s has not finished, so the best of generation %d stands in.", self.folder, generation)
        for record in self.records(generation - 1) if 1 <= generation <= self.generations else ():
            return self.champion_in(record, role)
        raise ArenaError(f"{self.folder} has no generation {generation}: it has {self.generations}, numbered from 1.")

    def champion_in(self, record: dict[str, Any], role: str) -> Strategy:
        """The best of the generation that `record` describes."""
        stored = self.stored
        try:
            lines = GameRecord.model_validate(record).roles[role].program
            member = Member.evolved(lines, stored.languages.get(role, {}).get("actions", lines))
            return Strategy(
                game=stored.game,
                role=role,
                options=stored.options,
                senses=stored.senses[role],
                memory=member.memory,
                program=member.program,
                name=f"{self.name}@{record['generation']}",
            )
        except (LookupError, TypeError, ValueError):
            raise ArenaError(f"The record of a generation in {self.folder} is damaged.") from None


def open_run(folder: Path | str, game: GameLike | None, trust: bool) -> Run:
    """A run of any kind. That of a game is a GameRun."""
    if Run(folder).description["kind"] == "game":
        return GameRun(folder, game, trust)
    if game is not None:
        raise ArenaError(f"{folder} is not a run of a game. Leave out --game.")
    return Run(folder)
