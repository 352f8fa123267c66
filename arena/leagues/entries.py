"""Finds what the entries of a league stand for. Their folders may be other people's, so no code there runs unasked."""

# ruff: noqa: PTH111, PTH112, PTH113, PTH114
# os.path answers where pathlib raises, as for a name that is too long, and one odd entry must not stop a league.

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from arena.errors import ArenaError
from arena.leagues.downloads import Sender, sender_of, without_numbers
from arena.leagues.layout import ENTRANTS, files_of_league
from arena.leagues.zips import MAX_DEPTH, MAX_NESTING, Allowance, Zips
from arena.matches.bots.faults import BotError
from arena.matches.competitors import Competitor, CompetitorLike, find_competitors, is_bot_file, is_team_folder
from arena.matches.rules.engine import Engine
from arena.matches.strategies.finding import run_of, run_range
from arena.matches.strategies.game_runs import GameRun
from arena.matches.strategies.strategy import Strategy
from arena.store.paths import public_path, without_full_paths
from arena.store.runs import is_run

_PASSED_OVER = (".", "__MACOSX", "__pycache__")
_RUN_PARTS = ("run.json", "generations.jsonl", "champions")
_LINK = "It is a link, and a league follows none in a folder. Put a copy in its place."
_CODE = "It is Python code, which runs with all your rights. If you trust it, add --allow-code (allow_code=True)."

Origin = tuple[str, ...]
"""The last parts of the path that a strategy came from, which tell namesakes apart; none if it has no path."""


@dataclass(frozen=True)
class Entry:
    """One file, run or name."""

    source: CompetitorLike
    given: CompetitorLike
    """What the user entered: the source itself, or a folder that holds it."""
    problem: str = ""
    """Why it cannot be entered, if that shows without reading it."""
    label: str = ""
    """What to call `given`, where that is an unpacked zip file."""
    may_be_code: bool = True
    is_settled: bool = False
    """Its label and its problem are fit to publish as they are."""

    @property
    def parts(self) -> tuple[str, ...]:
        """Its path, from what the user entered."""
        if not isinstance(self.source, str | Path) or not isinstance(self.given, str | Path):
            return (getattr(self.source, "name", "") or getattr(self.source, "__name__", type(self.source).__name__),)
        return Path(self.label or public_path(self.given), Path(self.source).relative_to(self.given)).parts

    @property
    def sender(self) -> Sender | None:
        """Whose it is, if a course site named it."""
        return None if self.is_settled else sender_of(self._full_path)

    @property
    def _full_path(self) -> tuple[str, ...]:
        is_file = isinstance(self.source, str | Path) and os.path.lexists(self.source)
        return Path(str(self.source)).absolute().parts if is_file else ()

    @property
    def name(self) -> str:
        """Fit to publish."""
        return self._public("/".join(self.parts) or ".")

    def reason(self, error: Exception) -> str:
        """Fit to publish."""
        return self._public(self._reason(error))

    def as_rejected(self, error: Exception) -> "Entry":
        """An entry that a league will list with this error, and with nothing like a student number."""
        name, reason = (without_numbers(text, self._full_path) for text in (self.name, self.reason(error)))
        return Entry(str(self.source), str(self.source), problem=reason, label=name, is_settled=True)

    def _public(self, text: str) -> str:
        return without_numbers(text, self._full_path) if self.sender else text

    def _reason(self, error: Exception) -> str:
        if isinstance(error, BotError):
            return without_full_paths(error.fault.reason)
        if not isinstance(self.given, str | Path):
            return without_full_paths(str(error))
        if os.path.islink(self.given) and not self.problem:  # as a shell's * may pick one out of another's folder
            return "It is reached by a link, and is no usable strategy. Enter it by its real path to see why."
        return without_full_paths(str(error), self.given)

    def competitors(self, engine: Engine, limit: int) -> Iterator[tuple[Competitor, Origin]]:
        """At most `limit` generations of a run are read."""
        source = self.source
        if self.problem:
            raise ArenaError(self.problem)
        if not isinstance(source, str | Path):
            yield from ((competitor, ()) for competitor in find_competitors(source, engine))
        elif is_bot_file(Path(source)) or is_team_folder(Path(source)):
            found_in_file, origin = find_competitors(source, engine), _origin(Path(source), Path(source).stem)
            if not self.may_be_code and not all(isinstance(one, Strategy) for one in found_in_file):
                raise ArenaError(_CODE)
            yield from ((competitor, origin) for competitor in found_in_file)
        elif Path(source).is_file():
            yield _read(Path(source)), _origin(Path(source), Path(source).stem)
        elif found := _run_and_generations(source):
            run, generations = found
            for strategy in _champions(run, generations, engine, limit):
                yield strategy, _origin(run.folder, strategy.name)
        else:
            yield from ((competitor, ()) for competitor in find_competitors(source, engine))


