import math

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena import Box, Disc, Line, Text
from arena.game.shapes import plain
from arena.matches.recordings import Frame, Recording
from arena.render import pen, theme
from arena.render.film import pictures, scenes
from arena.render.motion import moments


def recording(steps, scores=None):
    scores = scores or [0] * len(steps)
    frames = [
        Frame(n, tuple(map(plain, shapes)), (scores[n], 0), n == len(steps) - 1) for n, shapes in enumerate(steps)
    ]
    return Recording(("a", "b"), ("", ""), (-1, -1, 1, 1), 10, frames)


def player(x, y=0.0, number=0):
    return Disc((x, y), 0.04, 0, player=(0, number))


def first_picture(shapes):
    recordings = [recording([shapes])]
    return pygame.surfarray.array3d(next(pictures(recordings, scenes(recordings, 10), 300)))


def test_bodies_glide_with_their_labels_but_not_with_their_squares():
    square = Box((0, 0), (1, 1))
    steps = [[square, player(x), Text((x, 0), "7")] for x in (0, 0.1)]
    quarter = list(moments(recording(steps), 0.25))[1]
    assert [shape.centre[0] for shape in quarter.shapes()] == pytest.approx([0, 0.025, 0.025])


def test_a_kick_off_breaks_every_trail_and_nothing_glides_across_it():
    steps = [[player(x), player(y, number=1)] for x, y in [(0.8, 0), (0.9, 0.02), (0, 0.04), (0.1, 0.06)]]
    *_, crossing, _, _, last = moments(recording(steps, [0, 0, 1, 1]), 0.5)
    assert [shape.centre[0] for shape in crossing.shapes()] == [0.9, 0.02]
    assert [path[-1][0][0] for _, path in last.trails()] == [0, 0.04]


def test_the_camera_holds_still_and_marks_a_player_far_outside():
    field = Box((0, 0), (1, 1), "field")
    alone, far = first_picture([field]), first_picture([field, player(500)])
    xs, _ = np.nonzero((alone != far).any(axis=2))
    assert len(xs) > 10 and xs.min() > 270


@pytest.mark.parametrize("radius", [3.3, 20, 100])
def test_a_disc_covers_its_true_area_with_a_soft_edge(radius):
    surface = pygame.Surface((240, 240))
    pen.disc(surface, (120.25, 119.5), radius, (255, 255, 255))
    cover = pygame.surfarray.array_red(surface) / 255
    assert cover.sum() == pytest.approx(math.pi * radius**2, rel=0.03)
    assert ((cover > 0.1) & (cover < 0.9)).sum() > 2 * radius


def test_a_slanted_line_covers_its_true_area():
    surface = pygame.Surface((400, 400))
    pen.line(surface, (20, 20), (320, 245), (255, 255, 255), 3)
    assert pygame.surfarray.array_red(surface).sum() / 255 == pytest.approx(375 * 3 + math.pi * 1.5**2, rel=0.02)


@pytest.mark.parametrize(
    "sight",  # Machado, Oliveira and Fernandes (2009), at full severity
    [
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ],
    ids=["protanopia", "deuteranopia", "tritanopia"],
)
def test_colour_blind_viewers_tell_the_sides_from_each_other_and_the_field(sight):
    linear = (np.array([*theme.SIDES[:2], theme.NAMED["field"]]) / 255) ** 2.2
    seen = np.clip(linear @ np.transpose(sight), 0, 1) ** (1 / 2.2)
    assert min(np.linalg.norm(seen[a] - seen[b]) for a, b in [(0, 1), (0, 2), (1, 2)]) > 0.5


numbers = st.floats(-2, 2) | st.floats()
points = st.tuples(numbers, numbers)
extras = {"opacity": numbers, "player": st.sampled_from([None, (0, 0), (1, 5)]), "trail": st.booleans()}
shapes = (
    st.builds(Disc, points, numbers, outline=numbers, **extras)
    | st.builds(Box, points, points, outline=numbers, **extras)
    | st.builds(Line, points, points, width=numbers, **extras)
    | st.builds(Text, points, st.text(max_size=5), numbers, **extras)
)


@settings(max_examples=120)
@given(st.lists(st.lists(shapes, max_size=4), min_size=1, max_size=3))
def test_no_shape_breaks_the_picture_or_spills_out_of_the_field(steps):
    recordings = [recording(steps)]
    for picture in pictures(recordings, scenes(recordings, 20, seconds=0.25), 200):
        assert (pygame.surfarray.array3d(picture)[0] == theme.BACKGROUND).all()
