"""What the window is showing, and all that the user can do to it. It knows nothing of keys or pixels."""

from arena.viewer.browser import Browser
from arena.viewer.browsing import RunShow
from arena.viewer.human import Human
from arena.viewer.inspector import Inspector
from arena.viewer.playback import SPEEDS, Playback, Timeline
from arena.viewer.shows import ReplayShow, Show

_REST_SECONDS = 2.5


class Viewer:
    def __init__(self, show: Show, episode: int = 1, speed: float = 1) -> None:
        self.show, self.episode, self.speed = show, episode, speed
        self.paused = self.helping = self.full_screen = self.closed = False
        self.scrubbing = False
        self.inspector: Inspector | None = None
        self.browser = Browser(show, self.load) if isinstance(show, RunShow) else None
        self.humans: list[Human] = []
        self.load()

    def load(self) -> None:
        entries = self.show.entries(self.episode)
        if entries[0].episode and not self.humans:
            self.humans = [Human(entries[0].episode, side) for side in self.show.humans]
        self.playback = Playback(entries, self._ask_humans if self.humans else None)
        if self.inspector:
            self.inspector.panel = min(self.inspector.panel, len(self.playback.timelines) - 1)
        for human in self.humans:
            human.forget()
            self.paused = not human.waits  # real time begins with the first key

    def _ask_humans(self, timeline: Timeline) -> bool:
        episode = timeline.entry.episode
        assert episode
        ready = [human.act(episode) for human in self.humans]
        timeline.snapshots[-1] = episode.snapshot()
        return all(ready)

    @property
    def human(self) -> Human | None:
        """The one whose keys count now."""
        episode = self.playback.timelines[0].entry.episode
        to_move = [human for human in self.humans if episode and human.side == episode.turn]
        return next(iter(to_move or self.humans), None)

    def tick(self, seconds: float) -> None:
        if not (self.paused or self.helping or self.scrubbing):
            self.playback.play(seconds, self.speed)
        if self.playback.rested > _REST_SECONDS and not self.humans:
            self.go_to_episode(1)
        self.playback.read_ahead(0.004)
        if self.browser:
            self.browser.follow()

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def toggle_help(self) -> None:
        self.helping = not self.helping

    def toggle_full_screen(self) -> None:
        self.full_screen = not self.full_screen

    def close(self) -> None:
        self.closed = True

    def back_out(self) -> None:
        """Close whatever was opened last, and in the end the window."""
        if self.helping:
            self.helping = False
        elif self.inspector:
            self.inspector = None
        elif self.full_screen:
            self.full_screen = False
        else:
            self.close()

    def step(self, direction: int) -> None:
        self.paused = True
        self.playback.step(direction)

    def change_speed(self, direction: int) -> None:
        further = [speed for speed in SPEEDS[::direction] if (speed - self.speed) * direction > 0]
        self.speed = further[0] if further else self.speed

    def go_to_episode(self, direction: int) -> None:
        if direction > 0 or self.episode > 1 or isinstance(self.show, ReplayShow):
            self.episode = (self.episode - 1 + direction) % self.show.episodes + 1
        self.load()

    def restart(self) -> None:
        if self.humans:
            self.load()
        else:
            self.playback.seek(0)

    def next_player(self) -> None:
        """A human with team-mates takes over the next. Otherwise the inspector moves on, or closes at the last."""
        if self.human and self.human.role.players > 1:
            self.human.player = (self.human.player + 1) % self.human.role.players
            return
        episode = self.playback.timelines[0].entry.episode
        counts = [seat.role.players for seat in episode.engine.seats] if episode else [1]
        players = [(side, player) for side, count in enumerate(counts) for player in range(count)]
        now = self.inspector
        later = [who for who in players if now is None or who > (now.side, now.player)]
        self.inspector = Inspector(now.panel if now else len(self.playback.timelines) - 1, *later[0]) if later else None

    def inspect(self, panel: int, side: int, player: int) -> None:
        episode = self.playback.timelines[panel].entry.episode
        if side >= len(self.playback.timelines[panel].recording.names):
            return
        if episode is None or 0 <= player < episode.engine.seats[side].role.players:
            self.inspector = Inspector(panel, side, player)
