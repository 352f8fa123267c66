import pygame
import pytest
from viewer_games import Window, sliders

from arena.game.loader import built_in_games
from arena.game.palette import SIDES
from arena.matches.rules.engine import engine_of
from arena.matches.strategies.finding import baselines


@pytest.mark.parametrize("game", built_in_games())
def test_every_control_on_every_game(game):
    window = Window(game, *["random"] * engine_of(game).sides)
    viewer, pace = window.viewer, window.timeline.recording.pace
    window.press(pygame.K_SPACE)
    window.wait(0.2)
    assert window.playback.at == 0
    start = window.picture()
    window.press(pygame.K_RIGHT)
    assert window.playback.at == 1 and window.picture() != start
    window.press(pygame.K_LEFT, pygame.K_LEFT)
    assert window.playback.at == 0 and window.picture() == start

    window.press(pygame.K_DOWN, pygame.K_SPACE)
    window.wait(0.2)
    assert window.playback.at == pytest.approx(0.1 * pace)
    window.press(pygame.K_UP, pygame.K_UP)
    assert viewer.speed == 2

    track = window.canvas.chrome.track
    window.send(pygame.MOUSEBUTTONDOWN, pos=track.midleft, button=1)
    window.send(pygame.MOUSEMOTION, pos=(track.right + 50, 0))
    window.send(pygame.MOUSEBUTTONUP, pos=track.midright, button=1)
    assert window.playback.finished
    window.wait(2.7)
    assert viewer.episode == 2
    window.press(pygame.K_n, pygame.K_p, pygame.K_p, pygame.K_p)
    assert viewer.episode == 1

    window.press(pygame.K_TAB)
    assert viewer.inspector.sections(window.timeline, 0)[-1].title.startswith("Program")
    window.press(pygame.K_END, pygame.K_r, pygame.K_f)
    assert window.playback.at == 0 and viewer.full_screen
    plain = window.picture()
    window.press(pygame.K_h)
    assert window.picture() != plain
    window.press(*[pygame.K_ESCAPE] * 3)
    assert not (viewer.helping or viewer.inspector or viewer.full_screen or viewer.closed)
    window.press(pygame.K_q)
    assert viewer.closed


def test_the_buttons_do_what_the_keys_do(tmp_path):
    window = Window(sliders(tmp_path), "eager", "shy")
    viewer = window.viewer
    previous, pause, following, help_, faster, slower = (rect.center for rect, _ in window.canvas.chrome.buttons)
    for button in (pause, following, following, previous, faster, faster, slower, help_):
        window.click(button)
    assert (viewer.paused, viewer.episode, viewer.speed, viewer.helping) == (True, 2, 2, True)


def test_a_held_switch_flips_once_and_a_held_step_repeats(tmp_path):
    window = Window(sliders(tmp_path), "eager", "shy")
    for key in (pygame.K_f, pygame.K_f, pygame.K_RIGHT, pygame.K_RIGHT):
        window.send(pygame.KEYDOWN, key=key)
    assert window.viewer.full_screen and window.playback.at == 2


def test_the_bar_marks_the_goals():
    timeline = Window("soccer", "chaser", "random").timeline
    boards = [still.frame.scoreboard for still in timeline.stills]
    goals = [(n, side) for n in range(1, len(boards)) for side in (0, 1) if boards[n][side] > boards[n - 1][side]]
    assert goals and timeline.scoring_moments() == goals


def test_the_bar_marks_no_goal_before_it_happens():
    window = Window("soccer", "chaser", "random")
    step, side = window.timeline.scoring_moments()[0]
    marked = []
    for at in (step - 1, step):
        window.playback.seek(at)
        window.canvas.draw(window.surface)
        around_bar = window.surface.subsurface(window.canvas.chrome.track.inflate(10, 24))
        marked.append((pygame.surfarray.array3d(around_bar) == SIDES[side]).all(axis=2).any())
    assert marked == [False, True]


def test_points_that_trickle_in_are_not_marked(tmp_path):
    assert Window(sliders(tmp_path), "eager", "shy").timeline.scoring_moments() == []


@pytest.mark.parametrize("size", [(640, 400), (640, 1100), (1900, 400), (120, 90)])
def test_any_size_of_window_holds_the_match(tmp_path, size):
    window = Window(sliders(tmp_path), "human", "shy", size=size)
    window.press(pygame.K_TAB, pygame.K_h)
    assert size[0] < 640 or window.surface.get_rect().contains(window.canvas.layout.panels[0].rect)


def test_a_click_opens_that_players_card_and_a_click_elsewhere_closes_it():
    window = Window("soccer", "chaser", "keeper")
    window.click(window.pixel_of((1, 2)))
    assert (window.viewer.inspector.side, window.viewer.inspector.player) == (1, 2)
    window.click(window.canvas.layout.panels[0].camera.rect.move(3, 3).topleft)
    assert window.viewer.inspector is None


@pytest.mark.parametrize("game", built_in_games())
def test_the_outline_gives_the_engines_own_answers(game):
    engine = engine_of(game)
    longest = [max(baselines(engine, s.role.name).values(), key=lambda b: len(b.to_toml())) for s in engine.seats]
    window = Window(game, *longest)
    for side in (0, 1):
        window.viewer.inspect(0, side, 0)
        step = next(step for step, turn in enumerate(window.timeline.turns) if turn != 1 - side)
        rows = window.viewer.inspector.sections(window.timeline, step)[-1].rows
        snapshot, role = window.timeline.snapshots[step], engine.seats[side].role
        option = next((x for name, x in snapshot.actions(side, 0).items() if hasattr(role.actions[name], "options")), 0)
        for name, value in snapshot.outputs(side, 0, int(option)).items():
            assert next(row.value for row in rows if row.text.startswith(f"{name} =")) == value


def test_the_outline_shows_the_branch_taken_and_the_names_that_matter():
    from arena.viewer.outline import Outline

    lines = {
        "near": "2 * noise",
        "far": "noise - 1",
        "move": "vec(near, 0) if noise > 0.5 else vec(0, 0) if noise > 0 else vec(far, 1)",
        "kick": "vec(0, 0)",
    }
    outline = Outline(engine_of("soccer").language("team"), lines)
    rows = {row.text: row for row in reversed(outline.rows({"noise": -0.25}))}
    assert rows["if noise > 0.5"].value is False and rows["else if noise > 0"].value is False
    assert rows["vec(far, 1)"].taken and not rows["vec(near, 0)"].taken
    assert (rows["far = noise - 1"].value, rows["far = noise - 1"].taken) == (-1.25, True)
    assert (rows["near = 2 * noise"].value, rows["near = 2 * noise"].taken) == (-0.5, False)
