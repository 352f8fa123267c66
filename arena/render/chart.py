"""A run's progress curve."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isfinite

from pygame import Rect, Surface

from arena.render import pen
from arena.render.theme import BACKGROUND, CARD, FAINT, MUTED, RULE, SIDES, TEXT, mix


@dataclass(frozen=True)
class Curves:
    title: str
    generations: Sequence[int]
    lines: Mapping[str, Sequence[float]]
    """For each baseline, a share from 0 to 1 at each generation; or with `by_score`, a mean score."""
    leading: str
    """The line to bring forward."""
    side: int
    marks: Sequence[tuple[int, int]]
    """The generations on screen, each with its side."""
    by_score: bool = False

    @property
    def bounds(self) -> tuple[float, float]:
        if not self.by_score:
            return 0, 1
        scores = [score for line in self.lines.values() for score in line if isfinite(score)] or [0.0]
        return (min(scores), max(scores)) if min(scores) < max(scores) else (scores[0] - 1, scores[0] + 1)


class Chart:
    def __init__(self, curves: Curves, rect: Rect) -> None:
        self.curves, self.rect = curves, rect
        self._low, self._high = curves.bounds
        self.size = size = max(min(rect.width / 32, rect.height / 11, 10 + rect.height / 60), 7)
        labels = min(max(pen.text_width(name, size, "bold") for name in curves.lines), 8 * size)
        self.plot = Rect(rect.left + 4.3 * size, rect.top + 3.4 * size, 0, 0)
        self.plot.size = int(max(rect.width - 6 * size - labels, 1)), int(max(rect.height - 6.2 * size, 1))

    def x_of(self, generation: int) -> float:
        return self.plot.left + self.plot.width * (generation - 1) / max(self.curves.generations[-1] - 1, 1)

    def generation_at(self, x: float) -> int:
        share = min(max((x - self.plot.left) / self.plot.width, 0), 1)
        return 1 + round(share * (self.curves.generations[-1] - 1))

    def _y_of(self, value: float) -> float:
        share = (value - self._low) / (self._high - self._low) if isfinite(value) else 0
        return self.plot.bottom - self.plot.height * share

    def draw(self, surface: Surface) -> None:
        curves, plot, size, rect = self.curves, self.plot, self.size, self.rect
        pen.pill(surface, rect, CARD, 0.7 * size)
        corner = rect.left + size, rect.top + 0.9 * size
        pen.text(surface, curves.title, size, TEXT, "bold", rect.width - 2 * size, topleft=corner)
        for value in (self._low, (self._low + self._high) / 2, self._high):
            y, label = self._y_of(value), f"{value:.3g}" if curves.by_score else f"{value:.0%}"
            pen.line(surface, (plot.left, y), (plot.right, y), RULE)
            pen.text(surface, label, 0.85 * size, MUTED, midright=(plot.left - 0.6 * size, y))
        plates: list[Rect] = []
        for generation, side in sorted(curves.marks):
            plates.append(self._draw_mark(surface, generation, side, plates[-1].right + 2 if plates else 0))
        self._draw_axis_labels(surface, plates)
        for name in sorted(curves.lines, key=lambda name: name == curves.leading):
            colour, width = (SIDES[curves.side], size / 5) if name == curves.leading else (FAINT, size / 11)
            points = [(self.x_of(g), self._y_of(share)) for g, share in zip(curves.generations, curves.lines[name])]
            for start, end in pairwise(points):
                pen.line(surface, start, end, colour, width)
            pen.disc(surface, points[-1], 1.5 * width, colour)
        self._draw_names(surface)

    def _draw_mark(self, surface: Surface, generation: int, side: int, free_from: int) -> Rect:
        x, size, words = self.x_of(generation), self.size, f"{generation:,}"
        pen.line(surface, (x, self.plot.top), (x, self.plot.bottom + 0.7 * size), mix(CARD, SIDES[side], 0.45))
        plate = Rect(0, 0, pen.text_width(words, 0.85 * size, "bold") + size, 1.4 * size)
        plate.center = round(x), round(self.plot.bottom + 1.4 * size)
        plate.left = min(max(plate.left, free_from), self.rect.right - plate.width)
        pen.pill(surface, plate, SIDES[side])
        pen.text(surface, words, 0.85 * size, BACKGROUND, "bold", center=plate.center)
        return plate

    def _draw_axis_labels(self, surface: Surface, taken: list[Rect]) -> None:
        plot, size, last = self.plot, 0.85 * self.size, self.curves.generations[-1]
        between = [plot.left + plot.width * share for share in (0.5, 0.7, 0.3)]
        for words, places in (("1", [plot.left]), (f"{last:,}", [plot.right]), ("generation", between)):
            rect = Rect(0, 0, pen.text_width(words, size) + size, size)
            for x in places:
                rect.center = round(x), round(plot.bottom + 1.4 * self.size)
                if rect.collidelist(taken) < 0:
                    pen.text(surface, words, size, MUTED, center=rect.center)
                    break

    def _draw_names(self, surface: Surface) -> None:
        """Each at the end of its line, moved apart where lines end together."""
        lines, size = self.curves.lines, self.size
        apart, y = min(1.15 * size, self.plot.height / max(len(lines) - 1, 1)), -1e9
        for rank, name in enumerate(sorted(lines, key=lambda name: -lines[name][-1])):
            y = min(max(self._y_of(lines[name][-1]), y + apart), self.plot.bottom - apart * (len(lines) - 1 - rank))
            colour, face = (SIDES[self.curves.side], "bold") if name == self.curves.leading else (MUTED, "plain")
            pen.text(surface, name, 0.9 * size, colour, face, 8 * size, midleft=(self.plot.right + 0.8 * size, y))
