"""The controls that a run adds to the window."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pygame
from pygame import Rect, Surface

from arena.render.chart import Chart
from arena.viewer.browsing import DUEL, LATEST, VIEWS, RunShow
from arena.viewer.chrome import Action, Chrome

KEYS = (
    ("1", "early, middle and late"),
    ("2", "one generation against another"),
    ("3", "follow the newest generation"),
    ("Drag on the curve", "choose a generation"),
    ("[  ]", "move the last one chosen"),
    ("O", "next opponent"),
    ("S", "the other role's progress"),
)
_TABS = ("Early to late", "Duel", "Latest")


class Browser:
    """`reload` starts the episode again, with the run's new choices."""

    def __init__(self, show: RunShow, reload: Callable[[], None]) -> None:
        self.show, self._reload = show, reload
        self.chart: Chart | None = None
        self._slot = -1
        self._dragged: int | None = None
        self._picture: Surface | None = None
        self._next_look = 0.0
        self.keys: dict[int, Action] = {
            **{pygame.K_1 + index: partial(self.set_view, view) for index, view in enumerate(VIEWS)},
            pygame.K_o: partial(self._change, show.next_opponent),
            pygame.K_s: partial(self._change, show.other_role),
            pygame.K_LEFTBRACKET: partial(self._nudge, -1),
            pygame.K_RIGHTBRACKET: partial(self._nudge, 1),
        }

    def _change(self, change: Action) -> None:
        change()
        self._reload()

    def set_view(self, view: str) -> None:
        self.show.view, self._slot = view, -1
        self._reload()

    def _nudge(self, direction: int) -> None:
        generations = self.show.generations
        self.show.choose(self._slot, generations[self._slot % len(generations)] + direction)
        self._reload()

    def grab(self, x: float) -> None:
        assert self.chart
        places = [self.chart.x_of(generation) for generation, _ in self.chart.curves.marks]
        self._slot = -1 if self.show.view == LATEST else min(range(len(places)), key=lambda i: abs(places[i] - x))
        self.drag(x)

    def drag(self, x: float) -> None:
        assert self.chart
        self._dragged = self.chart.generation_at(x)

    def drop(self) -> None:
        if self._dragged is not None:
            self.show.choose(self._slot, self._dragged)
            self._dragged = None
            self._reload()

    def follow(self) -> None:
        """Look for new generations, but never spend more than about a tenth of the time on it."""
        began = time.perf_counter()
        if began >= self._next_look:
            self.show.refresh()
            self._next_look = began + max(0.5, 10 * (time.perf_counter() - began))

    def draw_tabs(self, chrome: Chrome) -> None:
        show, right, y = self.show, float(chrome.top.right), chrome.top.centery
        for view, words in reversed(list(zip(VIEWS, _TABS))):
            right = chrome.chip(words, partial(self.set_view, view), right, y, view == show.view)
        right -= chrome.size
        if show.view != DUEL:
            right = chrome.chip("Next opponent", self.keys[pygame.K_o], right, y)
        if not show.engine.symmetric:
            chrome.chip("Other role", self.keys[pygame.K_s], right, y)

    def draw_chart(self, surface: Surface, rect: Rect) -> None:
        curves = self.show.curves()
        if self._dragged is not None:
            marks = list(curves.marks)
            slot = self._slot % len(marks)
            marks[slot] = self._dragged, marks[slot][1]
            curves = replace(curves, marks=marks)
        if self._picture and self.chart and (self.chart.curves, self.chart.rect) == (curves, rect):
            surface.blit(self._picture, rect)
        else:
            self.chart = Chart(curves, rect)
            self.chart.draw(surface)
            self._picture = Surface(rect.size)
            self._picture.blit(surface, area=rect)
