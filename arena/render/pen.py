"""Anti-aliased drawing in pixels."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2
from pygame.typing import Point

from arena.render.lettering import lettered, width_of
from arena.render.theme import TEXT, Rgb

_SUBPIXELS = 4
_LARGEST_SPRITE = 72
_LARGEST_RADIUS = 8000


@contextmanager
def clipped(surface: Surface, rect: Rect) -> Iterator[None]:
    before = surface.get_clip()
    surface.set_clip(rect.clip(before))
    try:
        yield
    finally:
        surface.set_clip(before)


@contextmanager
def layer(surface: Surface, points: Sequence[Point], reach: float, colour: Rgb, opacity: float = 1) -> Iterator[
    tuple[Surface, Vector2]
]:  # fmt: skip
    """A clear sheet around `points`, and its corner. Strokes that overlap on it do not darken each other."""
    xs, ys, clip = [point[0] for point in points], [point[1] for point in points], surface.get_clip()
    left, top = int(max(min(xs) - reach - 2, clip.left)), int(max(min(ys) - reach - 2, clip.top))
    right, bottom = int(min(max(xs) + reach + 3, clip.right)), int(min(max(ys) + reach + 3, clip.bottom))
    sheet = Surface((max(right - left, 0), max(bottom - top, 0)), pygame.SRCALPHA)
    sheet.fill((*colour, 0))
    yield sheet, Vector2(left, top)
    if right > left and bottom > top:
        sheet.set_alpha(_alpha(opacity))
        surface.blit(sheet, (left, top))


def _alpha(opacity: float) -> int:
    return round(255 * min(max(opacity, 0), 1))


def disc(surface: Surface, centre: Point, radius: float, colour: Rgb, opacity: float = 1, ring: float = 0) -> None:
    """`ring` is the width of a band, centred on the rim, to draw in place of the whole disc."""
    outer, ring = radius + ring / 2, max(ring, 1) if ring > 0 else 0
    x, y, clip = centre[0], centre[1], surface.get_clip()
    if outer <= 0 or not (clip.left - outer < x < clip.right + outer and clip.top - outer < y < clip.bottom + outer):
        return
    if outer <= _LARGEST_SPRITE:
        (left, across), (top, down) = (divmod(round(part * _SUBPIXELS), _SUBPIXELS) for part in (x, y))
        sprite = _disc_sprite(round(outer, 1), round(ring, 1), colour, across, down)
        sprite.set_alpha(_alpha(opacity))
        surface.blit(sprite, (left - sprite.width // 2, top - sprite.height // 2))
    elif outer <= _LARGEST_RADIUS:
        with layer(surface, [centre], outer, colour, opacity) as (sheet, corner):
            pygame.draw.aacircle(sheet, colour, Vector2(centre) - corner, round(outer), round(min(max(ring, 0), outer)))


@lru_cache(maxsize=768)
def _disc_sprite(radius: float, ring: float, colour: Rgb, across: int, down: int) -> Surface:
    """Made for each fraction of a pixel, so that slow bodies glide."""
    half = math.ceil(radius) + 2
    steps = np.arange(-half, half) + 0.5
    distance = np.hypot(steps[:, None] - across / _SUBPIXELS, steps - down / _SUBPIXELS)
    cover = np.clip(radius - distance + 0.5, 0, 1)
    if ring:
        cover -= np.clip(radius - ring - distance + 0.5, 0, 1)
    sprite = Surface((2 * half, 2 * half), pygame.SRCALPHA)
    sprite.fill(colour)
    pygame.surfarray.pixels_alpha(sprite)[:] = 255 * cover
    return sprite


def box(surface: Surface, corner: Point, opposite: Point, colour: Rgb, opacity: float = 1, frame: float = 0) -> None:
    """Edges fall between pixels, so they are sharp and neighbours meet exactly."""
    width, clip = round(min(max(frame, 1), _LARGEST_RADIUS)) if frame > 0 else 0, surface.get_clip()
    left, right = sorted(min(max(x, clip.left - width), clip.right + width) for x in (corner[0], opposite[0]))
    top, bottom = sorted(min(max(y, clip.top - width), clip.bottom + width) for y in (corner[1], opposite[1]))
    left, top, right, bottom = (math.floor(edge - width / 2 + 0.5) for edge in (left, top, right, bottom))
    rect = Rect(left, top, right - left + width, bottom - top + width)
    if opacity >= 1:
        pygame.draw.rect(surface, colour, rect, width)
    else:
        with layer(surface, [rect.topleft, rect.bottomright], 0, colour, opacity) as (sheet, origin):
            pygame.draw.rect(sheet, colour, rect.move(-origin), width)


def pill(surface: Surface, rect: Rect, colour: Rgb, radius: float | None = None) -> None:
    """A box with round corners; by default its ends are half discs."""
    reach = int(min(rect.height / 2, rect.width / 2, math.inf if radius is None else radius))
    for x in (rect.left + reach, rect.right - reach):
        for y in (rect.top + reach, rect.bottom - reach):
            disc(surface, (x, y), reach, colour)
    pygame.draw.rect(surface, colour, rect.inflate(-2 * reach, 0))
    pygame.draw.rect(surface, colour, rect.inflate(0, -2 * reach))


def polygon(surface: Surface, points: Sequence[Point], colour: Rgb | tuple[int, int, int, int]) -> None:
    pygame.draw.polygon(surface, colour, [(round(point[0]), round(point[1])) for point in points])
    pygame.draw.aalines(surface, colour, True, points)


def line(surface: Surface, start: Point, end: Point, colour: Rgb, width: float = 1, opacity: float = 1) -> None:
    start, end, width = Vector2(start), Vector2(end), min(max(width, 1), 2 * _LARGEST_SPRITE)
    if start.x == end.x or start.y == end.y:
        width = round(width)
        side = Vector2(width / 2, 0) if start.x == end.x else Vector2(0, width / 2)
        box(surface, start - side, end + side, colour, opacity)
        return
    room = pygame.FRect(surface.get_clip()).inflate(2 * width, 2 * width)
    if ends := room.clipline(start, end):
        _slanted(surface, Vector2(ends[0]), Vector2(ends[1]), colour, width, opacity)


def _slanted(surface: Surface, start: Vector2, end: Vector2, colour: Rgb, width: float, opacity: float) -> None:
    """Each pixel's cover comes from its distance to the line. Short pieces keep the pixels to look at few."""
    along = end - start
    pieces = max(math.ceil(along.length() / 96), 1)
    with layer(surface, [start, end], width / 2, colour, opacity) as (sheet, corner):
        alpha, reach = pygame.surfarray.pixels_alpha(sheet), width / 2 + 2
        for piece in range(pieces):
            a, b = (start - corner + along * (share / pieces) for share in (piece, piece + 1))
            xs, ys = (slice(*(int(max(x, 0)) for x in (min(p, q) - reach, max(p, q) + reach))) for p, q in zip(a, b))
            part = alpha[xs, ys]
            x = np.arange(part.shape[0])[:, None] + (xs.start + corner.x + 0.5 - start.x)
            y = np.arange(part.shape[1]) + (ys.start + corner.y + 0.5 - start.y)
            share = np.clip((x * along.x + y * along.y) / max(along.length_squared(), 1e-9), 0, 1)
            part[:] = 255 * np.clip(width / 2 + 0.5 - np.hypot(x - share * along.x, y - share * along.y), 0, 1)
        alpha = part = np.empty(0)  # views lock the sheet


