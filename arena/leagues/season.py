"""`arena.season`: a league that is played again each round, with every student's latest entry."""

import datetime
import re
import secrets
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from arena.errors import ArenaError
from arena.game.loader import GameLike
from arena.game.neighbours import code_of
from arena.leagues.downloads import Sender
from arena.leagues.entrants import Entrant, entrants_of, legible, listed_entries
from arena.leagues.entries import Entry, Walker
from arena.leagues.files import claim_league_folder
from arena.leagues.identical import identical
from arena.leagues.layout import ENTRANTS, PAGE, SEASON, files_of_league
from arena.leagues.league import league
from arena.leagues.season_files import (
    MAX_ROUNDS,
    Kept,
    Place,
    Record,
    Round,
    is_season,
    publish,
    read_record,
    round_folder,
    write_record,
)
from arena.leagues.standings import League
from arena.leagues.students import Register, Submission, submissions
from arena.leagues.zips import Zips
from arena.matches.bots.bot import Bot
from arena.matches.bots.code import BotFile
from arena.matches.bots.process import Limits, Processes
from arena.matches.competitors import Competitor, CompetitorLike, is_competitor
from arena.matches.rules.engine import Engine, Options, engine_of
from arena.matches.strategies.strategy import Strategy
from arena.store.files import claim_folder
from arena.store.folders import inside, locked, replacing_files
from arena.validation import validated

Key = tuple[str, str]
"""A role and a name."""


@dataclass(frozen=True)
class SeasonRound:
    """The lists are for the teacher, and hold names."""

    number: int
    league: League
    page: Path
    new: list[str]
    resubmitted: list[str]
    kept: list[str]
    """Those who handed in nothing usable, and played with an earlier entry."""
    identical: list[list[str]]
    passed_over: list[str]
    """Files whose student handed in a later one too."""

    def summary(self) -> dict[str, Any]:
        """What a round adds to a league's JSON."""
        lists = ("new", "resubmitted", "kept", "passed_over", "identical")
        return {"round": self.number} | {name: getattr(self, name) for name in lists}


class _Heading(BaseModel):
    title: str | None = Field(min_length=1, max_length=200)
    date: datetime.date


class _Choice(NamedTuple):
    entrant: Entrant
    submission: Submission


@dataclass
class _LineUp:
    handed_in: dict[Key, _Choice] = field(default_factory=dict)
    kept: dict[Key, Entrant] = field(default_factory=dict)
    rejected: list[Entry] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)

    @property
    def entrants(self) -> list[Entrant]:
        return [*(choice.entrant for choice in self.handed_in.values()), *self.kept.values()]


def season(
    game: GameLike,
    entrants: Iterable[CompetitorLike] | CompetitorLike,
    folder: Path | str,
    *,
    title: str | None = None,
    date: datetime.date | str | None = None,
    options: Options = None,
    allow_code: bool = False,
    out: Path | str | None = None,
    overwrite: bool = False,
    **settings: Any,
) -> SeasonRound:
    """Add a round to the season in `folder`, or begin one there. `entrants` and `settings` are those of `league`.

    A student's latest usable entry plays, whichever round it came in. `title` and `options` hold for later rounds too,
    and `date` is today unless it is given. `out` gets a copy of the round's results. A failed round changes nothing.
    """
    heading = validated(_Heading, {"title": title, "date": date or datetime.date.today()}, "The season")
    folder, given = Path(folder), [entrants] if is_competitor(entrants) else entrants
    with _opened(folder, engine_of(game, options).game.name) as record, Zips() as zips:
        options = record.options | dict(options or {})
        engine, number = engine_of(game, options), len(record.rounds) + 1
        if out:
            if Path(out).resolve().is_relative_to(folder.resolve()):
                raise ArenaError(f"The season keeps each round in {folder} by itself. Leave out --out.")
            claim_league_folder(Path(out), overwrite)
        register = Register(record.names, record.salt)
        limits = Limits(settings.get("bot_seconds", Limits.seconds), settings.get("bot_megabytes", Limits.megabytes))
        with Processes(limits, engine.rotations) as processes:
            entries = listed_entries(given, Walker(folder, allow_code, zips))  # type: ignore[arg-type]
            line_up = _handed_in(submissions(entries, record.game, record.names), register, engine, processes)
            _add_kept(line_up, folder, record, engine, processes, allow_code)
        playing: list[Any] = [_named(entrant.competitor, entrant.name) for entrant in line_up.entrants]
        with _new_round(round_folder(folder, number)) as place:
            result = league(engine.game, playing + line_up.rejected, out=place, overwrite=True, **settings)
            if out:
                _copy_results(place, Path(out))
            after = _with_round(record, folder, result, line_up, heading.date)
            after.title, after.names = legible(heading.title or record.title), register.marks
            publish(folder, after)
    earlier = {(kept.role, kept.name) for kept in record.entries}
    return SeasonRound(
        number,
        result,
        folder / PAGE,
        new=_names(line_up.handed_in.keys() - earlier),
        resubmitted=_names(line_up.handed_in.keys() & earlier),
        kept=_names(line_up.kept),
        identical=identical(line_up.entrants),
        passed_over=line_up.passed_over,
    )


def _names(keys: Iterable[Key]) -> list[str]:
    return sorted({name for _, name in keys})


