"""The run folder of a game: its game, and its champions as strategies."""

import logging
import os
from pathlib import Path, PureWindowsPath
from typing import Any

from pydantic_core import to_jsonable_python

from arena.errors import ArenaError, suggest
from arena.game.interface import Game
from arena.game.loader import is_built_in, load_game, locator
from arena.game.neighbours import modules_of
from arena.matches.engine import Engine
from arena.matches.strategies import Strategy
from arena.store.files import replacing
from arena.store.runs import Run

log = logging.getLogger("arena")


def describe_game(engine: Engine) -> dict[str, Any]:
    game = engine.game
    return {
        "kind": "game",
        "game": game.name,
        "source": locator(game),
        "options": to_jsonable_python(game.options),
        "senses": {seat.role.name: seat.sense_names for seat in engine.seats},
    }


class GameRun(Run):
    def _field(self, name: str) -> Any:
        if self.description["kind"] != "game" or name not in self.description:
            raise ArenaError(f"{self.folder} is not a run of a game.")
        return self.description[name]

    @property
    def roles(self) -> list[str]:
        return list(self._field("senses"))

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    def keep_copy(self, game: Game) -> None:
        """A user's game and the modules beside it are copied in, so that the run opens when it is moved or sent on."""
        for role in self.roles:
            self.claim(f"champions/{role}.toml")
        if game.path and not is_built_in(game):
            contents = {path: path.read_bytes() for path in modules_of(game.path)} | {game.path: game.source}
            for path, content in contents.items():
                with replacing(self.folder / "game" / path.relative_to(game.path.parent)) as file:
                    file.write(content)

    def load_game(self) -> Game:
        """The game's own file if it is still there, so that a mended rule takes effect; else the copy."""
        source = Path(self._field("source"))
        if source.suffix == ".py" and not (source.is_absolute() and os.access(source, os.R_OK)):
            source = self.folder / "game" / PureWindowsPath(source).name  # which splits at either kind of slash
        return load_game(source, **self._field("options"))

    def champion_file(self, role: str) -> Path:
        return self.folder / "champions" / f"{role}.toml"

    def champion(self, role: str, generation: int | None = None) -> Strategy:
        """The winner of the run's play-off, or the best of one generation."""
        if role not in self.roles:
            raise ArenaError(
                f"The run {self.folder} of {self._field('game')} has no role '{role}'. {suggest(role, self.roles)}"
            )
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
        try:
            return Strategy(
                game=self._field("game"),
                role=role,
                options=self._field("options"),
                senses=self._field("senses")[role],
                program=record["roles"][role]["program"],
                name=f"{self.name}@{record['generation']}",
            )
        except (LookupError, TypeError, ValueError):
            raise ArenaError(f"The record of a generation in {self.folder} is damaged.") from None
