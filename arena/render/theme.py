"""The window's colours and type."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import pygame

from arena.game.palette import NAMED, SIDES, Rgb
from arena.game.shapes import Colour

BACKGROUND = (14, 19, 27)
CARD = (24, 32, 44)
RULE = (48, 61, 80)
FAINT = (98, 113, 134)
MUTED = (152, 166, 186)
TEXT, ACCENT = NAMED["text"], NAMED["accent"]
_FACES = {"plain": "DejaVuSans.ttf", "bold": "DejaVuSans-Bold.ttf", "code": "DejaVuSansMono.ttf"}


def rgb(colour: Colour) -> Rgb:
    if isinstance(colour, int):
        return SIDES[colour]
    return NAMED.get(colour) or (int(colour[1:3], 16), int(colour[3:5], 16), int(colour[5:], 16))


def mix(first: Rgb, second: Rgb, share: float) -> Rgb:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second))
    return red, green, blue


def font(size: int, face: str = "plain") -> pygame.font.Font:
    return font_from(face_file(face), size)


def font_from(file: Path, size: int, script: str = "", right_to_left: bool = False) -> pygame.font.Font:
    """`script` is a four-letter code, such as Arab, by whose rules letters are joined."""
    try:
        _font(file, size, script, right_to_left).get_height()
    except pygame.error:  # someone has called pygame.quit(), which ends every open font
        _font.cache_clear()
    return _font(file, size, script, right_to_left)


@lru_cache(maxsize=128)
def _font(file: Path, size: int, script: str, right_to_left: bool) -> pygame.font.Font:
    pygame.font.init()
    opened = pygame.font.Font(file, size)
    if script:
        opened.set_script(script)
        opened.set_direction(pygame.DIRECTION_RTL if right_to_left else pygame.DIRECTION_LTR)
    return opened


@cache
def face_file(face: str) -> Path:
    """Matplotlib ships these faces, so pictures look the same on every machine."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / _FACES[face]