@contextmanager
def _opened(folder: Path, game: str) -> Iterator[Record]:
    """The record is written before the first round, so that what a killed process leaves is known for a season."""
    is_new = not is_season(folder)
    if is_new:
        claim_folder(folder, SEASON, overwrite=False)
    with locked(folder), ExitStack() as undo:
        if not is_season(folder):
            write_record(folder, Record(title=f"{game} season", game=game, salt=secrets.token_hex(16)))
            undo.callback((folder / SEASON).unlink)
        record = read_record(folder)
        if record.game != game:
            raise ArenaError(f"{folder} is a season of {record.game}, not of {game}. Choose another folder.")
        if len(record.rounds) >= MAX_ROUNDS:
            raise ArenaError(f"A season has at most {MAX_ROUNDS} rounds. Begin another in a new folder.")
        yield record
        undo.pop_all()


@contextmanager
def _new_round(place: Path) -> Iterator[Path]:
    with ExitStack() as undo:
        made = place if place.parent.exists() else place.parent
        if not place.exists():
            undo.callback(shutil.rmtree, made, ignore_errors=True)
        yield place
        undo.pop_all()


def _handed_in(found: Sequence[Submission], register: Register, engine: Engine, processes: Processes) -> _LineUp:
    line_up = _LineUp()
    senders = {submission.sender for submission in found if submission.sender}
    choices = defaultdict(list)
    for submission in sorted(found, key=lambda one: (one.sender.number if one.sender else "", one.entry.name)):
        try:
            for entrant in list(entrants_of(submission.entry, engine, processes)):
                name = register.name_of(submission.sender or Sender(legible(entrant.name)), senders)
                choices[entrant.role, name].append(_Choice(replace(entrant, name=name), submission))
        except (ArenaError, OSError) as error:
            line_up.rejected.append(submission.entry.as_rejected(error))
    for key, own in choices.items():
        *others, latest = sorted(own, key=lambda choice: choice.submission.order)
        line_up.handed_in[key] = latest
        line_up.passed_over += [other.submission.entry.name for other in others]
    return line_up


def _add_kept(
    line_up: _LineUp, folder: Path, record: Record, engine: Engine, processes: Processes, allow_code: bool
) -> None:
    for kept in record.entries:
        if (kept.role, kept.name) in line_up.handed_in:
            continue
        path = inside(folder, kept.file)
        if not path.exists():
            raise ArenaError(f"{path}, the entry of {kept.name}, is missing. Put it back, or enter a new one for them.")
        if path.suffix != ".toml" and not allow_code:
            raise ArenaError(f"The entry of {kept.name} is Python code. To run it again, add --allow-code.")
        entry = Entry(path, path, label=kept.name, may_be_code=allow_code)
        try:
            for entrant in entrants_of(entry, engine, processes):
                if entrant.role == kept.role:
                    line_up.kept[kept.role, kept.name] = replace(entrant, name=kept.name)
        except (ArenaError, OSError) as error:  # the game may have changed
            line_up.rejected.append(entry.as_rejected(error))


def _named(competitor: Competitor, name: str) -> Competitor:
    if isinstance(competitor, Strategy):
        return competitor.model_copy(update={"name": name})
    return replace(competitor, name=name)


def _copy_results(place: Path, out: Path) -> None:
    with replacing_files(out, files_of_league(out)) as new:
        shutil.copytree(place, new, dirs_exist_ok=True)


def _with_round(record: Record, folder: Path, result: League, line_up: _LineUp, date: datetime.date) -> Record:
    number = len(record.rounds) + 1
    entries = {(kept.role, kept.name): kept for kept in record.entries}
    places = []
    for position, (standing, competitor) in enumerate(zip(result.standings, result.strategies), 1):
        key = standing.role, standing.name
        submitted = number if key in line_up.handed_in else entries[key].submitted
        copy = next((round_folder(folder, number) / ENTRANTS).glob(f"{position:03}-*"))
        file = _with_own_files(copy, competitor).relative_to(folder).as_posix()
        entries[key] = Kept(name=standing.name, role=standing.role, file=file, submitted=submitted)
        places.append(Place(**asdict(standing), submitted=submitted))
    rounds = [*record.rounds, Round(date=date, judged_by=result.judged_by, standings=places)]
    return record.model_copy(update={"options": result.options, "entries": list(entries.values()), "rounds": rounds})


def _with_own_files(copy: Path, bot: Competitor) -> Path:
    """A league copies only a bot's own file. In later rounds it needs its modules too, and the data that it names."""
    if not isinstance(bot, Bot) or not isinstance(bot.code, BotFile):
        return copy
    home, kept = bot.code.path.parent, copy.parents[1] / "bots" / copy.stem
    modules = code_of(bot.code.path)
    quoted = set(re.findall(r"""(?<=["'/])[^"'/\n]+(?=["'/])""", b"".join(modules.values()).decode(errors="replace")))
    names = [path.name for path in home.iterdir() if path.name in quoted and not kept.resolve().is_relative_to(path)]
    for name in {*modules, *names} - {bot.code.path.name}:
        files = [home / name, *(home / name).rglob("*")]
        for file in (file for file in files if file.is_file() and file.resolve() == file):
            (target := kept / file.relative_to(home)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    return Path(shutil.copyfile(copy, kept / copy.name)) if kept.exists() else copy
