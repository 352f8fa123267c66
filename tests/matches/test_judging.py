"""Which games are judged by wins, and which by score."""

import numpy as np
import pytest
from dilemmas import DILEMMA, SIGNAL, write

import arena
from arena.game.loader import built_in_games
from arena.matches.judging import all_can_gain, from_play, judged_by, judgement
from arena.matches.replays import Replay
from arena.matches.rules.engine import engine_of


def scoring(scores):
    return f"def score(self, state): return {scores}"


MISS = 'abs(state["guess"] - state["secret"])'


@pytest.mark.parametrize(
    ("source", "more", "expected"),
    [
        (DILEMMA, "", "score"),
        (DILEMMA, 'judged_by = "wins"', "wins"),
        (DILEMMA, 'def lead(self, state): return state["earned"][0] - state["earned"][1]', "wins"),
        (DILEMMA, "compiled = False", "score"),
        (SIGNAL, "", "score"),
        (SIGNAL, scoring(f"{MISS} * 1000, 0.1 - {MISS} / 3"), "wins"),
        (SIGNAL, scoring(f"{MISS}, -{MISS}") + '\n    judged_by: str = "score"', "score"),
        (SIGNAL, scoring(f"[{MISS} > 5] * 2"), "score"),  # one score for both, which nobody has earned yet
        (SIGNAL, scoring(f"{MISS} > 5, {MISS} > 6"), "wins"),
    ],
)
def test_a_game_is_judged_by_what_its_players_want(tmp_path, source, more, expected):
    engine = engine_of(write(tmp_path, "game", source, more))
    assert judged_by(engine) == judged_by(engine.with_memory(1)) == expected


@pytest.mark.parametrize("name", built_in_games())
def test_built_in_games_are_judged_as_play_would_judge_them(name):
    engine = engine_of(name)
    if "opposed" in judgement(engine).why:
        assert from_play(engine).by == "wins"
    assert judged_by(engine) == "wins"


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([(1, 0), (0, 1), (0, 0)], False),
        ([(3, 0), (1, 1), (0, 3)], False),
        ([(5, 0), (3, 3), (1, 1)], True),
        ([(1, -1), (1 + 1e-6, -1 + 1e-6)], False),
        ([(1e-9, 1e-9), (2e-9, 2e-9)], True),
        ([(np.inf, np.inf), (np.nan, 1), (0, 0)], False),
    ],
)
def test_scores_are_opposed_unless_all_sides_can_gain(scores, expected):
    assert all_can_gain(np.array(scores, float)) == expected


def test_a_wrong_declaration_is_refused(tmp_path):
    with pytest.raises(arena.GameError, match='judged_by must be "wins" or "score"'):
        judged_by(engine_of(write(tmp_path, "game", SIGNAL, 'judged_by = "points"')))


@pytest.mark.parametrize(("more", "expected"), [("", (None, True)), ('judged_by = "wins"', (0, False))])
def test_a_replay_names_a_winner_only_where_wins_count(tmp_path, more, expected):
    game = write(tmp_path, "game", DILEMMA, f"{more}\n    def draw(self, state): return [Disc((0, 0), 1, 0)]")
    game.write_text(game.read_text().replace("import Game", "import Disc, Game"))
    arena.play(game, "mean", "kind", episodes=1, seed=1, replay=tmp_path / "one.replay")
    *_, last = Replay(tmp_path / "one.replay").recording(0).frames
    assert (last.winner, last.by_score) == expected
