"""Playing, checking and watching games of one side, and of three or more."""

import numpy as np
import pygame
import pytest
from sided_games import SHAPES, auction, cards
from viewer_games import Window

import arena
from arena.matches.replays import Replay
from arena.matches.rules.engine import engine_of
from arena.matches.rules.starts import episode_starts
from arena.matches.runner import Runner
from arena.matches.stepping.episode import Episode
from arena.matches.stepping.steppers import NumpyStepper
from arena.matches.strategies.finding import baselines

UNCOMPILED = ("    steps = ", "    compiled = False\n    steps = ")


def players(engine):
    known = [list(baselines(engine, seat.role.name).values()) for seat in engine.seats]
    return [own[side % len(own)].compile(engine) for side, own in enumerate(known)]


@pytest.mark.parametrize("options", [*SHAPES.values(), {"sides": 8}], ids=str)
def test_a_match_is_the_sum_of_its_episodes(tmp_path, options):
    engine = engine_of(auction(tmp_path), options)
    lineup, sides, episodes = players(engine), engine.sides, 19
    results = Runner(engine, [[player] for player in lineup]).play([[0] * sides], 4, episodes)
    scores, wins = [], np.zeros(sides, int)
    for index in range(episodes):
        episode = Episode(engine, lineup, 4, index)
        while not episode.over:
            episode.advance()
        assert episode.rotation == (index % sides if engine.symmetric else 0)
        assert episode.by_side(range(sides))[episode.rotation] == 0
        scores.append(np.roll(episode.scores, -episode.rotation))
        alone_on_top = sides > 1 and episode.scores.count(max(episode.scores)) == 1
        assert episode.winner == (np.argmax(episode.scores) if alone_on_top else None)
        wins[scores[-1].argmax()] += alone_on_top
    scores = np.array(scores)
    np.testing.assert_allclose(results.scores[0], scores.mean(axis=0), atol=1e-6)
    assert results.wins[0].tolist() == wins.tolist()
    if sides > 1:
        placings = np.sign(scores[:, :, None] - scores[:, None]).sum(axis=2).mean(axis=0) / (sides - 1)
        np.testing.assert_allclose(results.success[0], (placings + 1) / 2)
    slow = NumpyStepper(engine, lineup).play(episode_starts(4, episodes, rotations=engine.rotations))
    assert slow[engine.result_rows.scores].T.tolist() == scores.tolist()


@pytest.mark.parametrize("changes", [(), (UNCOMPILED,)])
def test_no_seat_is_favoured(tmp_path, changes):
    game = cards(tmp_path, *changes)
    level = arena.play(game, "random", "random", "random", seed=1)
    assert level.episodes == 15 and level.scores == (0, 0, 0) and len(set(level.wins)) == 1
    first = arena.play(game, "high", "random", "random", seed=1)
    second = arena.play(game, "random", "high", "random", seed=1)
    assert second.scores == (first.scores[2], *first.scores[:2]) != (0, 0, 0)


def test_noise_does_not_give_away_the_deal(tmp_path):
    engine = engine_of(auction(tmp_path), {"sides": 8})
    episode = Episode(engine, players(engine), 1)
    draws = [episode.senses(side, 0)["noise"] for side in range(8)] + [episode.state.worth / 0.8]
    assert np.diff(np.sort(draws)).min() > 1e-5


def test_bots_and_memory_follow_their_seat(tmp_path):
    game, calls = cards(tmp_path), []

    def high(rank):
        calls.append(rank)
        return {"card": rank}

    expected = arena.play(game, "random", "high", "random", seed=2)
    assert arena.play(game, "random", high, "random", seed=2).scores == expected.scores
    counting = tmp_path / "counting.toml"
    counting.write_text(
        'format = 2\ngame = "cards"\n[memory]\nturns = 0\n'
        '[program]\ncard = "rank if turns < 2.5 else -rank"\nturns = "turns + 1"\n'
    )
    assert calls and arena.play(game, "random", counting, "random", seed=2).scores == expected.scores


@pytest.mark.parametrize("options", SHAPES.values(), ids=SHAPES)
def test_the_checker_accepts_sound_games(tmp_path, options):
    assert arena.check(auction(tmp_path), options=options, seed=1, threads=1).problems == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("return state.totals", "return state.totals[:2]"), "3 numbers, one for each side"),
        (('else ["bidder"]', 'else ["a", "b"]'), "one Role or one for each side"),
        (("    def score(", "    def lead(self, state):\n        return 1\n\n    def score("), "for two sides"),
        (('sides: int = option(3, "how many bid", 1, 8)', "sides = 9"), "from 1 to 8"),
        (("[0.0] * self.sides", "[0.0, 0.0, 2.0]"), "biased to side 2"),
        (("player=(side, 0)", "player=(side + 1, 0)"), "has the player (3, 0)"),
    ],
)
def test_the_checker_names_faults(tmp_path, change, words):
    assert words in arena.check(auction(tmp_path, change), seed=1, threads=1).problems[0]


@pytest.mark.parametrize("call", [arena.play, arena.watch])
def test_each_side_needs_a_player(tmp_path, call):
    with pytest.raises(arena.ArenaError, match="takes 3 strategies, one for each side, not 2"):
        call(cards(tmp_path), "high", "high")


@pytest.mark.parametrize("sides", [1, 3, 8])
def test_a_replay_keeps_every_side(tmp_path, sides):
    names, file = ["hinted", *["random"] * (sides - 1)], tmp_path / "match.replay"
    played = arena.play(auction(tmp_path), *names, options={"sides": sides}, episodes=sides, seed=1, replay=file)
    own = []
    for index in range(sides):
        recording = Replay(file).recording(index)
        assert recording.names[index] == "hinted"
        own.append(list(recording.frames)[-1].scoreboard[index])
    assert np.mean(own) == pytest.approx(played.scores[0], abs=1e-5)
    for suffix in ("png", "gif", "html"):
        assert arena.watch(file, export=tmp_path / f"match.{suffix}", seconds=0.2).file.stat().st_size > 1000


def test_a_human_waits_for_its_turn_and_any_side_can_be_inspected(tmp_path):
    window = Window(cards(tmp_path), "high", "random", "human")
    window.wait(3)
    assert window.timeline.last == 2
    window.press(pygame.K_2)
    window.wait(3)
    assert window.timeline.last == 5 and window.timeline.entry.episode.state.hands[2][1] == 0
    window = Window(cards(tmp_path), "high", "random", "high")
    header = window.canvas.layout.panels[0].header
    window.click((header.right - 5, header.centery))
    assert window.viewer.inspector.side == 2
