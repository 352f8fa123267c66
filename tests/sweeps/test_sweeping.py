from pathlib import Path

import pytest
from guesses import TUNED

import arena
from arena.errors import ArenaError

pytestmark = pytest.mark.usefixtures("no_page")

TWO = "seeds = 2\nopponents = [2, 4]\n"


def sweep(file, **arguments):
    return arena.sweep(file, workers=1, **arguments)


@pytest.mark.parametrize("surrogate", [False, True])
def test_a_run_of_a_sweep_is_the_run_that_evolve_makes(write, game_head, surrogate):
    swept = sweep(write(game_head + f'seeds = [5]\nstart = "zero"\nsurrogate = {str(surrogate).lower()}'))
    settings = {"budget": 300, "population": 12, "archive": 0, "surrogate": surrogate}
    alone = arena.evolve(swept.file.subject, start=["zero"], seed=5, **settings)
    kept = arena.Strategy.read(swept.folder / "champions" / "default-seed5.toml")
    assert kept.program == alone.champions["guesser"].program
    assert swept.runs[0].record.spent == alone.all_matches <= 300


def test_a_hybrid_run_of_a_sweep_is_the_run_that_evolve_makes(write, game_head):
    head = game_head.replace("archive = 0\n", "").replace("budget = 300", f"generations = {TUNED}")
    swept = sweep(write(head + "seeds = [5]"))
    alone = arena.evolve(swept.file.subject, method="hybrid", generations=TUNED, population=12, seed=5)
    kept = arena.Strategy.read(swept.folder / "champions" / "default-seed5.toml")
    assert kept.program == alone.champions["guesser"].program
    assert swept.runs[0].record.spent == alone.all_matches


def test_a_stopped_and_extended_sweep_equals_one_made_at_once(write, game_head, rows_in):
    def stop(progress):
        if progress.ended == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sweep(write(game_head + TWO), progress=stop)
    file = write(game_head + "seeds = 3\nopponents = [2, 4, 6]\n")
    carried_on, at_once = sweep(file), sweep(file, out="fresh")
    assert (carried_on.reused, at_once.reused, carried_on.folder) == (3, 0, Path("runs/study-sweep"))
    assert rows_in(carried_on.folder) == rows_in(at_once.folder)
    assert len(rows_in(at_once.folder)) == sweep(file).reused == 9


def test_runs_are_reused_only_while_what_decides_them_is_the_same(write, write_game, tmp_path):
    head = write_game(tmp_path)
    sweep(write(head + TWO))
    assert sweep(write(head + TWO + "tournament = 6")).reused == 0
    assert sweep(write(head + TWO + 'topology = "K random"\n[treatments.renamed]')).reused == 4
    assert len(list(Path("runs/study-sweep/champions").iterdir())) == 4
    for name in ("guessing.py", "guessing_hooks.py", "slope.txt"):
        Path(name).write_text(Path(name).read_text() + "\n")
        assert sweep(write(head + TWO)).reused == 0
    Path("slope.txt").write_text("0.2")
    Path("guessing_hooks.py").write_text(Path("guessing_hooks.py").read_text().replace("MARK = 1", "MARK = 22"))
    figures = sweep(write(head + TWO)).runs[0].figures
    assert (figures["slope"], figures["mark"]) == (0.2, 22)


def test_a_damaged_record_is_made_again(write, game_head, rows_in):
    file = write(game_head + TWO)
    folder = sweep(file).folder
    before = rows_in(folder)
    next((folder / "finished").iterdir()).write_text('{"format": 1, "spe')
    assert sweep(file).reused == 3
    assert rows_in(folder) == before


