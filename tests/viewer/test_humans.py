import pygame
import pytest
from viewer_games import Window, sliders

from arena import ArenaError
from arena.tournament.lineups import lineup


def against_random(game, side, **choices):
    return Window(game, *lineup(side, mine="human", theirs="random"), **choices)


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("game", ["soccer", "predator-prey"])
@pytest.mark.parametrize(("key", "direction"), [(pygame.K_LEFT, (-1, 0)), (pygame.K_w, (0, -1))])
def test_arrows_go_their_way_on_screen_from_either_side(game, side, key, direction):
    window = against_random(game, side)
    window.wait(0.2)
    assert window.playback.length == 0
    before = window.pixel_of((side, 0))
    window.send(pygame.KEYDOWN, key=key)
    window.wait(0.25)
    assert (window.pixel_of((side, 0)) - before).normalize().dot(direction) > 0.8


def test_the_mouse_runs_and_kicks_and_tab_changes_player():
    window = against_random("soccer", 1, mates="chaser")
    window.press(pygame.K_TAB)
    target = tuple(window.pixel_of((1, 1)) - (100, 0))
    for button in (1, 3):
        window.send(pygame.MOUSEBUTTONDOWN, pos=target, button=button)
    window.wait(0.05)
    snapshot = window.timeline.snapshots[0]
    for action in snapshot.actions(1, 1).values():
        assert tuple(action) == pytest.approx((1, 0), abs=0.01)  # left on screen is forward for side 1
    assert tuple(snapshot.actions(1, 0)["move"]) == pytest.approx(tuple(snapshot.senses(1, 0)["ball"].unit()), abs=1e-5)


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("game", ["grid-soccer", "pursuit"])
def test_a_grid_game_waits_and_its_arrows_are_learnt(game, side):
    window = against_random(game, side)
    assert window.viewer.human.directions.keys() == {(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)}
    window.wait(1)
    assert window.playback.length == 0
    window.press(pygame.K_UP)
    window.wait(2)
    assert window.playback.length == 1
    assert window.timeline.snapshots[0].actions(side, 0)["move"] == window.viewer.human.directions[0, 1]


@pytest.mark.parametrize("side", [0, 1])
def test_a_column_is_picked_by_click_digit_or_cursor(side):
    window = against_random("connect-four", side)
    window.wait(1)
    camera = window.canvas.layout.panels[0].camera
    window.click(camera.pixel((5, 3)))
    window.send(pygame.MOUSEMOTION, pos=tuple(camera.pixel((0, 3))))  # moving on must not change the pick
    window.wait(1.5)
    window.press(pygame.K_2)
    window.wait(1.5)
    window.press(pygame.K_RIGHT, pygame.K_RETURN)
    window.wait(1.5)
    timeline = window.timeline
    played = [
        snapshot.actions(side, 0)["column"]
        for snapshot, turn in zip(timeline.snapshots[:-1], timeline.turns)
        if turn == side
    ]
    assert played == [5, 1, 2]


def test_a_full_column_is_refused():
    window = Window("connect-four", "human", "human")
    for _ in range(8):
        window.press(pygame.K_1)
        window.wait(0.6)
    episode = window.timeline.entry.episode
    assert not episode.over and not episode.legal(episode.turn, 0)[0]
    assert all(
        snapshot.actions(turn, 0)["column"] == 0
        for snapshot, turn in zip(window.timeline.snapshots[:-1], window.timeline.turns)
    )


def test_a_number_follows_the_arrows(tmp_path):
    window = against_random(sliders(tmp_path), 1)
    window.send(pygame.KEYDOWN, key=pygame.K_LEFT)
    window.wait(1.5)
    assert window.timeline.stills[-1].frame.scoreboard[1] == pytest.approx(-0.4)


def test_a_turn_with_a_number_waits_for_enter(tmp_path):
    window = against_random(sliders(tmp_path), 0, options={"turns": True})
    window.press(pygame.K_RIGHT)
    window.wait(0.5)
    assert window.playback.length == 0
    window.press(pygame.K_RETURN)
    window.wait(0.5)
    assert window.playback.length == 2 and window.timeline.stills[-1].frame.scoreboard[0] == pytest.approx(0.02)


def test_two_humans_need_turns():
    with pytest.raises(ArenaError, match="game of turns"):
        Window("soccer", "human", "human")


@pytest.mark.parametrize("side", [0, 1])
def test_the_right_arrow_moves_right_when_a_side_sees_its_number_mirrored(tmp_path, side):
    path = sliders(tmp_path)
    mirrored = "State([x + way * self.stride * side[0].push for x, side, way in zip(state.places, actions, (1, -1))]"
    straight = "State([x + self.stride * side[0].push for x, side in zip(state.places, actions)]"
    assert straight in path.read_text()
    path.write_text(path.read_text().replace(straight, mirrored))
    window = against_random(path, side)
    window.send(pygame.KEYDOWN, key=pygame.K_RIGHT)
    window.wait(0.5)
    assert window.canvas.body_of(0, (side, 0)).centre[0] > 0.1
