"""The furniture around the matches: the title, the transport bar, the key hints and the help."""

from collections.abc import Callable, Sequence

from pygame import Rect, Surface, Vector2

from arena.render import pen
from arena.render.theme import ACCENT, BACKGROUND, CARD, FAINT, MUTED, RULE, SIDES, TEXT
from arena.viewer.playback import Playback

Action = Callable[[], object]
Keys = Sequence[tuple[str, str]]

_ICONS: dict[str, list[list[tuple[float, float]]]] = {
    "play": [[(-0.7, -1), (1, 0), (-0.7, 1)]],
    "pause": [[(x, -0.9), (x + 0.5, -0.9), (x + 0.5, 0.9), (x, 0.9)] for x in (-0.8, 0.3)],
    "next": [[(-0.8, -0.7), (0.3, 0), (-0.8, 0.7)], [(0.5, -0.7), (0.7, -0.7), (0.7, 0.7), (0.5, 0.7)]],
}
_ICONS["previous"] = [[(-x, y) for x, y in part] for part in _ICONS["next"]]


class Chrome:
    """Draws one frame's furniture, and remembers what can be clicked. `size` is that of its type."""

    def __init__(self, surface: Surface, pointer: Sequence[float]) -> None:
        self.surface, self.pointer = surface, pointer
        self.size = size = max(min(surface.width / 90, surface.height / 50), 9)
        self.top = Rect(1.3 * size, 0, surface.width - 2.6 * size, 3 * size)
        self.bottom = Rect(self.top.left, surface.height - 3.2 * size, self.top.width, 3.2 * size)
        self.track = Rect(0, 0, 0, 0)
        self.buttons: list[tuple[Rect, Action]] = []

    def title(self, name: str, detail: str) -> None:
        limit, y = 0.25 * self.top.width, self.top.centery
        right = pen.text(self.surface, name, self.size, TEXT, "bold", limit, midleft=(self.top.left, y)).right
        pen.text(self.surface, detail, self.size, MUTED, limit=limit, midleft=(right + self.size, y))

    def chip(self, words: str, action: Action, right: float, y: float, lit: bool = False) -> float:
        """A button that ends at `right`. Returns where the one before it should end."""
        rect = Rect(
            0, 0, min(pen.text_width(words, 0.92 * self.size), 11 * self.size) + 1.6 * self.size, 1.9 * self.size
        )
        rect.midright = round(right), round(y)
        pen.pill(self.surface, rect, TEXT if lit else RULE if rect.collidepoint(self.pointer) else CARD)
        colour = BACKGROUND if lit else MUTED
        pen.text(self.surface, words, 0.92 * self.size, colour, limit=11 * self.size, center=rect.center)
        self.buttons.append((rect, action))
        return rect.left - 0.4 * self.size

    def icon(self, name: str, action: Action, slot: int) -> None:
        rect = Rect(
            self.bottom.left + 2.3 * self.size * slot - 0.4 * self.size,
            self.bottom.top,
            2.3 * self.size,
            self.bottom.height,
        )
        colour = TEXT if slot == 1 or rect.collidepoint(self.pointer) else MUTED
        for part in _ICONS[name]:
            points = [rect.center + Vector2(point) * 0.6 * self.size for point in part]
            pen.polygon(self.surface, [(round(x), round(y)) for x, y in points], colour)
        self.buttons.append((rect, action))

    def scrub_bar(self, playback: Playback, right: float) -> None:
        surface, size, y = self.surface, self.size, self.bottom.centery
        pen.text(surface, f"step {int(playback.at):,}", 0.92 * size, MUTED, midleft=(right - 5.6 * size, y))
        left = self.bottom.left + 7.6 * size
        self.track = track = Rect(left, y - 0.2 * size, max(right - 7 * size - left, 1), 0.4 * size)
        scale = track.width / max(playback.length, 1)
        pen.pill(surface, track, RULE)
        pen.pill(surface, Rect(track.topleft, (playback.at * scale, track.height)), MUTED)
        # Even sides score above the bar and odd ones below it, so two sides' marks need no colour to be read.
        marks = {
            (round(step * scale), side)
            for timeline in playback.timelines
            for step, side in timeline.scoring_moments()
            if step <= playback.at  # a mark ahead would give the goal away
        }
        for x, side in marks:
            tip = Vector2(track.left + x, track.centery + (0.4 * size if side % 2 else -0.4 * size - 1))
            base = [tip + Vector2(across, 0.5 if side % 2 else -0.5) * size for across in (-0.28, 0.28)]
            pen.polygon(surface, [tip, *base], SIDES[side])
        pen.disc(surface, (track.left + playback.at * scale, track.centery), 0.5 * size, TEXT)

    def hints(self, keys: Keys, y: float, lead: str = "") -> None:
        x, size = float(self.bottom.left), 0.92 * self.size
        if lead:
            x = pen.text(self.surface, lead, size, ACCENT, "bold", midleft=(x, y)).right + 1.5 * size
        for key, meaning in keys:
            x = pen.text(self.surface, f"{meaning}:", size, MUTED, midleft=(x, y)).right + 0.4 * size
            x = pen.text(self.surface, key, size, TEXT, midleft=(x, y)).right + 1.5 * size

    def help(self, groups: dict[str, Keys]) -> None:
        surface, size = self.surface, 1.05 * self.size
        pen.box(surface, (0, 0), surface.size, BACKGROUND, 0.75)
        column = 37 * size
        card = Rect(0, 0, column * len(groups) + 2 * size, (max(map(len, groups.values())) * 2.1 + 6.4) * size)
        card.center = surface.get_rect().center
        pen.pill(surface, card.inflate(2, 2), RULE, size + 1)
        pen.pill(surface, card, CARD, size)
        for index, (title, keys) in enumerate(groups.items()):
            x = card.left + 2.5 * size + index * column
            pen.text(surface, title, 1.25 * size, TEXT, "bold", midleft=(x, card.top + 2.6 * size))
            for row, (key, meaning) in enumerate(keys):
                y = card.top + (5.4 + 2.1 * row) * size
                cap = Rect(x, y - 0.8 * size, min(pen.text_width(key, 0.9 * size), 14 * size) + size, 1.6 * size)
                pen.pill(surface, cap, RULE, 0.4 * size)
                pen.text(surface, key, 0.9 * size, TEXT, limit=14 * size, center=cap.center)
                pen.text(surface, meaning, size, MUTED, limit=19 * size, midleft=(x + 15.5 * size, y))
        pen.text(surface, "Esc", 0.85 * size, FAINT, topright=(card.right - size, card.top + size))
