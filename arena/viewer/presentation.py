"""A knock-out as a run of scenes. Each episode is played when its turn comes, and counts only once it has been seen."""

import logging
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from pygame import Surface

from arena.game.shapes import Shape
from arena.gp.programs import Program
from arena.leagues.knockout import Contender, KnockOut, Outcome, Tie
from arena.matches.bots.faults import BotError
from arena.matches.recordings import Frame, record
from arena.matches.rules.engine import Engine
from arena.matches.stepping.episode import Episode
from arena.matches.strategies.finding import built_in_strategies
from arena.render.motion import Moment, Still
from arena.viewer.playback import Timeline
from arena.viewer.shows import Entry
from arena.viewer.stage import Stage

log = logging.getLogger("arena")

BRACKET, PLAY, GOAL, RESULT, VERDICT, CHAMPION = "bracket", "play", "goal", "result", "verdict", "champion"
_SECONDS = {BRACKET: 5.0, GOAL: 1.6, RESULT: 2.5, VERDICT: 3.0, CHAMPION: math.inf}
_MOST_GOALS = 12
"""Where an episode has more, scoring is no event, and play does not stop for it."""


class Scene(NamedTuple):
    kind: str
    seconds: float
    draw: Callable[[Stage, float], object]
    """Is given the seconds since the scene began."""


class Presentation:
    """It knows nothing of keys or windows."""

    def __init__(self, engine: Engine, knock_out: KnockOut, title: str, seed: int, speed: float = 1) -> None:
        self.engine, self.knock_out, self.title, self.seed, self.speed = engine, knock_out, title, seed, speed
        self._scenes = self._all_scenes()
        self.scene, self.at = next(self._scenes), 0.0

    @property
    def is_over(self) -> bool:
        return self.scene.kind == CHAMPION

    def tick(self, seconds: float) -> None:
        """The speed is that of play. What is there to be read keeps its time."""
        self.at += seconds * (self.speed if self.scene.kind == PLAY else 1)
        if self.at >= self.scene.seconds:
            self._next_scene()

    def skip(self) -> None:
        """To the end of the episode, or else to the next scene."""
        if not self.is_over:
            was_playing = self.scene.kind in (PLAY, GOAL)
            self._next_scene()
            while was_playing and self.scene.kind in (PLAY, GOAL):
                self._next_scene()

    def _next_scene(self) -> None:
        self.scene, self.at = next(self._scenes), 0.0

    def draw(self, surface: Surface) -> Stage:
        stage = Stage(surface, self.title, self.knock_out)
        self.scene.draw(stage, self.at)
        return stage

    def _all_scenes(self) -> Iterator[Scene]:
        for number, tie in enumerate(self.knock_out.ties):
            yield from self._tie(tie, number)
        winner = self.knock_out.final.winner
        assert winner
        if len(self.knock_out.rounds) > 1:
            yield _scene(BRACKET, lambda stage, _: stage.bracket(None))
        yield _scene(CHAMPION, lambda stage, seconds: stage.champion(winner, seconds))

    def _tie(self, tie: Tie, number: int) -> Iterator[Scene]:
        yield _scene(BRACKET, lambda stage, _: stage.bracket(tie))
        while not tie.winner:
            try:
                timeline, outcome = self._played(tie, number)
            except BotError as error:
                log.warning("%s", error)
                at_fault = len(tie.outcomes) % 2 if tie.by_score else error.seat
                self.knock_out.settle(tie, 1 - at_fault, "by forfeit")
                break
            yield from _episode(tie, timeline, outcome)
            if tie.is_decided:
                self.knock_out.decide(tie)
        if tie is not self.knock_out.final:
            yield _scene(VERDICT, lambda stage, _: stage.verdict(tie))

    def _played(self, tie: Tie, number: int) -> tuple[Timeline, Outcome]:
        """The rivals change ends between episodes, as in a league, but keep their colours."""
        pair = [rival for rival in tie.rivals if rival]
        index, turn = divmod(len(tie.outcomes), 2) if tie.by_score else (len(tie.outcomes), 0)
        if tie.by_score:
            pair = [pair[turn], self._common_opponent(tie, index)]
        episode = Episode(self.engine, [one.player for one in pair], self.seed + number, index)
        recording = record(episode, [one.name for one in pair])
        if episode.rotation != turn:
            frames = map(_with_sides_exchanged, recording.frames)
            recording = replace(recording, names=recording.names[::-1], notes=recording.notes[::-1], frames=frames)
        timeline = Timeline(Entry(recording))
        while not timeline.over:
            timeline.record()
        if not tie.by_score:
            return timeline, Outcome(timeline.stills[-1].frame.winner)
        earned = episode.scores[episode.rotation]
        return timeline, Outcome(turn, (0, earned) if turn else (earned, 0))

    def _common_opponent(self, tie: Tie, index: int) -> Contender:
        """The other contenders in turn, or the rivals' own strategies if there are none. A bot could fail."""
        strategies = [one for one in self.knock_out.contenders if isinstance(one.player, Program)]
        if pool := [one for one in strategies if all(one is not rival for rival in tie.rivals)] or strategies:
            return pool[index % len(pool)]
        strategy = built_in_strategies(self.engine, self.engine.roles[0].name)["random"]
        return Contender(strategy.name, 0, strategy.compile(self.engine))


