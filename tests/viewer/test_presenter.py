"""A league's knock-out on the projector."""

import shutil
from pathlib import Path

import dilemmas
import numpy as np
import pygame
import pytest
from hands import write_game, write_hand
from PIL import Image

import arena
from arena.leagues.knockout import Contender, KnockOut, Outcome, Tie
from arena.matches.rules.engine import engine_of
from arena.matches.strategies.finding import find_strategy
from arena.render import lettering, pen
from arena.render.theme import SIDES, TEXT
from arena.viewer import presenter
from arena.viewer.presentation import GOAL, PLAY, RESULT, Presentation

SMALL = ("--export", "seen.png", "--width", 160, "--fps", 1, "--overwrite")


@pytest.fixture
def league(cli, tmp_path):
    """The higher number always wins."""
    for number in range(1, 7):
        write_hand(Path(f"class/p{number}.toml"), f"0.{number}")
    cli("league", write_game(tmp_path), "class", "--set", "ladder=true", "--episodes", 2, "--out", "league")
    return "league"


@pytest.mark.parametrize("count", [2, 3, 6, 8, 13, 32])
def test_seeds_meet_as_late_as_they_can(count):
    knock_out = KnockOut([Contender(str(seed), seed, None) for seed in range(1, count + 1)], 3)
    assert len(knock_out.ties) == count - 1
    for tie in knock_out.ties:
        assert sum(rival.seed for rival in tie.rivals) == 2 ** (len(knock_out.rounds) - tie.round) + 1
        knock_out.decide(tie)
    assert (knock_out.final.winner.seed, knock_out.final.how) == (1, "as the higher seed")


@pytest.mark.parametrize("winners", [[0, 0], [0, 1, 1], [0, None, None], [0, 1, None, 1], [None] * 5])
def test_a_tie_ends_as_soon_as_it_is_decided(winners):
    tie = Tie(0, 3, by_score=False)
    for winner in winners:
        assert not tie.is_decided
        tie.outcomes.append(Outcome(winner))
    assert tie.is_decided


def test_by_score_rivals_take_turns_against_the_same_opponents(cli, tmp_path):
    """A defector is ahead of everyone that it meets, but earns less."""
    game = dilemmas.write(
        tmp_path,
        "dilemma",
        dilemmas.DILEMMA.replace("import Game", "import Disc, Game"),
        "def draw(self, state): return [Disc((0, 0), 1, 0)]",
    )
    cli("league", game, "mean", "echo", "grudge", "--set", "mistakes=0", "--episodes", 2, "--season", "cup")
    assert "Score" in Path("cup/report.html").read_text()
    semi_final = cli("watch", "cup", "--best-of", 2, *SMALL, "--json").json["ties"][0]
    assert semi_final["names"][1] == "mean" != semi_final["winner"]
    assert semi_final["tally"] == pytest.approx([2 * 3, 2 * (5 + 39) / 40])


def test_a_league_plays_its_knock_out(cli, league):
    shown = cli("watch", league, *SMALL, "--json").json
    assert [tie["names"] for tie in shown["ties"]] == [
        ["p3", "p2"], ["p4", "p1"], ["p6", "p3"], ["p5", "p4"], ["p6", "p5"],
    ]  # fmt: skip
    assert (shown["winner"], shown["ties"][-1]["tally"]) == ("p6", [2, 0])
    assert "Final: p6 v p5, 3 to 0" in cli("watch", league, "--top", 2, "--best-of", 5, *SMALL).out
    assert cli("watch", league, "--seconds", 3, *SMALL, "--json").json["winner"] is None
    arena.watch(league, export="clip.gif", width=160, fps=2, seconds=8)
    with Image.open("clip.gif") as clip:
        assert (clip.size, clip.n_frames) == ((160, 90), 16)
    for wrong in (("--top", 1), ("--best-of", 0), ("--episode", 2), ("--export", "a.html")):
        assert cli("watch", league, *SMALL, *wrong).code == 2


