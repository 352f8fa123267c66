"""Says whose each submission is, so that a student keeps one name all through a season."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError
from arena.leagues.downloads import Sender, folded, google_sender, plain_name, sender_of, student_number
from arena.leagues.downloads import without_copy_number as split_copy
from arena.leagues.entrants import MAX_NAME, legible
from arena.leagues.entries import Entry
from arena.matches.competitors import is_team_folder

_COMMON_STEMS = ("strategy", "bot", "mybot", "main", "mine", "entry", "submission", "solution", "team", "player")


@dataclass(frozen=True)
class Submission:
    entry: Entry
    sender: Sender | None
    """None for a run, a built-in strategy or a Python object, whose entrants keep their own names."""
    order: tuple[float, ...]
    """Of one student's submissions, the latest has the highest."""


def submissions(entries: Sequence[Entry], game: str, known: Collection[str]) -> list[Submission]:
    """`known` has the names that the season has so far."""
    students = {folded(name) for name in known}
    paths = [_parts(entry) for entry in entries]
    titles = {folded(game), *_COMMON_STEMS} | _shared_titles([parts for parts in paths if parts]) - students
    sizes = Counter(parts[:depth] for parts in paths if parts for depth in range(1, len(parts)))
    found = []
    for entry, parts in zip(entries, paths):
        if not parts:
            found.append(Submission(entry, None, (0, 0)))
            continue
        # A folder that holds all that was handed in is the class's.
        own = [parts[depth - 1] for depth in range(2, len(parts)) if sizes[parts[:depth]] == 1 < sizes[parts[:1]]]
        sender = entry.sender or _named_by_hand(parts, own, titles, students)
        version = sender.version or split_copy(parts[-1])[1]
        sender = sender._replace(name=legible(sender.name)[:MAX_NAME].strip())
        found.append(Submission(entry, sender, (version, os.lstat(str(entry.source)).st_mtime)))
    return found


def _parts(entry: Entry) -> tuple[str, ...]:
    """From what the teacher named down to a file's stem. It is empty for what is no file."""
    if not isinstance(entry.source, str | Path):
        return ()
    path = Path(entry.source)
    if not (os.path.isfile(path) or os.path.islink(path) or is_team_folder(path)):  # noqa: PTH113, PTH114
        return ()
    *folders, name = entry.parts
    return *(folder.removesuffix(".zip") for folder in folders), Path(name).stem


def _shared_titles(paths: Sequence[tuple[str, ...]]) -> set[str]:
    """File names that several folders have, and halves of "A - B" that go with several other halves."""
    partners: dict[str, set[object]] = defaultdict(set)
    for parts in paths:
        halves = [folded(half) for half in split_copy(parts[-1])[0].split(" - ")]
        if len(halves) > 1:
            partners[halves[0]].add(halves[-1])
            partners[halves[-1]].add(halves[0])
        elif len(parts) > 2:
            partners[halves[0]].add(parts[1:-1])
    return {name for name, others in partners.items() if len(others) > 1}


def _named_by_hand(parts: Sequence[str], own: Sequence[str], titles: set[str], students: set[str]) -> Sender:
    """`own` has the folders that hold this file alone."""
    *folders, whole_stem = parts
    stem = split_copy(whole_stem)[0]
    from_google = google_sender(whole_stem, titles, students)
    candidates = [whole_stem, from_google, stem, *reversed(folders)]
    known = [name for name in candidates if name and folded(plain_name(name)) in students - titles]
    of_folder = [name for name in reversed(folders) if folded(name) not in titles] if folded(stem) in titles else []
    name = next(filter(None, [*known, from_google, *own, *of_folder]), stem)
    return sender_of([name]) or Sender(plain_name(name), student_number(name), number_lasts=True)


class Register:
    """The season's names, each with marks of the numbers that its student has been seen under."""

    def __init__(self, marks: dict[str, list[str]], salt: str) -> None:
        self.marks, self._salt = {name: list(own) for name, own in marks.items()}, salt
        self._earlier = set(marks)

    def name_of(self, sender: Sender, everyone: Collection[Sender]) -> str:
        """`everyone` has all of this round's senders."""
        mark = self._mark(sender)
        namesakes = [name for name in self.marks if folded(sender.name) in (folded(name), folded(split_copy(name)[0]))]
        if same := [name for name in namesakes if mark in self.marks[name]]:
            return same[0]
        if not mark:
            exact = [name for name in namesakes if folded(name) == folded(sender.name)]
            return self._entered(exact[0] if exact else sender.name, mark)
        # One who is known under another number of this round, or under another lasting one, is someone else.
        others = {self._mark(other) for other in everyone if folded(other.name) == folded(sender.name)} - {mark, ""}
        possible = [
            name
            for name in namesakes
            if name in self._earlier and not any(own in others or own[0] == mark[0] == "L" for own in self.marks[name])
        ]
        strangers = others - {own for name in namesakes for own in self.marks[name] if name in self._earlier}
        if len(possible) == 1 and not strangers:
            return self._entered(possible[0], mark)
        if possible:
            raise ArenaError(
                f"Several students are called {sender.name}, and nothing shows which this is. "
                f"Name the file or its folder {' or '.join(map(repr, possible))}, or give it a new name."
            )
        numbered = (f"{sender.name} ({number})" for number in range(2, len(namesakes) + 3))
        return self._entered(next(n for n in numbered if n not in self.marks) if namesakes else sender.name, mark)

    def _entered(self, name: str, mark: str) -> str:
        self.marks.setdefault(name, []).extend([mark] if mark else [])
        return name

    def _mark(self, sender: Sender) -> str:
        """The number itself is not stored. The first letter says whether it is a lasting one."""
        digest = hashlib.sha256(f"{self._salt}:{sender.number}".encode()).hexdigest()[:12]
        return ("L" if sender.number_lasts else "A") + digest if sender.number else ""
