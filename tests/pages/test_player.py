"""The match player, in a real browser."""

import base64
import io
import json
import sys
import zlib
from types import SimpleNamespace

import numpy as np
import pytest
from browsers import PHONE
from PIL import Image
from viewer_games import sliders

import arena
from arena.game.shapes import Disc, plain
from arena.matches.recordings import Frame, Recording
from arena.pages import player as packing
from arena.pages.player import Packed, pack, players
from arena.viewer.finding import find_show

PLAYER = "document.querySelector('arena-player')"
MATCHES = [
    ("soccer", "champion", "chaser"),
    ("connect-four", "greedy", "blocker"),
    ("predator-prey", "chaser", "fleer"),
    ("pursuit", "chaser", "fleer"),
]


def recording_of(*match):
    return find_show(*match, seed=1).entries(1)[0].recording


def race(scores):
    """A disc that moves to the right, with these scores at its steps."""
    last = len(scores) - 1
    frames = [
        Frame(step, (plain(Disc((step / 100, 0), 0.1, 0, player=(0, 0))),), score, step == last, 1)
        for step, score in enumerate(scores)
    ]
    return Recording(("Ann", "Bo"), ("", ""), (-1, -1, 1, 1), 10, frames)


@pytest.fixture
def show(visit, tmp_path):
    """Opens a piece of HTML, or a packed episode, paused at its start."""

    def open_paused(what, **settings):
        html = players([what]) if isinstance(what, Packed) else what
        (tmp_path / "page.html").write_text(f'<!doctype html><meta charset="utf-8">{html}', encoding="utf-8")
        page = visit(tmp_path / "page.html", reduced_motion="reduce", **settings)
        page.wait_for_function("[...document.querySelectorAll('arena-player')].every(player => player.episode)")
        return page

    return open_paused


def seek(page, time):
    page.get_by_label("Time").fill(str(time))


def time_of(page):
    return page.evaluate(f"{PLAYER}.time")


@pytest.mark.parametrize("match", [*MATCHES, "sliders"], ids=lambda match: match[0])
def test_it_draws_what_the_window_draws(show, tmp_path, match):
    import pygame

    from arena.render.field import Camera, draw_field
    from arena.render.motion import moments

    match = (sliders(tmp_path), "eager", "shy") if match == "sliders" else match
    page = show(pack(recording_of(*match)))
    for number, moment in enumerate(moments(recording_of(*match), 1.25)):
        time = moment.frame.step + moment.blend
        shapes = page.evaluate(f"time => {PLAYER}.episode.shapesAt(time)", time)
        places = [getattr(shape, "centre", None) or shape.start for shape in moment.shapes()]
        grid = page.evaluate(f"{PLAYER}.episode.span") / 8192
        np.testing.assert_allclose([(shape["x"], shape["y"]) for shape in shapes], places, atol=grid)
        if number == 5:
            compared = time, moment
        if number == 40:
            break

    seek(page, round(compared[0], 2))
    address = page.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    drawn = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))
    surface = pygame.Surface(drawn.size)
    camera = Camera(moment.recording.view, surface.get_rect())
    draw_field(surface, camera, compared[1])
    on_black = np.array(Image.alpha_composite(Image.new("RGBA", drawn.size, "black"), drawn))[..., :3]
    differs = np.abs(on_black.astype(int) - pygame.surfarray.array3d(surface).swapaxes(0, 1)).max(axis=2) > 12
    assert differs.sum() < 0.05 * camera.rect.width * camera.rect.height  # edges are smoothed differently


def test_no_goal_or_winner_shows_before_it_happens(show):
    page = show(pack(race([(0, 0)] * 5 + [(1, 0)] * 5 + [(1, 1)] * 5 + [(1, 2)])))
    for time, scores, result in [
        (4.9, "00", ""),
        (5, "10", ""),
        (15, "12", "Winner: Bo"),
        (10, "11", ""),
        (0, "00", ""),
    ]:
        seek(page, time)
        assert page.locator(".score").all_text_contents() == list(scores)
        assert page.locator(".goals i").count() == sum(map(int, scores))
        assert page.locator(".result").text_content() == result


