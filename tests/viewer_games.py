"""Small games, and a window with no display, for the viewer's tests."""

import pygame

from arena.viewer.canvas import Canvas
from arena.viewer.controls import Controls
from arena.viewer.finding import find_show
from arena.viewer.viewer import Viewer

SLIDERS = '''
from dataclasses import dataclass
from arena import Box, Disc, Game, Line, Role, Text, option

@dataclass
class State:
    places: list
    clock: int = 0

class Sliders(Game):
    """Each side pushes a puck along its own rail. It is not compiled, and its actions are numbers."""

    steps: int = option(20)
    stride: float = option(0.02)
    turns: bool = option(False)
    colour: str = option("#336699")
    compiled = False
    judged_by = "wins"

    def roles(self):
        return [Role("slider", {"push": float}, baselines={"eager": {"push": "1"}, "shy": {"push": "-1"}})]

    def start(self, random):
        return State([0.0, 0.0])

    def sense(self, state, side, player):
        return {"place": state.places[side]}

    def turn(self, state):
        return state.clock % 2 if self.turns else None

    def step(self, state, actions, random):
        return State([x + self.stride * side[0].push for x, side in zip(state.places, actions)], state.clock + 1)

    def score(self, state):
        return state.places

    def draw(self, state):
        shapes = [Box((0, 0), (2, 2), self.colour), Line((-1, -1), (state.places[0], 1)), Text((0, 0), state.clock)]
        return shapes + [Disc((x, side - 0.5), 0.1, side, player=(side, 0)) for side, x in enumerate(state.places)]
'''


def sliders(folder):
    path = folder / "sliders.py"
    path.write_text(SLIDERS)
    return path


class Window:
    """Does what the real loop does, on a plain surface and with time under the test's control."""

    def __init__(self, *what, size=(960, 540), seed=1, **choices):
        self.surface = pygame.Surface(size)
        self.viewer = Viewer(find_show(*what, seed=seed, threads=1, **choices))
        self.canvas = Canvas(self.viewer)
        self.controls = Controls(self.canvas)
        self.canvas.draw(self.surface)

    @property
    def playback(self):
        return self.viewer.playback

    @property
    def timeline(self):
        return self.playback.timelines[0]

    def send(self, kind, **details):
        self.controls.handle(pygame.Event(kind, details))
        self.canvas.draw(self.surface)

    def press(self, *keys):
        for key in keys:
            self.send(pygame.KEYDOWN, key=key)
            self.send(pygame.KEYUP, key=key)

    def click(self, pixel, button=1):
        self.send(pygame.MOUSEBUTTONDOWN, pos=tuple(pixel), button=button)
        self.send(pygame.MOUSEBUTTONUP, pos=tuple(pixel), button=button)

    def wait(self, seconds):
        for _ in range(round(seconds / 0.05)):
            self.controls.tick(0.05)
        self.canvas.draw(self.surface)

    def pixel_of(self, who):
        return self.canvas.layout.panels[0].camera.pixel(self.canvas.body_of(0, who).centre)

    def picture(self):
        return pygame.image.tobytes(self.surface, "RGB")
