from dataclasses import replace

import pygame
import pytest
from viewer_games import sliders

import arena
from arena.matches.replays import Replay
from arena.render.film import pictures, scenes
from arena.viewer.finding import find_show


def test_a_target_is_shown_as_one_and_not_as_the_other_sides_score(tmp_path):
    path, options = tmp_path / "a.replay", {"tags_to_win": 7, "steps": 40}
    played = arena.play("predator-prey", "chaser", "random", options=options, episodes=1, seed=2, replay=path)
    frames = list(Replay(path).recording(0).frames)
    tags = round(played.scores[0] / 10)
    assert tags > 0 and frames[-1].scoreboard == (tags, 0)
    assert (frames[0].scoreboard_text, frames[-1].scoreboard_text) == ("tags 0 of 7", f"tags {tags} of 7")


def test_words_take_the_place_of_the_numbers(tmp_path):
    recording = find_show(sliders(tmp_path), "eager", "shy").entries(1)[0].recording
    first = next(iter(recording.frames))

    def picture(**changes):
        recordings = [replace(recording, frames=[replace(first, **changes)])]
        return pygame.image.tobytes(next(pictures(recordings, scenes(recordings, 1), 320)), "RGB")

    assert picture(scoreboard=(1, 2)) != picture()
    assert picture(scoreboard=(1, 2), scoreboard_text="lap 1") == picture(scoreboard_text="lap 1")
    assert len({picture(scoreboard_text=words) for words in ("", "lap 1", "lap 2", "\0\n" * 50)}) == 4


def test_words_that_are_not_text_are_blamed_on_the_game(tmp_path):
    path = sliders(tmp_path)
    path.write_text(path.read_text() + "\n    def scoreboard_text(self, state):\n        return 2, 5\n")
    with pytest.raises(arena.GameError, match=r"scoreboard_text\(\) must return text"):
        arena.watch(path, "eager", "shy", export=tmp_path / "a.png")
