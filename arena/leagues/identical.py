"""Finds entries that are the same but for their spelling. That is for a teacher to know, and is never stored."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterable

from arena.gp.programs import Program
from arena.leagues.entrants import Entrant
from arena.matches.bots.bot import Bot
from arena.matches.bots.code import BotFile
from arena.matches.competitors import Competitor
from arena.matches.teams import BotTeam


def identical(entrants: Iterable[Entrant]) -> list[list[str]]:
    """Groups of names. Comments and layout make no difference, nor do the names of a strategy's own values."""
    groups = defaultdict(list)
    for entrant in entrants:
        is_program = isinstance(entrant.player, Program)
        groups[entrant.role, entrant.key if is_program else _content(entrant.competitor)].append(entrant.name)
    # A bot may be in a group for each role.
    return [list(names) for names in sorted({tuple(sorted(names)) for names in groups.values() if len(names) > 1})]


def _content(competitor: Competitor) -> Hashable:
    if isinstance(competitor, BotTeam):
        return tuple(map(_content, competitor.members))
    if not isinstance(competitor, Bot):
        return competitor.text()
    if not isinstance(competitor.code, BotFile):
        return id(competitor.code)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.dump(ast.parse(competitor.code.source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return competitor.code.source
