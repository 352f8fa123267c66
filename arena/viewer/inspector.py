"""The card that explains one player: what it does, what it senses, and its program at work."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pygame import Rect, Surface, Vector2

from arena.lanes.value import Number
from arena.lanes.vec import Vec
from arena.matches.competitors import Competitor
from arena.matches.stepping.episode import StepSnapshot
from arena.matches.strategies.readable import main_senses, readable
from arena.matches.strategies.strategy import Strategy
from arena.matches.teams import BotTeam
from arena.render import pen
from arena.render.theme import ACCENT, CARD, FAINT, MUTED, RULE, SIDES, TEXT, Rgb, mix
from arena.viewer.directions import UPRIGHT, Direction, on_screen, vector_axes
from arena.viewer.outline import Outline, Row
from arena.viewer.playback import Timeline

_MOST_OPTIONS = 9


@dataclass(frozen=True)
class Section:
    title: str
    rows: list[Row]
    columns: int = 1


def _strategy_of(competitor: Competitor, player: int) -> Strategy | None:
    """None for a bot, which has no program to show."""
    own = competitor.members[player] if isinstance(competitor, BotTeam) else competitor
    return own if isinstance(own, Strategy) else None


class Inspector:
    def __init__(self, panel: int, side: int, player: int) -> None:
        self.panel, self.side, self.player = panel, side, player
        self.scroll = 0.0
        self.axes: Sequence[Direction] = ()
        self._timeline: Timeline | None = None
        self._vectors: list[tuple[Rect, Row]] = []
        self._does: list[Row] = []
        self._card: tuple[object, Surface] | None = None

    def sections(self, timeline: Timeline, step: int, human: int | None = None) -> list[Section]:
        """`human` is the option that a human has in mind, if one steers this player."""
        if not timeline.snapshots:
            words = (
                "A replay holds only pictures. To see",
                "senses and programs, watch the match",
                "with: arena watch GAME A B",
            )
            return [Section("Recorded", [Row(0, line, None, True) for line in words])]
        step = max(min(step, timeline.last - timeline.over), 0)  # nobody thinks once it is over
        own_turn = next((past for past in range(step, -1, -1) if timeline.turns[past] in (None, self.side)), step)
        snapshot, written = (
            timeline.snapshots[own_turn],
            _strategy_of(timeline.entry.strategies[self.side], self.player),
        )
        scripted = human is None and written is not None
        seat, who = snapshot.engine.seats[self.side], (self.side, self.player)
        if timeline is not self._timeline and timeline.entry.episode:
            self._timeline = timeline
            if written:
                self._member = member = written.member(self.player)
                language = member.language(snapshot.engine.with_memory(0).seats[self.side].language)
                strategy = readable(written, language)
                self._outline = Outline(language, strategy.member(self.player).program)
                self._main_senses = main_senses(strategy)
            self.axes = vector_axes(timeline.entry.episode, self.side)
        actions = snapshot.actions(*who)
        choice = seat.role.choice
        option = int(actions.pop(choice)) if choice else 0
        option = option if human is None else human
        senses = snapshot.senses(*who, option)
        self._does = does = [Row(0, name, value, True) for name, value in actions.items()]
        sections = [Section("Does", does, 2)] if does else []
        if choice and human is None:
            title = f"Rates each {choice}" + (", at its last turn" if own_turn < step else "")
            sections.append(Section(title, self._ratings(snapshot, choice, option), 2))
        memory = snapshot.memory(*who, self._member.memory) if scripted else {}
        program = self._outline.rows(senses | memory) if scripted else []
        read = set().union(*(row.reads for row in program if row.taken))
        if memory:
            sections.append(Section("Remembers", [Row(0, name, x, name in read) for name, x in memory.items()], 2))
        sensed = [Row(0, name, value, not scripted or name in read) for name, value in senses.items()]
        about = f", for {choice} {seat.role.options[option]}" if choice else ""
        shown = [row for row in sensed if row.taken or row.text not in seat.noise]
        sections.append(Section(f"Senses{about}", shown, 2))
        if scripted and self._main_senses:
            sections.append(Section("Senses that matter most", [Row(0, s, None, True) for s in self._main_senses], 3))
        if scripted:
            sections.append(Section(f"Program{about}", program))
        return sections

    def _ratings(self, snapshot: StepSnapshot, choice: str, chosen: int) -> list[Row]:
        names, legal = snapshot.engine.seats[self.side].role.options, snapshot.legal(self.side, self.player)
        rated = {o: snapshot.outputs(self.side, self.player, o)[choice] for o in range(len(names)) if legal[o]}
        best = sorted(rated, key=lambda option: (option != chosen, -rated[option]))[:_MOST_OPTIONS]
        return [Row(0, f"{names[o]}{' ✓' * (o == chosen)}", rated[o], o == chosen) for o in sorted(best)]

    def draw(self, surface: Surface, rect: Rect, timeline: Timeline, step: int, human: int | None) -> None:
        key = timeline, step, timeline.last > step, rect.size, self.scroll, human
        if self._card is None or self._card[0] != key:
            card = surface.subsurface(rect.clip(surface.get_rect())).copy()
            self._draw(card, timeline, self.sections(timeline, step, human))
            self._card = key, card
        surface.blit(self._card[1], rect)

    def arrows(self, pointer: Vector2) -> list[tuple[str, Vector2, bool]]:
        """What to draw on the field: the player's vector actions, and the vector under the pointer, which is True."""
        rows = [(row, False) for row in self._does]
        rows += [(row, True) for rect, row in self._vectors if rect.collidepoint(pointer)]
        return [
            (row.text, on_screen(row.value, self.axes), pointed)
            for row, pointed in rows
            if self.axes and isinstance(row.value, Vec) and 1e-3 < math.hypot(*row.value) < 1e6
        ]

    def _draw(self, card: Surface, timeline: Timeline, sections: list[Section]) -> None:
        rect, size = card.get_rect(), card.width / 37
        line, inner = 1.42 * size, card.get_rect().inflate(-2.4 * size, -2 * size)
        pen.pill(card, rect, CARD, 0.8 * size)
        name, limit = timeline.recording.names[self.side], 0.7 * inner.width
        pen.text(card, name, 1.3 * size, SIDES[self.side], "bold", limit, topleft=inner.topleft)
        pen.text(card, f"player {self.player + 1}", size, MUTED, topright=(inner.right, inner.top + 0.2 * size))
        body = Rect(0, inner.top + 2 * size, rect.width, inner.height - 2 * size)
        height = sum((math.ceil(len(section.rows) / section.columns) + 1.7) * line for section in sections)
        self.scroll = min(max(self.scroll, 0), max(height - body.height, 0) / line)
        y, self._vectors = body.top - self.scroll * line, []
        with pen.clipped(card, body):
            for section in sections:
                title = pen.text(card, section.title.upper(), 0.8 * size, MUTED, "bold", midleft=(inner.left, y + line))
                pen.line(card, (title.right + size / 2, y + line), (inner.right, y + line), RULE)
                y, count = y + 1.7 * line, math.ceil(len(section.rows) / section.columns)
                width = (inner.width + 1.6 * size) / section.columns
                for index, row in enumerate(section.rows):
                    place = Rect(
                        inner.left + index // count * width, y + index % count * line, width - 1.6 * size, line
                    )
                    if place.colliderect(body):
                        self._draw_row(card, place, row, size if section.columns == 1 else 0.86 * size)
                y += count * line
        if height > body.height:
            share = body.height / height
            pen.pill(card, Rect(rect.right - 7, body.top + self.scroll * line * share, 4, body.height * share), FAINT)

    def _draw_row(self, card: Surface, place: Rect, row: Row, size: float) -> None:
        colour, right = mix(SIDES[self.side], TEXT, 0.35) if row.taken else FAINT, float(place.right)
        if isinstance(row.value, bool):
            colour = ACCENT if row.taken else FAINT
        if isinstance(row.value, Vec):
            self._vectors.append((place, row))
            direction = on_screen(row.value, self.axes or UPRIGHT)
            _draw_compass(card, Vector2(right - 0.5 * size, place.centery), direction, 0.5 * size, colour)
            right -= 1.3 * size
        if row.value is not None:
            right = pen.text(card, value_text(row.value), size, colour, "code", midright=(right, place.centery)).left
        for depth in range(min(row.depth, 12)):
            x = place.left + (depth + 0.25) * size
            pen.line(card, (x, place.top), (x, place.bottom + 1), RULE)
        x = place.left + min(row.depth, 12) * size
        pen.text(card, row.text, size, TEXT if row.taken else FAINT, "code", right - x - 3, midleft=(x, place.centery))


def _draw_compass(card: Surface, centre: Vector2, direction: Vector2, radius: float, colour: Rgb) -> None:
    if 1e-6 < direction.length() < math.inf:
        direction.scale_to_length(radius)
        corners = [direction, direction.rotate(145), -0.4 * direction, direction.rotate(-145)]
        pen.polygon(card, [centre + corner for corner in corners], colour)


def value_text(value: Number | bool) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Vec):
        return f"{value_text(value.x)} {value_text(value.y):>5}"
    return f"{round(value, 2) + 0.0:.2f}" if abs(value) < 1000 else f"{value:.3g}"
