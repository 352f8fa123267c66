"""Finds what the user wants to watch, and exports it with no display. The window itself is in `arena.viewer`."""

import math
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from arena.errors import ArenaError, suggest
from arena.game.interface import Game
from arena.game.loader import BUNDLE, GameLike, built_in_games
from arena.lanes.threads import thread_count
from arena.matches.competitors import CompetitorLike
from arena.matches.rules.engine import Options, engine_of
from arena.matches.strategies.finding import run_of
from arena.matches.strategies.game_runs import GameRun
from arena.render import encoders
from arena.render.film import pictures, scenes
from arena.seeds import given_or_drawn
from arena.store.files import claim_file, replacing
from arena.viewer.browsing import DUEL, VIEWS, RunShow
from arena.viewer.shows import MatchShow, ReplayShow, Show

_DEFAULTS = {".gif": (800, 25), ".mp4": (1280, 30), ".png": (1280, 25)}
"""The width, and the pictures a second."""


def find_show(
    what: GameLike,
    a: CompetitorLike | None = None,
    b: CompetitorLike | None = None,
    *more: CompetitorLike,
    options: Options = None,
    seed: int | None = None,
    threads: int | None = None,
    mates: CompetitorLike | None = None,
    view: str | None = None,
    generations: Sequence[int] = (),
    opponent: CompetitorLike | None = None,
    role: str | None = None,
    game: GameLike | None = None,
    trust: bool = False,
) -> Show:
    seed, threads = given_or_drawn(seed), thread_count(threads)
    what = what() if isinstance(what, type) else what
    place = None if isinstance(what, Game) or a is not None else run_of(what)
    if not place and (view or generations or opponent or role or game):
        raise ArenaError("--view, --generation, --opponent, --role and --game are for watching a run folder.")
    given = [name for name in (a, b, *more) if name is not None]
    if given:
        return MatchShow(engine_of(what, options), given, seed, mates)
    if isinstance(what, Game) or (not place and _names_a_game(str(what))):
        raise ArenaError("Each side needs a player: arena watch GAME A B. `arena games` lists the strategies.")
    if options or mates:
        raise ArenaError("--set and --mates are for `arena watch GAME A B`. A run or a replay has its own options.")
    if not place:
        return ReplayShow(_replay_file(Path(what)))
    if view and view not in VIEWS:
        raise ArenaError(f"There is no view '{view}'. {suggest(view, VIEWS)}")
    if place[1] is not None:
        view, generations = view or DUEL, [place[1], *generations]
    return RunShow(GameRun(place[0].folder, game, trust), seed, threads, view, generations, opponent, role)


def _names_a_game(name: str) -> bool:
    return name.endswith(".py") or (name in built_in_games() and not Path(name).is_file())


def _replay_file(path: Path) -> Path:
    shipped = {file.stem: file for file in sorted((BUNDLE / "replays").glob("*.replay"))}
    if path.is_file():
        return path
    if str(path) in shipped:
        return shipped[str(path)]
    hint = suggest(str(path), shipped) if shipped else "Give one, or else GAME A B."
    raise ArenaError(f"'{path}' is no run folder, replay file or built-in replay. {hint}")


def check_range(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise ArenaError(f"--{name} must be from {low:,} to {high:,}, not {value}.")


def export_show(
    show: Show,
    path: Path,
    *,
    episode: int = 1,
    speed: float = 1,
    width: int | None = None,
    fps: int | None = None,
    seconds: float | None = None,
    overwrite: bool = False,
) -> None:
    """A page or a clip of one episode, or of its first `seconds`. A PNG is that clip's last picture."""
    kind = path.suffix.lower()
    if kind not in (*_DEFAULTS, ".html"):
        raise ArenaError(f"Cannot export to '{path.name}'. End the name with .html, .gif, .mp4 or .png.")
    if kind == ".html" and (width, fps) != (None, None):
        raise ArenaError("A page fits the screen that shows it. Leave out --width and --fps.")
    if show.humans:
        raise ArenaError("A human needs the window, so a match with one cannot be exported. Leave out --export.")
    check_range("seconds", seconds, 0, math.inf)
    claim_file(path, overwrite)
    if kind == ".html":
        from arena.viewer.web import write_match_page  # the window has no use for templates

        write_match_page(path, show, episode, speed, seconds)
        return
    width, fps = clip_shape(path, width, fps)
    recordings = [entry.recording for entry in show.entries(episode)]
    shown = scenes(recordings, fps, speed, seconds)
    if kind == ".png":
        shown = iter(deque(shown, maxlen=1))
    film = pictures(recordings, shown, width, show.curves() if isinstance(show, RunShow) else None)
    write_clip(film, path, fps, len(recordings[0].names))


def clip_shape(path: Path, width: int | None, fps: int | None) -> tuple[int, int]:
    """The width and the pictures a second, as given or by default."""
    kind = path.suffix.lower()
    check_range("width", width, 160, 4096)
    check_range("fps", fps, 1, 50 if kind == ".gif" else 120)  # browsers slow a faster GIF down
    return width or _DEFAULTS[kind][0], fps or _DEFAULTS[kind][1]


def write_clip(film: encoders.Pictures, path: Path, fps: int, sides: int = 2) -> None:
    kind = path.suffix.lower()
    with replacing(path) as file:
        if kind == ".mp4":
            encoders.write_mp4(film, Path(file.name), fps)
        elif kind == ".gif":
            encoders.write_gif(film, file, fps, sides)
        else:
            encoders.write_png(film, file)
