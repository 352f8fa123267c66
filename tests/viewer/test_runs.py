import shutil

import pygame
import pytest
from PIL import Image
from viewer_games import Window

import arena
from arena.coevolution import demo
from arena.matches.strategies.game_runs import GameRun


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "chase"
    arena.evolve("predator-prey", options={"steps": 20}, generations=9, population=16, seed=1, threads=1, out=folder)
    return folder


def names(window):
    return [timeline.recording.names for timeline in window.playback.timelines]


def test_stages_share_a_start_and_an_opponent(run):
    window = Window(run, generations=[1, 4, 9], opponent="fleer")
    assert names(window) == [(f"generation {g}", "fleer") for g in (1, 4, 9)]
    assert len({timeline.stills[0].frame.shapes for timeline in window.playback.timelines}) == 1
    assert window.playback.timelines[1].entry.strategies[0].program == GameRun(run).champion("predator", 4).program
    window.press(pygame.K_o)
    assert names(window)[0][1] != "fleer"
    window.press(pygame.K_s)
    assert [pair[1] for pair in names(window)] == ["generation 1", "generation 4", "generation 9"]


def test_any_generation_meets_any_other(run):
    window = Window(f"{run}@3")
    assert names(window) == [("generation 3", "generation 9")]
    chart = window.viewer.browser.chart
    window.send(pygame.MOUSEBUTTONDOWN, pos=(chart.x_of(9), chart.plot.centery), button=1)
    window.send(pygame.MOUSEMOTION, pos=(chart.x_of(2), chart.plot.centery))
    window.send(pygame.MOUSEBUTTONUP, pos=(0, 0), button=1)
    window.press(pygame.K_LEFTBRACKET, pygame.K_LEFTBRACKET)
    assert names(window) == [("generation 3", "generation 1")]
    window.press(pygame.K_1)
    assert len(names(window)) > 1


def test_an_unfinished_run_is_followed(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "growing", ignore=shutil.ignore_patterns("champions"))
    log = copy / "generations.jsonl"
    whole = log.read_bytes()
    log.write_bytes(b"".join(whole.splitlines(keepends=True)[:2])[:-9])  # its second line is half written
    window = Window(copy)
    assert names(window)[0][0] == "generation 1"
    log.write_bytes(whole)
    window.wait(0.05)
    assert window.viewer.browser.chart.curves.generations[-1] == 9
    window.press(pygame.K_n)
    assert names(window)[0][0] == "generation 9"


def test_a_run_exports_and_refuses_what_it_lacks(cli, run):
    assert cli("watch", run, "--export", "run.png", "--width", 640).code == 0
    assert Image.open("run.png").width == 640
    assert "no generation 10" in cli("watch", f"{run}@10", "--export", "x.png").err
    assert "Did you mean 'duel'" in cli("watch", run, "--view", "dual").err


def test_the_demo_runs_twice_and_says_where_its_gif_is(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(demo, "GENERATIONS", 1)
    for number in (1, 2):
        finished = cli("demo", "--seed", 1)
        gif = tmp_path / "runs" / f"demo-{number}" / "demo.gif"
        assert finished.code == 0 and str(gif.relative_to(tmp_path)) in finished.out
        assert Image.open(gif).n_frames > 100
    assert "--overwrite" in cli("demo", "--out", gif.parent).err
