import numpy as np
import pytest

import arena
from arena.matches.runner import Runner

pytestmark = pytest.mark.usefixtures("no_page")

PERFECT = 'format = 1\ngame = "guessing"\n[program]\nguess = "0.7 * x"\n'


def test_a_perfect_strategy_comes_out_on_top(write, game_head):
    write(PERFECT, "perfect.toml")
    text = 'seeds = 6\ngenerations = 2\n[treatments.blind]\n[treatments.seeded]\nstart = "perfect.toml"\nopponents = 11'
    swept = arena.sweep(write(game_head + text), workers=1)
    # It draws with its own kind, which is half of the panel, and beats the other half.
    assert set(swept.samples()["seeded"].values()) == {0.75}
    assert swept.summary()["blind"].mean == pytest.approx(0.25, abs=0.05)
    assert swept.verdict.cross_play == {("seeded", "blind"): 1, ("blind", "seeded"): 0}
    assert set(swept.samples("beats_all_baselines")["seeded"].values()) == {1}
    assert swept.summary("v zero")["seeded"].mean == 1
    assert swept.summary("slope")["blind"].mean == pytest.approx(0.7)
    assert swept.comparisons[0].significant
    assert swept.curves["quality"]["seeded"][-1, 1] == 0.75


def test_two_roles_are_judged_apart_and_averaged(write):
    text = 'game = "predator-prey"\nseeds = 2\npopulation = 8\ngenerations = 3\nopponents = [1, 2]'
    swept = arena.sweep(write(text), workers=1)
    roles = list(swept.runs[0].record.champions)
    by_role = np.array([[trial.figures[f"{role} quality"] for role in roles] for trial in swept.runs])
    assert by_role.mean(axis=1) == pytest.approx([trial.figures["quality"] for trial in swept.runs])
    assert len(list((swept.folder / "champions").iterdir())) == 8
    for side, role in enumerate(roles):
        rivals = [swept.runs[0].record.champions[role], "random"][:: 1 - 2 * side]
        played = arena.play("predator-prey", *rivals, episodes=2000, seed=1)
        share = (played.wins[side] + played.draws / 2) / 2000
        assert swept.runs[0].figures[f"{role} v random"] == pytest.approx(share, abs=0.12)


def test_champions_that_cannot_meet_are_judged_by_the_baselines(write, game_head):
    swept = arena.sweep(write(game_head + "seeds = 2\noptions.hint = [false, true]"), workers=1)
    for trial in swept.runs:
        assert trial.figures["quality"] == pytest.approx((trial.figures["v zero"] + trial.figures["v random"]) / 2)
    assert "cannot meet" in swept.verdict.method


def test_judging_grows_only_as_the_runs_do(write, game_head, monkeypatch):
    def matches_to_judge(seeds):
        file = write(game_head + f"seeds = {seeds}\ngenerations = 1\nopponents = [2, 3]\n[judging]\npanel = 8")
        arena.sweep(file, workers=1)
        counts, play = [], Runner.play
        with monkeypatch.context() as patch:
            patch.setattr(
                Runner, "play", lambda self, pairs, *more: counts.append(len(pairs)) or play(self, pairs, *more)
            )
            arena.sweep(file, workers=1)
        return sum(counts)

    assert matches_to_judge(12) == 3 * matches_to_judge(4) > 0
