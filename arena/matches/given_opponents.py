"""The opponents that a run was given, as its folder keeps them.

A strategy is data in run.json. A bot's code is copied to opponents/, and like a game's it runs from there only if this
user has named that very code, or trusts the folder. A bot that was given as a function has no file, and so no copy.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from arena.errors import ArenaError
from arena.game.copies import GameCopy
from arena.game.neighbours import code_of
from arena.game.trust import places, remember
from arena.matches.bots.bot import Bot
from arena.matches.bots.code import BotFile
from arena.matches.competitors import Competitor, CompetitorLike, find_competitor, roles_of
from arena.matches.rules.engine import Engine
from arena.matches.strategies.finding import baselines
from arena.matches.strategies.game_runs import GameRun
from arena.matches.strategies.strategy import Strategy
from arena.matches.teams import BotTeam
from arena.store.files import replacing
from arena.validation import validated

T = TypeVar("T")

NOBODY = "nobody"
"""The one opponent in a game of one side."""


class _StoredBot(BaseModel):
    name: str
    role: str
    bot: str | None
    """Its file within the run's folder."""


class _StoredTeam(BaseModel):
    name: str
    role: str
    team: list[dict[str, Any]]


def as_list(against: Sequence[CompetitorLike] | CompetitorLike) -> list[CompetitorLike]:
    return list(against) if isinstance(against, list | tuple) else [against]  # type: ignore[list-item]


def find_opponents(against: Sequence[CompetitorLike] | CompetitorLike, engine: Engine) -> list[Competitor]:
    """Each in every role that it can play."""
    if as_list(against):
        engine.need_one_kind_of_opponent("--against")
    return [find_competitor(name, engine, role) for name in as_list(against) for role in roles_of(name, engine)]


def describe_opponents(opponents: Sequence[Competitor]) -> list[dict[str, Any]]:
    folders = _folders()

    def described(one: Competitor) -> dict[str, Any]:
        if isinstance(one, Strategy):
            return one.model_dump(mode="json") | {"name": one.name}
        if isinstance(one, BotTeam):
            return _StoredTeam(name=one.name, role=one.role, team=[*map(described, one.members)]).model_dump()
        file = f"{next(folders)}/{one.code.path.name}" if isinstance(one.code, BotFile) else None
        return _StoredBot(name=one.name, role=one.role, bot=file).model_dump()

    return [*map(described, opponents)]


def keep_bots(run: GameRun, opponents: Sequence[Competitor]) -> None:
    """Copy their code into a new run, where `describe_opponents` says that it is."""
    members = [member for one in opponents for member in (one.members if isinstance(one, BotTeam) else [one])]
    codes = [member.code for member in members if isinstance(member, Bot) and isinstance(member.code, BotFile)]
    for folder, code in zip(_folders(), codes):
        files = code_of(code.path, lambda path, own=code: own.source if path == own.path else path.read_bytes())  # type: ignore[misc]
        remember(files, code.path)
        for name, source in files.items():
            with replacing(run.claim(f"{folder}/{name}")) as copy:
                copy.write(source)


def _folders() -> Iterator[str]:
    return (f"opponents/{number}" for number in count(1))


def stored_opponents(run: GameRun) -> list[Competitor | None]:
    """None stands for one that needs a function which the folder could not keep. No bot's code is run yet."""
    return [_restored(fields, run) for fields in run.stored.against]


def _restored(fields: dict[str, Any], run: GameRun) -> Competitor | None:
    if "team" not in fields:
        return _member(fields, run)
    stored = validated(_StoredTeam, fields, run.folder)
    members = [member for own in stored.team if (member := _member(own, run))]
    return BotTeam(stored.name, stored.role, tuple(members)) if len(members) == len(stored.team) else None


def _member(fields: dict[str, Any], run: GameRun) -> Strategy | Bot | None:
    if "bot" not in fields:
        return validated(Strategy, fields, run.folder)
    stored = validated(_StoredBot, fields, run.folder)
    if stored.bot is None:
        return None
    if Path(stored.bot).suffix != ".py" or not run.path(stored.bot).is_file():
        raise ArenaError(f"The copy of the opponent '{stored.name}' is missing from {run.folder}. Copy the run again.")
    copy = GameCopy.read(run.folder, stored.bot)
    if places(copy.files) is None and not run.trust:
        raise ArenaError(
            f"{copy.path} is a bot that you have not named before, so it was not run. "
            "Read it and the files beside it, and then add --trust (trust=True in Python)."
        )
    return replace(Bot.read(copy.runnable(run.trust, copy.original())), name=stored.name, role=stored.role)


class Yardsticks:
    """What a run's champions are tested against: the opponents that it was given, and the scripted baselines."""

    def __init__(self, run: GameRun, engine: Engine) -> None:
        given = [opponent for opponent in stored_opponents(run) if opponent]
        self.by_role: dict[str, dict[str, Competitor]] = {}
        """For each role that they play, by names that differ."""
        self.given: set[tuple[str, str]] = set()
        """The roles and names of those that were given."""
        for role in (role.name for role in engine.roles):
            self.by_role[role] = named = dict[str, Competitor](baselines(engine, role))
            for opponent in (opponent for opponent in given if opponent.role_in(engine) == role):
                names = (opponent.name if number == 1 else f"{opponent.name} ({number})" for number in count(1))
                name = next(name for name in names if named.setdefault(name, opponent) == opponent)
                self.given.add((role, name))
        self.are_slow = not engine.game.compiled or not all(isinstance(opponent, Strategy) for opponent in given)
        """Whether Python plays the game or one of them."""
        self._engine = engine

    def against(self, side: int) -> dict[str, list[Competitor]]:
        return opposing_lineups([self.by_role[seat.role.name] for seat in self._engine.other_seats(side)])

    def given_against(self, side: int) -> list[str]:
        return [name for name in self.against(side) if (self._engine.rival_of(side).role.name, name) in self.given]


def opposing_lineups(others: Sequence[Mapping[str, T]]) -> dict[str, list[T]]:
    """Ways to fill the other sides, by name: the first of each side's players, then the second of each, and so on."""
    found = {}
    for place in range(max(map(len, others), default=1)):
        names = [list(named)[place % len(named)] for named in others]
        found[", ".join(names if len(set(names)) > 1 else names[:1]) or NOBODY] = [
            named[name] for named, name in zip(others, names)
        ]
    return found