def _scene(kind: str, draw: Callable[[Stage, float], object]) -> Scene:
    return Scene(kind, _SECONDS[kind], draw)


def _episode(tie: Tie, timeline: Timeline, outcome: Outcome) -> Iterator[Scene]:
    number, pace, start = len(tie.outcomes) + 1, timeline.recording.pace, 0

    def play(first: int, last: int, stage: Stage, seconds: float) -> None:
        stage.match(tie, number, timeline.moment(min(first + seconds * pace, last)))

    def celebrate(step: int, side: int, stage: Stage, seconds: float) -> None:
        panel = stage.match(tie, number, _as_it_went_in(timeline, step))
        stage.goal(panel, side, timeline.recording.names[side], seconds)

    for step, side in _goals(timeline):
        yield Scene(PLAY, (step - start) / pace, partial(play, start, step))
        yield _scene(GOAL, partial(celebrate, step, side))
        start = step
    if start < timeline.last:
        yield Scene(PLAY, (timeline.last - start) / pace, partial(play, start, timeline.last))
    tie.outcomes.append(outcome)
    # Where scores decide, being ahead is no win, so the episode's winner is not named.
    end = _as_it_went_in(timeline, timeline.last) if tie.by_score else timeline.moment(timeline.last)
    yield _scene(RESULT, lambda stage, _: stage.match(tie, number, end))


def _goals(timeline: Timeline) -> list[tuple[int, int]]:
    """Steps and sides. A step at which both sides gain is nobody's goal."""
    moments = timeline.scoring_moments()
    goals = [(step, side) for step, side in moments if (step, 1 - side) not in moments] if len(moments) < 100 else []
    return goals if len(goals) <= _MOST_GOALS else []


def _as_it_went_in(timeline: Timeline, step: int) -> Moment:
    """The new score, over the field of the step before if this one already shows the kick-off."""
    scored = timeline.stills[step]
    if not scored.jumped:
        before, shapes = timeline.moment(step), scored.frame.shapes
    else:
        before, shapes = timeline.moment(step - 1), timeline.stills[step - 1].frame.shapes
    frame = replace(scored.frame, shapes=shapes, over=False, winner=None)
    earlier = before.past[:-1]
    return Moment(timeline.recording, [*earlier, Still(frame, timeline.recording, earlier[-1] if earlier else None)])


def _with_sides_exchanged(frame: Frame) -> Frame:
    winner = None if frame.winner is None else 1 - frame.winner
    return replace(
        frame, shapes=tuple(map(_recoloured, frame.shapes)), scoreboard=frame.scoreboard[::-1], winner=winner
    )


def _recoloured(shape: Shape) -> Shape:
    changes: dict[str, Any] = {}
    if (colour := getattr(shape, "colour", None)) in (0, 1):
        changes["colour"] = 1 - colour
    if shape.player:
        changes["player"] = 1 - shape.player[0], shape.player[1]
    return replace(shape, **changes) if changes else shape
