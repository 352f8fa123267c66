"""A side whose players are different strategies and bots."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.errors import ArenaError
from arena.lanes.operations import LANES
from arena.matches.bots.bot import Bot
from arena.matches.players import Player, PlayerLike, seated
from arena.matches.rules.batches import SeatView
from arena.matches.rules.engine import Engine
from arena.matches.strategies.finding import built_in_strategies
from arena.matches.strategies.strategy import Strategy


class Team:
    """A member for each of a side's players, in order. Each is a strategy or a bot, named in any of the usual ways."""

    def __init__(self, *members: Any, name: str = "") -> None:
        self.members, self.name = members, name

    def __repr__(self) -> str:
        return f"Team({', '.join(map(repr, self.members))})"


@dataclass(frozen=True)
class BotTeam:
    """A team whose members have been found, and of which at least one is a bot."""

    name: str
    role: str
    members: tuple[Strategy | Bot, ...]

    def role_in(self, engine: Engine) -> str:
        return self.role

    def compile(self, engine: Engine) -> "TeamPlayer":
        """The strategies run as one program, with `random` in the bots' places. The bots then overrule it there."""
        parts: list[PlayerLike] = []
        if any(isinstance(member, Strategy) for member in self.members):
            filler = built_in_strategies(engine, self.role)["random"]
            filled = [member if isinstance(member, Strategy) else filler for member in self.members]
            parts.append(Strategy.team(filled, self.name).compile(engine))
        parts += [bot.compile(engine, [place]) for place, bot in enumerate(self.members) if isinstance(bot, Bot)]
        return TeamPlayer(parts)

    def note_changes(self, engine: Engine) -> None:
        for member in self.members:
            member.note_changes(engine)


def joined(engine: Engine, role: str, members: Sequence[Strategy | Bot], name: str = "") -> Strategy | BotTeam:
    """Strategies alone make a strategy, which runs compiled."""
    name = name or "+".join(member.name for member in members)
    players = engine.roles[engine.side_of(role)].players
    if len(members) != players:
        raise ArenaError(
            f"The team '{name}' has {len(members)} member{'s' * (len(members) != 1)}, "
            f"but needs {players}: one for each player of the role {role}."
        )
    strategies = [member for member in members if isinstance(member, Strategy)]
    return Strategy.team(strategies, name) if len(strategies) == players else BotTeam(name, role, tuple(members))


class TeamPlayer(Player):
    """Its parts act in turn on one seat, each writing over what those before it wrote for its own players."""

    _seated: list[Player]

    def __init__(self, parts: Sequence[PlayerLike]) -> None:
        self.parts = parts

    @property
    def widest(self) -> int:
        return min(part.widest if isinstance(part, Player) else LANES for part in self.parts)

    def for_seat(self, engine: Engine, index: int) -> Player:
        team = copy(self)
        team._seated = [seated(part, engine, index) for part in self.parts]
        team.rows = max(part.rows for part in team._seated)
        team.reads_state = any(part.reads_state for part in team._seated)
        return team

    def reset(self, view: SeatView) -> None:
        for part in self._seated:
            part.reset(view)

    def restart(self, view: SeatView, episodes: np.ndarray) -> None:
        for part in self._seated:
            part.restart(view, episodes)

    def act(self, view: SeatView) -> None:
        for part in self._seated:
            part.act(view)
