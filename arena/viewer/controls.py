"""What each key and click does."""

from collections.abc import Sequence
from functools import partial

import pygame
from pygame.event import Event

from arena.viewer.canvas import Canvas
from arena.viewer.chrome import Action
from arena.viewer.human import ARROWS, LEFT_BUTTON, Human


class Controls:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas, self.viewer = canvas, canvas.viewer
        self._on_curve = False
        self._down: set[int] = set()
        viewer = self.viewer
        bindings: dict[tuple[int, ...], Action] = {
            (pygame.K_SPACE,): viewer.toggle_pause,
            (pygame.K_LEFT, pygame.K_COMMA): partial(viewer.step, -1),
            (pygame.K_RIGHT, pygame.K_PERIOD): partial(viewer.step, 1),
            (pygame.K_DOWN, pygame.K_MINUS, pygame.K_KP_MINUS): partial(viewer.change_speed, -1),
            (pygame.K_UP, pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS): partial(viewer.change_speed, 1),
            (pygame.K_p, pygame.K_PAGEUP): partial(viewer.go_to_episode, -1),
            (pygame.K_n, pygame.K_PAGEDOWN): partial(viewer.go_to_episode, 1),
            (pygame.K_r, pygame.K_HOME): viewer.restart,
            (pygame.K_END,): lambda: viewer.playback.seek(viewer.playback.length),
            (pygame.K_TAB,): viewer.next_player,
            (pygame.K_h, pygame.K_F1, pygame.K_SLASH, pygame.K_QUESTION): viewer.toggle_help,
            (pygame.K_f, pygame.K_F11): viewer.toggle_full_screen,
            (pygame.K_ESCAPE,): viewer.back_out,
            (pygame.K_q,): viewer.close,
        }
        self._keys = {key: action for keys, action in bindings.items() for key in keys}
        self._keys |= viewer.browser.keys if viewer.browser else {}

    def handle(self, event: Event) -> None:
        viewer, human = self.viewer, self.viewer.human
        if event.type == pygame.QUIT:
            viewer.close()
        elif event.type == pygame.KEYDOWN and (event.key not in self._down or self._repeats(event.key)):
            self._down.add(event.key)
            if human and not viewer.helping and human.press(event.key):
                self._resume()
            elif event.key in self._keys:
                self._keys[event.key]()
        elif event.type == pygame.KEYUP:
            self._let_go(event.key)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
            self._point(event.pos)
            self._click(event.pos, event.button)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._let_go(-event.button)
        elif event.type == pygame.MOUSEMOTION:
            self._point(event.pos)
        elif event.type == pygame.MOUSEWHEEL and viewer.inspector:
            viewer.inspector.scroll -= 3 * event.y

    def tick(self, seconds: float) -> None:
        if human := self.viewer.human:
            human.aim = self.canvas.aim(human)
        self.viewer.tick(seconds)

    def _repeats(self, key: int) -> bool:
        """Steps and a human's moves go on while their key is held. A switch must not."""
        steps = pygame.K_LEFT, pygame.K_RIGHT, pygame.K_COMMA, pygame.K_PERIOD
        return key in steps or (key in ARROWS and self.viewer.human is not None)

    def _resume(self) -> None:
        """A human's move counts from the present, wherever the viewer had been looking."""
        viewer, playback = self.viewer, self.viewer.playback
        if viewer.paused or playback.at < playback.length - 1:
            playback.seek(playback.length)
        viewer.paused = False

    def _let_go(self, key: int) -> None:
        self._down.discard(key)
        for human in self.viewer.humans:
            human.held.discard(key)
        if key == LEFT_BUTTON:
            self.viewer.scrubbing = self._on_curve = False
            if self.viewer.browser:
                self.viewer.browser.drop()

    def _point(self, pixel: Sequence[float]) -> None:
        viewer, track = self.viewer, self.canvas.chrome.track
        self.canvas.pointer = pixel
        if viewer.scrubbing:
            viewer.playback.seek(round((pixel[0] - track.left) / track.width * viewer.playback.length))
        elif self._on_curve and viewer.browser:
            viewer.browser.drag(pixel[0])
        elif viewer.human and (option := self._option_at(viewer.human, pixel)) is not None:
            viewer.human.option = option

    def _option_at(self, human: Human, pixel: Sequence[float]) -> int | None:
        option = self.canvas.option_at(pixel)
        return option if option in range(len(human.role.options)) else None

    def _click(self, pixel: Sequence[float], button: int) -> None:
        viewer, canvas, chrome = self.viewer, self.canvas, self.canvas.chrome
        pressed = [action for rect, action in chrome.buttons if rect.collidepoint(pixel)]
        if viewer.helping:
            viewer.helping = False
        elif viewer.human and canvas.layout.panels[0].camera.rect.collidepoint(pixel):
            self._play_at(viewer.human, pixel, button)
        elif button != pygame.BUTTON_LEFT or canvas.card.collidepoint(pixel):
            return
        elif pressed:
            pressed[0]()
        elif chrome.track.inflate(chrome.size, 2.4 * chrome.size).collidepoint(pixel):
            viewer.scrubbing = True
            self._point(pixel)
        elif viewer.browser and canvas.layout.chart and canvas.layout.chart.collidepoint(pixel):
            self._on_curve = True
            viewer.browser.grab(pixel[0])
        elif player := canvas.player_at(pixel):
            viewer.inspect(*player)
        else:
            viewer.inspector = None

    def _play_at(self, human: Human, pixel: Sequence[float], button: int) -> None:
        human.aim = aim = self.canvas.aim(human)
        human.press(-button)
        if (option := self._option_at(human, pixel)) is not None:
            human.pick(option)
        elif human.directions:  # a step towards the click, or none for a click on the player itself
            on_player = self.canvas.player_at(pixel) == (0, human.side, human.player) and (0, 0) in human.directions
            nearest = max(human.directions, key=lambda step: aim.dot(step) / max(pygame.Vector2(step).length(), 1))
            human.pick(human.directions[(0, 0) if on_player else nearest])
        self._resume()
