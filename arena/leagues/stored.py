"""Reads back a league's folder, which may be someone else's: no code in it runs unasked."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from arena.errors import ArenaError
from arena.game.copies import load_copy
from arena.game.loader import GameLike, built_in_games
from arena.leagues.entrants import Entrant, entrants_of, legible
from arena.leagues.entries import Entry
from arena.leagues.layout import DESCRIPTION, ENTRANTS, FORMAT, GAME
from arena.leagues.season_files import is_season, read_record, round_folder
from arena.matches.bots.process import Processes
from arena.matches.rules.engine import Engine, engine_of
from arena.store.files import MAX_RECORD_BYTES, check_format, read_document
from arena.store.folders import inside
from arena.validation import validated


class Ranked(BaseModel):
    name: str
    role: str
    rank: int
    rating: float


class _Description(BaseModel):
    game: str
    options: dict[str, Any] = {}
    standings: list[Ranked]
    files: list[str]
    game_files: list[str] = []


@dataclass(frozen=True)
class StoredLeague:
    folder: Path
    title: str
    description: _Description

    @classmethod
    def read(cls, folder: Path) -> Self:
        title = ""
        if is_season(folder):
            record = read_record(folder)
            if not record.rounds:
                raise ArenaError(f"The season in {folder} has no round yet. Add one with `arena league --season`.")
            title, folder = record.title, round_folder(folder, len(record.rounds))
        path = inside(folder, DESCRIPTION)
        document = read_document(path, MAX_RECORD_BYTES)
        check_format(document, FORMAT, path)
        description = validated(_Description, document, path)
        return cls(folder, legible(title or f"{description.game} league"), description)

    def engine(self, game: GameLike | None, trust: bool) -> Engine:
        """`game` takes the place of the league's own."""
        own = self.description
        if game is None and own.game_files:
            return engine_of(load_copy(self.folder, f"{GAME}/{own.game_files[0]}", own.options, trust), None)
        if game is None and own.game not in built_in_games():
            raise ArenaError(f"{self.folder} holds no copy of the game {own.game}. Name its file with --game FILE.")
        return engine_of(own.game if game is None else game, own.options)

    def entrant(self, place: int, engine: Engine, processes: Processes, allow_code: bool) -> Entrant:
        """`place` counts from 0 down the standings."""
        ranked = self.description.standings[place]
        copies = [name.partition("/")[0] for name in self.description.files if name.startswith(f"{place + 1:03}-")]
        path = inside(self.folder, f"{ENTRANTS}/{copies[0] if copies else place + 1}")
        if not path.exists():
            raise ArenaError(f"{path}, the copy of {ranked.name}, is missing. Run the league again.")
        # A season keeps here the modules and data that a bot needs.
        if (with_own_files := inside(self.folder, f"bots/{path.stem}/{path.name}")).exists():
            path = with_own_files
        try:
            found = list(entrants_of(Entry(path, path, may_be_code=allow_code), engine, processes))
        except ArenaError as error:
            raise ArenaError(f"{ranked.name} cannot play. {error}") from None
        for entrant in found:
            if entrant.role == ranked.role:
                return entrant
        raise ArenaError(f"{ranked.name} cannot play {ranked.role}. Has the game changed?")