def arrow(surface: Surface, start: Point, end: Point, colour: Rgb, width: float) -> None:
    along = Vector2(end) - start
    if along.length() > 2:
        head = along.normalize() * min(2.6 * width + 4, along.length())
        line(surface, start, end - head, colour, width)
        polygon(surface, [Vector2(end), end - head + head.rotate(90) / 2, end - head - head.rotate(90) / 2], colour)


def text(
    surface: Surface,
    words: str,
    size: float,
    colour: Rgb = TEXT,
    face: str = "plain",
    limit: float = 4000,
    opacity: float = 1,
    **place: Point,
) -> Rect:
    """`place` is one of a Rect's points, such as `center=(x, y)`. Words wider than `limit` lose their middle."""
    sprite = _text_sprite(words, round(min(max(size, 5), 400)), colour, face, int(limit))
    sprite.set_alpha(_alpha(opacity))
    rect = sprite.get_rect(**place)
    surface.blit(sprite, rect)
    return rect


def text_width(words: str, size: float, face: str = "plain") -> int:
    return width_of(_legible(words), round(min(max(size, 5), 400)), face)


def _legible(words: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in words[:300])


@lru_cache(maxsize=512)
def _text_sprite(words: str, size: int, colour: Rgb, face: str, limit: int) -> Surface:
    shown = words = _legible(words)
    kept = len(words)
    while kept and width_of(shown, size, face) > limit:
        kept -= 1
        shown = f"{words[: kept - kept // 3]}…{words[len(words) - kept // 3 :]}"
    if not width_of(shown, size, face):  # SDL refuses to draw what has no width
        shown = " "
    return lettered(shown, size, colour, face)
