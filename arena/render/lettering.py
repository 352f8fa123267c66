"""Draws words in any script. What Arena's own typeface lacks comes from the fonts that the system has."""

import logging
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import pygame
from pygame import Surface

from arena.render.theme import Rgb, face_file, font, font_from

log = logging.getLogger("arena")

_Run = tuple[Path, str, bool, str]
"""A font, a script, whether that goes from right to left, and a stretch of text."""

_ANY_SCRIPT = ("Zyyy", "Zinh", "Zzzz")
"""Spaces, digits, signs and marks, which go with the letters around them."""


def width_of(words: str, size: int, face: str) -> int:
    if _is_simple(words):
        return font(size, face).size(words)[0]
    return sum(run_font.size(run)[0] for run_font, run in _runs(words, size, face))


def lettered(words: str, size: int, colour: Rgb, face: str) -> Surface:
    """It is as high as a line of the face, whatever the words, and they must have some width."""
    own = font(size, face)
    if _is_simple(words):
        return own.render(words, True, colour)
    # Other scripts reach further above and below the line, so there is the same room to spare at both ends.
    spare, x = size // 3, 0
    sheet = Surface((width_of(words, size, face), own.get_height() + 2 * spare), pygame.SRCALPHA)
    sheet.fill((*colour, 0))
    for run_font, run in _runs(words, size, face):
        if run_font.size(run)[0]:
            x += sheet.blit(run_font.render(run, True, colour), (x, spare + own.get_ascent() - run_font.get_ascent())).w
    return sheet


def _is_simple(words: str) -> bool:
    """Latin, Greek, Cyrillic and common signs need neither another font nor the time that it takes to look for one."""
    return words.isascii() or all(ord(letter) < 0x500 or 0x2000 <= ord(letter) < 0x2300 for letter in words)


def _runs(words: str, size: int, face: str) -> list[tuple[pygame.font.Font, str]]:
    return [(font_from(file, size, script, is_rtl), run) for file, script, is_rtl, run in _plan(words, face)]


@lru_cache(maxsize=1024)
def _plan(words: str, face: str) -> list[_Run]:
    """In the order of the screen, from left to right."""
    from fontTools.unicodedata import script, script_horizontal_direction

    kinds: list[tuple[Path, str, bool]] = []
    for letter in words:
        own_script, is_digit = script(letter), unicodedata.bidirectional(letter) in ("EN", "AN")
        if kinds and own_script in _ANY_SCRIPT and not is_digit and _has(kinds[-1][0], letter):
            kinds.append(kinds[-1])
        else:
            before = kinds[-1][0] if kinds and kinds[-1][1] == own_script else None
            file = before if before and _has(before, letter) else _file_with(letter, face)
            kinds.append((file, own_script, not is_digit and script_horizontal_direction(own_script, "LTR") == "RTL"))
    runs: list[_Run] = []
    for (file, own_script, is_rtl), pairs in groupby(zip(kinds, words), lambda pair: pair[0]):
        runs.append((file, own_script, is_rtl, "".join(letter for _, letter in pairs)))
    ordered: list[_Run] = []
    for is_rtl, group in groupby(runs, lambda run: run[2]):
        stretch = list(group)
        ordered += _turned(stretch) if is_rtl else stretch
    return ordered


def _turned(stretch: list[_Run]) -> list[_Run]:
    """Right-to-left runs in the order of the screen. What follows their last letter stays on the right."""
    file, script, _, last = stretch[-1]
    end = max((place + 1 for place, letter in enumerate(last) if unicodedata.category(letter)[0] in "LM"), default=0)
    return [(file, script, True, last[:end]), *stretch[-2::-1], (file, "Zyyy", False, last[end:])]


@cache
def _file_with(letter: str, face: str) -> Path:
    own = face_file(face)
    if _has(own, letter):
        return own
    for file in _system_fonts(face == "bold"):
        if _has(file, letter):
            return file
    _warn_of_missing_font()
    return own


@cache
def _warn_of_missing_font() -> None:
    log.warning("No font on this computer has some of these letters, so they show as boxes. Install the Noto fonts.")


@cache
def _system_fonts(bold: bool) -> list[Path]:
    """Upright sans-serif faces of the wanted weight come first."""
    from matplotlib.font_manager import findSystemFonts

    def order(file: Path) -> tuple[object, ...]:
        name = file.stem.lower()
        return (
            "italic" in name or "oblique" in name,
            "serif" in name,
            ("bold" in name) != bold,
            "sans" not in name,
            name,
        )

    # LastResort has a box for every letter.
    return sorted((Path(file) for file in findSystemFonts() if "lastresort" not in file.lower()), key=order)


def _has(file: Path, letter: str) -> bool:
    opened = _opened(file)
    return bool(opened and opened.get_char_index(ord(letter)))


@lru_cache(maxsize=32)
def _opened(file: Path) -> Any:
    """None for a damaged font, and for one of pictures at a fixed size."""
    from matplotlib.ft2font import FT2Font

    with suppress(OSError, RuntimeError):
        opened = FT2Font(str(file))
        return opened if opened.scalable else None
    return None
