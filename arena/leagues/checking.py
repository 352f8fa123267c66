"""`arena.check_entries`: what is wrong with each of a class's files, before they meet in a league."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.errors import ArenaError
from arena.game.loader import GameLike
from arena.gp.programs import Program
from arena.leagues.entrants import Entrant, entrants_of, legible, listed_entries
from arena.leagues.entries import Entry, Walker
from arena.leagues.identical import identical
from arena.leagues.zips import Zips
from arena.matches.bots.faults import BotError
from arena.matches.bots.process import Limits, Processes
from arena.matches.competitors import is_team_folder
from arena.matches.rules.engine import Engine, Options, engine_of
from arena.matches.rules.starts import episode_starts
from arena.matches.stepwise import play_match
from arena.matches.strategies.feedback import Feedback, Proofreader
from arena.matches.strategies.finding import built_in_strategies
from arena.seeds import given_or_drawn
from arena.store.runs import is_run

_TRIAL_EPISODES = 2


@dataclass(frozen=True)
class CheckedFile:
    name: str
    problems: list[str]
    notes: list[str]


@dataclass(frozen=True)
class CheckedEntries:
    seed: int
    files: list[CheckedFile]
    problems: list[str]
    """Those of all the files, each after its file's name."""
    identical: list[list[str]]
    """Groups of files that hold the same program."""
    measures: dict[str, float] = field(default_factory=dict)
    """Always empty: a game's measures are taken of one strategy at a time."""


def holds_entries(name: str) -> bool:
    """Whether it is for `check_entries`, and not the one strategy that `check` takes."""
    is_folder = os.path.isdir(name) and name != "" and not is_run(Path(name))  # noqa: PTH112, as the name may be too long
    return is_folder or (name.lower().endswith((".zip", ".py")) and os.path.isfile(name))  # noqa: PTH113


def check_entries(
    game: GameLike, entries: Path | str, *, options: Options = None, seed: int | None = None, allow_code: bool = False
) -> CheckedEntries:
    """List every error of every file in a folder or zip file, which is read as a league reads it.

    Bots in it run only with `allow_code`. Each then plays two episodes against `random`, in a process of its own.
    """
    engine, seed = engine_of(game, options), given_or_drawn(seed)
    reader, files, entrants = Proofreader(engine), [], []
    with Zips() as zips, Processes(Limits(), engine.rotations) as processes:
        for entry in listed_entries([entries], Walker(None, allow_code, zips)):
            name, feedback = legible(entry.name), _proofread(entry, reader)
            try:
                for entrant in entrants_of(entry, engine, processes):
                    entrants.append(replace(entrant, name=name))
                    _try_bot(entrant, engine, seed)
            except BotError as error:
                feedback.problems.append(str(error))
            except (ArenaError, OSError) as error:
                feedback.problems = feedback.problems or [str(error)]  # the proofreader's list includes this one
            problems = [legible(entry.reason(ArenaError(problem)), keep="\n") for problem in feedback.problems]
            files.append(CheckedFile(name, problems, feedback.notes))
    every_problem = [f"{file.name}: {problem}" for file in files for problem in file.problems]
    groups = [group for group in identical(entrants) if len(set(group)) > 1]
    return CheckedEntries(seed, files, every_problem, groups)


def _proofread(entry: Entry, reader: Proofreader) -> Feedback:
    path, feedback = Path(str(entry.source)), Feedback()
    if entry.problem:
        return feedback
    if not is_team_folder(path):
        return reader.of_file(path) if path.suffix.lower() == ".toml" else feedback
    for member in sorted(path.glob("[!.]*.toml")):
        if member.is_file() and not member.is_symlink():
            found = reader.of_file(member)
            feedback.problems += [f"{member.name}: {problem}" for problem in found.problems]
            feedback.notes += [f"{member.name}: {note}" for note in found.notes]
    return feedback


def _try_bot(entrant: Entrant, engine: Engine, seed: int) -> None:
    """Most of a bot's errors show only in play."""
    if not isinstance(entrant.player, Program):
        lineup = [built_in_strategies(engine, seat.role.name)["random"].compile(engine) for seat in engine.seats]
        side = engine.side_of(entrant.role)
        starts = episode_starts(seed, _TRIAL_EPISODES, rotations=engine.rotations)
        play_match(engine, [*lineup[:side], entrant.player, *lineup[side + 1 :]], starts)
