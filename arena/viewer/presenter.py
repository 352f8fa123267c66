"""`arena.present`: a league's best play a knock-out on the projector, or into a clip."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pygame

from arena.errors import ArenaError
from arena.game.loader import GameLike
from arena.leagues.entrants import legible
from arena.leagues.knockout import Contender, KnockOut
from arena.leagues.layout import holds_league
from arena.leagues.stored import StoredLeague
from arena.matches.bots.process import Limits, Processes
from arena.matches.judging import judged_by
from arena.matches.rules.engine import Engine
from arena.seeds import given_or_drawn
from arena.store.files import claim_file
from arena.viewer.finding import check_range, clip_shape, write_clip
from arena.viewer.playback import SPEEDS
from arena.viewer.presentation import Presentation
from arena.viewer.window import FRAMES_A_SECOND, has_display, opened_window, set_full_screen

MAX_TOP, MAX_BEST_OF = 32, 15
_LAST_LOOK_SECONDS = 4
_KEYS = "Space pauses     Right skips     Up and Down set the speed     F fills the screen     Esc leaves"


@dataclass(frozen=True)
class TieResult:
    round: str
    names: list[str]
    tally: list[float]
    winner: str
    how: str
    """Empty if the tally decided it."""


@dataclass(frozen=True)
class Presented:
    seed: int
    winner: str | None
    """None if it was stopped before the final had ended."""
    ties: list[TieResult]
    file: Path | None


def present(
    league: Path | str,
    *,
    top: int | None = None,
    best_of: int = 3,
    title: str | None = None,
    seed: int | None = None,
    speed: float = 1,
    game: GameLike | None = None,
    trust: bool = False,
    allow_code: bool = False,
    export: Path | str | None = None,
    width: int | None = None,
    fps: int | None = None,
    seconds: float | None = None,
    overwrite: bool = False,
) -> Presented:
    """Stage a knock-out among the `top` 8 of a league's or a season's folder, seeded by its standings.

    `top=2` is a final alone, as it always is between the best of two roles. Bots run only with `allow_code`.
    `export` names a .mp4, .gif or .png to write in place of opening the window. The rest are as in `watch`.
    """
    check_range("top", top, 2, MAX_TOP)
    check_range("best-of", best_of, 1, MAX_BEST_OF)
    check_range("seconds", seconds, 0, math.inf)
    check_range("speed", speed, SPEEDS[0], SPEEDS[-1])
    if not holds_league(Path(league)):
        raise ArenaError(f"{league} holds no league or season. Name the folder that `arena league` wrote.")
    path = None if export is None else Path(export)
    if path:
        if path.suffix.lower() not in (".mp4", ".gif", ".png"):
            raise ArenaError(f"Cannot export a knock-out to '{path.name}'. End the name with .mp4, .gif or .png.")
        width, fps = clip_shape(path, width, fps)
        claim_file(path, overwrite)
    elif (width, fps, seconds) != (None, None, None):
        raise ArenaError("--width, --fps and --seconds shape an exported file. Add --export FILE, or leave them out.")
    elif not has_display():
        raise ArenaError("There is no display to open a window on. Add --export final.mp4 (or .gif or .png).")
    stored, seed = StoredLeague.read(Path(league)), given_or_drawn(seed)
    engine = stored.engine(game, trust)
    engine.need_two_sides("The presenter")
    by_score = judged_by(engine) == "score"
    if by_score and not engine.symmetric:
        raise ArenaError(
            f"{engine.game.name} is judged by score, and its two roles' scores cannot be compared in a final. "
            "For a winner in each role, run a league with --topology single-elimination."
        )
    with Processes(Limits(), engine.rotations) as processes:
        contenders = [
            Contender(legible(stored.description.standings[place].name), number, player)
            for place, number in _seeds(stored, engine, top)
            for player in [stored.entrant(place, engine, processes, allow_code).player]
        ]
        knock_out = KnockOut(contenders, best_of, by_score)
        show = Presentation(engine, knock_out, title or stored.title, seed, speed)
        if path and width and fps:
            write_clip(_pictures(show, width, fps, seconds, path.suffix.lower() == ".png"), path, fps)
        else:
            _show_in_window(show)
    ties = [
        TieResult(knock_out.name_of(tie.round), [r.name for r in tie.rivals if r], tie.tally, tie.winner.name, tie.how)
        for tie in knock_out.ties
        if tie.winner
    ]
    return Presented(seed, ties[-1].winner if knock_out.final.winner else None, ties, path)


def _seeds(stored: StoredLeague, engine: Engine, top: int | None) -> list[tuple[int, int]]:
    """The contenders' places in the standings, each with its seed. With two roles they are in the order of those."""
    standings = stored.description.standings
    best_first = sorted(range(len(standings)), key=lambda place: (standings[place].rank, -standings[place].rating))
    if engine.symmetric:
        places = best_first[: top or 8]
    elif top not in (None, 2):
        raise ArenaError(f"In {engine.game.name} only the best of each role meet, in a final. Leave out --top.")
    else:
        places = [p for role in engine.roles for p in [p for p in best_first if standings[p].role == role.name][:1]]
    if len(places) < 2:
        raise ArenaError(f"The league in {stored.folder} lacks two entrants for {engine.game.name}. Run it again.")
    return [(place, 1 + sorted(places, key=best_first.index).index(place)) for place in places]


