"""Draws a game's shapes through a still camera."""

from collections.abc import Sequence
from itertools import pairwise

import pygame
from pygame import Rect, Surface, Vector2

from arena.game.shapes import Box, Disc, Line, Point, Shape, Text
from arena.matches.recordings import View
from arena.render import pen
from arena.render.motion import Body, Moment, Place, radius_of
from arena.render.theme import BACKGROUND, TEXT, mix, rgb

_OFF_SCREEN = 20_000
_HALF = Vector2(0.5, 0.5)


class Camera:
    """Fits a game's view into a rectangle. It depends on nothing else, so it never moves."""

    def __init__(self, view: View, room: Rect) -> None:
        self.left, bottom, right, self.top = view
        self.scale = min(max(room.width, 1) / (right - self.left), max(room.height, 1) / (self.top - bottom))
        self.rect = Rect(0, 0, round((right - self.left) * self.scale), round((self.top - bottom) * self.scale))
        self.rect.center = room.center

    def pixel(self, point: Point) -> Vector2:
        x, y = point
        return Vector2(self.rect.left + (x - self.left) * self.scale, self.rect.top + (self.top - y) * self.scale)

    def point(self, pixel: Sequence[float]) -> Place:
        return self.left + (pixel[0] - self.rect.left) / self.scale, self.top - (pixel[1] - self.rect.top) / self.scale


def draw_field(surface: Surface, camera: Camera, moment: Moment) -> None:
    shapes = moment.shapes()
    first_body = next((index for index, shape in enumerate(shapes) if shape.player or shape.trail), len(shapes))
    with pen.clipped(surface, camera.rect):
        for shape in shapes[:first_body]:
            draw_shape(surface, camera, shape)
        for body, path in moment.trails():
            _draw_trail(surface, camera, body, path)
        for shape in shapes[first_body:]:
            draw_shape(surface, camera, shape)
        for shape in shapes[first_body:]:
            if shape.player and isinstance(shape, Body):
                _mark_if_outside(surface, camera, shape)


def draw_shape(surface: Surface, camera: Camera, shape: Shape) -> None:
    scale = camera.scale
    if isinstance(shape, Disc):
        centre, radius = camera.pixel(shape.centre), shape.radius * scale
        if shape.player and not shape.outline and shape.opacity > 0:
            draw_player(surface, centre, radius, shape)
        else:
            pen.disc(surface, centre, radius, rgb(shape.colour), shape.opacity, shape.outline * scale)
    elif isinstance(shape, Box):
        (x, y), (width, height) = shape.centre, shape.size
        corners = camera.pixel((x - width / 2, y - height / 2)), camera.pixel((x + width / 2, y + height / 2))
        pen.box(surface, *corners, rgb(shape.colour), shape.opacity, shape.outline * scale)
    elif isinstance(shape, Line):
        ends = camera.pixel(shape.start), camera.pixel(shape.end)
        pen.line(surface, *ends, rgb(shape.colour), shape.width * scale, shape.opacity)
    elif isinstance(shape, Text) and (centre := camera.pixel(shape.centre)).length() < _OFF_SCREEN:
        size = shape.height * scale
        pen.text(surface, shape.text, size, rgb(shape.colour), "bold", opacity=shape.opacity, center=centre)


def draw_player(surface: Surface, centre: Vector2, radius: float, disc: Disc) -> None:
    """Odd sides wear a ring, so that sides differ even with no colour at all."""
    colour, opacity = rgb(disc.colour), disc.opacity
    pen.disc(surface, centre + Vector2(0, min(0.2 * radius, 3)), radius + 1, BACKGROUND, 0.4 * opacity)
    pen.disc(surface, centre, radius, mix(colour, TEXT, 0.5), opacity)
    pen.disc(surface, centre, radius - min(0.12 * radius, 2.5), colour, opacity)
    if disc.player and disc.player[0] % 2:
        pen.disc(surface, centre, 0.5 * radius, mix(colour, BACKGROUND, 0.45), opacity, ring=0.16 * radius)


def _draw_trail(surface: Surface, camera: Camera, body: Body, path: list[tuple[Place, float]]) -> None:
    """A ribbon that narrows with age."""
    points: list[tuple[Vector2, float]] = []
    for place, age in path:
        pixel = camera.pixel(place)
        if pixel.length() < _OFF_SCREEN and (not points or pixel.distance_to(points[-1][0]) > 2):
            points.append((pixel, age))
    if len(points) < 2:
        return
    colour, reach = rgb(body.colour), min(0.7 * radius_of(body) * camera.scale, camera.rect.width / 60)
    lefts, rights = [], []
    with pen.layer(surface, [pixel for pixel, _ in points], reach, colour, 0.3 * body.opacity) as (sheet, corner):
        for index, (pixel, age) in enumerate(points):
            along = points[max(index - 1, 0)][0] - points[min(index + 1, len(points) - 1)][0]
            side = along.rotate(90) * (reach * (1 - age) / max(along.length(), 1e-6))
            lefts.append(pixel - corner + side)
            rights.append(pixel - corner - side)
        pygame.draw.aalines(sheet, colour, True, lefts + rights[::-1])
        # Piece by piece, since one polygon would have holes where the path crosses itself.
        for (a, b), (d, c) in pairwise((left + _HALF, right + _HALF) for left, right in zip(lefts, rights)):
            pygame.draw.polygon(sheet, colour, [a, b, c, d])


def _mark_if_outside(surface: Surface, camera: Camera, body: Body) -> None:
    """A pointer at the edge shows the way to a player who has left the picture."""
    pixel, rect = camera.pixel(body.centre), camera.rect
    if rect.left <= pixel.x <= rect.right and rect.top <= pixel.y <= rect.bottom:
        return
    size = max(min(rect.size) / 36, 5)
    x, y = min(max(pixel.x, rect.left + 3), rect.right - 3), min(max(pixel.y, rect.top + 3), rect.bottom - 3)
    tip = Vector2(x, y)
    back = (tip - pixel).normalize() * size
    pen.polygon(surface, [tip, tip + back.rotate(32), tip + 0.65 * back, tip + back.rotate(-32)], rgb(body.colour))
