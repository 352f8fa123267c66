"""Turns whatever a user names into a competitor: a strategy, a Python bot, or a team of those.

Every competitor has a `name`, and `compile(engine)` gives what a `Runner` or an `Episode` takes as a player.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.matches.bots.bot import Bot
from arena.matches.bots.code import FORMS
from arena.matches.bots.faults import BotError
from arena.matches.rules.engine import Engine
from arena.matches.strategies.finding import StrategyLike, find_strategies, find_strategy, run_of
from arena.matches.strategies.strategy import Strategy
from arena.matches.teams import BotTeam, Team, joined

Competitor = Strategy | Bot | BotTeam
CompetitorLike = StrategyLike | Callable[..., Any] | Team | Bot | BotTeam

TEAM_SUFFIX = ".team"
"""A folder whose name ends so is a team, and its files are the members in the order of their names."""


def is_competitor(thing: object) -> bool:
    """Whether it is of a type that could name one."""
    return isinstance(thing, str | Path | Strategy | Bot | Team | BotTeam) or _is_code(thing)


def _is_code(thing: object) -> bool:
    return callable(thing) or any(hasattr(thing, form) for form in FORMS)


def find_competitor(name: CompetitorLike, engine: Engine, role: str) -> Competitor:
    """No bot's code runs until the competitor is compiled."""
    found = _identified(name)
    if isinstance(found, Team):
        members = [find_competitor(member, engine, role) for member in found.members]
        alone = [member for member in members if not isinstance(member, BotTeam)]
        if len(alone) < len(members):
            raise ArenaError("A team's members are strategies and bots, not teams.")
        return joined(engine, role, alone, found.name)
    if isinstance(found, Bot | BotTeam):
        if found.role not in ("", role):
            raise ArenaError(f"'{found.name}' plays {found.role}, not {role}.")
        return replace(found, role=role)
    return find_strategy(found, engine, role)


def find_competitors(name: CompetitorLike, engine: Engine) -> list[Competitor]:
    """One for each role that `name` could stand for. Whether a bot fits a role shows only when it is compiled."""
    found = _identified(name)
    if not isinstance(found, Team | Bot | BotTeam):
        return list(find_strategies(found, engine))
    competitors, errors = [], []
    for role in engine.roles:
        try:
            competitors.append(find_competitor(found, engine, role.name))
        except ArenaError as error:
            errors.append(error)
    if not competitors:
        raise errors[0]
    return competitors


def roles_of(name: CompetitorLike, engine: Engine) -> list[str]:
    """The roles that it can play. A bot is loaded to see, unless there is only one."""
    found = find_competitors(name, engine)
    fitting = []
    for competitor in found:
        with suppress(BotError):
            if len(found) > 1 and not isinstance(competitor, Strategy):
                competitor.compile(engine)
            fitting.append(competitor)
    return [competitor.role_in(engine) for competitor in fitting or found]


def _identified(name: CompetitorLike) -> StrategyLike | Team | Bot | BotTeam:
    if isinstance(name, Strategy | Team | Bot | BotTeam):
        return name
    if not isinstance(name, str | Path):
        if not _is_code(name):
            raise ArenaError(f"Give a strategy, a file, a run folder, a name, a bot or a Team, not {name!r:.60}.")
        return Bot.of(name)
    path = Path(name)
    if not os.path.exists(path):  # noqa: PTH110, as pathlib raises for a name that is too long
        is_team = isinstance(name, str) and "+" in name and all(name.split("+")) and not run_of(name)
        return Team(*str(name).split("+")) if is_team else name
    if is_bot_file(path):
        return Bot.read(path)
    return read_team(path) if is_team_folder(path) else name


def is_bot_file(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file()


def is_team_folder(path: Path) -> bool:
    return path.suffix == TEAM_SUFFIX and path.is_dir()


def read_team(folder: Path) -> Team:
    files = [file for file in folder.iterdir() if file.suffix.lower() in (".toml", ".py") and file.name[0] != "."]
    if link := next((file for file in files if file.is_symlink() or not file.is_file()), None):
        raise ArenaError(f"The team's {link.name} is a link or no file. Put a copy in its place.")
    return Team(*sorted(files), name=folder.stem)
