import subprocess
import sys

import numpy as np
import pygame
import pytest

from arena.matches.rules.engine import engine_of
from arena.matches.stepping.episode import Episode
from arena.matches.strategies.finding import find_strategy
from arena.render.clips import pixels_of


@pytest.mark.parametrize("reopened", [False, True])
@pytest.mark.parametrize("module", [pygame, pygame.font])
def test_drawing_goes_on_after_someone_else_quits_pygame(module, reopened):
    engine = engine_of("connect-four")
    episode = Episode(engine, [find_strategy("random", engine, engine.roles[0].name).compile(engine)] * 2, seed=1)
    before = pixels_of(episode, ["a", "b"])
    module.quit()
    if reopened:
        pygame.font.init()
    np.testing.assert_array_equal(pixels_of(episode, ["a", "b"]), before)
    assert (pixels_of(episode, [f"new {module.__name__} {reopened}", "b"]) != before).any()


@pytest.mark.parametrize("source", ["", "from pygame.base import nothing"], ids=["replaced", "broken"])
def test_another_pygame_in_the_place_of_pygame_ce_gets_the_fix(tmp_path, source):
    (tmp_path / "pygame").mkdir()
    (tmp_path / "pygame" / "__init__.py").write_text(source)
    command = [sys.executable, "-m", "arena", "watch", "soccer-final", "--export", "a.png"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == 2 and "Traceback" not in finished.stderr
    assert "pip install pygame-ce" in " ".join(finished.stderr.split())