def test_a_received_league_runs_no_code_unasked(cli, league):
    copy = Path("league/game/hands.py")
    copy.write_text(copy.read_text() + "\nopen('ran', 'w')\n")
    assert "--trust" in cli("watch", league, *SMALL).err
    Path("class/bot.py").write_text("open('bot ran', 'w')\ndef act():\n    return {'hand': 1}\n")
    cli("league", "hands.py", "class/bot.py", "stone", "--out", "bots")
    shutil.rmtree("class")
    for marker in Path().rglob("bot ran"):
        marker.unlink()
    assert "--allow-code" in cli("watch", "bots", *SMALL).err
    assert not list(Path().rglob("*ran"))


def test_a_bot_that_fails_forfeits_its_tie(cli, tmp_path):
    Path("bot.py").write_text("def act():\n    return 1 / 0\n")
    cli("league", write_game(tmp_path), "bot.py", "stone", "--out", "bots")
    assert "stone wins by forfeit" in cli("watch", "bots", "--allow-code", *SMALL).out


class Watcher:
    """Stands in for the stage, and notes what it is asked to draw."""

    def __init__(self):
        self.moment = self.scorer = None

    def match(self, tie, number, moment):
        self.moment = moment

    def goal(self, panel, side, name, seconds):
        self.scorer = side


def test_colours_are_steady_and_nothing_shows_before_it_happens():
    engine = engine_of("soccer", None)
    players = [find_strategy(name, engine, "team").compile(engine) for name in ("random", "chaser")]
    knock_out = KnockOut([Contender("weak", 1, players[0]), Contender("strong", 2, players[1])], 3)
    show, tie, goals, ends, last_step = Presentation(engine, knock_out, "Cup", seed=1), knock_out.final, [0, 0], [], 0
    while not show.is_over:
        if show.scene.kind in (PLAY, GOAL, RESULT):
            show.scene.draw(seen := Watcher(), 0.999 * show.scene.seconds)
            frame = seen.moment.frame
            if show.scene.kind == GOAL:
                goals[seen.scorer] += 1
                assert frame.step == last_step + 1
            assert (list(frame.scoreboard), seen.moment.recording.names) == (goals, ("weak", "strong"))
            assert all(
                shape.colour == shape.player[0] for shape in frame.shapes if shape.player and shape.colour in (0, 1)
            )
            last_step = frame.step
            if show.scene.kind == RESULT:
                assert (tie.outcomes[-1].winner, goals[1] > goals[0]) == (1, True)
                ends.append(goals)
                goals = [0, 0]
            assert (len(tie.outcomes), tie.winner) == (len(ends), None)
        show.tick(100)
    assert (len(ends), tie.winner.name) == (2, "strong")


def test_the_window_obeys_its_keys(league, monkeypatch):
    keys = [pygame.K_SPACE, pygame.K_UP, *[pygame.K_RIGHT] * 8, pygame.K_ESCAPE]
    presses = iter([pygame.Event(pygame.KEYDOWN, key=key)] for key in keys)
    monkeypatch.setattr(presenter, "has_display", lambda: True)
    monkeypatch.setattr(pygame.event, "get", lambda: next(presses))
    assert arena.present(league, top=2).winner == "p6"


def ink(words):
    surface = pygame.Surface((300, 60))
    pen.text(surface, words, 24, TEXT, "bold", midleft=(0, 30))
    return pygame.surfarray.array_red(surface) > SIDES[0][0]


def test_right_to_left_names_are_drawn_from_the_right():
    first, both = ink("ש"), ink("שו")
    shift = pen.text_width("ו", 24, "bold")
    assert (np.roll(first, shift, axis=0) & both).sum() > 0.8 * first.sum()
    assert pen.text_width("محمد", 24) < sum(pen.text_width(letter, 24) for letter in "محمد")  # joined letters


def test_letters_that_the_typeface_lacks_come_from_another_font(monkeypatch):
    other = lettering.face_file("plain").with_name("STIXGeneral.ttf")
    letters = ["\N{MATHEMATICAL BOLD FRAKTUR CAPITAL A}", "\N{MATHEMATICAL BOLD FRAKTUR CAPITAL B}"]
    monkeypatch.setattr(lettering, "_system_fonts", lambda bold: [Path("missing.ttf"), *other.parent.glob("STIXG*")])
    assert lettering._file_with(letters[0], "bold").name.startswith("STIX")
    assert (ink(letters[0]) != ink(letters[1])).any()
