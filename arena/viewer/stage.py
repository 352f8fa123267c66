"""The presenter's pictures: the bracket, a match under its tally, a goal, and the winner.

Lengths are in units, of which the screen is 100 wide if it is 16:9.
"""

import math
import random

from pygame import Rect, Surface

from arena.leagues.knockout import Contender, KnockOut, Tie
from arena.render import pen
from arena.render.motion import Moment
from arena.render.panels import Panel, score_text
from arena.render.theme import ACCENT, BACKGROUND, CARD, FAINT, MUTED, RULE, SIDES, TEXT, Rgb, mix

_GOLD = (255, 205, 92)


class Stage:
    def __init__(self, surface: Surface, title: str, knock_out: KnockOut) -> None:
        self.surface, self.title, self.knock_out = surface, title, knock_out
        self.unit = min(surface.width / 100, surface.height / 56.25)
        self.screen = surface.get_rect()
        surface.fill(BACKGROUND)

    def _words(
        self, words: str, size: float, colour: Rgb, limit: float, face: str = "bold", **place: tuple[float, float]
    ) -> Rect:
        """Words that are wider than `limit` pixels shrink, and in the end lose their middle."""
        size, least = size * self.unit, min(0.62 * size, 2.2) * self.unit
        size = max(size * min(0.97 * limit / max(pen.text_width(words, size, face), 1), 1), least)
        return pen.text(self.surface, words, size, colour, face, limit, 1, **place)

    def _centred(self, words: str, size: float, colour: Rgb, y: float, face: str = "bold") -> None:
        """`y` is in units below the middle of the screen."""
        centre = self.screen.centerx, self.screen.centery + y * self.unit
        self._words(words, size, colour, 88 * self.unit, face, center=centre)

    def footer(self, words: str) -> None:
        place = self.screen.centerx, self.screen.bottom - 1.3 * self.unit
        self._words(words, 1.15, MUTED, self.screen.width, "plain", center=place)

    def bracket(self, coming: Tie | None) -> None:
        """Its two halves meet at the final, in the middle."""
        unit, rounds = self.unit, self.knock_out.rounds
        self._words(self.title, 3.2, TEXT, 90 * unit, center=(self.screen.centerx, 4.6 * unit))
        room = Rect(2 * unit, 12 * unit, self.screen.width - 4 * unit, self.screen.height - 20 * unit)
        columns = 2 * len(rounds) - 1
        pitch = min(room.width / columns, 36 * unit)
        height = min(0.84 * room.height / max(len(rounds[0]) // 2, 1), 0.42 * pitch, 12 * unit)

        def box(round_: int, index: int) -> Rect:
            per_half = max(len(rounds[round_]) // 2, 1)
            half, row = divmod(index, per_half)
            rect = Rect(0, 0, 0.9 * pitch, height)
            rect.centerx = round(room.centerx + (2 * half - 1) * (len(rounds) - 1 - round_) * pitch)
            rect.centery = round(room.top + (row + 0.5) * room.height / per_half)
            return rect

        for number, ties in enumerate(rounds):
            for index, tie in enumerate(ties):
                rect = box(number, index)
                if tie is not self.knock_out.final:
                    self._join(rect, box(number + 1, index // 2), MUTED if tie.winner else RULE)
                if index in (0, len(ties) // 2):
                    name, colour = self.knock_out.name_of(number).upper(), _GOLD if len(ties) == 1 else MUTED
                    above = rect.centerx, rect.top - 1.7 * unit
                    self._words(name, min(0.08 * pitch / unit, 1.6), colour, rect.width, center=above)
                self._tie_box(tie, rect, tie is coming)
        if coming:
            first, second = (rival.name for rival in coming.rivals if rival)
            x, y = self.screen.centerx, self.screen.bottom - 5 * unit
            self._words("v", 1.8, MUTED, 4 * unit, "plain", center=(x, y))
            self._words(first, 2.4, SIDES[0], 44 * unit, midright=(x - 2 * unit, y))
            self._words(second, 2.4, SIDES[1], 44 * unit, midleft=(x + 2 * unit, y))

    def _join(self, earlier: Rect, later: Rect, colour: Rgb) -> None:
        start, end = (earlier.midright, later.midleft) if earlier.x < later.x else (earlier.midleft, later.midright)
        middle = (start[0] + end[0]) // 2
        corners = [start, (middle, start[1]), (middle, end[1]), end]
        for index in range(3):
            pen.line(self.surface, corners[index], corners[index + 1], colour, 0.16 * self.unit)

    def _tie_box(self, tie: Tie, rect: Rect, is_next: bool) -> None:
        radius = rect.height / 9
        if is_next:
            edge = 2 * max(round(0.2 * self.unit), 1)
            pen.pill(self.surface, rect.inflate(edge, edge), _GOLD, radius + edge / 2)
        pen.pill(self.surface, rect, mix(CARD, RULE, 0.45) if any(tie.rivals) else CARD, radius)
        pad, size = 0.11 * rect.height, 0.2 * rect.height / self.unit
        pen.line(self.surface, (rect.left + pad, rect.centery), (rect.right - pad, rect.centery), RULE)
        for side, rival in enumerate(tie.rivals):
            y, left = rect.top + (0.26 + 0.48 * side) * rect.height, rect.left + 3.4 * pad
            if rival is None:
                self._words("bye" if tie.how == "bye" else "?", size, FAINT, rect.width, "plain", midleft=(left, y))
                continue
            is_out = tie.winner is not None and tie.winner is not rival
            colour = SIDES[side] if is_next else FAINT if is_out else TEXT
            self._words(str(rival.seed), 0.75 * size, MUTED, 3 * pad, "plain", center=(rect.left + 1.7 * pad, y))
            tally = score_text(tie.tally[side]) if tie.outcomes else ""
            used = self._words(tally, size, FAINT if is_out else _GOLD, rect.width / 3, midright=(rect.right - pad, y))
            self._words(rival.name, size, colour, used.left - left - pad / 2, midleft=(left, y))

    def match(self, tie: Tie, number: int, moment: Moment) -> Panel:
        """Episode `number` of the tie, from 1."""
        unit, width = self.unit, self.screen.width
        strip = Rect(0, 0, width, 5.2 * unit)
        self.surface.fill(CARD, strip)
        heading = self.knock_out.name_of(tie.round).upper()
        self._words(heading, 1.6, _GOLD, 24 * unit, midleft=(2 * unit, strip.centery))
        which = f"Episode {number} of {tie.length}" if number <= tie.length else "Sudden death"
        self._words(which, 1.6, MUTED, 24 * unit, "plain", midright=(width - 2 * unit, strip.centery))
        self._tally(tie, strip.center, 1)
        room = Rect(2 * unit, strip.bottom + unit, width - 4 * unit, self.screen.height - strip.bottom - 3.6 * unit)
        panel = Panel(moment.recording, room)
        panel.draw(self.surface, moment)
        return panel

    def _tally(self, tie: Tie, centre: tuple[float, float], scale: float) -> None:
        """A light for each episode, in its winner's colour, between the two totals."""
        count = len(tie.outcomes) if tie.winner else max(tie.length, len(tie.outcomes) + (not tie.is_decided))
        (x, y), pitch = centre, min(2.4, 30 / max(count, 1)) * scale * self.unit
        for index in range(count):
            place = x + (index - (count - 1) / 2) * pitch, y
            if index < len(tie.outcomes):
                winner = tie.outcomes[index].winner
                pen.disc(self.surface, place, 0.35 * pitch, MUTED if winner is None else SIDES[winner])
            else:
                pen.disc(self.surface, place, 0.32 * pitch, FAINT, ring=0.07 * pitch)
        reach = count * pitch / 2 + scale * self.unit
        for side, anchor in enumerate(("midright", "midleft")):
            end = {anchor: (x + (2 * side - 1) * reach, y)}
            self._words(score_text(tie.tally[side]), 2.8 * scale, SIDES[side], 9 * scale * self.unit, "bold", **end)

    def goal(self, panel: Panel, side: int, name: str, seconds: float) -> None:
        """A band in the scorer's colour opens low across the field, clear of where goals usually stand."""
        field, opened = panel.camera.rect, 1 - (1 - min(seconds / 0.25, 1)) ** 3
        pen.box(self.surface, field.topleft, field.bottomright, SIDES[side], 0.35 * max(1 - seconds / 0.5, 0))
        band = Rect(0, 0, self.screen.width * opened, 9 * self.unit)
        band.center = self.screen.centerx, round(field.bottom - 8 * self.unit)
        self.surface.fill(SIDES[side], band)
        with pen.clipped(self.surface, band):
            self._words(f"{name} scores!", 5, BACKGROUND, 90 * self.unit, center=band.center)

    def verdict(self, tie: Tie) -> None:
        assert tie.winner
        self._centred(self.knock_out.name_of(tie.round).upper(), 1.8, _GOLD, -14)
        self._centred(tie.winner.name, 7, SIDES[tie.winner is tie.rivals[1]], -5)
        self._centred(f"goes through {tie.how}".strip(), 2.6, TEXT, 2.5, "plain")
        self._tally(tie, (self.screen.centerx, self.screen.centery + 11 * self.unit), 1.6)

    def champion(self, winner: Contender, seconds: float) -> None:
        final = self.knock_out.final
        self._confetti(seconds)
        self._centred(self.title, 2.2, MUTED, -22, "plain")
        self._cup(self.screen.centerx, self.screen.centery - 17 * self.unit)
        self._centred("WINNER", 2, _GOLD, 0)
        self._centred(winner.name, 7.5, TEXT, 7)
        other = next(rival for rival in final.rivals if rival and rival is not winner)
        self._centred(f"against {other.name}{', ' * bool(final.how)}{final.how}", 2.2, MUTED, 14.5, "plain")
        self._tally(final, (self.screen.centerx, self.screen.centery + 20.5 * self.unit), 1.1)

    def _cup(self, x: float, top: float) -> None:
        unit, shade = self.unit, mix(_GOLD, BACKGROUND, 0.3)
        for direction in (-1, 1):
            pen.disc(self.surface, (x + direction * 4.4 * unit, top + 3.2 * unit), 2 * unit, shade, ring=0.7 * unit)
        pen.pill(self.surface, Rect(x - 0.8 * unit, top + 7 * unit, 1.6 * unit, 5 * unit), shade, 0.2 * unit)
        pen.pill(self.surface, Rect(x - 3.2 * unit, top + 11.4 * unit, 6.4 * unit, 1.6 * unit), _GOLD, 0.5 * unit)
        angles = [math.pi * step / 32 for step in range(33)]
        bowl = [(x + 4.5 * unit * math.cos(angle), top + 8.6 * unit * math.sin(angle) ** 0.8) for angle in angles]
        pen.polygon(self.surface, bowl, _GOLD)

    def _confetti(self, seconds: float) -> None:
        """It falls at the sides, and leaves the words clear."""
        chance = random.Random(1)
        for index in range(120):
            across = 0.22 * chance.random() ** 1.5
            x = (across if index % 2 else 1 - across) * self.screen.width + self.unit * math.sin(2 * seconds + index)
            y = (chance.random() + seconds * chance.uniform(0.06, 0.14)) % 1 * self.screen.height
            colour = chance.choice((*SIDES[:2], _GOLD, ACCENT))
            pen.disc(self.surface, (x, y), chance.uniform(0.15, 0.4) * self.unit, colour, chance.uniform(0.3, 0.9))