def _pictures(
    show: Presentation, width: int, fps: int, seconds: float | None, only_last: bool
) -> Iterator[pygame.Surface]:
    surface = pygame.Surface((width, round(width * 9 / 16)))
    for number in itertools.count(1):
        has_ended = show.is_over and show.at >= _LAST_LOOK_SECONDS
        is_last = has_ended or number >= (math.inf if seconds is None else seconds * fps)
        if is_last or not only_last:
            show.draw(surface)
            yield surface
        if is_last:
            return
        show.tick(1 / fps)


class Remote:
    """The presenter's keys. A clicker sends Page Down."""

    def __init__(self, show: Presentation) -> None:
        self.show = show
        self.paused = self.full_screen = self.closed = False

    def press(self, key: int) -> None:
        if key == pygame.K_SPACE:
            self.paused = not self.paused
        elif key in (pygame.K_RIGHT, pygame.K_RETURN, pygame.K_PAGEDOWN):
            self.show.skip()
        elif key in (pygame.K_UP, pygame.K_DOWN):
            speed = self.show.speed * (2 if key == pygame.K_UP else 0.5)
            self.show.speed = min(max(speed, SPEEDS[0]), SPEEDS[-1])
        elif key in (pygame.K_f, pygame.K_F11):
            self.full_screen = not self.full_screen
        elif key == pygame.K_ESCAPE:
            self.closed, self.full_screen = not self.full_screen, False

    @property
    def hint(self) -> str:
        if self.paused:
            return f"Paused     {_KEYS}"
        if not any(tie.outcomes for tie in self.show.knock_out.ties):
            return _KEYS
        return "" if self.show.speed == 1 else f"{self.show.speed:g}× speed"


def _show_in_window(show: Presentation) -> None:
    remote, clock, full_screen = Remote(show), pygame.time.Clock(), False
    with opened_window(show.title) as window:
        while not remote.closed:
            show.draw(window.get_surface()).footer(remote.hint)
            window.flip()
            seconds = min(clock.tick(FRAMES_A_SECOND) / 1000, 0.1)  # a stall is not played as a leap
            for event in pygame.event.get():
                if event.type == pygame.KEYDOWN:
                    remote.press(event.key)
                remote.closed |= event.type in (pygame.QUIT, pygame.WINDOWCLOSE)
            show.tick(0 if remote.paused else seconds)
            if remote.full_screen != full_screen:
                full_screen = remote.full_screen
                set_full_screen(window, full_screen)
