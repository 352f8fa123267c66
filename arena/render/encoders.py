"""Writes pictures to GIF, MP4 and PNG one at a time, so that memory does not grow with a clip's length."""

import subprocess
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, product
from pathlib import Path
from typing import IO

import numpy as np
import pygame
from PIL import GifImagePlugin, Image

from arena.errors import ArenaError
from arena.render.theme import ACCENT, BACKGROUND, MUTED, NAMED, SIDES, TEXT, mix

Pictures = Iterator[pygame.Surface]

_UNCHANGED = 255
"""The GIF's transparent colour, through which the frame before shows."""


def image_of(picture: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", picture.size, pygame.image.tobytes(picture, "RGB"))


def write_png(pictures: Pictures, file: IO[bytes]) -> None:
    image_of(next(pictures)).save(file, "PNG")


def write_gif(pictures: Pictures, file: IO[bytes], rate: int, sides: int = 2) -> None:
    """Each frame stores only the pixels that changed. FFmpeg writes the same file, but more slowly."""
    images = map(image_of, pictures)
    first = next(images)
    palette, before = _palette(first, sides), None
    for number, image in enumerate(chain([first], images)):
        frame = image.quantize(palette=palette, dither=Image.Dither.NONE)
        now, corner = np.asarray(frame), (0, 0)
        if before is None:
            frame.putpalette([*(palette.getpalette() or [])[: 3 * _UNCHANGED], 0, 0, 0])
            file.writelines(GifImagePlugin.getheader(frame, info={"loop": 0, "optimize": False})[0])
        else:
            frame, corner = _changes(before, now)
        hundredths = 100 * (number + 1) // rate - 100 * number // rate
        chunks = GifImagePlugin.getdata(frame, corner, duration=10 * hundredths, transparency=_UNCHANGED, disposal=1)
        file.writelines(chunks)
        chunks.clear()  # Pillow's list would otherwise wait for the cycle collector
        before = now
    file.write(b";")


def _changes(before: np.ndarray, now: np.ndarray) -> tuple[Image.Image, tuple[int, int]]:
    """The smallest patch that turns one frame into the next, and its top left corner."""
    changed = now != before
    left, top, right, bottom = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
    patch = np.s_[top:bottom, left:right]
    return Image.fromarray(np.where(changed[patch], now[patch], _UNCHANGED)), (left, top)


def _palette(first: Image.Image, sides: int) -> Image.Image:
    """The first picture's colours, the shades of trails and words to come, and a coarse cube for all else."""
    inks, grounds = (*SIDES[: max(sides, 2)], TEXT, ACCENT), (NAMED["field"], BACKGROUND)
    steps = 8 if sides <= 4 else 4  # to leave room for the picture's own colours
    colours: list[tuple[int, ...]]
    colours = [mix(ground, ink, step / steps) for ground in grounds for ink in inks for step in range(steps + 1)]
    colours += [*NAMED.values(), MUTED, *product((0, 85, 170, 255), repeat=3)]
    own = first.quantize(_UNCHANGED - len(colours), Image.Quantize.MAXCOVERAGE).getpalette() or []
    values = [*chain.from_iterable(colours), *own]
    palette = Image.new("P", (1, 1))
    palette.putpalette((values + [0] * 3 * _UNCHANGED)[: 3 * _UNCHANGED])
    return palette


def write_mp4(pictures: Pictures, path: Path, rate: int) -> None:
    """H.264 needs even sides, so an odd one gains a pixel."""
    import imageio_ffmpeg

    first = next(pictures)
    padding = ["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=0x{:02x}{:02x}{:02x}".format(*BACKGROUND)]
    quality = ["-preset", "veryfast", "-crf", "20", "-movflags", "+faststart", "-f", "mp4"]
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "{}x{}".format(*first.size), "-r", str(rate), "-i", "-"]
    codec = ["-vcodec", "libx264", "-pix_fmt", "yuv420p"]
    # imageio_ffmpeg's own writer ignores FFmpeg's exit code, so on a full disk an empty file would pass for a clip.
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-y", "-v", "quiet", *source, *codec, *padding, *quality]
    ffmpeg = subprocess.Popen([*command, path.resolve()], stdin=subprocess.PIPE)
    with suppress(BrokenPipeError), ffmpeg:  # the pipe breaks if FFmpeg stops
        assert ffmpeg.stdin is not None
        for picture in chain([first], pictures):
            ffmpeg.stdin.write(pygame.image.tobytes(picture, "RGB"))
    if ffmpeg.wait():
        raise ArenaError(f"FFmpeg stopped while writing in {path.parent.resolve()}. Is the disk full?")
