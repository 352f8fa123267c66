"""A season's folder: its record, a league's folder for each round, and the pages to publish."""

import datetime
import shutil
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from arena.errors import ArenaError
from arena.leagues.layout import PAGE, SEASON
from arena.pages.page import write_csv, write_page
from arena.store.files import MAX_RECORD_BYTES, check_format, read_document, write_text
from arena.store.folders import inside, replacing_files
from arena.validation import validated

FORMAT = 1
TABLE = "standings.csv"
MAX_ROUNDS = 200


class Place(BaseModel):
    """A student's result in one round."""

    name: str
    role: str
    rank: int
    group: int
    rating: float
    wins: int
    draws: int
    losses: int
    submitted: int
    """The round in which the entry that played was handed in."""


class Round(BaseModel):
    date: datetime.date
    judged_by: str
    standings: list[Place] = Field(min_length=1)


class Kept(BaseModel):
    """A student's latest usable entry."""

    name: str
    role: str
    file: str
    """Within the season's folder."""
    submitted: int


class Record(BaseModel):
    format: int = FORMAT
    title: str
    game: str
    options: dict[str, Any] = {}
    salt: str
    names: dict[str, list[str]] = {}
    """As `students.Register` keeps them."""
    entries: list[Kept] = []
    rounds: list[Round] = []


def round_folder(folder: Path, number: int) -> Path:
    return inside(folder, f"rounds/{number}")


def round_page(number: int) -> str:
    return f"round-{number}.html"


def is_season(folder: Path) -> bool:
    return (folder / SEASON).is_file()


def read_record(folder: Path) -> Record:
    path = inside(folder, SEASON)
    document = read_document(path, MAX_RECORD_BYTES)
    if "salt" not in document and "format" not in document:
        raise ArenaError(f"{folder} holds other files: its {SEASON} is not Arena's. Choose a new or empty folder.")
    check_format(document, FORMAT, path)
    return validated(Record, document, path)


def write_record(folder: Path, record: Record) -> None:
    write_text(folder / SEASON, record.model_dump_json(indent=2) + "\n")


def publish(folder: Path, record: Record) -> None:
    """Makes the record's last round part of the season: all of it or, if a write fails, none."""
    number = len(record.rounds)
    with replacing_files(folder, [SEASON, PAGE, TABLE, round_page(number)]) as new:
        shutil.copyfile(round_folder(folder, number) / PAGE, new / round_page(number))
        rows = (
            (count, round_.date.isoformat(), *place.model_dump().values())
            for count, round_ in enumerate(record.rounds, 1)
            for place in round_.standings
        )
        write_csv(new / TABLE, ["round", "date", *Place.model_fields], rows)
        write_season_page(new / PAGE, record)
        write_record(new, record)


def write_season_page(path: Path, record: Record) -> None:
    roles = list(dict.fromkeys(place.role for place in record.rounds[-1].standings))
    write_page(
        path,
        "season.html",
        title=record.title,
        season=record,
        tables={role: _rows(record, role) for role in roles},
        round_page=round_page,
    )


def _rows(record: Record, role: str) -> list[dict[str, Any]]:
    """One for each student of the last round, best first. A line is a place down the table, which nobody shares."""
    by_round = [
        {place.name: (line, place) for line, place in enumerate(p for p in round_.standings if p.role == role)}
        for round_ in record.rounds
    ]
    return [
        {
            "now": now,
            "places": [places[name][1] if name in places else None for places in by_round],
            "points": [(index, *places[name]) for index, places in enumerate(by_round) if name in places],
        }
        for name, (_, now) in by_round[-1].items()
    ]
