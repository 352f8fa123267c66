"""Turns what a user enters in a league into named, compiled entrants. A bad entry is set aside with its reason."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from arena.errors import ArenaError
from arena.gp.programs import Program
from arena.leagues.files import ENTRANTS, MARKER
from arena.leagues.standings import Rejected
from arena.matches.engine import Engine
from arena.matches.finding import StrategyLike, find_strategies, run_of, run_range
from arena.matches.strategies import Strategy
from arena.matches.yardsticks import run_records
from arena.store.runs import is_run

MAX_ENTRANTS = 2_000
_MAX_NAME = 80


@dataclass(frozen=True)
class Entrant:
    name: str
    role: str
    strategy: Strategy
    program: Program
    origin: tuple[str, ...]
    """The parts of the full path that it came from; none if it has no path."""


def gather(entries: Iterable[StrategyLike], engine: Engine) -> tuple[list[Entrant], list[Rejected]]:
    """Entrants by role and then by name, so that the order of entry changes nothing. Names differ within a role."""
    entrants: dict[object, Entrant] = {}
    rejected: dict[Rejected, None] = {}
    for entry in _within_limit(found for given in entries for found in _unfold(given)):
        try:
            for strategy, origin in _strategies(entry, engine):
                entrant = Entrant(strategy.name, strategy.role_in(engine), strategy, strategy.compile(engine), origin)
                # What is entered twice, say alone and in its folder, plays once.
                entrants[entrant.role, entrant.name, origin, entrant.program.key()] = entrant
        except (ArenaError, OSError) as error:
            name = entry.name if isinstance(entry, Strategy) else str(entry)
            rejected[Rejected(_legible(name), _legible(str(error), keep="\n"))] = None
        _within_limit(entrants)
    _note_changes(entrants.values(), engine)
    by_role = ([e for e in entrants.values() if e.role == role.name] for role in engine.roles)
    return [entrant for group in by_role for entrant in _told_apart(group)], list(rejected)


def _within_limit(entries: Iterable) -> list:
    listed = list(islice(entries, MAX_ENTRANTS + 1))
    if len(listed) > MAX_ENTRANTS:
        raise ArenaError(f"A league takes at most {MAX_ENTRANTS:,} entries. Enter fewer, as RUN@..:10 does.")
    return listed


def _unfold(entry: StrategyLike) -> Iterator[StrategyLike]:
    """A folder stands for the files and runs in it, at any depth, and a league's folder for its entrants."""
    inside = [] if isinstance(entry, Strategy) or entry == "" else _contents(Path(entry))
    if not inside:
        yield entry
    for path in inside:
        if any(path.glob(MARKER)):
            continue  # an earlier league of this very folder, whose copies would all play a second time
        yield from [path] if path.is_symlink() else _unfold(path)  # a link could lead round in a circle


def _contents(folder: Path) -> list[Path]:
    try:
        if (folder / MARKER).is_file():
            return [folder / ENTRANTS]
        return [] if is_run(folder) else sorted(p for p in folder.iterdir() if not p.name.startswith((".", "__MACOSX")))
    except OSError:  # it is no folder, or reading it as a strategy will give the reason
        return []


def _strategies(entry: StrategyLike, engine: Engine) -> Iterator[tuple[Strategy, tuple[str, ...]]]:
    """Each with its origin."""
    if isinstance(entry, Strategy):
        yield entry, ()
    elif span := run_range(entry):
        run, generations = span
        for record in run_records(run, generations[: MAX_ENTRANTS + 1]):
            for strategy in (run.champion_in(record, role) for role in run.roles):
                yield strategy, (*run.folder.resolve().parent.parts, strategy.name)
    elif place := run_of(entry):
        yield from ((s, (*place[0].folder.resolve().parent.parts, s.name)) for s in find_strategies(entry, engine))
    elif (path := Path(entry)).is_dir():
        raise ArenaError("The folder is empty, or is only a link. Name a folder of .toml files.")
    elif path.is_file():
        yield _read(path), (*path.resolve().parent.parts, path.stem)
    else:
        yield from ((strategy, ()) for strategy in find_strategies(entry, engine))


def _read(path: Path) -> Strategy:
    try:
        return Strategy.read(path)
    except ArenaError:
        if path.suffix.lower() != ".toml":
            raise ArenaError("It is not a strategy file, which is TOML and ends in .toml.") from None
        raise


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
                label = f"{wanted} ({(number := number + 1)})"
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