def test_another_sweeps_folder_is_left_alone(write, game_head, rows_in, tmp_path):
    first = sweep(write(game_head + TWO)).folder
    before = rows_in(first)
    (tmp_path / "elsewhere").mkdir()
    namesake = write(game_head + "seeds = 1\nopponents = 3", "elsewhere/study.toml")
    with pytest.raises(ArenaError, match="another sweep"):
        sweep(namesake, out=first)
    with pytest.raises(ArenaError, match="other files"):
        sweep(namesake, out="elsewhere", overwrite=True)
    assert sweep(namesake).folder == sweep(namesake).folder == Path("runs/study-sweep-2")
    assert rows_in(first) == before
    assert sweep(write(game_head + "seeds = 3\nopponents = [2, 4]", "longer.toml"), out=first).reused == 4
    mine = [first / name for name in ("notes.txt", "finished/notes.json", "champions/opponents-2-seed1-edited.toml")]
    for path in mine:
        path.write_text("mine")
    assert sweep(namesake, out=first, overwrite=True).reused == 0
    assert [len(list((first / name).iterdir())) for name in ("finished", "champions")] == [2, 2]
    assert all(path.read_text() == "mine" for path in mine)


def test_a_folder_takes_one_sweep_at_a_time(write, game_head):
    file = write(game_head + TWO)
    with pytest.raises(ArenaError, match="Another process"):
        sweep(file, progress=lambda progress: sweep(file))


def test_a_failed_run_is_reported_and_the_rest_go_on(cli, write, game_head, rows_in):
    file = write(game_head + 'seeds = 2\n[treatments.bad]\noptions.fault = "raise"\n[treatments.good]')
    finished = cli("sweep", file, "--workers", 1, "--out", "out")
    assert finished.code == 1
    assert "'bad' with seed 1 failed" in finished.err
    rows = rows_in(Path("out"))
    assert [(bool(row["quality"]), "out of cheese" in row["error"]) for row in rows] == [(0, 1), (0, 1), (1, 0), (1, 0)]


def test_treatments_that_come_to_the_same_share_their_runs(write, game_head):
    swept = sweep(write(game_head + "seeds = 2\n[treatments.a]\n[treatments.A]\ntopology = 'k-random'"))
    assert swept.samples()["a"] == swept.samples()["A"]
    assert [len(list((swept.folder / name).iterdir())) for name in ("finished", "champions")] == [2, 4]


def test_a_problem_is_solved_as_solve_does(write):
    swept = sweep(write('problem = "quintic"\nseeds = 2\nbudget = 600\npopulation = 50\nfitness = "psaw"'), seed=8)
    alone = arena.solve("quintic", budget=600, population=50, fitness="psaw", seed=9)
    assert swept.samples()["default"][9] == alone.best
    assert swept.verdict.lower_is_better


def test_exact_fits_tie_whatever_their_rounding(write):
    swept = sweep(write('problem = "quintic"\nseeds = 5\ngenerations = 1\npopulation = [4, 5]'))
    for place, trial in enumerate(swept.runs):
        trial.figures["quality"] = place * 1e-9
    assert [(comparison.effect, comparison.p) for comparison in swept.compare()] == [(0.5, 1)]


def test_a_knapsack_is_measured_against_its_optimum(write):
    write("3 10\n10 6\n7 5\n7 5\n", "items.txt")
    swept = sweep(write('problem = "knapsack"\ninstance = "items.txt"\nseeds = 1\ngenerations = 5'))
    assert swept.runs[0].figures == {"quality": 14, "share_of_optimum": 1}


@pytest.mark.parametrize(("costs", "measure"), [([], "accuracy"), (["virginica:versicolor=5"], "cost")])
def test_a_table_is_judged_on_its_test_rows(write, costs, measure):
    from sklearn.datasets import load_iris

    iris = load_iris(as_frame=True)
    iris.frame.assign(target=iris.target_names[iris.target]).to_csv("iris.csv", index=False)
    swept = sweep(write(f'table = "sklearn:iris"\nseeds = [4]\nbudget = 100\npopulation = 20\ncost = {costs}'))
    alone = arena.fit("iris.csv", budget=100, population=20, seed=4, cost=costs)
    test, train = getattr(alone.test, measure), getattr(alone.train, measure)
    assert swept.runs[0].figures["quality"] == test
    assert swept.runs[0].figures["gap"] == (test - train if costs else train - test)
    assert (swept.verdict.paired, swept.verdict.lower_is_better) == (True, bool(costs))