def test_pause_speed_and_keys(show):
    page = show(pack(race([(0, 0)] * 1000)))
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.get_by_label("Play", exact=True).click()
    page.clock.run_for(1000)
    assert time_of(page) == pytest.approx(10, abs=0.5)
    page.get_by_label("Speed").select_option("4")
    page.clock.run_for(1000)
    page.get_by_label("Pause").click()
    page.clock.run_for(1000)
    assert time_of(page) == pytest.approx(50, abs=1.5)

    page.locator("arena-player").focus()
    for key, time in [("Home", 0), ("ArrowRight", 1), ("End", 999), ("ArrowLeft", 998)]:
        page.keyboard.press(key)
        assert time_of(page) == time
    page.keyboard.press("Space")
    page.clock.run_for(1000)
    assert (time_of(page), page.locator(".clock").text_content()) == (999, "1:39")
    page.get_by_label("Play again").click()
    assert time_of(page) == 0


def test_a_finger_scrubs(show):
    page = show(pack(race([(0, 0)] * 101)), size=PHONE)
    page.get_by_label("Time").tap()
    assert time_of(page) == pytest.approx(50, abs=2)


def test_more_than_two_sides(show):
    stored = json.loads(zlib.decompress(base64.b64decode(pack(race([(0, 0), (1, 2)])).text)))
    stored |= {"names": list("abc"), "notes": [""] * 3, "winner": 2}
    stored["frames"] = [[*frame[:2], 7 * step, *frame[2:]] for step, frame in enumerate(stored["frames"])]
    page = show(Packed(base64.b64encode(zlib.compress(json.dumps(stored).encode())).decode(), 2, True))
    seek(page, 1)
    assert page.locator(".side").all_text_contents() == ["a1", "b2", "c7"]
    assert page.locator(".result").text_content() == "Winner: c"


def test_a_long_episode_stops_at_the_limit_and_names_no_winner(show, monkeypatch):
    monkeypatch.setattr(packing, "MAX_SHAPES", 6)
    page = show(pack(race([(0, 0)] * 50)))
    page.locator("arena-player").press("End")
    assert (time_of(page), page.locator(".result").text_content()) == (5, "The recording stops here")


def test_an_exported_page_plays_by_itself_and_keeps_names_as_text(cli, visit, tmp_path):
    name = "</script><img src=x onerror=alert(1)>李"
    strategy = arena.Strategy(game="sliders", name=name, program={"push": "1 + 0 * 7654321"})
    arena.watch(sliders(tmp_path), strategy, "shy", export="a.html", speed=3)
    page = visit(tmp_path / "a.html")
    page.get_by_text(f"Winner: {name}").wait_for()
    assert page.locator(".name").all_text_contents() == [name, "shy"]
    assert (page.locator("img").count(), page.get_by_label("Speed").input_value()) == (0, "3")
    packed = page.locator("arena-player").get_attribute("data-episode")
    assert b"7654321" not in (tmp_path / "a.html").read_bytes() + zlib.decompress(base64.b64decode(packed))


def test_exporting_a_page_checks_its_flags(cli, tmp_path):
    export = "watch", sliders(tmp_path), "eager", "shy", "--export", "a.html"
    assert "Leave out --width" in cli(*export, "--width", 300).err
    assert cli(*export, "--seconds", 0.5).code == 0
    assert "--overwrite" in cli(*export).err


def test_a_notebook_shows_matches_in_any_number_of_cells(show, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: SimpleNamespace(kernel=None)))
    cells = [arena.watch(sliders(tmp_path), "eager", rival)._repr_html_() for rival in ("shy", "random")]
    assert show("".join(cells)).locator(".name").all_text_contents() == ["eager", "shy", "eager", "random"]
