"""Turns keys and the mouse into one player's actions, whatever their kinds."""

import pygame
from pygame import Vector2

from arena.lanes.value import Number
from arena.lanes.vec import Vec
from arena.matches.stepping.episode import Episode
from arena.viewer.directions import UPRIGHT, Direction, number_sign, option_directions, vector_axes

ARROWS: dict[int, Direction] = {
    **dict.fromkeys((pygame.K_LEFT, pygame.K_a), (-1, 0)),
    **dict.fromkeys((pygame.K_RIGHT, pygame.K_d), (1, 0)),
    **dict.fromkeys((pygame.K_UP, pygame.K_w), (0, 1)),
    **dict.fromkeys((pygame.K_DOWN, pygame.K_s), (0, -1)),
}
CONFIRM = (pygame.K_RETURN, pygame.K_KP_ENTER)
LEFT_BUTTON, RIGHT_BUTTON = -pygame.BUTTON_LEFT, -pygame.BUTTON_RIGHT
"""Mouse buttons are held and let go like keys, under numbers that no key has."""
_LETTERS = (("x", "z"), ("v", "c"), ("m", "b"), ("k", "j"), ("i", "u"), ("y", "t"))
"""For actions that the arrows do not reach: the key for more, and the key for less."""


class Human:
    def __init__(self, match: Episode, side: int) -> None:
        self.side, self.player, self.role = side, 0, match.engine.seats[side].role
        kinds = self.role.actions
        self.vectors = [name for name, kind in kinds.items() if kind is Vec]
        self.choice = self.role.choice
        self.axes = vector_axes(match, side) or UPRIGHT
        self.directions = option_directions(match, side, self.choice) if self.choice and not self.vectors else {}
        numbers = [name for name, kind in kinds.items() if kind is float]
        self.on_arrows = [] if self.vectors or self.choice else numbers[:2]
        self.signs = {name: number_sign(match, side, name) for name in self.on_arrows}
        others = [name for name in (*self.vectors[1:], *numbers) if name not in self.on_arrows]
        self.letters = dict(zip(others, _LETTERS))
        self.waits = (bool(self.choice) and len(kinds) == 1) or match.turn is not None
        """Whether each step waits for the human, or the game runs on in real time."""
        self.option = self._picked = 0
        """The option under the pointer or cursor, and the one last picked."""
        self.aim = Vector2()
        """From the player to the pointer, at most 1 long."""
        self.held: set[int] = set()
        self._tapped: set[int] = set()
        """Pressed since the last step, so that a tap between two steps is not lost."""
        self._ready = False

    def press(self, key: int) -> bool:
        """Says whether the key is one of the human's."""
        options = len(self.role.options)
        if key in ARROWS and self.directions:
            held = self._arrows(self.held | {key})
            if (direction := held if held in self.directions else ARROWS[key]) in self.directions:
                self.pick(self.directions[direction])
        elif key in ARROWS and options and not self.vectors:
            self.option = (self.option + sum(ARROWS[key])) % options
        elif 0 <= key - pygame.K_1 < min(options, 9):
            self.pick(key - pygame.K_1)
        elif key in CONFIRM:
            self.pick(self.directions.get((0, 0), self.option))
        elif key in (LEFT_BUTTON, RIGHT_BUTTON):
            self._ready |= not options
        elif key not in ARROWS and key not in (ord(letter) for pair in self.letters.values() for letter in pair):
            return False
        self.held.add(key)
        self._tapped.add(key)
        return True

    def pick(self, option: int) -> None:
        self.option, self._picked, self._ready = option, option, True

    def forget(self) -> None:
        self._tapped, self._ready = set(), False

    def act(self, episode: Episode) -> bool:
        """Put the human's actions into the episode. False means that the step must wait."""
        if episode.turn not in (None, self.side):
            self.forget()
            return True
        legal = episode.legal(self.side, self.player)
        if self.waits and (not self._ready or (any(legal) and not legal[self._picked])):
            self._ready = False
            return False
        keys = self.held | self._tapped
        actions = {name: self._action(name, keys) for name in self.role.actions}
        episode.steer(self.side, self.player, actions)
        self.forget()
        return True

    def _action(self, name: str, keys: set[int]) -> Number:
        arrows = Vector2(self._arrows(keys))
        if name == self.choice:
            return self._picked
        if name in self.on_arrows:
            push = self.aim if LEFT_BUTTON in keys else arrows
            alone = len(self.on_arrows) == 1
            return self.signs[name] * (max(push, key=abs) if alone else push[self.on_arrows.index(name)])
        more, less = (ord(letter) in keys for letter in self.letters[name]) if name in self.letters else (False, False)
        if name not in self.vectors:
            return float(more - less)
        rank = self.vectors.index(name)
        if rank == 0:
            pointing = RIGHT_BUTTON in keys or (LEFT_BUTTON in keys and len(self.vectors) == 1)
            push = self.aim if pointing else arrows
        elif rank == 1 and LEFT_BUTTON in keys:
            push = self.aim
        elif more and not arrows:
            return Vec(1, 0)
        else:
            push = arrows * more
        return Vec(*(push.dot(axis) for axis in self.axes))

    @staticmethod
    def _arrows(keys: set[int]) -> Direction:
        directions = {ARROWS[key] for key in keys if key in ARROWS}
        return sum(x for x, _ in directions), sum(y for _, y in directions)

    def hints(self) -> list[tuple[str, str]]:
        """Keys, and what they do."""
        hints = []
        if self.vectors:
            hints.append(("Arrows, or hold " + ("right button" if self.vectors[1:] else "a button"), self.vectors[0]))
        hints += zip(("← →", "↑ ↓") if self.on_arrows[1:] else ("Arrows",), self.on_arrows)
        for name, (more, less) in self.letters.items():
            keys = f"{less} {more}" if name not in self.vectors else more
            hints.append((keys.upper() + (", or click" if [name] == self.vectors[1:2] else ""), name))
        if self.directions:
            hints.append(("Arrows", str(self.choice)))
            if (0, 0) in self.directions:
                hints.append(("Enter", "stay"))
        elif self.choice:
            arrows = "" if self.vectors else ", or ← → and Enter"
            hints.append((f"Click, 1–{min(len(self.role.options), 9)}{arrows}", self.choice))
        elif self.waits:
            hints.append(("Enter", "take the turn"))
        if self.role.players > 1:
            hints.append(("Tab", "next player"))
        return hints
