"""One match as a picture: names, score and clock above the field. Also how several share a window."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pygame import Rect, Surface, Vector2

from arena.game.palette import SIDE_COLOUR_NAMES
from arena.game.shapes import Disc
from arena.matches.recordings import Recording
from arena.render import pen
from arena.render.field import Camera, draw_field, draw_player
from arena.render.motion import Moment
from arena.render.theme import ACCENT, BACKGROUND, CARD, FAINT, MUTED, SIDES, TEXT, mix

_TALLEST, _WIDEST = 0.6, 3.0
"""A view of a more extreme shape is given a panel of this one, which leaves room for the names."""
_NAMES_A_ROW = 4


def _aspect(recording: Recording) -> float:
    return min(max(recording.aspect, _TALLEST), _WIDEST)


def _header_rows(recording: Recording) -> int:
    return math.ceil(len(recording.names) / _NAMES_A_ROW)


def _header_height(width: float, recording: Recording) -> int:
    return round((20 + 0.052 * width / min(_aspect(recording) / 1.3, 1)) * (0.4 + 0.6 * _header_rows(recording)))


def panel_height(width: float, recording: Recording) -> int:
    return round(_header_height(width, recording) + width / _aspect(recording))


class Panel:
    """The largest place for a match within `room`."""

    def __init__(self, recording: Recording, room: Rect) -> None:
        slope = (panel_height(10_000, recording) - panel_height(0, recording)) / 10_000
        width = max(int(min(room.width, (room.height - panel_height(0, recording)) / slope)), 8)
        self.rect = Rect(0, 0, width, panel_height(width, recording))
        self.rect.center = room.center
        self.header = Rect(self.rect.topleft, (width, _header_height(width, recording)))
        self.camera = Camera(
            recording.view, Rect(self.header.bottomleft, (width, self.rect.height - self.header.height))
        )

    def draw(self, surface: Surface, moment: Moment) -> None:
        draw_field(surface, self.camera, moment)
        header, frame = self.header, moment.frame
        unit = header.height / (4 + 6 * _header_rows(moment.recording))
        lower = header.bottom - 2.3 * unit
        if len(frame.scoreboard) == 2:
            self._draw_pair(surface, moment, unit, lower)
        else:
            self._draw_cards(surface, moment, unit)
        if frame.over and len(frame.scoreboard) > 1:
            self._draw_result(surface, moment, 2.3 * unit, lower + 0.5 * unit)
        else:
            minutes, seconds = divmod(int(frame.step / moment.recording.pace), 60)
            words = f"{minutes}:{seconds:02}"
            if frame.scoreboard_text and len(frame.scoreboard) != 2:
                words = f"{frame.scoreboard_text}    {words}"
            pen.text(surface, words, 2.1 * unit, MUTED, limit=header.width, center=(header.centerx, lower + 0.2 * unit))

    def side_at(self, pixel: Sequence[float], sides: int) -> int:
        """The side whose name is nearest."""
        return min(range(sides), key=lambda side: Vector2(self._card(side, sides).center).distance_to(pixel))

    def _card(self, side: int, sides: int) -> Rect:
        rows = math.ceil(sides / _NAMES_A_ROW)
        columns, unit = math.ceil(sides / rows), self.header.height / (4 + 6 * rows)
        width, (row, column) = self.header.width / max(columns, 2), divmod(side, columns)
        left = self.header.centerx + (column - columns / 2) * width
        return Rect(left + 0.3 * unit, self.header.top + (0.4 + 6 * row) * unit, width - 0.6 * unit, 5.4 * unit)

    def _draw_cards(self, surface: Surface, moment: Moment, unit: float) -> None:
        """A card for each side, with its name over its score and its note."""
        recording, frame = moment.recording, moment.frame
        for side, (name, note) in enumerate(zip(recording.names, recording.notes)):
            card = self._card(side, len(recording.names))
            pen.pill(surface, card, CARD, unit)
            x, limit = card.left + unit, card.width - 2 * unit
            pen.text(surface, name, _fitted(name, 2 * unit, limit), SIDES[side], "bold", limit,
                     midleft=(x, card.top + 1.5 * unit))  # fmt: skip
            y, score = card.top + 3.9 * unit, "" if frame.scoreboard_text else score_text(frame.scoreboard[side])
            colour = ACCENT if _just_scored(moment, side) else TEXT
            limit -= pen.text(surface, score, 2.2 * unit, colour, "bold", midleft=(x, y)).width + unit
            pen.text(surface, note, 1.6 * unit, MUTED, limit=limit, midright=(card.right - unit, y))

    def _draw_pair(self, surface: Surface, moment: Moment, unit: float, lower: float) -> None:
        """Two names, with the score between them."""
        header, frame = self.header, moment.frame
        upper = header.top + 3.3 * unit
        draw_scoreboard = self._draw_words if frame.scoreboard_text else self._draw_scores
        reach = draw_scoreboard(surface, moment, unit, upper)
        for side, direction in enumerate((-1, 1)):
            badge = Vector2(header.centerx + direction * (reach + 2.2 * unit), upper)
            draw_player(surface, badge, 1.1 * unit, Disc((0, 0), 1, side, player=(side, 0)))
            x, anchor = badge.x + direction * 2.1 * unit, ("midright", "midleft")[side]
            name, limit = moment.recording.names[side], header.width / 2 - reach - 4.5 * unit
            pen.text(surface, name, _fitted(name, 3 * unit, limit), TEXT, "bold", limit, 1, **{anchor: (x, upper)})
            if not frame.over:
                note = moment.recording.notes[side]
                pen.text(surface, note, 2.1 * unit, MUTED, "plain", limit, 1, **{anchor: (x, lower - 0.9 * unit)})

    def _draw_scores(self, surface: Surface, moment: Moment, unit: float, y: float) -> float:
        """Returns how far the scoreboard reaches to each side of the middle."""
        middle, scores = self.header.centerx, [score_text(score) for score in moment.frame.scoreboard]
        # The room for the score grows in whole digits, so that the names do not shake.
        size = 4.2 * unit if max(map(len, scores)) < 3 else 3.2 * unit
        reach = pen.text_width("0" * max(2, *map(len, scores)), size, "bold") + 2.4 * unit
        self._draw_plate(surface, reach, unit, y)
        pen.text(surface, ":", 3 * unit, FAINT, "bold", center=(middle, y - 0.2 * unit))
        for side, direction in enumerate((-1, 1)):
            colour = mix(SIDES[side], TEXT, 0.8 * _just_scored(moment, side))
            pen.text(surface, scores[side], size, colour, "bold", center=(middle + direction * reach / 2, y))
        return reach

    def _draw_words(self, surface: Surface, moment: Moment, unit: float, y: float) -> float:
        """The game's own words for the score. Returns their reach, as `_draw_scores` does."""
        words, limit = moment.frame.scoreboard_text, 0.3 * self.header.width
        size = _fitted(words, 2.7 * unit, limit)
        reach = min(pen.text_width(words, size, "bold"), limit) / 2 + 1.4 * unit
        self._draw_plate(surface, reach, unit, y)
        colour = ACCENT if any(_just_scored(moment, side) for side in (0, 1)) else TEXT
        pen.text(surface, words, size, colour, "bold", limit, center=(self.header.centerx, y))
        return reach

    def _draw_plate(self, surface: Surface, reach: float, unit: float, y: float) -> None:
        plate = Rect(0, 0, 2 * reach, 5.8 * unit)
        plate.center = self.header.centerx, round(y)
        pen.pill(surface, plate, CARD, 1.4 * unit)

    def _draw_result(self, surface: Surface, moment: Moment, size: float, y: float) -> None:
        winner, names = moment.frame.winner, moment.recording.names
        words = "Draw" if winner is None else f"Winner: {names[winner]}"
        words = "Final score" if moment.frame.by_score else words
        if winner is not None and names.count(names[winner]) > 1:
            notes, note = moment.recording.notes, moment.recording.notes[winner]
            words += f" ({note if notes.count(note) == 1 and note else SIDE_COLOUR_NAMES[winner]})"
        width = min(pen.text_width(words, size, "bold"), self.header.width - 2 * size)
        plate = Rect(0, 0, width + 2 * size, 1.6 * size)
        plate.center = self.header.centerx, round(y)
        pen.pill(surface, plate, MUTED if winner is None else SIDES[winner])
        pen.text(surface, words, size, BACKGROUND, "bold", width, center=plate.center)


