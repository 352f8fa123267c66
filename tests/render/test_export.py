import gc
import subprocess
import sys
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pygame
import pytest
from PIL import Image
from viewer_games import sliders

from arena import ArenaError
from arena.matches.recordings import Frame
from arena.render.clips import pixels_of
from arena.render.encoders import write_mp4
from arena.render.film import pictures, scenes
from arena.viewer.finding import find_show


def test_a_gif_shows_what_was_drawn_at_the_games_pace(cli):
    match = "soccer", "chaser", "keeper"
    assert cli("watch", *match, "--seed", 3, "--export", "a.gif", "--width", 320, "--seconds", 2, "--fps", 15).code == 0
    recordings = [entry.recording for entry in find_show(*match, seed=3).entries(1)]
    gif, milliseconds = Image.open("a.gif"), 0
    for number, picture in enumerate(pictures(recordings, scenes(recordings, 15, seconds=2), 320)):
        gif.seek(number)
        drawn = pygame.surfarray.array3d(picture).swapaxes(0, 1).astype(int)
        error = np.abs(np.asarray(gif.convert("RGB")) - drawn)
        assert drawn.std() > 10 and error.mean() < 3 and error.max() < 64
        milliseconds += gif.info["duration"]
    assert (gif.n_frames, milliseconds) == (30, 2000)


def test_an_mp4_of_odd_width(cli, tmp_path):
    assert cli("watch", sliders(tmp_path), "eager", "shy", "--export", "a.mp4", "--width", 321, "--fps", 10).code == 0
    facts, *frames = imageio_ffmpeg.read_frames("a.mp4")
    assert facts["size"][0] == 322 and len(frames) == 25
    assert np.frombuffer(frames[5], np.uint8).std() > 10 and frames[0] != frames[9]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.mp4", "sliders.py"]


def test_a_picture_with_awkward_names(tmp_path):
    episode = find_show(sliders(tmp_path), "eager", "shy").entries(1)[0].episode
    pixels = pixels_of(episode, ("<b>\0\n" * 99, ""), 200)
    assert pixels.shape[1:] == (200, 3) and pixels.std() > 10


def test_an_export_holds_only_a_trails_worth_of_frames(tmp_path):
    def frames_alive():
        return sum(type(thing) is Frame for thing in gc.get_objects())

    recordings = [find_show(sliders(tmp_path), "eager", "shy", options={"steps": 1000}).entries(1)[0].recording]
    before = frames_alive()
    held = [frames_alive() - before for scene in scenes(recordings, 2) if scene[0].frame.step == 900]
    assert held and held[0] < 40


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("soccer chaser keeper", "Add --export"),
        ("soccer", "GAME A B"),
        ("soccer chaser", "takes 2 strategies"),
        ("nowhere", "no run folder, replay file"),
        ("soccer chaser keeper --export a.avi", ".gif, .mp4 or .png"),
        ("soccer chaser human --export a.gif", "A human needs the window"),
        ("soccer chaser keeper --export a.gif --width 5", "--width must be from 160"),
        ("soccer chaser keeper --export a.gif --speed nan", "--speed must be"),
        ("soccer chaser keeper --export a.gif --episode 0", "--episode must be from 1"),
        ("soccer chaser keeper --width 500", "Add --export"),
        ("soccer chaser keeper --generation 3", "for watching a run"),
    ],
)
def test_refusals_name_the_fix(cli, arguments, message):
    finished = cli("watch", *arguments.split())
    assert finished.code == 2 and message in finished.err and not list(Path().iterdir())


def test_an_export_is_not_overwritten_unasked(cli, tmp_path):
    Path("a.png").write_text("mine")
    command = "watch", sliders(tmp_path), "eager", "shy", "--export", "a.png"
    assert "--overwrite" in cli(*command).err and Path("a.png").read_text() == "mine"
    assert cli(*command, "--overwrite").code == 0 and np.asarray(Image.open("a.png")).std() > 10


def test_a_bad_colour_is_blamed_on_the_game(cli, tmp_path):
    finished = cli("watch", sliders(tmp_path), "eager", "shy", "--set", "colour=red", "--export", "a.gif")
    assert finished.code == 2 and "sliders.py" in finished.err and "'red'" in finished.err
    assert not Path("a.gif").exists()


def test_evolving_and_recording_never_import_pygame(tmp_path):
    code = (
        "import sys, arena, arena.cli, arena.render.clips;"
        "arena.evolve('sliders.py', generations=1, population=6, episodes=1, threads=1);"
        "arena.play('sliders.py', 'eager', 'shy', replay='a.replay', threads=1);"
        "assert 'pygame' not in sys.modules"
    )
    sliders(tmp_path)
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_short_mp4_on_a_full_disk_is_an_error():
    with pytest.raises(ArenaError, match="disk full"):
        write_mp4(iter([pygame.Surface((16, 16))]), Path("/dev/full"), 25)