@dataclass(frozen=True)
class Walker:
    """Finds the entries in folders and zip files."""

    results: Path | None
    """Where this league will be written, which may lie among its entrants."""
    allow_code: bool
    zips: Zips
    nesting: int = 0
    allowance: Allowance | None = None
    """These two are about the zip files that it is inside."""

    def entries_of(self, given: CompetitorLike | Entry) -> Iterator[Entry]:
        """A folder stands for the files and runs in it, at any depth, and a league's folder for its entrants."""
        entry = given if isinstance(given, Entry) else Entry(given, given)
        if not isinstance(given, str | Path) or given == "":
            yield entry
        elif os.path.isdir(given):
            yield from self._in_folder(replace(entry, may_be_code=self.allow_code), Path(given), depth=0)
        elif _is_zip(Path(given)):
            yield from self._in_zip(entry, Path(given), depth=0)
        else:
            yield entry

    def _in_zip(self, entry: Entry, path: Path, depth: int) -> Iterator[Entry]:
        inner = replace(self, nesting=self.nesting + 1, allowance=self.allowance or Allowance())
        assert inner.allowance
        try:
            if inner.nesting > MAX_NESTING:
                raise ArenaError(f"Zip files may lie only {MAX_NESTING} deep in each other. Unpack this one.")
            folder = self.zips.unpack(path, inner.allowance)
        except ArenaError as error:
            yield replace(entry, problem=str(error))
        else:
            yield from inner._in_folder(
                Entry(folder, folder, label="/".join(entry.parts), may_be_code=self.allow_code), folder, depth
            )

    def _in_folder(self, entry: Entry, folder: Path, depth: int) -> Iterator[Entry]:
        if depth > MAX_DEPTH:
            yield replace(entry, problem=f"It is more than {MAX_DEPTH} folders deep. Move it up.")
            return
        try:
            if is_team_folder(folder) or _holds_a_run(folder):
                yield entry
                return
            contents = sorted(path for path in folder.iterdir() if not path.name.startswith(_PASSED_OVER))
        except OSError as error:
            yield replace(entry, problem=f"The folder cannot be read: {error.strerror}.")
            return
        if not contents:
            yield replace(entry, problem="The folder is empty. Name a folder of .toml files.")
        if league_files := files_of_league(folder):
            written = {Path(name).parts[0] for name in league_files}
            if folder / ENTRANTS not in contents:
                yield replace(entry, problem=f"It holds an earlier league's results, but not their folder {ENTRANTS}.")
            elif depth == 0:
                written.discard(ENTRANTS)
            else:  # its copies of the entrants would all play a second time
                yield replace(entry, problem="It holds an earlier league's results. Name it to enter their entrants.")
            contents = [path for path in contents if path.name not in written]
        for path in contents:
            found = replace(entry, source=path)
            if os.path.islink(path):
                yield replace(found, problem=_LINK)
            elif _is_zip(path):
                yield from self._in_zip(found, path, depth + 1)
            elif os.path.isfile(path):
                yield found
            elif not os.path.isdir(path):
                yield replace(found, problem="It is neither a file nor a folder that can be read.")
            elif self.results is None or path.resolve() != self.results.resolve():
                yield from self._in_folder(found, path, depth + 1)


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and os.path.isfile(path)


def _holds_a_run(folder: Path) -> bool:
    """Other programs write files called run.json, and such a file must not hide the strategies beside it."""
    description, *other_parts = (folder / name for name in _RUN_PARTS)
    if description.is_symlink() or not is_run(folder):
        return False
    return any(map(os.path.lexists, other_parts)) and (_opens(folder) or not any(folder.glob("*.toml")))


def _opens(folder: Path) -> bool:
    try:
        return "kind" in GameRun(folder).description
    except ArenaError:
        return False


def _run_and_generations(source: Path | str) -> tuple[GameRun, range | int | None] | None:
    return run_of(source) or run_range(source)


def _champions(run: GameRun, generations: range | int | None, engine: Engine, limit: int) -> list[Strategy]:
    """They are played under the league's game. The game that the run may carry is never loaded."""
    roles = [role.name for role in engine.roles]
    parts = [*(run.folder / name for name in _RUN_PARTS), *map(run.champion_file, roles)]
    if link := next(filter(os.path.islink, parts), None):
        raise ArenaError(f"Its {link.name} is a link, and a league follows none. Put a copy in its place.")
    try:
        if not run.roles or not set(run.roles) <= set(roles):
            raise ArenaError(f"It is a run of {run.description['game']}, whose roles {engine.game.name} does not have.")
        if not isinstance(generations, range):
            return [run.champion(role, generations) for role in run.evolved_roles]
        wanted = generations[:limit]
        records = islice(run.records(wanted[0] - 1), 0, wanted[-1] - wanted[0] + 1, wanted.step)
        return [run.champion_in(record, role) for record in records for role in run.evolved_roles]
    except ArenaError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError):
        raise ArenaError("Its run.json is damaged, or is not that of a game's run. Copy the run again.") from None


def _read(path: Path) -> Strategy:
    try:
        return Strategy.read(path)
    except ArenaError:
        if path.suffix.lower() != ".toml":
            raise ArenaError(
                "It is not a strategy file, which is TOML and ends in .toml, nor a bot's .py file."
            ) from None
        raise


def _origin(path: Path, name: str) -> Origin:
    """It leaves out the user's home, since it may become an entrant's name."""
    folder, home = path.resolve().parent, Path(os.path.realpath(os.path.expanduser("~")))
    return *folder.relative_to(home if folder.is_relative_to(home) else folder.anchor).parts, name
