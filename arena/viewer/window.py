"""The window and its loop."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from arena.viewer.canvas import Canvas
from arena.viewer.controls import Controls
from arena.viewer.shows import Show
from arena.viewer.viewer import Viewer

SIZE, SMALLEST = (1280, 720), (640, 400)
FRAMES_A_SECOND = 60


def has_display() -> bool:
    named = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"))
    if sys.platform == "linux" and not named:  # asking SDL would make Wayland print an error
        return False
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver() not in ("dummy", "offscreen", "evdev")


def open_window(show: Show, episode: int = 1, speed: float = 1) -> None:
    """Returns when the user closes it."""
    viewer = Viewer(show, episode, speed)
    canvas = Canvas(viewer)
    controls, clock, full_screen = Controls(canvas), pygame.time.Clock(), False
    with opened_window(show.title) as window:
        pygame.key.set_repeat(300, 40)
        while not viewer.closed:
            canvas.draw(window.get_surface())
            window.flip()
            seconds = min(clock.tick(FRAMES_A_SECOND) / 1000, 0.1)  # a stall is not played as a leap
            for event in pygame.event.get():
                controls.handle(pygame.Event(pygame.QUIT) if event.type == pygame.WINDOWCLOSE else event)
            controls.tick(seconds)
            if viewer.full_screen != full_screen:
                full_screen = viewer.full_screen
                set_full_screen(window, full_screen)


@contextmanager
def opened_window(title: str) -> Iterator[pygame.Window]:
    pygame.display.init()
    desktop = pygame.display.get_desktop_sizes()[0]
    size = min(SIZE[0], desktop[0]), min(SIZE[1], desktop[1])
    window = pygame.Window(f"Arena: {title}", size, resizable=True)
    try:
        window.minimum_size = SMALLEST
        yield window
    finally:
        window.destroy()
        pygame.display.quit()


def set_full_screen(window: pygame.Window, full_screen: bool) -> None:
    if full_screen:
        window.set_fullscreen(desktop=True)
    else:
        window.set_windowed()
