"""Time in the window: the frames recorded so far, and where among them the viewer is."""

import math
import time
from collections.abc import Callable

from arena.matches.stepping.episode import StepSnapshot
from arena.render.motion import Moment, Still, stills, trail_steps
from arena.viewer.shows import Entry

SPEEDS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)

Gate = Callable[["Timeline"], bool]
"""Called before each step is played. It may change what players do, or hold the step back by saying False."""


class Timeline:
    """One match, recorded as far as it has been played."""

    def __init__(self, entry: Entry) -> None:
        self.entry, self.recording = entry, entry.recording
        self.stills: list[Still] = []
        self.snapshots: list[StepSnapshot] = []
        self.turns: list[int | None] = []
        self.gains: list[tuple[int, int, float]] = []
        """The step, the side and the size of every rise on the scoreboard."""
        self._source = stills(entry.recording)
        self.record()

    @property
    def last(self) -> int:
        return len(self.stills) - 1

    @property
    def over(self) -> bool:
        return self.stills[-1].frame.over

    def record(self) -> None:
        self.stills.append(next(self._source))
        if self.entry.episode:
            self.snapshots.append(self.entry.episode.snapshot())
            self.turns.append(self.entry.episode.turn)
        before, now = self.stills[max(self.last - 1, 0)].frame.scoreboard, self.stills[-1].frame.scoreboard
        self.gains += [(self.last, side, new - old) for side, (old, new) in enumerate(zip(before, now)) if new > old]

    def scoring_moments(self) -> list[tuple[int, int]]:
        """Steps and sides. Where points trickle in all the time, only rises well above the usual count."""
        usual = sum(gain for *_, gain in self.gains) / len(self.gains) if len(self.gains) > 2 + 0.8 * self.last else 0
        return [(step, side) for step, side, gain in self.gains if gain > 3 * usual]

    def moment(self, at: float) -> Moment:
        step = min(int(at), self.last)
        past = self.stills[max(step - trail_steps(self.recording), 0) : step + 1]
        return Moment(self.recording, past, *((self.stills[step + 1], at - step) if step < self.last else (None, 0)))


class Playback:
    """Matches that share one clock, which counts in steps."""

    def __init__(self, entries: list[Entry], gate: Gate | None = None) -> None:
        self.timelines, self.gate = [Timeline(entry) for entry in entries], gate
        self.at = 0.0
        self.rested = 0.0
        """Seconds spent at the end."""
        self.read_ahead(0.3)

    @property
    def length(self) -> int:
        return max(timeline.last for timeline in self.timelines)

    @property
    def finished(self) -> bool:
        return self.at >= self.length and all(timeline.over for timeline in self.timelines)

    def read_ahead(self, seconds: float) -> None:
        """Long or slow episodes are recorded a little at a time, while they are already on screen."""
        deadline = time.perf_counter() + seconds
        while not self.gate and time.perf_counter() < deadline and self._record_to(self.length + 1):
            pass

    def _record_to(self, step: float) -> bool:
        """Says whether it got there."""
        deadline = time.perf_counter() + 0.1
        while self.length < step:
            unfinished = [timeline for timeline in self.timelines if not timeline.over]
            playing = [timeline for timeline in unfinished if not self.gate or self.gate(timeline)]
            for timeline in playing:
                timeline.record()
            if not playing or time.perf_counter() > deadline:
                return False
        return True

    def seek(self, step: float) -> None:
        self.at, self.rested = min(max(step, 0), self.length), 0

    def step(self, direction: int) -> None:
        target = math.floor(self.at) + 1 if direction > 0 else math.ceil(self.at) - 1
        self._record_to(target)
        self.seek(target)

    def play(self, seconds: float, speed: float) -> None:
        target = self.at + seconds * speed * self.timelines[0].recording.pace
        self._record_to(target)
        self.at = min(target, self.length)
        self.rested += seconds * self.finished
