"""What lies between two steps: where shapes are, and the paths that they came by."""

import math
from collections import Counter, deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from arena.game.shapes import Box, Disc, Shape, Text
from arena.matches.recordings import Frame, Recording

Body = Disc | Box | Text
Place = tuple[float, float]

_TRAIL_SECONDS = 0.6
_JUMP_RADII, _JUMP_SHARE = 5.0, 0.06
"""A move is a jump if it is longer than this many of the largest body's radii, and than this share of the view."""


def radius_of(body: Body) -> float:
    if isinstance(body, Box):
        return min(map(abs, body.size)) / 2
    return abs(body.radius if isinstance(body, Disc) else body.height / 2)


def place_of(body: Body) -> Place:
    x, y = body.centre
    return x, y


class Still:
    """A frame, with its players and trailed shapes told apart so that they can be followed into the next."""

    def __init__(self, frame: Frame, recording: Recording, before: "Still | None") -> None:
        self.frame = frame
        self.bodies: dict[Hashable, Body] = {}
        seen: Counter[Hashable] = Counter()
        for shape in frame.shapes:
            if (shape.player or shape.trail) and isinstance(shape, Body):
                seen[shape.player] += 1
                self.bodies[shape.player, seen[shape.player]] = shape
        self.jumped = set(self.bodies) if before is None else self._jumps(before, recording)
        """The bodies that did not travel here from the frame before."""

    def _jumps(self, before: "Still", recording: Recording) -> set[Hashable]:
        span = max(recording.view[2] - recording.view[0], recording.view[3] - recording.view[1])
        longest = max([_JUMP_SHARE * span, *(_JUMP_RADII * radius_of(body) for body in self.bodies.values())])
        jumped = {
            key
            for key, body in self.bodies.items()
            if key in before.bodies and math.dist(place_of(body), place_of(before.bodies[key])) > longest
        }
        if jumped and self.frame.scoreboard != before.frame.scoreboard:  # a kick-off moves even those near their spots
            return set(self.bodies)
        return jumped | (self.bodies.keys() - before.bodies.keys())


def trail_steps(recording: Recording) -> int:
    return min(max(round(_TRAIL_SECONDS * recording.pace), 2), 30)


@dataclass(frozen=True)
class Moment:
    """A time `blend` of the way from the last of `past` to `coming`."""

    recording: Recording
    past: Sequence[Still]
    coming: Still | None = None
    blend: float = 0.0

    @property
    def frame(self) -> Frame:
        return self.past[-1].frame

    def shapes(self) -> Sequence[Shape]:
        """Bodies glide, and so does any other shape on a body's centre, such as its number or a halo."""
        if self.coming is None or not self.blend:
            return self.frame.shapes
        bodies = self.past[-1].bodies
        own = {id(body): self.place(key) for key, body in bodies.items()}
        carried = {body.centre: own[id(body)] for body in bodies.values()}
        shapes = []
        for shape in self.frame.shapes:
            if isinstance(shape, Body) and shape.centre in carried:
                if id(shape) in own:
                    shape = replace(shape, centre=own[id(shape)])
                elif shape not in self.coming.frame.shapes:  # or else it is the square that the body stands on
                    shape = replace(shape, centre=carried[shape.centre])
            shapes.append(shape)
        return shapes

    def place(self, key: Hashable) -> Place:
        x, y = place_of(self.past[-1].bodies[key])
        if self.coming is None or key not in self.coming.bodies or key in self.coming.jumped:
            return x, y
        next_x, next_y = place_of(self.coming.bodies[key])
        return x + (next_x - x) * self.blend, y + (next_y - y) * self.blend

    def trails(self) -> Iterator[tuple[Body, list[tuple[Place, float]]]]:
        """Each body, with its places from now backwards and their ages from 0 to 1."""
        steps = trail_steps(self.recording)
        for key, body in self.past[-1].bodies.items():
            path = [(self.place(key), 0.0)]
            for age, still in enumerate(reversed(self.past)):
                (x, y), (last_x, last_y) = place_of(still.bodies[key]), path[-1][0]
                spare = max(age + self.blend - steps, 0)  # the tail shrinks smoothly into its last step
                path.append(((x + (last_x - x) * spare, y + (last_y - y) * spare), min((age + self.blend) / steps, 1)))
                if key in still.jumped or age >= steps:
                    break
            if body.player is None or key == (body.player, 1):
                yield body, path


def stills(recording: Recording) -> Iterator[Still]:
    still = None
    for frame in recording.frames:
        yield (still := Still(frame, recording, still))


def moments(recording: Recording, steps_apart: float) -> Iterator[Moment]:
    """Evenly spaced, up to and including the end. Only a trail's worth of frames is held."""
    source = stills(recording)
    past = deque([next(source)], maxlen=trail_steps(recording) + 1)
    coming = next(source, None)
    for number in count():
        time = number * steps_apart + 1e-9
        while coming and coming.frame.step <= time:
            past.append(coming)
            coming = next(source, None)
        yield Moment(recording, list(past), coming, time % 1 if coming else 0)
        if coming is None:
            return
