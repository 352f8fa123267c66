"""Turns what a user enters in a league into named, compiled entrants. A bad entry is set aside with its reason."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from arena.errors import ArenaError
from arena.gp.programs import Program
from arena.leagues.downloads import folded, google_sender, without_numbers
from arena.leagues.entries import Entry, Origin, Walker
from arena.leagues.standings import Rejected
from arena.matches.bots.bot import Bot
from arena.matches.bots.code import OTHER_ROLE
from arena.matches.bots.faults import BotError
from arena.matches.bots.process import Processes
from arena.matches.competitors import Competitor, CompetitorLike
from arena.matches.players import PlayerLike
from arena.matches.rules.engine import Engine
from arena.matches.strategies.strategy import Strategy
from arena.matches.teams import BotTeam

MAX_ENTRANTS = 2_000
MAX_NAME = 80


@dataclass(frozen=True)
class Entrant:
    name: str
    role: str
    competitor: Competitor
    player: PlayerLike
    origin: Origin

    @property
    def key(self) -> bytes:
        """Tells apart those of one name and origin."""
        return self.player.key() if isinstance(self.player, Program) else b""


def gather(
    given: Iterable[CompetitorLike], engine: Engine, walker: Walker, processes: Processes
) -> tuple[list[Entrant], list[Rejected]]:
    """Entrants by role and then by name, so that the order of entry changes nothing. Names differ within a role."""
    entrants: dict[object, Entrant] = {}
    rejected: dict[object, Rejected] = {}
    for entry in listed_entries(given, walker):
        try:
            for entrant in entrants_of(entry, engine, processes):
                # What is entered twice, say alone and in its folder, plays once.
                given_as = entry.source if isinstance(entry.source, str) else id(entry.source)
                which = entrant.key or entrant.origin or given_as
                entrants[entrant.role, entrant.name, entrant.origin, which, entry.sender] = entrant
        except (ArenaError, OSError) as error:
            rejected[str(entry.source)] = Rejected(legible(entry.name), legible(entry.reason(error), keep="\n"))
        _check_count(len(entrants))
    _note_changes(entrants.values(), engine)
    named = []
    for role in engine.roles:
        named += _told_apart([entrant for entrant in entrants.values() if entrant.role == role.name])
    return named, list(rejected.values())


def listed_entries(given: Iterable[CompetitorLike], walker: Walker) -> list[Entry]:
    entries = list(islice((entry for item in given for entry in walker.entries_of(item)), MAX_ENTRANTS + 1))
    _check_count(len(entries))
    return entries


def entrants_of(entry: Entry, engine: Engine, processes: Processes) -> Iterator[Entrant]:
    """A bot enters in each role that it fits."""
    faults, count = [], 0
    for competitor, origin in entry.competitors(engine, MAX_ENTRANTS + 1):
        count += 1
        try:
            player = _isolated(competitor, processes).compile(engine)
        except BotError as error:
            faults.append(error)
        else:
            name, origin = _public_name(entry, competitor.name, origin, engine.game.name)
            yield Entrant(name, competitor.role_in(engine), competitor, player, origin)
    if faults and len(faults) == count:
        raise min(faults, key=lambda error: error.fault.reason.startswith(OTHER_ROLE))


def _public_name(entry: Entry, name: str, origin: Origin, game: str) -> tuple[str, Origin]:
    """A download from a course site goes by its student's name, and none of its numbers."""
    if sender := entry.sender:
        return sender.name, (sender.name, without_numbers(name, origin).rpartition("/")[2])
    if folded(game) in map(folded, name.split(" - ")):
        return google_sender(name, [folded(game)]) or name, origin
    return name, origin


def _isolated(competitor: Any, processes: Processes) -> Any:
    if isinstance(competitor, BotTeam):
        return replace(competitor, members=tuple(_isolated(member, processes) for member in competitor.members))
    return replace(competitor, processes=processes) if isinstance(competitor, Bot) else competitor


def _check_count(count: int) -> None:
    if count > MAX_ENTRANTS:
        raise ArenaError(f"A league takes at most {MAX_ENTRANTS:,} entries. Enter fewer, as RUN@..:10 does.")


def _told_apart(entrants: list[Entrant]) -> list[Entrant]:
    """Namesakes take as many of their folders' names as it needs, and failing that a number."""
    namesakes = defaultdict(list)
    for entrant in entrants:
        namesakes[legible(entrant.name)[:MAX_NAME].strip() or "unnamed"].append(entrant)
    named: dict[str, Entrant] = {}
    for name, group in sorted(namesakes.items()):
        group.sort(key=lambda entrant: (entrant.origin, entrant.key))
        depth, origins = 2, {entrant.origin for entrant in group}
        while len({origin[-depth:] for origin in origins}) < len(origins):
            depth += 1
        for entrant in group:
            wanted = legible("/".join(entrant.origin[-depth:])) if len(group) > 1 and entrant.origin else name
            label, number = wanted, 1
            while label in named:
                number += 1
                label = f"{wanted} ({number})"
            named[label] = replace(entrant, name=label)
    return [named[name] for name in sorted(named, key=_numbers_in_order)]


def _numbers_in_order(name: str) -> tuple[str, str]:
    """A sort key that puts run@9 before run@10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name), name


def legible(text: str, keep: str = "") -> str:
    return "".join(letter if letter.isprintable() or letter in keep else "?" for letter in text)


def _note_changes(entrants: Iterable[Entrant], engine: Engine) -> None:
    """Once for each set of options, not for each of a run's two hundred generations."""
    strategies = [entrant.competitor for entrant in entrants if isinstance(entrant.competitor, Strategy)]
    for strategy in {repr(strategy.options): strategy for strategy in strategies}.values():
        strategy.note_changes(engine)
