"""Files that an earlier release wrote, on another machine, still open."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pins import runs

import arena
from arena.matches.replays import Replay
from arena.store.runs import FORMAT, Run
from arena.sweeps.folder import Identity
from arena.sweeps.sweep_file import read_sweep
from arena.sweeps.trials import RunRecord

GAME = Path(__file__).with_name("nudge.py")
RUNS = sorted(path.name for path in GAME.parent.glob("1/*-run"))

pytestmark = pytest.mark.parametrize("samples", ["1", "2"], indirect=True)


def test_a_strategy_plays_as_it_did_in_the_replay(samples):
    played = arena.play(GAME, "strategy.toml", "steady", episodes=2, seed=1, threads=1)
    assert played.wins == (2, 0)
    replay = Replay(Path("match.replay"))
    last_frames = [list(replay.recording(index).frames)[-1] for index in range(replay.heading.episodes)]
    assert [(frame.step, frame.winner) for frame in last_frames] == [(6, 0), (6, 1)]
    assert np.mean([frame.scoreboard[frame.winner] for frame in last_frames]) == pytest.approx(played.scores[0])


@pytest.mark.parametrize("what", ["match.replay", "game-run"])
def test_watching(samples, what):
    arena.watch(what, export="picture.png", width=320, seed=1, threads=1)
    with Image.open("picture.png") as picture:
        assert len(picture.getcolors(10**6)) > 10


@pytest.mark.parametrize("model", ["model.json", "fit-run"])
def test_a_model_predicts(samples, model):
    rows = pd.DataFrame({"kind": ["fine", "plain"], "size": [2, 20]})
    assert arena.predict(model, rows).prediction.tolist() == [16, 60]


@pytest.mark.parametrize("run", RUNS)
def test_a_run_resumes_from_its_checkpoint(samples, run):
    before, evaluated = list(Run(run).records()), []
    arena.resume(run, generations=5, threads=1, progress=lambda state: evaluated.append(state.generation))
    assert evaluated == [4, 5]
    assert list(Run(run).records())[:3] == before
    assert Run(run).description["format"] == FORMAT and "D:" not in Path(run, "run.json").read_text()


@pytest.mark.parametrize("run", RUNS)
def test_a_run_reports(samples, run):
    page = arena.report(run, samples=2, episodes=2, threads=1).page
    assert "<svg" in page.read_text(encoding="utf-8")
    assert len(Path(run, "report/generations.csv").read_text(encoding="utf-8-sig").splitlines()) == 4


def test_a_run_opens_for_a_new_user_who_names_its_game(samples, monkeypatch):
    monkeypatch.setenv("ARENA_DATA_DIR", str(samples / "new user"))
    assert "def act(" in arena.show("game-run@2", format="python")
    with pytest.raises(arena.ArenaError, match="--trust"):
        arena.resume("game-run")
    assert arena.resume("game-run", generations=4, game="nudge.py", threads=1).generations == 4
    assert arena.resume("game-run", generations=5, threads=1).generations == 5
    assert not Path("game-run/game-2").exists()


def test_a_run_shows_its_champions(samples):
    assert arena.show("game-run", raw=True) == Path("game-run/champions/pusher.toml").read_text(encoding="utf-8")
    assert list(Run("game-run").records())[1]["roles"]["pusher"]["program"]["push"] in arena.show(
        "game-run@2", raw=True
    )


def test_a_league_s_entrants_play_again(samples):
    league = arena.league(GAME, "league", seed=1, threads=1)
    assert sorted(standing.name for standing in league.standings) == ["game-run", "steady", "strategy"]


def test_a_sweep_and_its_records(samples):
    identity = Identity.read(Path("sweep/sweep.json"))
    assert list(identity.treatments) == [treatment.name for treatment in read_sweep(Path("sweep.toml")).treatments]
    outcome = RunRecord.model_validate_json(
        Path(f"sweep/finished/{identity.treatments['knockout']}-1.json").read_bytes()
    )
    assert outcome.generations == 2
    assert arena.play(GAME, outcome.champions["pusher"], "steady", episodes=2, threads=1).episodes == 2


def test_a_settings_file(samples):
    result = arena.evolve(GAME, config="settings.toml", threads=1)
    assert (result.generations, result.champions["pusher"].options) == (2, {"steps": 4})


def test_a_run_that_is_moved_away_from_its_game_ends_as_one_that_stayed(samples):
    settings = {"population": 8, "seed": 1, "threads": 1}
    whole = arena.evolve("nudge.py", generations=4, **settings)
    arena.evolve("nudge.py", generations=2, out="run", **settings)
    Path("nudge.py").unlink()
    assert arena.resume(shutil.move("run", "l'été 1"), generations=4, threads=1).champions == whole.champions


@pytest.mark.parametrize("run", RUNS)
def test_a_stored_checkpoint_leads_where_playing_from_the_start_does(samples, run):
    Path(shutil.copytree(run, "afresh"), "checkpoint.npz").unlink()
    stored = Run(run).description.get("surrogate")
    if stored:  # its counts and times have all come through
        assert vars(arena.resume(run, threads=1).surrogate) == stored
        if runs.arithmetic() != json.loads(runs.VALUES.read_bytes())["arithmetic"]:
            pytest.skip("this processor or library rounds an SVM's weights differently")
    resumed, afresh = (runs.summary(arena.resume(folder, generations=7, threads=1)) for folder in (run, "afresh"))
    assert resumed == afresh
