"""An episode as pictures: all that the viewer, a clip or a replay needs, and nothing of the game's code."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from arena.game.blame import blame
from arena.game.shapes import FAR, Shape
from arena.matches.judging import judged_by
from arena.matches.stepping.episode import Episode

View = tuple[float, float, float, float]
"""Left, bottom, right and top."""


@dataclass(frozen=True)
class Frame:
    step: int
    shapes: tuple[Shape, ...]
    scoreboard: tuple[float, ...]
    over: bool = False
    winner: int | None = None
    scoreboard_text: str = ""
    """Words to show in place of the scoreboard's numbers."""
    by_score: bool = False
    """In the last frame of a game that is judged by score, which has neither a winner nor a draw."""


@dataclass(frozen=True)
class Recording:
    """Names and notes are by side."""

    names: tuple[str, ...]
    notes: tuple[str, ...]
    """A few words under each name."""
    view: View
    pace: float
    frames: Iterable[Frame]
    """Made as they are asked for, and only once."""

    def __post_init__(self) -> None:
        left, bottom, right, top = self.view
        if not (1 / FAR < right - left < FAR and 1 / FAR < top - bottom < FAR):
            raise ValueError(f"view is (left, bottom, right, top), with some room between them, not {self.view}")
        if not 0.01 <= self.pace <= 10_000:
            raise ValueError(f"pace is from 0.01 to 10,000 steps a second, not {self.pace}")

    @property
    def aspect(self) -> float:
        left, bottom, right, top = self.view
        return (right - left) / (top - bottom)


def record(episode: Episode, names: Sequence[str], notes: Sequence[str] | None = None) -> Recording:
    """`names` and `notes` are in the order of the line-up. The episode is played as its frames are read."""
    game, engine = episode.game, episode.engine
    notes = notes or ["" if engine.symmetric else seat.role.name for seat in engine.seats]
    with blame(game.path):
        left, bottom, right, top = map(float, game.view)
        view = left, bottom, right, top
        return Recording(episode.by_side(names), episode.by_side(notes), view, float(game.pace), _frames(episode))


def _frames(episode: Episode) -> Iterator[Frame]:
    before: tuple[Shape, ...] = ()
    while True:
        before = tuple(episode.shapes(before))
        scores = tuple(score if math.isfinite(score) else 0.0 for score in episode.scoreboard)
        by_score = episode.over and judged_by(episode.engine) == "score"
        winner = None if by_score else episode.winner
        yield Frame(episode.clock, before, scores, episode.over, winner, episode.scoreboard_text, by_score)
        if episode.over:
            return
        episode.advance()
