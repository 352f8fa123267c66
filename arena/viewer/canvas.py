"""Draws the whole window, and says what lies under the pointer."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pygame import Rect, Surface, Vector2

from arena.game.shapes import Box, Disc, Shape
from arena.render import pen
from arena.render.field import Camera, draw_shape
from arena.render.motion import Body, place_of, radius_of
from arena.render.panels import Layout, arrange
from arena.render.theme import ACCENT, BACKGROUND, TEXT
from arena.viewer import browser
from arena.viewer.chrome import Chrome, Keys
from arena.viewer.human import Human
from arena.viewer.inspector import Inspector
from arena.viewer.shows import ReplayShow
from arena.viewer.viewer import Viewer

_MOST_CHIPS = 9


class Canvas:
    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.pointer: Sequence[float] = (-1, -1)
        self.layout = Layout([], None)

    def draw(self, surface: Surface) -> None:
        viewer, playback = self.viewer, self.viewer.playback
        surface.fill(BACKGROUND)
        self.chrome = chrome = Chrome(surface, self.pointer)
        room = Rect(chrome.top.bottomleft, (chrome.top.width, chrome.bottom.top - chrome.top.bottom))
        if human := viewer.human:
            room.height -= round(2.4 * chrome.size)
            self._draw_prompt(human, room.bottom + 1.4 * chrome.size)
        self.card = Rect(0, 0, 0, 0)
        if inspector := viewer.inspector:
            self.card = Rect(room.right - 33 * chrome.size, room.top, 33 * chrome.size, room.height)
            room.width -= self.card.width + round(chrome.size)
            who = inspector.side, inspector.player
            steered = next((h.option for h in viewer.humans if (h.side, h.player) == who), None)
            inspector.draw(surface, self.card, playback.timelines[inspector.panel], int(playback.at), steered)
        first = playback.timelines[0].recording
        self.layout = arrange(first, len(playback.timelines), room, viewer.browser is not None)
        self._moments = [timeline.moment(playback.at) for timeline in playback.timelines]
        for panel, moment in zip(self.layout.panels, self._moments):
            panel.draw(surface, moment)
        if viewer.browser and self.layout.chart:
            viewer.browser.draw_tabs(chrome)
            viewer.browser.draw_chart(surface, self.layout.chart)
        if human:
            self._draw_choice(surface, human)
            self._ring(surface, 0, (human.side, human.player))
        if inspector:
            self._ring(surface, inspector.panel, (inspector.side, inspector.player))
            self._draw_arrows(surface, inspector)
        self._draw_bars()
        if viewer.helping:
            chrome.help(self._help())

    def _draw_bars(self) -> None:
        viewer, chrome, show = self.viewer, self.chrome, self.viewer.show
        of = f" of {show.episodes:,}" if isinstance(show, ReplayShow) else ""
        chrome.title(show.title, f"episode {viewer.episode:,}{of}   seed {show.seed}")
        chrome.icon("previous", partial(viewer.go_to_episode, -1), 0)
        chrome.icon("play" if viewer.paused else "pause", viewer.toggle_pause, 1)
        chrome.icon("next", partial(viewer.go_to_episode, 1), 2)
        y = chrome.bottom.centery
        right = chrome.chip("Help", viewer.toggle_help, chrome.bottom.right, y)
        right = chrome.chip("+", partial(viewer.change_speed, 1), right - chrome.size, y)
        pen.text(chrome.surface, f"{viewer.speed:g}×", 0.92 * chrome.size, center=(right - 1.7 * chrome.size, y))
        right = chrome.chip("−", partial(viewer.change_speed, -1), right - 3.4 * chrome.size, y)
        chrome.scrub_bar(viewer.playback, right)

    def _draw_prompt(self, human: Human, y: float) -> None:
        playback, options = self.viewer.playback, human.role.options
        if playback.finished:
            self.chrome.hints([("N", "next episode"), ("R", "again")], y, "Over")
            return
        waiting = human.waits and playback.at >= playback.length
        lead = "Move to play" if self.viewer.paused else "Your move" if waiting else "Playing"
        self.chrome.hints(human.hints(), y, lead)
        right, first = float(self.chrome.bottom.right), human.option // _MOST_CHIPS * _MOST_CHIPS
        for option in reversed(range(len(options))[first : first + _MOST_CHIPS]):
            right = self.chrome.chip(options[option], partial(human.pick, option), right, y, option == human.option)

    def _draw_choice(self, surface: Surface, human: Human) -> None:
        """Lights up the option that Enter or a click would take."""
        camera, moment = self.layout.panels[0].camera, self._moments[0]
        shapes = [
            shape for shape in moment.frame.shapes if shape.option == human.option and isinstance(shape, Disc | Box)
        ]
        if shapes and not moment.frame.over:
            with pen.clipped(surface, camera.rect):
                draw_shape(surface, camera, replace(shapes[0], colour="accent", opacity=0.14, outline=0, player=None))

    def _ring(self, surface: Surface, panel: int, who: tuple[int, int]) -> None:
        camera = self.layout.panels[panel].camera
        if body := self.body_of(panel, who):
            with pen.clipped(surface, camera.rect):
                radius = radius_of(body) * camera.scale + 0.4 * self.chrome.size
                pen.disc(surface, camera.pixel(body.centre), radius, ACCENT, ring=0.17 * self.chrome.size)

    def _draw_arrows(self, surface: Surface, inspector: Inspector) -> None:
        """A sense is drawn in the game's units, so that it ends on what it points to. Actions have no unit."""
        camera, size = self.layout.panels[inspector.panel].camera, self.chrome.size
        if not (body := self.body_of(inspector.panel, (inspector.side, inspector.player))):
            return
        start, rim = camera.pixel(body.centre), radius_of(body) * camera.scale + 0.5 * size
        with pen.clipped(surface, camera.rect):
            arrows = inspector.arrows(Vector2(self.pointer) - self.card.topleft)
            for rank, (name, direction, pointed) in enumerate(arrows):
                unit, colour = direction.normalize(), TEXT if pointed or rank else ACCENT
                reach = rim + min(direction.length(), 1) * camera.rect.width / 14
                end = start + unit * (min(direction.length() * camera.scale, 4000) if pointed else reach)
                pen.arrow(surface, start + unit * rim * (not pointed), end, colour, 0.15 * size)
                if not pointed:
                    pen.text(surface, name, 0.8 * size, colour, center=end + Vector2(1.7 * unit.x, unit.y) * size)

    def _help(self) -> dict[str, Keys]:
        viewer, human = self.viewer, self.viewer.human
        groups: dict[str, Keys] = {
            "Watching": [
                ("Space", "pause"),
                (",  ." if human else "←  →", "a step back or on"),
                ("−  +" if human else "↓  ↑", "slower or faster"),
                ("Drag on the bar", "go to a moment"),
                ("P  N", "previous or next episode"),
                ("R", "from the start"),
                ("Click a name" if human else "Click a player, or Tab", "see its senses and program"),
                ("F", "full screen"),
                ("H", "this help"),
                ("Q", "quit"),
            ]
        }
        if viewer.browser:
            groups["The run"] = browser.KEYS
        return groups | ({"Playing": human.hints()} if human else {})

    def body_of(self, panel: int, who: tuple[int, int]) -> Body | None:
        return next((s for s in self._moments[panel].shapes() if s.player == who and isinstance(s, Body)), None)

    def player_at(self, pixel: Sequence[float]) -> tuple[int, int, int] | None:
        """A panel, a side and a player. A name stands for its side's first player."""
        for index, (panel, moment) in enumerate(zip(self.layout.panels, self._moments)):
            if panel.header.collidepoint(pixel):
                return index, panel.side_at(pixel, len(moment.recording.names)), 0
            camera = panel.camera
            gaps = [
                (camera.pixel(shape.centre).distance_to(pixel) - radius_of(shape) * camera.scale, shape.player)
                for shape in moment.shapes()
                if shape.player and isinstance(shape, Body)
            ]
            if camera.rect.collidepoint(pixel) and gaps and min(gaps)[0] < 1.2 * self.chrome.size:  # they move fast
                return index, *min(gaps)[1]
        return None

    def option_at(self, pixel: Sequence[float]) -> int | None:
        camera, shapes = self.layout.panels[0].camera, self._moments[0].frame.shapes
        return next((s.option for s in reversed(shapes) if s.option is not None and _covers(s, camera, pixel)), None)

    def aim(self, human: Human) -> Vector2:
        """From the human's player, or else the middle of the field, to the pointer."""
        camera, body = self.layout.panels[0].camera, self.body_of(0, (human.side, human.player))
        origin = camera.pixel(body.centre) if body else Vector2(camera.rect.center)
        direction = Vector2(self.pointer[0] - origin.x, origin.y - self.pointer[1]) / max(0.1 * camera.rect.width, 1)
        return direction / max(direction.length(), 1)


def _covers(shape: Shape, camera: Camera, pixel: Sequence[float]) -> bool:
    point = camera.point(pixel)
    if isinstance(shape, Box):
        return all(abs(at - middle) <= abs(size) / 2 for at, middle, size in zip(point, shape.centre, shape.size))
    if isinstance(shape, Body):
        return math.dist(point, place_of(shape)) <= radius_of(shape)
    start, end = (camera.pixel(getattr(shape, name)) for name in ("start", "end"))
    share = min(max((pixel - start).dot(end - start) / max((end - start).length_squared(), 1e-9), 0), 1)
    return start.lerp(end, share).distance_to(pixel) < 8
