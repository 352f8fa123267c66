"""Plays recordings side by side, off screen."""

from collections.abc import Iterator, Sequence

from pygame import Rect, Surface

from arena.matches.recordings import Recording
from arena.render.chart import Chart, Curves
from arena.render.motion import Moment, moments
from arena.render.panels import arrange, panel_height
from arena.render.theme import BACKGROUND

_LAST_LOOK_SECONDS = 1.5


def scenes(
    recordings: Sequence[Recording], rate: int, speed: float = 1, seconds: float | None = None
) -> Iterator[list[Moment]]:
    """A moment of each recording for each picture. The end stays up long enough to read who won."""
    sources = [moments(recording, recording.pace * speed / rate) for recording in recordings]
    scene = [next(source) for source in sources]
    shown, left = 0, round(_LAST_LOOK_SECONDS * rate)
    while left and (seconds is None or shown < max(seconds * rate, 1)):
        yield scene
        shown += 1
        if all(moment.coming is None for moment in scene):
            left -= 1
        scene = [next(source, moment) for source, moment in zip(sources, scene)]


def pictures(
    recordings: Sequence[Recording], shown: Iterator[list[Moment]], width: int, curves: Curves | None = None
) -> Iterator[Surface]:
    """One surface, drawn again for each scene. Its height is what the layout needs."""
    margin = round(width / 80)
    room = Rect(margin, margin, width - 2 * margin, 0)
    room.height = (
        panel_height(room.width, recordings[0]) if len(recordings) == 1 and not curves else round(0.72 * width)
    )
    layout = arrange(recordings[0], len(recordings), room, curves is not None)
    parts = [panel.rect for panel in layout.panels] + ([layout.chart] if layout.chart else [])
    used = parts[0].unionall(parts)
    surface = Surface((width, used.bottom + margin))
    backdrop = surface.copy()
    backdrop.fill(BACKGROUND)
    if curves and layout.chart:
        Chart(curves, layout.chart).draw(backdrop)
    picture = surface.subsurface(0, max(used.top - margin, 0), width, min(used.height + 2 * margin, surface.height))
    for scene in shown:
        surface.blit(backdrop)
        for panel, moment in zip(layout.panels, scene):
            panel.draw(surface, moment)
        yield picture
