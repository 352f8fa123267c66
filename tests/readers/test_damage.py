"""A damaged file is read or refused. Nothing else may happen."""

import shutil
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
from readers.mutations import damaged, with_array_changed

import arena
from arena import ArenaError
from arena.gp.packing import unpack_programs
from arena.gp.parsing import parse
from arena.gp.printing import to_lines
from arena.matches.replays import Replay
from arena.matches.rules.engine import engine_for
from arena.regression.model import Model
from arena.store.arrays import read_arrays
from arena.store.runs import Run
from arena.sweeps.sweep_file import read_sweep
from arena.tables.reading import read_table

ROWS = pd.DataFrame({"size": [1.5], "kind": ["fine"]})
READERS = {
    "strategy.toml": lambda path: arena.play("nudge.py", path, "steady", episodes=2, seed=1, threads=1),
    "settings.toml": lambda path: arena.evolve("nudge.py", config=path, generations=1, population=4, threads=1),
    "sweep.toml": read_sweep,
    "match.replay": lambda path: list(Replay(path).recording(0).frames),
    "model.json": lambda path: (arena.predict(path, ROWS), compile(Model.load(path).to_python(), "model", "exec")),
    "table.csv": read_table,
    "knapsack.txt": lambda path: arena.solve("knapsack", instance=path, population=4, generations=1, seed=1),
}


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_read_or_refused(samples, name):
    file, refusals = Path(f"damaged-{name}"), 0
    for seed in range(60):
        file.write_bytes(damaged(Path(name), Random(seed)))
        try:
            READERS[name](file)
        except ArenaError:
            refusals += 1
    assert 0 < refusals < 60


@pytest.mark.parametrize(
    "name", ["game-run/run.json", "game-run/generations.jsonl", "game-run/checkpoint.npz", "fit-run/rows.npz"]
)
def test_a_damaged_run_is_refused_or_ends_the_same(samples, name):
    run, file = Path(name).parent, Path(name).name
    arena.resume(shutil.copytree(run, "whole"), generations=4, threads=1)
    for seed in range(25):
        copy = shutil.copytree(run, Path(f"copy{seed}"))
        (copy / file).write_bytes(damaged(run / file, Random(seed)))
        try:
            arena.resume(copy, generations=4, threads=1)
        except ArenaError as error:
            assert file in str(error)
        else:
            assert list(Run(copy).records()) == list(Run("whole").records())


def test_programs_are_whole_trees_even_behind_a_forged_checksum(samples):
    language = engine_for(arena.load_game("nudge.py")).language("pusher")
    stored = read_arrays(Path("game-run/checkpoint.npz"), Run("game-run").key)
    sound = {name: stored[f"population0.{name}"] for name in ("names", "symbols", "constants", "starts")}
    refusals = 0
    for seed in range(200):
        try:
            programs = unpack_programs(language, with_array_changed(sound, Random(seed)))
        except (ValueError, TypeError, LookupError):
            refusals += 1
            continue
        assert programs.starts.ndim == 1 and programs.starts.dtype == np.int64
        for program in programs:
            assert np.array_equal(parse(language, to_lines(language, program)).symbols, program.symbols)
    assert 50 < refusals < 200


def test_another_run_s_checkpoint_is_refused(samples):
    arena.evolve("nudge.py", population=6, generations=3, seed=2, threads=1, out="other")
    shutil.copy("other/checkpoint.npz", "game-run")
    with pytest.raises(ArenaError, match="another run's"):
        arena.resume("game-run")


def test_a_run_whose_log_is_lost_plays_again_from_the_start(samples):
    Path("bits-run/generations.jsonl").unlink()
    with pytest.raises(ArenaError, match=r"missing or cut short.*delete its checkpoint\.npz"):
        arena.resume("bits-run")
    Path("bits-run/checkpoint.npz").unlink()
    assert arena.resume("bits-run").generations == Run("bits-run").generations == 3


@pytest.mark.parametrize(("line", "cause"), [("game =\xa0'a'", "NO-BREAK SPACE"), ("game = “a”", "QUOTATION MARK")])
def test_a_pasted_letter_that_toml_forbids_is_named(tmp_path, line, cause):
    (tmp_path / "pasted.toml").write_text(f"format = 1\n{line}\n", encoding="utf-8")
    with pytest.raises(ArenaError, match=rf"{cause}\.\n +{line}"):
        arena.show(tmp_path / "pasted.toml")


def test_a_misspelt_action_is_named(samples):
    with pytest.raises(ArenaError, match="Is 'psuh' meant"):
        parse(engine_for(arena.load_game("nudge.py")).language("pusher"), {"psuh": "wind"})


def test_a_comment_in_a_long_expression_hides_only_its_own_line(samples):
    language = engine_for(arena.load_game("nudge.py")).language("pusher")
    program = parse(language, {"push": "wind  # follow it\n + puck  # and lean"})
    assert to_lines(language, program) == {"push": "wind + puck"}