def _just_scored(moment: Moment, side: int) -> bool:
    return moment.past[0].frame.scoreboard[side] < moment.frame.scoreboard[side]


def _fitted(words: str, size: float, limit: float) -> float:
    """The size of bold type at which `words` fit within `limit`, but no less than 70% of `size`."""
    share = 0.96 * limit / max(pen.text_width(words, size, "bold"), 1)
    return size * min(max(share, 0.7), 1)


def score_text(score: float) -> str:
    if abs(score) >= 1e5:
        return f"{score:.2g}".replace("-", "−")
    return f"{round(score, 0 if abs(score) >= 10 else 1) + 0.0:g}".replace("-", "−")


@dataclass(frozen=True)
class Layout:
    panels: list[Panel]
    chart: Rect | None


def arrange(recording: Recording, count: int, room: Rect, chart: bool = False) -> Layout:
    """The grid that shows `count` matches largest. A chart takes a spare cell, or else a strip of its own."""
    gap = round(room.width / 60)
    layouts = []
    for columns in range(count, 0, -1):
        rows = math.ceil(count / columns)
        spare = rows * columns > count
        rooms: list[tuple[Rect, Rect | None]] = [(room, None)]
        if chart and not spare:
            width, height = int(0.34 * room.width), int(0.26 * room.height)
            below = Rect(room.left, room.bottom - height, room.width, height)
            beside = Rect(room.right - width, room.centery - 0.45 * width, width, 0.9 * width).clip(room)
            rooms = [
                (Rect(room.topleft, (room.width, room.height - height - gap)), below),
                (Rect(room.topleft, (room.width - width - gap, room.height)), beside),
            ]
        for rest, strip in rooms:
            cell = Rect(0, 0, (rest.width + gap) // columns - gap, (rest.height + gap) // rows - gap)
            width, height = Panel(recording, cell).rect.size
            left, top = (
                rest.centerx - (columns * (width + gap) - gap) // 2,
                rest.centery - (rows * (height + gap) - gap) // 2,
            )
            cells = [
                Rect(left + column * (width + gap), top + row * (height + gap), width, height)
                for row in range(rows)
                for column in range(columns)
            ]
            panels = [Panel(recording, cell) for cell in cells[:count]]
            layouts.append(Layout(panels, cells[-1].inflate(-gap, -gap) if chart and spare else strip))
    return max(layouts, key=lambda layout: layout.panels[0].rect.width)
