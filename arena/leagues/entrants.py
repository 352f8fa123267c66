"""Turns what a user enters in a league into named, compiled entrants. A bad entry is set aside with its reason."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from arena.errors import ArenaError
from arena.gp.programs import Program
from arena.leagues.entries import Origin, entries_of
from arena.leagues.standings import Rejected
from arena.matches.engine import Engine
from arena.matches.finding import StrategyLike
from arena.matches.strategies import Strategy

MAX_ENTRANTS = 2_000
_MAX_NAME = 80


@dataclass(frozen=True)
class Entrant:
    name: str
    role: str
    strategy: Strategy
    program: Program
    origin: Origin


def gather(given: Iterable[StrategyLike], engine: Engine, out: Path | None) -> tuple[list[Entrant], list[Rejected]]:
    """Entrants by role and then by name, so that the order of entry changes nothing. Names differ within a role."""
    entries = list(islice((entry for item in given for entry in entries_of(item, out)), MAX_ENTRANTS + 1))
    _check_count(len(entries))
    entrants: dict[object, Entrant] = {}
    rejected: dict[object, Rejected] = {}
    for entry in entries:
        try:
            for strategy, origin in entry.strategies(engine, MAX_ENTRANTS + 1):
                entrant = Entrant(strategy.name, strategy.role_in(engine), strategy, strategy.compile(engine), origin)
                # What is entered twice, say alone and in its folder, plays once.
                entrants[entrant.role, entrant.name, origin, entrant.program.key()] = entrant
        except (ArenaError, OSError) as error:
            rejected[str(entry.source)] = Rejected(_legible(entry.name), _legible(entry.reason(error), keep="\n"))
        _check_count(len(entrants))
    _note_changes(entrants.values(), engine)
    named = []
    for role in engine.roles:
        named += _told_apart([entrant for entrant in entrants.values() if entrant.role == role.name])
    return named, list(rejected.values())


def _check_count(count: int) -> None:
    if count > MAX_ENTRANTS:
        raise ArenaError(f"A league takes at most {MAX_ENTRANTS:,} entries. Enter fewer, as RUN@..:10 does.")


def _told_apart(entrants: list[Entrant]) -> list[Entrant]:
    """Namesakes take as many of their folders' names as it needs, and failing that a number."""
    namesakes = defaultdict(list)
    for entrant in entrants:
        namesakes[_legible(entrant.name)[:_MAX_NAME].strip() or "unnamed"].append(entrant)
    named: dict[str, Entrant] = {}
    for name, group in sorted(namesakes.items()):
        group.sort(key=lambda entrant: (entrant.origin, entrant.program.key()))
        depth, origins = 2, {entrant.origin for entrant in group}
        while len({origin[-depth:] for origin in origins}) < len(origins):
            depth += 1
        for entrant in group:
            wanted = _legible("/".join(entrant.origin[-depth:])) if len(group) > 1 and entrant.origin else name
            label, number = wanted, 1
            while label in named:
                number += 1
                label = f"{wanted} ({number})"
            named[label] = replace(entrant, name=label)
    return [named[name] for name in sorted(named, key=_numbers_in_order)]


def _numbers_in_order(name: str) -> tuple[str, str]:
    """A sort key that puts run@9 before run@10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name), name


def _legible(text: str, keep: str = "") -> str:
    return "".join(letter if letter.isprintable() or letter in keep else "?" for letter in text)


def _note_changes(entrants: Iterable[Entrant], engine: Engine) -> None:
    """Once for each set of options, not for each of a run's two hundred generations."""
    for entrant in {repr(entrant.strategy.options): entrant for entrant in entrants}.values():
        entrant.strategy.note_changes(engine)
