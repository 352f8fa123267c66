"""`arena.watch`: open the window, or put what it would show in a file or a notebook."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena.errors import ArenaError
from arena.game.loader import GameLike
from arena.leagues.layout import holds_league
from arena.matches.competitors import CompetitorLike
from arena.matches.rules.engine import Options
from arena.viewer.finding import check_range, export_show, find_show
from arena.viewer.playback import SPEEDS
from arena.viewer.window import has_display, open_window


@dataclass(frozen=True)
class Watched:
    seed: int
    episode: int
    file: Path | None


@dataclass(frozen=True)
class WatchedInNotebook(Watched):
    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        return self.html


def watch(
    what: GameLike,
    a: CompetitorLike | None = None,
    b: CompetitorLike | None = None,
    *more: CompetitorLike,
    options: Options = None,
    seed: int | None = None,
    threads: int | None = None,
    episode: int | None = None,
    speed: float = 1,
    mates: CompetitorLike | None = None,
    view: str | None = None,
    generations: Sequence[int] = (),
    opponent: CompetitorLike | None = None,
    role: str | None = None,
    game: GameLike | None = None,
    trust: bool = False,
    export: Path | str | None = None,
    width: int | None = None,
    fps: int | None = None,
    seconds: float | None = None,
    overwrite: bool = False,
    window: bool = False,
) -> Watched:
    """`what` is a replay, a run folder, or a game followed by a strategy or "human" for each side.

    `view`, `generations`, `opponent` and `role` are for a run, as are `game`, which replaces its rules, and `trust`,
    which allows the game code that it carries. `export` names a .html, .gif, .mp4 or .png file to write in place of
    opening the window, and `width`, `fps` and `seconds` shape it. In a notebook the result plays the episode under its
    cell, unless a human plays or `window` is set.
    """
    check_range("speed", speed, SPEEDS[0], SPEEDS[-1])
    if a is None and isinstance(what, str | Path) and holds_league(Path(what)):
        from arena.viewer.presenter import present

        if any((options, episode, mates, view, generations, opponent, role)):
            raise ArenaError("A league opens the presenter, which takes the arguments of `arena.present`.")
        presented = present(what, seed=seed, speed=speed, game=game, trust=trust, export=export, width=width, fps=fps,
                            seconds=seconds, overwrite=overwrite)  # fmt: skip
        return Watched(presented.seed, 1, presented.file)
    show = find_show(what, a, b, *more, options=options, seed=seed, threads=threads, mates=mates,
                     view=view, generations=generations, opponent=opponent, role=role,
                     game=game, trust=trust)  # fmt: skip
    check_range("episode", episode, 1, show.episodes)
    episode = episode or show.opening()
    if export is not None:
        path = Path(export)
        export_show(
            show, path, episode=episode, speed=speed, width=width, fps=fps, seconds=seconds, overwrite=overwrite
        )
        return Watched(show.seed, episode, path)
    if (width, fps, seconds) != (None, None, None):
        raise ArenaError("--width, --fps and --seconds shape an exported file. Add --export FILE, or leave them out.")
    if _in_notebook() and not window and not show.humans:
        from arena.viewer.web import html_of

        return WatchedInNotebook(show.seed, episode, None, str(html_of(show, episode, speed)))
    if not has_display():
        fix = "A human needs one; other matches take --export" if show.humans else "Add --export"
        raise ArenaError(f"There is no display to open a window on. {fix} match.html (or .gif, .mp4 or .png).")
    open_window(show, episode, speed)
    return Watched(show.seed, episode, None)


def _in_notebook() -> bool:
    """IPython in a terminal has no kernel."""
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
